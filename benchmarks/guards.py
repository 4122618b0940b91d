"""Mutation testing of the prover's side conditions: `python -m benchmarks.guards`.

A mutant makes one call of a guard answer yes. It is killed when the prover then proves a statement of the
test suite that is false, or proves without a condition one that needs it.
"""

import linecache
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive.problem import Problem
from derive.prover import prove
from derive.prover.normal import substitution
from derive.prover.normal.context import Context

ROOT = Path(__file__).parent.parent
STATEMENTS = ROOT / "tests/derive/prover/statements.txt"
GUARDS = ((Context, "has"), (Context, "inhabited"), (Context, "holds"), (substitution, "within"))
Site = tuple[str, int, int]


def traps() -> Iterator[tuple[str, Problem]]:
    setting = ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.md")
        for line in STATEMENTS.read_text(encoding="utf-8").splitlines():
            if line.startswith("Let"):
                setting = line
            elif line.startswith(("-", "?")):
                path.write_text(f"{setting}\nClaim:\n$${line[2:]}$$\n", encoding="utf-8")
                yield line[0], read_notes(read_document(path)).steps[0].problems[0]


@cache
def _site(code: CodeType, offset: int) -> Site:
    line, _, column, _ = list(code.co_positions())[offset // 2]
    return code.co_filename, line or 0, column or 0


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


def main() -> None:
    mutator = Mutator()
    reached: dict[Site, list[tuple[str, Problem]]] = {}
    for mark, problem in traps():
        mutator.refused = set()
        prove(problem)
        for site in mutator.refused:
            reached.setdefault(site, []).append((mark, problem))
    survivors = [s for s in sorted(reached) if not any(mutator.kills(s, *trap) for trap in reached[s])]
    for file, line, _ in survivors:
        print(f"{Path(file).relative_to(ROOT)}:{line}: {linecache.getline(file, line).strip()}")
    print(f"{len(reached) - len(survivors)} of {len(reached)} mutants killed")


if __name__ == "__main__":
    main()
