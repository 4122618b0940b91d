"""The engine's answers, as plain data that every output renders. Formulas are LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

Verdict = Literal["refuted", "unchecked", "tested", "conditional", "proved"]
WEAKEST_FIRST: tuple[Verdict, ...] = ("refuted", "unchecked", "tested", "conditional", "proved")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a derivation: a formula, the rule that justifies it, and the lines that it rests on."""

    rule: str
    formula: str = ""
    because: tuple["Line", ...] = ()


@dataclass(frozen=True, slots=True)
class Counterexample:
    """Values by the author's names, such as {"N": "1", "w": "[1]"}, and what each side comes to there."""

    values: dict[str, str] = field(default_factory=dict)
    left: str = ""
    right: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """`needs` is what a conditional verdict lacks, and `used` the labels of the facts that are cited.

    Writing out a proof costs as much as finding a short one, so `lines` may be a function that does it.
    """

    verdict: Verdict
    reason: str
    lines: tuple[Line, ...] | Callable[[], tuple[Line, ...]] = field(default=(), repr=False, compare=False)
    used: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    cases: int = 0

    @property
    def proof(self) -> tuple[Line, ...]:
        return self.lines() if callable(self.lines) else self.lines

    def as_data(self, with_proof: bool) -> "Outcome":
        """The same, fit to be stored."""
        return replace(self, lines=self.proof if with_proof else ())
