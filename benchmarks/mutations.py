"""Change a sign, factor, exponent or transpose in steps that are proved, and see what `check` makes of it.

    python benchmarks/mutations.py PATH... [--per-file 6] [--show]

The changes are made on the author's text by patterns that share nothing with the repair search. A change
after which the step still holds is no slip, and is not counted. A repair restores a step if the repaired
formula is the original but for spaces and braces, or is read as the same term.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chalkproof.cache import Cache
from chalkproof.checking.discovery import find_notes
from chalkproof.checking.patch import changed
from chalkproof.checking.plan import File
from chalkproof.checking.results import StepResult
from chalkproof.checking.run import check_files
from chalkproof.checking.tasks import read_steps

TRANSPOSE = r"\^(?:\{?\\(?:top|intercal)\}?|T|\{T\}|\{?\\math(?:rm|sf)\{T\}\}?)"
CHANGES = [
    ("sign", r"\+", "-"),
    ("sign", r"(?<=[\w})\]|] )-|(?<=[\w})\]|])-", "+"),
    ("sign", r"(?:(?<=[({])|^)-", ""),
    ("factor", r"(?<![\^_\d.{])2(?![\d.])", "3"),
    ("factor", r"(?<![\^_\d.{])2(?= ?[a-zA-Z(\\])", ""),
    ("factor", r"\\[dt]?frac(?:\{1\}\{\w\}|1\w)(?=\s*[a-zA-Z(\\])", ""),
    ("factor", r"(?:(?<=[+-] )|^)(?=[a-zA-Z\\])", "2 "),
    ("exponent", r"\^(?:2|\{2\})", ""),
    ("exponent", r"\^(?:2|\{2\})", "^3"),
    ("exponent", r"\^\{-1\}", ""),
    ("transpose", TRANSPOSE, " "),
]


class Mutant(NamedTuple):
    kind: str
    file: File
    original: str
    step: StepResult


def mutants(file: File, proved: list[StepResult], count: int, rng: random.Random) -> Iterator[Mutant]:
    """Up to `count`, each in another step, with the kinds of change equally likely."""
    steps = read_steps(file)
    for result in rng.sample(proved, min(count, len(proved))):
        step = steps[result.index]
        options: dict[str, list[tuple[int, int, str]]] = {}
        for side in (step.left, step.right):
            place = step.math.locate(*side.span)
            for kind, pattern, new in CHANGES if side.span[0] < side.span[1] else ():
                for match in re.finditer(pattern, place.text):
                    options.setdefault(kind, []).append(
                        (place.start + match.start(), place.start + match.end(), new)
                    )
        source = step.math.place.source
        if options and source.path == file.path and file.path.suffix != ".ipynb":
            kind = rng.choice(sorted(options))
            start, end, new = rng.choice(options[kind])
            yield Mutant(
                kind, file._replace(text=source.text[:start] + new + source.text[end:]), source.text, result
            )


def outcome(mutant: Mutant, cache: Cache) -> tuple[str, StepResult | None]:
    """One of holds, missed, flagged and restored, with the result of the changed step."""
    step = _at_place(mutant.file, mutant.step, cache)
    if step is None or step.verdict == "unchecked":
        return "missed", step
    if step.verdict not in ("refuted", "suspect"):
        return "holds", step
    if step.repair is None or not step.repair.changes:
        return "flagged", step
    repaired = changed(mutant.file.text or "", list(step.repair.changes))
    if _bare(repaired) == _bare(mutant.original):
        return "restored", step
    again = _at_place(mutant.file._replace(text=repaired), mutant.step, cache)
    return "restored" if again and again.reading == mutant.step.reading else "flagged", step


def _at_place(file: File, original: StepResult, cache: Cache) -> StepResult | None:
    steps = [step for step in check_files([file], cache).steps if step.place.line == original.place.line]
    return min(steps, key=lambda step: abs(step.index - original.index), default=None)


def _bare(text: str) -> str:
    return re.sub(r"[\s{}]|\\,", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--per-file", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the slips that were not restored")
    options = parser.parse_args()
    rng, counts = random.Random(options.seed), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as folder:
        cache = Cache(Path(folder))
        for path, settings in find_notes(options.paths).items():
            file = File(path, settings)
            proved = [step for step in check_files([file], cache).steps if step.verdict == "proved"]
            for mutant in mutants(file, proved, options.per_file, rng) if proved else ():
                result, step = outcome(mutant, cache)
                counts[mutant.kind, result] += 1
                if options.show and result in ("missed", "flagged"):
                    print(f"{result} {mutant.kind} {mutant.step.place}\n   was {mutant.step.written}")
                    print(
                        f"   now {step.written}\n   got {step.repair.formula if step.repair else step.reason}"
                        if step
                        else ""
                    )
    for kinds in [
        *([kind] for kind in dict.fromkeys(kind for kind, _, _ in CHANGES)),
        [kind for kind, _, _ in CHANGES],
    ]:
        missed, flagged, restored = (
            sum(counts[kind, result] for kind in set(kinds)) for result in ("missed", "flagged", "restored")
        )
        if slips := missed + flagged + restored:
            name = kinds[0] if len(kinds) == 1 else "all"
            print(
                f"{name}: {slips} slips, {(flagged + restored) / slips:.0%} flagged, {restored / slips:.0%} restored"
            )


if __name__ == "__main__":
    main()
