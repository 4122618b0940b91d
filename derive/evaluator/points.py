"""A point gives a whole object to each symbol. A demand is a proposition that a point should meet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from flint import fmpq

from derive.build import op, var
from derive.evaluator.chance import at_each_outcome, varies
from derive.evaluator.domains import is_infinite
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.objects import Distribution, members_of
from derive.evaluator.quantifiers import generic_truth, is_certain
from derive.evaluator.scalars import HALF, UNIT, Truth, Undefined, Unknown
from derive.evaluator.sequences import Generated, Rule
from derive.evaluator.smt import all_of, any_of
from derive.terms import Bind, Op, Symbol, Term
from derive.walk import free_symbols

NO_VALUE = Undefined, Unknown, RecursionError


@dataclass(frozen=True, slots=True, eq=False)
class Demand:
    """With a random variable outside every moment, the statement must hold at every outcome.

    If `somewhere`, one outcome is enough.
    """

    statement: Term
    symbols: tuple[Symbol, ...]
    random: bool
    somewhere: bool = False

    @classmethod
    def of(cls, statement: Term, somewhere: bool = False) -> Demand:
        symbols = tuple(free_symbols(statement))
        return cls(
            statement, symbols, any(symbol.random for symbol in symbols) and varies(statement), somewhere
        )

    def truth(self, machine: Machine) -> Truth:
        if not self.random:
            return machine.value(self.statement)
        truths = at_each_outcome(machine, partial(machine.value, self.statement))
        return any_of(truths) if self.somewhere else all_of(truths)

    def holds_exactly(self, machine: Machine) -> bool:
        """Settle a tie between balls by the exact structure of the irrational numbers in it."""
        return not self.random and is_certain(machine, partial(generic_truth, machine, self.statement))


@dataclass(frozen=True, slots=True)
class Point:
    """`die` holds the chances of one throw, from which random variables are made.

    A value may be a ball around a number that was constructed to meet the `constructed` demands exactly.
    """

    values: dict[Symbol, Any] = field(default_factory=dict)
    die: tuple[fmpq, ...] = (HALF, HALF)
    rules: tuple[Rule, ...] = ()
    constructed: frozenset[Demand] = frozenset()

    def outcomes(self) -> int:
        random = [one for symbol, whole in self.values.items() if symbol.random for one in members_of(whole)]
        return max([1, *(member.reach for member in random if type(member) is Distribution)])

    def chances(self) -> tuple[fmpq, ...]:
        outcomes, chances = self.outcomes(), [UNIT]
        while len(chances) < outcomes:
            chances = [earlier * face for earlier in chances for face in self.die]
        return tuple(chances)

    def machine(self, meter: Meter) -> Machine:
        values, chances = dict(self.values), self.chances()
        if not self.rules:
            return Machine(values, meter, chances)

        def fresh(outcome: int | None) -> Machine:
            machine = Machine(dict(values), meter, chances)
            machine.outcome = outcome
            return machine

        for symbol in dict.fromkeys(rule.symbol for rule in self.rules):
            rules = [rule for rule in self.rules if rule.symbol is symbol]
            values[symbol] = Generated(symbol, values[symbol], rules, fresh)
        return fresh(None)

    def generates(self, demand: Demand) -> bool:
        """Is the demand one of the rules that the sequences follow?"""
        return bool(self.rules) and demand.statement in [rule.statement for rule in self.rules]

    def inputs(self, demand: Demand) -> list[Symbol]:
        """The symbols on which the truth of a demand depends, also by way of a rule."""
        symbols = list(demand.symbols)
        for symbol in symbols if self.rules else ():
            for rule in self.rules:
                if rule.symbol is symbol:
                    symbols += [other for other in rule.symbols if other not in symbols]
        return symbols

    def changed(self, values: dict[Symbol, Any], constructed: tuple[Demand, ...] = ()) -> Point:
        kept = [demand for demand in self.constructed if values.keys().isdisjoint(self.inputs(demand))]
        return Point(self.values | values, self.die, self.rules, frozenset((*kept, *constructed)))


def conjuncts(statement: Term) -> Iterator[Term]:
    """Propositions that together imply the statement."""
    match statement:
        case Op("and", parts):
            for part in parts:
                yield from conjuncts(part)
        case Bind("forall"):
            for part in conjuncts(statement.body):
                yield statement if part is statement.body else replace(statement, body=part)
        case Bind("exists"):
            for part in (*limits_of(statement), statement.body):
                yield from conjuncts(part)
        case _:
            yield statement


def limits_of(term: Bind) -> list[Term]:
    """What a quantifier asks of its symbol beyond the declaration."""
    ends = [("ge", term.low), ("le", term.high)]
    limits = [op(relation, var(term.symbol), end) for relation, end in ends if end and not is_infinite(end)]
    return [*limits, *([term.where] if term.where else [])]
