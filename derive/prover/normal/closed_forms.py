"""Standard sums over one index, each with the range for which it holds."""

from __future__ import annotations

from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from derive.prover.normal import functions, powers
from derive.prover.normal.binders import range_of
from derive.prover.normal.logic import NONNEGATIVE, NONPOSITIVE
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Index, Monomial, Poly, add, constant
from derive.prover.normal.queries import linear_in
from derive.prover.normal.rationals import Rational

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

HIGHEST_DEGREE = 12


def closed_form(context: Context, indices: list[Index], monomial: Monomial) -> Poly | None:
    if len(indices) != 1:
        return None
    (index,) = indices
    if len(monomial) == 1:
        ((atom, power),) = monomial
        if atom.kind == "weight" and power == 1:
            return ONE
        if atom == index and power.denominator == 1 and 0 < power <= HIGHEST_DEGREE:
            return _sum_of_powers(context, index, int(power))
    return _binomial_row(context, index, monomial)


def _sum_of_powers(context: Context, index: Index, degree: int) -> Poly | None:
    """Faulhaber's formula, for a range that is not reversed."""
    low, high = range_of(index)
    if not context.has(high - low + 1, NONNEGATIVE):
        return None
    numbers = (fmpq.bernoulli(order) for order in range(degree + 1))
    return add(
        ((high + 1) ** (degree + 1 - order) - low ** (degree + 1 - order))
        * Fraction(int(number.p) * comb(degree + 1, order), int(number.q) * (degree + 1))
        for order, number in enumerate(numbers)
    )


def ratio_of(context: Context, index: Index, atom: Atom, power: Rational) -> Poly | None:
    """r, if this factor is r to the index. The index must not be negative."""
    if atom.kind == "alternating" and atom.args[0] == index.poly:
        return constant(-1)
    if atom.kind == "pow" and atom.args[1] == index.poly and index not in atom.args[0].free:
        return powers.power(context, atom.args[0], constant(power)) if power.denominator == 1 else None
    parts = linear_in(atom.args[0], index) if atom.kind == "exp" else None
    if parts and parts[1] == ZERO and index not in parts[0].free:
        return powers.exp(context, parts[0] * power)
    return None


def _binomial_row(context: Context, index: Index, monomial: Monomial) -> Poly | None:
    """The binomial theorem, with a power of the index as a weight, and half of a row by symmetry."""
    row = next((atom for atom, power in monomial if atom.kind == "binomial" and power == 1), None)
    if row is None or row.args[1] != index.poly or index in row.args[0].free:
        return None
    top, (low, high) = row.args[0], range_of(index)
    if not context.has(top, NONNEGATIVE):
        return None
    if len(monomial) == 1 and low == ZERO and top == high * 2 + 1:
        return powers.power(context, constant(2), top - 1)
    first, second, degree = ONE, ONE, 0
    for atom, power in monomial:
        ratio = ratio_of(context, index, atom, power)
        if ratio is not None:
            first = first * ratio
        elif atom.kind == "pow" and atom.args[1] == top - index.poly and index not in atom.args[0].free:
            if power.denominator != 1 or power < 0:
                return None
            second = second * atom.args[0] ** int(power)
        elif atom == index and power.denominator == 1 and 0 < power <= HIGHEST_DEGREE:
            degree = int(power)
        elif atom != row:
            return None
    if not (context.has(low - bool(degree), NONPOSITIVE) and context.has(high - top, NONNEGATIVE)):
        return None
    # Where the order exceeds the row the falling factorial is 0, whatever the power beside it means.
    return add(
        functions.falling(top, order)
        * first**order
        * powers.power(context, first + second, top - order)
        * _stirling(degree, order)
        for order in range(degree + 1)
    )


def _stirling(degree: int, order: int) -> int:
    return int(fmpz.stirling_s2(degree, order))


def rising(context: Context, index: Index, size: Poly) -> Poly:
    """The product of `size` integers upward from the index's lower limit, which is positive."""
    low = range_of(index)[0]
    return functions.gamma(context, low + size) * powers.reciprocal(context, functions.gamma(context, low))
