"""Powers, exponentials, logarithms and absolute values. Each rewrite waits for its side condition."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpz

from derive.prover.normal import functions
from derive.prover.normal.factoring import factorise, primitive
from derive.prover.normal.logic import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from derive.prover.normal.polynomial import (
    LARGEST_POWER,
    ONE,
    ZERO,
    GaveUp,
    Poly,
    add,
    constant,
    make_atom,
    multiply,
    product,
)
from derive.prover.normal.queries import is_integer
from derive.prover.normal.rationals import Rational, magnitude, tidy

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

MOST_BITS = 100_000


def _primes(number: Rational) -> list[tuple[Poly, int]]:
    """The factors of a positive rational. A large one may keep a composite factor."""
    return [
        (constant(int(prime)), int(times) * side)
        for whole, side in ((number.numerator, 1), (number.denominator, -1))
        for prime, times in fmpz(whole).factor_smooth(16)
    ]


def _number_power(number: Rational, exponent: Rational) -> Poly:
    if max(abs(number.numerator), number.denominator).bit_length() * magnitude(exponent) > MOST_BITS:
        raise GaveUp("a number is too large")
    if exponent.denominator == 1:
        return constant(Fraction(number) ** int(exponent))
    return product((make_atom("group", prime), tidy(times * exponent)) for prime, times in _primes(number))


def _base_power(base: Poly, exponent: Rational) -> Poly:
    exponent = tidy(exponent)
    if magnitude(exponent) > LARGEST_POWER and base.atom is None:
        raise GaveUp("a power is too large")
    if base.number is not None:
        return _number_power(base.number, exponent)
    atom = base.atom or make_atom("group", base)
    if atom.kind == "abs" and exponent < 0 and exponent.denominator == 1:
        odd = int(exponent) % 2
        return _base_power(atom.args[0], exponent - odd) * base**odd
    return product([(atom, exponent)])


def _base_sign(context: Context, base: Poly, times: Rational) -> int:
    known = context.sign(base) & (NONNEGATIVE if times.denominator != 1 else ANY)
    return known & (NONZERO if times < 0 else ANY) or ANY


def _inherits(context: Context, part: Poly, whole: Poly) -> bool:
    """A fact about a product at every index of an empty range says nothing of its constant factors."""
    return all(index in part.free or context.inhabited(index) for index in context.loose(whole.free))


def trusted_power(context: Context, poly: Poly, exponent: Rational) -> Poly:
    """poly to a rational power that the caller knows to be defined."""
    if exponent.denominator == 1 and exponent >= 0:
        number = poly.number
        return poly ** int(exponent) if number is None else _number_power(number, exponent)
    weight, factors = factorise(poly)
    if not weight:
        return ZERO if exponent > 0 else make_atom("pow", ZERO, constant(exponent)).poly
    for base, times in factors:
        if exponent < 0 < times and not context.has(base, NONZERO) and not _inherits(context, base, poly):
            return make_atom("pow", poly, constant(exponent)).poly
    parts, unsigned, may_vanish = [], ONE, False
    for base, times in factors:
        signs = _base_sign(context, base, times)
        if not signs & POSITIVE and times.denominator == 1 and (exponent.denominator != 1 or not base.atom):
            base, weight = -base, -weight if times % 2 else weight
        elif signs & NEGATIVE and exponent.denominator != 1:
            odd = int(times) % 2
            unsigned, times = unsigned * base**odd, times - odd
            base = make_atom("abs", base).poly
        may_vanish |= bool(signs & NIL) and times > 0 and exponent > 0
        parts.append(_base_power(base, times * exponent))
    if exponent.denominator == 1:
        return multiply(parts) * _number_power(weight, exponent)
    unsigned = unsigned if weight > 0 else -unsigned
    if unsigned == ONE:
        return multiply(parts) * _number_power(magnitude(weight), exponent)
    if unsigned.number is not None or not _inherits(context, unsigned, poly):
        return make_atom("pow", poly, constant(exponent)).poly
    if may_vanish:  # where another factor is 0, the rest may be negative
        size = magnitude(primitive(poly)[0])
        return _number_power(size, exponent) * _base_power(poly / size, exponent)
    return multiply(parts) * _number_power(magnitude(weight), exponent) * _base_power(unsigned, exponent)


def power(context: Context, base: Poly, exponent: Poly) -> Poly:
    number = exponent.number
    if number is not None:
        needed = (NONZERO if number < 0 else ANY) & (ANY if number.denominator == 1 else NONNEGATIVE)
        if needed == ANY or context.has(base, needed):
            return trusted_power(context, base, number)
    elif context.has(base, POSITIVE):
        return exp(context, exponent * log(context, base))
    elif base == ZERO and context.has(exponent, NONNEGATIVE):
        return functions.is_zero(context, exponent)
    elif is_integer(exponent) and (context.has(base, NONZERO) or context.has(exponent, NONNEGATIVE)):
        return _integer_power(context, base, exponent)
    return make_atom("pow", base, exponent).poly


def reciprocal(context: Context, poly: Poly) -> Poly:
    return power(context, poly, constant(-1))


def _integer_power(context: Context, base: Poly, exponent: Poly) -> Poly:
    weight, factors = factorise(base)
    if any(times.denominator != 1 for _, times in factors):
        return make_atom("pow", base, exponent).poly
    parts = [power(context, constant(magnitude(weight)), exponent)]
    flips = int(weight < 0)
    for factor, times in factors:
        if context.has(factor, NONPOSITIVE):
            factor, flips = -factor, flips + int(times)
        if context.has(factor, POSITIVE):
            parts.append(power(context, factor, exponent * times))
        else:
            parts.append(_split_exponent(context, factor, exponent * times))
    return multiply(parts) * alternating(context, exponent * flips)


def _split_exponent(context: Context, base: Poly, exponent: Poly) -> Poly:
    """b^(m + n) = b^m b^n for integers, if b is not 0 or neither exponent is negative."""
    if context.has(base, NONZERO):
        return multiply(
            product([(make_atom("pow", base, Poly({monomial: 1})), weight)])
            if monomial
            else trusted_power(context, base, weight)
            for monomial, weight in exponent.terms.items()
        )
    terms = [(Poly({monomial: 1}), int(weight)) for monomial, weight in exponent.terms.items()]
    if all(weight > 0 and context.has(part, NONNEGATIVE) for part, weight in terms):
        return multiply((base if part == ONE else _lowered(context, base, part)) ** n for part, n in terms)
    return _lowered(context, base, exponent)


def _lowered(context: Context, base: Poly, exponent: Poly) -> Poly:
    steps = 0
    while steps < 8 and context.has(exponent - steps - 1, NONNEGATIVE):
        steps += 1
    return make_atom("pow", base, exponent - steps).poly * base**steps


def alternating(context: Context, exponent: Poly) -> Poly:
    """(-1) to an integer power."""
    if not is_integer(exponent):
        return make_atom("pow", constant(-1), exponent).poly
    return multiply(
        make_atom("alternating", Poly({monomial: 1})).poly if monomial else constant(-1)
        for monomial, weight in exponent.terms.items()
        if weight % 2
    )


def exp(context: Context, poly: Poly) -> Poly:
    parts = []
    for monomial, weight in poly.terms.items():
        part = Poly({monomial: 1})
        inner = part.atom
        if inner and inner.kind == "log" and context.has(inner.args[0], POSITIVE):
            parts.append(trusted_power(context, inner.args[0], weight))
        else:
            parts.append(product([(make_atom("exp", part), tidy(weight))]))
    return multiply(parts)


def log(context: Context, poly: Poly) -> Poly:
    if not context.has(poly, POSITIVE):
        return make_atom("log", poly).poly
    weight, factors = factorise(poly)
    if not weight:
        return make_atom("log", poly).poly
    parts = [make_atom("log", prime).poly * times for prime, times in _primes(magnitude(weight))]
    unsigned = ONE
    # No factor of a positive product is 0, so a weak sign is a strict one.
    for base, times in factors:
        signs = _base_sign(context, base, times)
        if not signs & POSITIVE and times.denominator == 1:
            base, weight = -base, -weight if times % 2 else weight
        elif signs & NEGATIVE:
            odd = int(times) % 2
            unsigned, times = unsigned * base**odd, times - odd
            base = make_atom("abs", base).poly
        atom = base.atom
        if base.number is not None:
            parts.append(log(context, base) * times)
        else:
            parts.append(
                (atom.args[0] if atom and atom.kind == "exp" else make_atom("log", base).poly) * times
            )
    unsigned = unsigned if weight > 0 else -unsigned
    return add(parts) if unsigned == ONE else add(parts) + make_atom("log", unsigned).poly


def absolute(context: Context, poly: Poly) -> Poly:
    if context.has(poly, NONNEGATIVE):
        return poly
    if context.has(poly, NONPOSITIVE):
        return -poly
    weight, factors = factorise(poly)
    parts = [constant(magnitude(weight))]
    for base, times in factors:
        signs = _base_sign(context, base, times)
        square = base.atom and base.atom.reduction
        if square and square[1] == ONE:
            continue
        if signs & NEGATIVE:
            base = make_atom("abs", base).poly if signs & POSITIVE else -base
        parts.append(_base_power(base, times))
    return multiply(parts)


def larger(context: Context, first: Poly, second: Poly) -> Poly:
    return (first + second + absolute(context, first - second)) / 2


RULES: dict[str, Callable[..., Poly]] = {
    "pow": power,
    "alternating": alternating,
    "exp": exp,
    "log": log,
    "abs": absolute,
}
