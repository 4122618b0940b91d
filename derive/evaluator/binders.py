"""Sums, products and extrema, and the table of all that binds a symbol."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from derive.evaluator import calculus, far, integrals, optima, quantifiers
from derive.evaluator.matrices import Value, add, entries_of, identity, multiply_capped, shaped
from derive.evaluator.operations import OPERATIONS
from derive.evaluator.quantifiers import first_integers
from derive.evaluator.scalars import (
    NOUGHT,
    Scalar,
    Tie,
    Undefined,
    Unknown,
    certain,
    compare,
    is_whole,
)
from derive.evaluator.smt import Formula
from derive.evaluator.spans import finite_values, limits
from derive.terms import INFINITY, Bind

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine


def _terms(machine: Machine, term: Bind, values: list[Scalar] | None) -> tuple[list[Scalar], list[Value]]:
    """The values at which `where` holds, and the body at each."""
    if values is None:
        raise Unknown("there are infinitely many terms")
    if term.where:
        values = [value for value in values if certain(machine.value_at(term.where, term.symbol, value))]
    return values, [machine.value_at(term.body, term.symbol, value) for value in values]


def _until_zero(machine: Machine, term: Bind) -> list[Scalar]:
    """The indices of a series whose later terms are all certainly zero."""
    low, _ = limits(machine, term)
    if not is_whole(low) or not far.horizon(machine):
        raise Unknown("no sample shows the value of a series")
    indices = first_integers(machine, low)
    if any(
        entry != 0 or type(entry) is not fmpq
        for entry in entries_of(far.settled(machine, term, indices.stop))
    ):
        raise Unknown("no sample shows the value of a series")
    return list(map(fmpq, indices))


def _sum(machine: Machine, term: Bind) -> Value:
    if machine.script and any(isinstance(end, Formula) for end in limits(machine, term)):
        return far.total(machine, term)
    values = finite_values(machine, term)
    _, terms = _terms(machine, term, _until_zero(machine, term) if values is None else values)
    if terms:
        return reduce(add, terms)
    rows, columns = machine.size(term.shape)
    return shaped(rows, columns, [NOUGHT] * (rows * columns))


def _product(machine: Machine, term: Bind) -> Value:
    if machine.script and any(isinstance(end, Formula) for end in limits(machine, term)):
        return far.arbitrary_total(machine, term)
    _, factors = _terms(machine, term, finite_values(machine, term))
    if term.shape.rows != term.shape.columns:
        raise Unknown("a product of matrices that are not square")
    return reduce(multiply_capped, factors) if factors else identity(machine.size(term.shape)[0])


def _extremum(machine: Machine, term: Bind) -> Value:
    values = finite_values(machine, term)
    if values is None:
        try:
            return calculus.quadratic_optimum(machine, term)
        except Unknown:
            return optima.confirmed_optimum(machine, term)
    values, heights = _terms(machine, term, values)
    if not values:
        raise Undefined("there is nothing to choose from")
    best = OPERATIONS[term.kind.removeprefix("arg")](*heights)
    if not term.kind.startswith("arg"):
        return best
    winners = [v for v, height in zip(values, heights, strict=True) if certain(compare("eq", height, best))]
    if len(winners) != 1:
        raise Tie("the best is not unique")
    return winners[0]


def _limit(machine: Machine, term: Bind) -> Value:
    """A limit is known only of a sequence that is constant from some point on."""
    if term.high != INFINITY or not far.horizon(machine):
        raise Unknown("no sample shows the value of a limit")
    return far.settled(machine, term, first_integers(machine, NOUGHT).stop)


BINDERS: dict[str, Callable[[Machine, Bind], Value]] = {
    "sum": _sum,
    "product": _product,
    **dict.fromkeys(("min", "max", "argmin", "argmax"), _extremum),
    "integral": integrals.integral,
    "limit": _limit,
    "forall": quantifiers.for_all,
    "exists": quantifiers.exists,
}


def bound_value(machine: Machine, term: Bind) -> Value:
    return BINDERS[term.kind](machine, term)
