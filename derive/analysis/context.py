"""What may be assumed while a value is sought, and the record of how it was found."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from derive.analysis.arithmetic import depends
from derive.analysis.regularity import NEVER, regular_where
from derive.build import TRUE, op, zero_like
from derive.latex import latex
from derive.outcome import Line
from derive.problem import Fact, Problem
from derive.prover import Proof, prove
from derive.terms import SCALAR, Domain, Num, Op, Symbol, Term
from derive.unfold import CannotSubstitute
from derive.walk import free_symbols

T = TypeVar("T")
MOST_PROOFS = 600


class Stuck(Exception):
    """No rule applies, or a side condition could not be shown."""


class Diverges(Exception):
    """There is certainly no value, not even an infinite one. The argument says why."""


@dataclass
class Record:
    """`detours` counts the indeterminate forms that were met, so that the search for a limit ends.

    `divergent` holds each limit, series or integral that was found to have no finite value.
    """

    needs: list[Term] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    proofs: dict[Problem, Proof | None] = field(default_factory=dict)
    detours: int = 0
    divergent: list[Term] = field(default_factory=list)


@dataclass(frozen=True)
class Context:
    """`local` symbols are bound around this place, and `moving` ones are differentiated by.

    A condition of convergence is added to the record's needs only if `may_require`.
    """

    hypotheses: tuple[Fact, ...]
    lemmas: tuple[Fact, ...] = ()
    local: tuple[Symbol, ...] = ()
    moving: tuple[Symbol, ...] = ()
    may_require: bool = True
    record: Record = field(default_factory=Record)

    def given(self, *conditions: Term) -> "Context":
        return replace(self, hypotheses=(*self.hypotheses, *map(Fact, conditions)))

    def strict(self) -> "Context":
        return replace(self, may_require=False)

    def binding(self, name: str, domain: Domain) -> tuple["Context", Symbol]:
        symbol = Symbol(name, domain=domain)
        return replace(self, local=(*self.local, symbol)), symbol

    def facts(self) -> list[Fact]:
        return [fact for fact in (*self.hypotheses, *self.lemmas) if self._lasts(fact.statement)]

    def _lasts(self, statement: Term) -> bool:
        """Does a statement that holds here also hold nearby, as the moving symbols vary?"""
        moved = [symbol for symbol in self.moving if depends(statement, symbol)]
        if not moved:
            return True
        if not isinstance(statement, Op) or statement.name not in ("and", "lt", "gt", "ne"):
            return False
        if statement.name == "and":
            return all(map(self._lasts, statement.args))
        return not any(NEVER in regular_where(side, x, 0) for side in statement.args for x in moved)

    def proof(self, goal: Term) -> Proof | None:
        """A proof that the goal holds wherever it is defined."""
        hypotheses, lemmas = (
            tuple(fact for fact in facts if self._lasts(fact.statement))
            for facts in ((*self.hypotheses, *map(Fact, self.record.needs)), self.lemmas)
        )
        problem, known = Problem(goal, hypotheses, lemmas), self.record.proofs
        if problem not in known:
            known[problem] = prove(problem) if len(known) < MOST_PROOFS else None
        if found := known[problem]:
            self.record.used += found.used
        return found

    def holds(self, *goals: Term) -> bool:
        """Is each goal proved, and defined?"""
        if NEVER in goals:
            return False
        return all(goal == TRUE or (found := self.proof(goal)) and not found.needs for goal in goals)

    def check(self, *goals: Term) -> None:
        if not self.holds(*goals):
            raise Stuck

    def undefined_unless(self, term: Term) -> tuple[Term, ...]:
        found = self.proof(op("eq", term, term))
        return (NEVER,) if found is None else tuple(found.needs)

    def check_defined(self, term: Term) -> None:
        if self.undefined_unless(term):
            raise Stuck

    def require(self, *conditions: Term) -> None:
        """Go on under conditions without which there is no value."""
        for condition in conditions:
            if self.holds(condition):
                continue
            symbols = free_symbols(condition)
            speakable = symbols and not set(symbols) & set(self.local) and self._lasts(condition)
            if not (self.may_require and speakable) or self.holds(op("not", condition)):
                raise Stuck
            self.record.needs.append(condition)

    def sign(self, value: Term) -> int | None:
        """The sign of a scalar, or 0 for a zero matrix, if it can be proved."""
        if isinstance(value, Num):
            return (value.value > 0) - (value.value < 0)
        relations = {"eq": 0, "gt": 1, "lt": -1} if value.shape == SCALAR else {"eq": 0}
        return next(
            (sign for name, sign in relations.items() if self.holds(op(name, value, zero_like(value)))), None
        )

    def confirm(
        self, rule: str, left: Term, right: Term, granted: Callable[[Term], bool] | None = None
    ) -> None:
        """Have the prover confirm an equation. Each condition for it to be defined must be `granted`."""
        found = self.proof(op("eq", left, right))
        if found is None or not all(granted and granted(need) for need in found.needs):
            raise Stuck
        if latex(left) != latex(right):
            self.note(rule, left, right, tuple(found.lines))

    def note(self, rule: str, left: Term, right: Term, because: tuple[Line, ...] = ()) -> Term:
        self.record.lines.append(Line(rule, f"{latex(left)} = {latex(right)}", because))
        return right

    def attempt(self, rule: Callable[..., T], *args: object) -> T | None:
        """What a rule gives, or None, with nothing left in the record, if it gets stuck."""
        record = self.record
        lengths = len(record.needs), len(record.lines), len(record.used)
        try:
            return rule(*args)
        except (Stuck, CannotSubstitute):
            del record.needs[lengths[0] :], record.lines[lengths[1] :], record.used[lengths[2] :]
            return None

    def first(self, rules: tuple[Callable[..., T], ...], *args: object) -> T:
        for rule in rules:
            if (value := self.attempt(rule, *args)) is not None:
                return value
        raise Stuck
