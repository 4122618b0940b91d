"""Expectation and independence over finitely many outcomes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial, reduce
from itertools import combinations, count
from typing import TYPE_CHECKING, TypeVar

from derive.build import MOMENTS
from derive.evaluator.matrices import Value, add, entrywise, multiply, related, transpose
from derive.evaluator.objects import Distribution, Family, Member
from derive.evaluator.scalars import Truth, Unknown
from derive.terms import Bind, Op, Term, Var
from derive.walk import free_symbols, subterms

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

Result = TypeVar("Result")


def realised(distribution: Distribution, outcome: int | None) -> Value:
    if outcome is None:
        raise Unknown("a random variable stands outside every expectation")
    return distribution.at(outcome)


def varies(term: Term) -> bool:
    """May the value depend on the outcome?"""
    inside = subterms(
        term, until=lambda part: isinstance(part, Op) and part.name in (*MOMENTS, "independent")
    )
    return any(
        symbol.random
        for part in inside
        if isinstance(part, Var | Bind)
        for symbol in free_symbols(Var(part.symbol))
    )


def at_each_outcome(machine: Machine, evaluate: Callable[[], Result]) -> list[Result]:
    outer, results = machine.outcome, []
    try:
        for outcome in range(len(machine.chances)):
            machine.outcome = outcome
            results.append(evaluate())
    finally:
        machine.outcome = outer
    return results


def _mean(machine: Machine, values: list[Value]) -> Value:
    machine.meter.spend(len(values))
    return reduce(add, map(multiply, values, machine.chances))


def _deviations(machine: Machine, term: Term) -> list[Value]:
    values = at_each_outcome(machine, partial(machine.value, term))
    mean = _mean(machine, values)
    return [entrywise(operator.sub, value, mean) for value in values]


def expectation(machine: Machine, term: Op) -> Value:
    return _mean(machine, at_each_outcome(machine, partial(machine.value, term.args[0])))


def covariance(machine: Machine, term: Op) -> Value:
    left = _deviations(machine, term.args[0])
    right = _deviations(machine, term.args[1]) if term.args[1:] else left
    return _mean(machine, list(map(multiply, left, map(transpose, right))))


def conditioned(machine: Machine, term: Op) -> Value:
    raise Unknown("a conditional moment is evaluated only case by case")


def _named_members(machine: Machine, term: Term) -> list[Member]:
    if not isinstance(term, Var):
        raise Unknown("only names can be tested for independence")
    whole = machine.values[term.symbol]
    if not term.symbol.ranges:
        return [whole]
    if type(whole) is not Family:
        raise Unknown("a recurrence is not tested for independence")
    if term.indices:
        return [whole.at(machine.index(list(map(machine.value, term.indices))))]
    repeated = [one for index, one in whole.members.items() if any(map(whole.repeats, count(), index))]
    return [*whole.members.values(), *repeated]


def independence(machine: Machine, term: Op) -> Truth:
    """Variables that read different throws are independent. Nothing is concluded of others."""
    members = [member for arg in term.args for member in _named_members(machine, arg)]
    varying = [
        member
        for member in members
        if type(member) is Distribution
        and not all(related("eq", value, member.values[0]) is True for value in member.values[1:])
    ]
    if all(a.reach <= b.stride or b.reach <= a.stride for a, b in combinations(varying, 2)):
        return True
    raise Unknown("the variables may be dependent")
