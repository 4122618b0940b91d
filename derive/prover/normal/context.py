"""What is known at a point in a proof."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, TypeVar

from derive.prover.normal import functions, substitution
from derive.prover.normal import signs as sign_rules
from derive.prover.normal.binders import limits, open_with
from derive.prover.normal.bounds import useful_forms
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    TRUE,
    Junction,
    Prop,
    Quantified,
    Relation,
    Step,
    all_of,
    any_of,
    for_all,
    free_in,
    in_range,
    negation,
    relation,
    unquantified,
)
from derive.prover.normal.polynomial import ONE, Atom, GaveUp, Head, Index, Poly, new_index
from derive.prover.normal.queries import is_integer
from derive.terms import Symbol

BUDGET = 150_000
T = TypeVar("T")


@dataclass(slots=True)
class Ledger:
    """What one attempt shares across its contexts. Work is counted, not timed, so verdicts are repeatable."""

    work: int = 0
    budget: int = BUDGET
    ceiling: float = inf  # which, unlike the budget, no side condition raises
    names: int = 0
    nesting: int = 0  # of questions about signs
    consulted: dict[Step, None] = field(default_factory=dict)
    closed: dict[str, Poly] = field(default_factory=dict)  # sums by their pattern, whatever the facts


# Given some polynomials, yields instances of a statement about all real vectors at the points they mention.
Instances = Callable[["Context", Sequence[Poly], int], Iterator[Step]]


@dataclass(frozen=True, eq=False)
class Context:
    """`fixed` indices are constants. Any other index stands for every value in its range."""

    ledger: Ledger = field(default_factory=Ledger)
    facts: tuple[Step, ...] = ()
    bounds: tuple[Step, ...] = ()  # the facts again, in the forms that the rules of signs look for
    fixed: frozenset[Index] = frozenset()
    schemas: tuple[Instances, ...] = ()
    known_signs: dict[Poly, int] = field(default_factory=dict, init=False)
    known_bounds: dict[Atom, list[tuple[Relation, Step | None]]] = field(default_factory=dict, init=False)
    answers: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def remembered(self, question: Hashable, answer: Callable[[], T]) -> T:
        """The search asks the same things again and again, and under the same facts they have one answer."""
        if question not in self.answers:
            self.answers[question] = answer()
        return self.answers[question]

    def spend(self, work: int = 1) -> None:
        self.ledger.work += work
        if self.ledger.work > self.ledger.budget or self.ledger.work > self.ledger.ceiling:
            raise GaveUp("the budget for one step is spent")

    def index(self, low: Poly | None, high: Poly | None, letter: str = "") -> Index:
        self.ledger.names += 1
        index = new_index(f"#{self.ledger.names:06}", low, high)
        index.letter = letter
        return index

    def position(self, size: Poly) -> Poly:
        """A fresh index along one side of a matrix, or 1 if that is the only one."""
        return ONE if size == ONE else self.index(ONE, size).poly

    def head(self, symbol: Symbol) -> Head:
        self.ledger.names += 1
        head = Head(f"v{self.ledger.names:06}")
        head.symbol, head.family = symbol, len(symbol.ranges)
        return head

    def open(self, binder: Atom) -> tuple[list[Index], Poly]:
        self.spend()
        indices = [self.index(low, high) for low, high in limits(binder)]
        return indices, open_with(binder, indices)

    def sign(self, poly: Poly) -> int:
        """A set of signs that certainly holds the polynomial's."""
        return sign_rules.sign(self, poly)

    def has(self, poly: Poly, signs: int) -> bool:
        return sign_rules.has(self, poly, signs)

    def holds(self, prop: Prop) -> bool:
        """Whether the proposition follows by the rules of signs alone."""
        match prop:
            case Relation(poly, signs):
                return self.has(poly, signs)
            case Junction(every, parts):
                return (all if every else any)(map(self.holds, parts))
        return prop.every and self.holds(prop.body)

    def inhabited(self, index: Index) -> bool:
        if index in self.fixed or index.low is None or index.high is None:
            return True
        return self.has(index.high - index.low, NONNEGATIVE)

    def loose(self, free: frozenset[str]) -> list[Index]:
        """The indices among these that are not fixed, with those in their ranges, outermost first."""
        found: set[Index] = set()
        pending = list(free)
        while pending:
            index = pending.pop()
            if isinstance(index, Index) and index not in self.fixed and index not in found:
                found.add(index)
                pending += [name for end in (index.low, index.high) if end is not None for name in end.free]
        return sorted(found)

    def generalised(self, prop: Prop) -> Prop:
        return for_all(self.loose(free_in(prop)), prop)

    def fixing(self, quantified: Quantified) -> tuple[Context, Prop]:
        """Name the quantified indices as new constants."""
        indices, body = substitution.freshened(self, quantified, {})
        return self.with_constants(indices), body

    def with_constants(self, fresh: Sequence[Index]) -> Context:
        context = replace(self, fixed=self.fixed.union(fresh))
        return context.assuming(Step("range of an index", all_of(*map(in_range, fresh))))

    def _as_one_relation(self, prop: Prop) -> Prop | None:
        """`i = j or p = 0` is `[i != j] p = 0`, a form that can be summed over the indices."""
        if not (isinstance(prop, Junction) and prop.parts):
            return None
        *exceptions, last = prop.parts
        on_indices = all(isinstance(part, Relation) and is_integer(part.poly) for part in exceptions)
        if not (on_indices and isinstance(last, Relation) and last.signs & NIL):
            return None
        return relation(last.poly * functions.indicator(self, negation(any_of(*exceptions))), last.signs)

    def assuming(self, step: Step) -> Context:
        indices, body = unquantified(step.statement)
        if body == TRUE:
            return self
        if isinstance(body, Junction) and body.every:
            context = self
            for part in body.parts:
                context = context.assuming(replace(step, statement=for_all(indices, part)))
            return context
        if isinstance(body, Quantified) and not indices:
            context, instance = self.fixing(body)
            return context.assuming(replace(step, statement=instance))
        if indices and (weighted := self._as_one_relation(body)):
            context = replace(self, facts=(*self.facts, step))
            return context.assuming(Step("where its condition holds", for_all(indices, weighted), (step,)))
        needed = self.loose(free_in(body))
        kept = [index for index in indices if index in needed or not self.inhabited(index)]
        if len(kept) < len(indices) and all(index in needed for index in kept):
            return self.assuming(replace(step, statement=for_all(kept, body)))
        forms = useful_forms(self, body) if isinstance(body, Relation) else []
        bounds = (Step(step.rule, for_all(indices, form), (step,)) for form in forms)
        return replace(self, facts=(*self.facts, step), bounds=(*self.bounds, *bounds))
