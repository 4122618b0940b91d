"""Draw a polynomial that has the properties that were declared of a function."""

from __future__ import annotations

from functools import partial, reduce
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from derive.evaluator.domains import curvature_limits, may_rise
from derive.evaluator.machine import Machine
from derive.evaluator.matrices import (
    Value,
    diagonal_matrix,
    entries_of,
    multiply,
    transpose,
)
from derive.evaluator.objects import Monomial, Polynomial, is_curved
from derive.evaluator.operations import larger
from derive.evaluator.patterns import rotation
from derive.evaluator.plans import SHARES, Pattern
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar
from derive.terms import REALS, Symbol

if TYPE_CHECKING:
    from derive.evaluator.draws import Drawer


def polynomial(drawer: Drawer, machine: Machine, symbol: Symbol, pattern: Pattern) -> Polynomial:
    inputs = sum(rows * columns for rows, columns in map(machine.size, symbol.arguments))
    rows, columns = machine.size(symbol.shape)
    machine.meter.spend(rows * columns * inputs**2)
    outputs = [_coefficients(drawer, machine, symbol, inputs, pattern) for _ in range(rows * columns)]
    return Polynomial(inputs, rows, columns, outputs)


def _coefficients(
    drawer: Drawer, machine: Machine, symbol: Symbol, inputs: int, pattern: Pattern
) -> dict[Monomial, Scalar]:
    number, places = partial(drawer.number, machine, REALS), range(inputs)
    flat = pattern in ("zero", "constant")
    table: dict[Monomial, Scalar] = {(): drawer.number(machine, symbol.domain)}
    if symbol.domain != REALS:
        return table | {(i, i): abs(number()) for i in places if may_rise(symbol.domain) and not flat}
    table |= {(i,): NOUGHT if flat else number() for i in places}
    pairs = list(combinations_with_replacement(places, 2))
    if pattern == "sparse" and not symbol.strong_convexity:
        return table
    if is_curved(symbol) or pattern in ("definite", "unit", "simplex"):
        lows, highs = curvature_limits(machine, symbol)
        hessian = entries_of(_curvature(drawer, machine, inputs, lows or [NOUGHT], highs, flat))
        table |= {(i, j): hessian[i * inputs + j] / (2 if i == j else 1) for i, j in pairs}
        steep = not (highs or flat or drawer.plan.solver) and drawer.rng.random() < 0.4
        return table | ({(drawer.rng.choice(places),) * 4: UNIT} if steep else {})
    if flat:
        return table
    table |= {pair: number() for pair in pairs}
    degrees = () if drawer.plan.solver or pattern == "alike" else (3, 3, 4)[: drawer.rng.randint(1, 3)]
    return table | {tuple(sorted(drawer.rng.choices(places, k=degree))): number() for degree in degrees}


def _curvature(
    drawer: Drawer, machine: Machine, size: int, lows: list[Scalar], highs: list[Scalar], flat: bool
) -> Value:
    """A symmetric matrix whose eigenvalues are within the limits, and often at them."""
    low = reduce(larger, lows)
    shares = (NOUGHT, UNIT, UNIT, *SHARES[:5])
    spectrum = [
        low + ((highs[0] - low) * drawer.rng.choice(shares) if highs else abs(drawer.number(machine, REALS)))
        for _ in range(size)
    ]
    basis = rotation(drawer.rng, size)
    scales = diagonal_matrix([larger(low, NOUGHT)] * size if flat else spectrum)
    return multiply(multiply(basis, scales), transpose(basis))
