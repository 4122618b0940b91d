"""The optimum over all real numbers of a body with corners: guess it, and have Z3 confirm it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from flint import fmpq

from derive.evaluator.affine import LinearSystem
from derive.evaluator.quantifiers import is_certain
from derive.evaluator.scalars import Scalar, Truth, Undefined, Unknown, compare
from derive.evaluator.smt import any_of
from derive.evaluator.spans import span
from derive.terms import REALS, SCALAR, Bind, Derivative, Var

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

STARTS = tuple(map(fmpq, ("-10007", "-1/7", "1/7", "10007")))


def _guesses(machine: Machine, term: Bind) -> Iterator[Scalar]:
    """The likely corners, and the stationary point of each piece that a start falls in."""
    yield from map(fmpq, (0, 1, -1))
    yield from (value for value in list(machine.values.values()) if type(value) is fmpq)
    for start in STARTS:
        with suppress(Undefined, Unknown):
            system = LinearSystem()
            place = system.unknown(start)
            system.require(machine.value_at(Derivative(term.body, Var(term.symbol)), term.symbol, place))
            yield system.solved(place)


def _is_best(machine: Machine, term: Bind, place: Scalar, height: Scalar) -> Truth:
    assert machine.script
    other = machine.script.unknown()
    worse = ("g" if term.kind.endswith("min") else "l") + ("t" if term.kind.startswith("arg") else "e")
    return any_of(
        [compare("eq", other, place), compare(worse, machine.value_at(term.body, term.symbol, other), height)]
    )


def confirmed_optimum(machine: Machine, term: Bind) -> Scalar:
    if (
        machine.script
        or term.where
        or span(term) != REALS
        or {term.symbol.shape, term.body.shape} != {SCALAR}
    ):
        raise Unknown("the optimum was not found")
    heights = {}
    for place in _guesses(machine, term):
        with suppress(Undefined):
            height = machine.value_at(term.body, term.symbol, place)
            if type(place) is fmpq and type(height) is fmpq:
                heights[place] = height
    best = (min if term.kind.endswith("min") else max)(heights, key=heights.__getitem__, default=None)
    if best is None or not is_certain(machine, partial(_is_best, machine, term, best, heights[best])):
        raise Unknown("the optimum was not found")
    return best if term.kind.startswith("arg") else heights[best]
