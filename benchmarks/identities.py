"""`check` against Math-Verify, on true scalar identities that both can read."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template

from benchmarks.harness import CHALKPROOF, BenchmarkError, Row, run

DECLARATION = r"Let $x > 0$, $y > 0$ and $z > 0$."
PATTERNS = (
    (r"($a $u + $b $v)^2", r"$aa $u^2 + $ab2 $u $v + $bb $v^2"),
    (r"($a $u - $b $v)($a $u + $b $v)", r"$aa $u^2 - $bb $v^2"),
    (r"($u + $a)($u + $b)", r"$u^2 + $sum $u + $ab"),
    (r"($u + $a $v)^3", r"$u^3 + $a3 $u^2 $v + $aa3 $u $v^2 + $aaa $v^3"),
    (r"\frac{$a}{$u} + \frac{$b}{$v}", r"\frac{$a $v + $b $u}{$u $v}"),
    (r"\frac{$u^2 - $aa}{$u + $a}", r"$u - $a"),
    (r"1 - \frac{$a}{$a + $b $u}", r"\frac{$b $u}{$a + $b $u}"),
    (r"e^{$a $u} e^{$b $v}", r"e^{$a $u + $b $v}"),
    (r"\frac{1}{1 + e^{-$a $u}}", r"\frac{e^{$a $u}}{1 + e^{$a $u}}"),
    (r"\frac{($u - $a $v)^2}{$b}", r"\frac{$u^2}{$b} - \frac{$a2 $u $v}{$b} + \frac{$aa $v^2}{$b}"),
)


def identities(count: int, seed: int) -> list[tuple[str, str]]:
    """Left and right sides, no two alike."""
    draw = random.Random(seed)
    found: dict[tuple[str, str], None] = {}
    while len(found) < count:
        (a, b), (u, v) = draw.sample(range(2, 60), 2), draw.sample("xyz", 2)
        values = {"u": u, "v": v, "a": a, "b": b, "sum": a + b, "ab": a * b, "ab2": 2 * a * b, "bb": b * b}
        values |= {"a2": 2 * a, "a3": 3 * a, "aa": a * a, "aa3": 3 * a * a, "aaa": a**3}
        left, right = (Template(side).substitute(values) for side in draw.choice(PATTERNS))
        found[left, right] = None
    return list(found)


def as_notes(pairs: list[tuple[str, str]]) -> str:
    return "\n\n".join([DECLARATION, *(f"Claim:\n$${left} = {right}$$" for left, right in pairs)]) + "\n"


def count_proved(output: str) -> int:
    return sum(step["verdict"] == "proved" for step in json.loads(output)["steps"])


def rows(folder: Path, seed: int) -> Iterator[Row]:
    for count, target in ((10, 0), (300, 10)):
        pairs, notes, data = identities(count, seed), folder / "notes.md", folder / "pairs.json"
        notes.write_text(as_notes(pairs))
        data.write_text(json.dumps(pairs))
        ours = run(CHALKPROOF, "check", "--no-cache", "--format", "json", notes, repeats=3)
        if (proved := count_proved(ours.output)) != count:
            raise BenchmarkError(f"only {proved} of {count} true identities were proved")
        theirs = run(sys.executable, "-m", "benchmarks.identities", data)
        note = f"it accepts {theirs.output.strip()}, on one core; we use {ours.cpu:.2f} s of CPU"
        yield Row(
            f"`check`, {count} scalar identities",
            ours.seconds,
            "Math-Verify",
            theirs.seconds,
            target,
            note=note,
        )


def _math_verify(data: Path) -> int:
    from math_verify import parse, verify

    return sum(
        verify(parse(f"${left}$"), parse(f"${right}$")) for left, right in json.loads(data.read_text())
    )


if __name__ == "__main__":
    print(_math_verify(Path(sys.argv[1])))
