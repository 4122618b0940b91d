"""Mutation testing of the prover's side conditions: `python -m benchmarks.guards`.

A mutant makes one call of a guard answer yes. It is killed when the prover then proves a statement of the
test suite that is false, or proves without a condition one that needs it.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive.problem import Problem
from derive.prover import prove
from derive.prover.normal import signs, substitution
from derive.prover.normal.context import Context

ROOT = Path(__file__).parent.parent
STATEMENTS = ROOT / "tests/derive/prover/statements.txt"
GUARDS = (
    *((Context, name) for name in ("has", "inhabited", "holds")),
    (signs, "has"),
    (substitution, "within"),
)
# Calls whose answer cannot make a proof wrong, by their file and their text.
HARMLESS = {
    ("matrices.py", "context.has(scale, NONZERO)"): "`reciprocal` asks again",
    ("powers.py", "context.has(factor, NONPOSITIVE)"): "either sign can be taken out of a whole power",
    ("powers.py", "context.has(factor, POSITIVE)"): "`power` asks again",
    ("cases.py", "context.has(poly, NONNEGATIVE)"): "any split into cases is sound",
    ("cases.py", "any(map(context.holds, sides))"): "any split into cases is sound",
    ("comparisons.py", "context.has(atom.args[0], POSITIVE)"): "the lemma holds for any exponent",
    ("gram.py", "space.context.has(scale, NONZERO)"): "the square of any vector will do",
    (
        "gram.py",
        "space.context.has((mass := space.inner(ONES, ONES)), POSITIVE)",
    ): "the square of any vector will do",
    ("rewriting.py", "self.context.has(parts[0], NONZERO)"): "`_solved` has asked it of the same slope",
}
Site = tuple[str, int | None, int | None]  # a file, and the line and column at which a call ends
Trap = tuple[str, Problem]


def calls() -> dict[Site, str]:
    """The text of every call of a guard, whether or not a test reaches it."""
    names = {name for _, name in GUARDS}

    def is_guard(node: ast.expr) -> bool:
        return getattr(node, "attr", getattr(node, "id", None)) in names

    return {
        (str(path), node.end_lineno, node.end_col_offset): ast.unparse(node)
        for path in sorted((ROOT / "derive/prover").rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and (
            is_guard(node.func)
            or any(isinstance(a, ast.Call) and a.args and is_guard(a.args[0]) for a in node.args)
        )
    }


def traps() -> Iterator[Trap]:
    setting = ""
    for line in STATEMENTS.read_text(encoding="utf-8").splitlines():
        if line.startswith("Let"):
            setting = line
        elif line.startswith(("-", "?")):
            document = read_document(ROOT / "notes.md", text=f"{setting}\nClaim:\n$${line[2:]}$$\n")
            yield line[0], read_notes(document).steps[0].problems[0]


@cache
def _site(code: CodeType, offset: int) -> Site:
    _, line, _, column = list(code.co_positions())[offset // 2]
    return code.co_filename, line, column


class Mutator:
    """`refused` gathers the calls that answered no, and the call at `site` answers yes."""

    def __init__(self) -> None:
        self.site: Site | None = None
        self.refused: set[Site] = set()
        for owner, name in GUARDS:
            setattr(owner, name, self._wrapped(getattr(owner, name)))

    def _wrapped(self, guard: Callable[..., bool]) -> Callable[..., bool]:
        def mutable(*arguments: object) -> bool:
            caller = sys._getframe(1)
            site = _site(caller.f_code, caller.f_lasti)
            if site == self.site or guard(*arguments):
                return True
            self.refused.add(site)
            return False

        return mutable

    def kills(self, site: Site, mark: str, problem: Problem) -> bool:
        self.site = site
        try:
            proof = prove(problem)
        except (ArithmeticError, AssertionError, ValueError):
            return True  # the test would fail too
        finally:
            self.site = None
        return proof is not None and (mark == "-" or not proof.needs)


def main() -> int:
    mutator, sites = Mutator(), calls()
    reached: dict[Site, list[Trap]] = defaultdict(list)
    for mark, problem in traps():
        mutator.refused = set()
        prove(problem)
        for site in mutator.refused:
            reached[site].append((mark, problem))
    killed = harmless = 0
    for site, text in sites.items():
        path = Path(site[0])
        if reason := HARMLESS.get((path.name, text)):
            harmless += 1
        elif any(mutator.kills(site, *trap) for trap in reversed(reached[site])):
            killed += 1
            continue
        print(f"{path.relative_to(ROOT)}:{site[1]}: {text}: {reason or 'SURVIVED'}", flush=True)
    print(f"{killed} of {len(sites)} mutants killed, and {harmless} cannot make a proof wrong")
    return int(killed + harmless < len(sites))


if __name__ == "__main__":
    sys.exit(main())
