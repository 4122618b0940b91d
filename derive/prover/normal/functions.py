"""Indicators, counting functions and trigonometry."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial
from math import floor as whole_part
from typing import TYPE_CHECKING

from derive.prover.normal.factoring import numerator, primitive
from derive.prover.normal.logic import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Junction,
    Prop,
    Relation,
)
from derive.prover.normal.polynomial import (
    LARGEST_POWER,
    ONE,
    ZERO,
    GaveUp,
    Poly,
    constant,
    make_atom,
    multiply,
    product,
)
from derive.prover.normal.queries import is_integer
from derive.prover.normal.rationals import magnitude

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

PI = make_atom("pi")
SMALL = 8


def is_zero(context: Context, poly: Poly) -> Poly:
    poly = numerator(poly)
    signs = context.sign(poly)
    if signs == NIL or not signs & NIL:
        return ONE if signs == NIL else ZERO
    return make_atom("zero", primitive(poly)[1]).poly


def is_positive(context: Context, poly: Poly) -> Poly:
    if context.has(poly, POSITIVE):
        return ONE
    if context.has(poly, NONPOSITIVE):
        return ZERO
    if context.has(poly, NONNEGATIVE):
        return ONE - is_zero(context, poly)
    size, unit = primitive(poly)
    above = make_atom("positive", unit).poly
    return above if size > 0 else ONE - above - is_zero(context, unit)


def signum(context: Context, poly: Poly) -> Poly:
    return is_positive(context, poly) - is_positive(context, -poly)


def indicator(context: Context, prop: Prop) -> Poly:
    match prop:
        case Relation(poly, signs):
            if signs in (NIL, NONZERO):
                return is_zero(context, poly) if signs == NIL else ONE - is_zero(context, poly)
            return is_positive(context, poly) if signs == POSITIVE else ONE - is_positive(context, -poly)
        case Junction(True, parts):
            return multiply(indicator(context, part) for part in parts)
        case Junction(False, parts):
            return ONE - multiply(ONE - indicator(context, part) for part in parts)
    raise GaveUp("a quantifier inside a formula")


def gamma(context: Context, poly: Poly) -> Poly:
    number = poly.number
    if number is not None and number > LARGEST_POWER:
        raise GaveUp("a number is too large")
    if number is not None and number > 0 and number.denominator == 1:
        return constant(factorial(int(number) - 1))
    pulled = ONE
    while poly.offset > -SMALL and poly.offset < 100 and context.has(poly - 1, POSITIVE):
        poly = poly - 1
        pulled = pulled * poly
    if poly.number == Fraction(1, 2):
        return pulled * product([(PI, Fraction(1, 2))])
    return pulled * make_atom("gamma", poly).poly


def falling(poly: Poly, length: int) -> Poly:
    return multiply(poly - step for step in range(length))


def binomial(context: Context, top: Poly, bottom: Poly) -> Poly:
    if context.has(top, NONNEGATIVE):
        if context.has(bottom, NEGATIVE) or context.has(bottom - top, POSITIVE):
            return ZERO
        if any(
            part.number is not None and part.number.denominator != 1 for part in (top, bottom, top - bottom)
        ):
            return make_atom("binomial", top, bottom).poly
        if top.number is not None and bottom.number is not None and top.number <= LARGEST_POWER:
            return constant(comb(int(top.number), int(bottom.number)))
        for length in (bottom.number, (top - bottom).number):
            if length is not None and length <= SMALL:
                return falling(top, int(length)) / factorial(int(length))
        if top == ZERO:
            return is_zero(context, bottom)
    return make_atom("binomial", top, bottom).poly


def floor(context: Context, poly: Poly) -> Poly:
    if poly.number is not None:
        return constant(whole_part(poly.number))
    whole = Poly({monomial: w for monomial, w in poly.terms.items() if is_integer(Poly({monomial: w}))})
    rest = poly - whole
    return whole + (make_atom("floor", rest).poly if rest.number is None else floor(context, rest))


def _sine_and_cosine(poly: Poly) -> tuple[Poly, Poly]:
    """Expand by the addition formulas, down to the angles of single terms."""
    sine, cosine = ZERO, ONE
    for monomial, weight in poly.terms.items():
        if monomial == ((PI, 1),) and (2 * weight).denominator == 1:
            times, step_sine, step_cosine = int(2 * weight) % 4, ONE, ZERO
        else:
            times = abs(int(weight)) if weight.denominator == 1 and magnitude(weight) <= SMALL else 1
            angle = Poly({monomial: 1}) * Fraction(magnitude(weight), times)
            step_sine = make_atom("sin", angle).poly * (1 if weight > 0 else -1)
            step_cosine = make_atom("cos", angle).poly
        for _ in range(times):
            sine, cosine = sine * step_cosine + cosine * step_sine, cosine * step_cosine - sine * step_sine
    return sine, cosine


def _odd(kind: str) -> Callable[[Context, Poly], Poly]:
    def rule(_: Context, poly: Poly) -> Poly:
        side = 1 if poly.leading > 0 else -1
        return make_atom(kind, poly * side).poly * side if poly.terms else ZERO

    return rule


RULES: dict[str, Callable[..., Poly]] = {
    "zero": is_zero,
    "positive": is_positive,
    "gamma": gamma,
    "binomial": binomial,
    "floor": floor,
    "sin": lambda _, angle: _sine_and_cosine(angle)[0],
    "cos": lambda _, angle: _sine_and_cosine(angle)[1],
    "arctan": _odd("arctan"),
    "erf": _odd("erf"),
}
