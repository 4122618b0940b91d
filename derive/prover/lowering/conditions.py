"""The conditions under which a term is defined, gathered before anything may rely on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    FALSE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Relation,
    Step,
    all_of,
    for_all,
    free_in,
    implies,
)
from derive.prover.normal.polynomial import ZERO, Index, Poly
from derive.prover.normal.queries import solve_index
from derive.terms import Term


class Kind(Enum):
    NECESSARY = auto()  # the term is undefined without it, so a hypothesis implies it
    SUFFICIENT = auto()  # our rules want it, though the term might be defined without it
    CERTAIN = auto()  # true by construction


@dataclass(frozen=True, slots=True)
class Condition:
    statement: Prop
    kind: Kind
    indices: tuple[Index, ...] = ()
    guards: tuple[Prop, ...] = ()
    written: Term | None = None


@dataclass(frozen=True, slots=True)
class Obligation:
    """A condition that later steps assume. It has to be proved in the context that it had before."""

    context: Context
    statement: Prop
    written: Term | None = None  # in the author's terms


def strongest(obligations: list[Obligation]) -> list[Obligation]:
    """Without p >= 0 or p != 0, where p > 0 is asked too."""
    relations = (one.statement for one in obligations if isinstance(one.statement, Relation))
    positive = [fact.poly for fact in relations if fact.signs == POSITIVE]
    implied = [Relation(p, signs) for p in positive for signs in (NONNEGATIVE, NONZERO)]
    return [one for one in obligations if one.statement not in implied]


class Narrower(Exception):
    """A quantifier must be read again over a shorter range."""

    def __init__(self, index: Index, low: Poly | None, high: Poly | None) -> None:
        self.index, self.low, self.high = index, low, high


@dataclass(slots=True)
class Conditions:
    """Where the reading stands, and what it has had to ask for.

    `given` is set while reading a hypothesis, and `asserted` while its truth implies that the present
    subterm is defined. `held` collects conditions under a derivative, until its point is put in.
    """

    context: Context
    given: bool = False
    asserted: bool = True
    indices: tuple[Index, ...] = ()
    universal: tuple[Index, ...] = ()
    guards: tuple[Prop, ...] = ()
    held: list[Condition] | None = None
    obligations: list[Obligation] = field(default_factory=list)

    @contextmanager
    def inside(self, **changes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        for name, value in changes.items():
            setattr(self, name, value)
        try:
            yield
        finally:
            for name, value in before.items():
                setattr(self, name, value)

    def need(self, statement: Prop, kind: Kind = Kind.NECESSARY, written: Term | None = None) -> None:
        self.meet(Condition(statement, kind, self.indices, self.guards, written))

    def meet(self, condition: Condition) -> None:
        context = self.context
        if context.holds(condition.statement):
            return
        if self.held is not None:
            self.held.append(condition)
            return
        if condition.kind is Kind.CERTAIN:
            if not condition.guards:
                self.context = context.assuming(
                    Step("a sum of squares", context.generalised(condition.statement))
                )
            return
        statement = implies(all_of(*condition.guards), condition.statement)
        if self.given and condition.kind is Kind.NECESSARY:
            if self.asserted and not condition.guards:
                indices = context.loose(free_in(statement).union(condition.indices))
                self.context = context.assuming(Step("a hypothesis is defined", for_all(indices, statement)))
            return
        statement = context.generalised(statement)
        self.obligations.append(
            Obligation(context, statement, None if condition.guards else condition.written)
        )
        if statement != FALSE:
            self.context = context.assuming(Step("the claim is defined", statement))

    def need_unprovable(self, condition: Term) -> None:
        """Record a condition, such as convergence, that no rule here can establish."""
        if not self.given:
            self.obligations.append(Obligation(self.context, FALSE, condition))

    def need_in_range(self, bound: Prop) -> None:
        """An index has to obey a bound. A quantifier asks nothing where it does not."""
        if self.context.holds(bound):
            return
        if not self.universal:
            self.need(bound)
            return
        if not self.guards and isinstance(bound, Relation):
            mentioned = [index for index in self.indices if index in bound.poly.free]
            inner = self.indices[self.indices.index(mentioned[-1]) + 1 :] if mentioned else ()
            if mentioned and mentioned[-1] in self.universal and all(map(self.context.inhabited, inner)):
                narrow(self.context, mentioned[-1], bound.poly)
        self.need(bound, Kind.SUFFICIENT)

    def release(self, conditions: list[Condition], put: Callable[[Context, Prop], Prop]) -> None:
        """Meet conditions that were held back, now that the point of a derivative is known."""
        for condition in conditions:
            guards = tuple(put(self.context, guard) for guard in condition.guards)
            self.meet(replace(condition, statement=put(self.context, condition.statement), guards=guards))


def narrow(context: Context, index: Index, slack: Poly) -> None:
    """Raise `Narrower` if slack >= 0 is a bound on the index that is at least as tight as its own."""
    end = solve_index(slack, index, ZERO)
    if end is None:
        return
    if slack.terms[((index, 1),)] > 0:
        if index.low is None or (end != index.low and context.holds(Relation(end - index.low, NONNEGATIVE))):
            raise Narrower(index, end, index.high)
    elif index.high is None or (end != index.high and context.holds(Relation(index.high - end, NONNEGATIVE))):
        raise Narrower(index, index.low, end)
