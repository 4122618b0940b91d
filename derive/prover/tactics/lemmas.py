"""Named facts about single atoms, and about pairs of them. To add one, add an entry to `OF_ATOM`."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import ceil, floor

from flint import arb

from derive.prover.normal import closed_forms, matrices, substitution
from derive.prover.normal.binders import range_of
from derive.prover.normal.bounds import declared_bounds
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Step,
    above,
    all_of,
    any_of,
    at_least,
    equal,
    for_all,
    implies,
    relation,
    same_sign,
)
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Poly, constant, multiply
from derive.prover.normal.queries import is_integer

Lemmas = Iterator[tuple[str, Prop]]


def _abs(_: Context, value: Poly, x: Poly) -> Lemmas:
    yield "absolute value", any_of(equal(value, x), equal(value, -x))


def _indicator(signs: int) -> Callable[[Context, Poly, Poly], Lemmas]:
    def lemmas(_: Context, value: Poly, x: Poly) -> Lemmas:
        on, off = (
            all_of(relation(x, signs), equal(value, ONE)),
            all_of(relation(x, ANY ^ signs), equal(value, ZERO)),
        )
        yield "indicator", any_of(on, off)

    return lemmas


def _near(value: Poly, ball: arb) -> Prop:
    """Bounds to twelve decimals, from a ball that certainly holds the value."""
    scale = 10**12
    ends = (end.man_exp() for end in (ball.lower(), ball.upper()))
    low, high = (int(digits) * Fraction(2) ** int(shift) * scale for digits, shift in ends)
    return all_of(
        at_least(value * scale, constant(floor(low))), at_least(constant(ceil(high)), value * scale)
    )


def _exp(_: Context, value: Poly, x: Poly) -> Lemmas:
    if x == ONE:
        yield "the value of e", _near(value, arb.const_e())


def _log(_: Context, value: Poly, x: Poly) -> Lemmas:
    if x.number is not None and x.number >= 2:
        yield "the value of a logarithm", _near(value, (arb(x.number.numerator) / x.number.denominator).log())
    else:
        bounds = all_of(at_least(x - 1, value), at_least(x * value, x - 1), same_sign(value, x - 1))
        strict = any_of(equal(x, ONE), above(x - 1, value))
        yield "1 - 1/x <= log x <= x - 1", implies(above(x, ZERO), all_of(bounds, strict))


def _pow(_: Context, value: Poly, base: Poly, exponent: Poly) -> Lemmas:
    number = exponent.number
    if number is not None and abs(number.numerator) <= 8 and number.denominator <= 4:
        root, whole = value**number.denominator, base ** abs(number.numerator)
        meaning = equal(root, whole) if number > 0 else equal(root * whole, ONE)
        domain = (NONZERO if number < 0 else ANY) & (ANY if number.denominator == 1 else NONNEGATIVE)
        sign = all_of() if number.denominator == 1 else at_least(value, ZERO)
        yield "power", implies(relation(base, domain), all_of(meaning, sign)) if domain != ANY else meaning
        return
    natural = at_least(exponent, ZERO)
    yield "power", implies(equal(exponent, ZERO), equal(value, ONE))
    yield "power", implies(equal(exponent, ONE), equal(value, base))
    yield "power", implies(above(base, ZERO), above(value, ZERO))
    yield "power", implies(all_of(equal(base, ZERO), above(exponent, ZERO)), equal(value, ZERO))
    if is_integer(exponent):
        yield "power", implies(all_of(natural, at_least(ONE, base * base)), at_least(ONE, value * value))


def _floor(_: Context, value: Poly, x: Poly) -> Lemmas:
    yield "floor", all_of(at_least(x, value), above(value + 1, x))


def _sine(_: Context, value: Poly, x: Poly) -> Lemmas:
    yield (
        "|sin x| <= |x|",
        all_of(*(implies(at_least(x * s, ZERO), at_least(x * s, value * s)) for s in (1, -1))),
    )


def _geometric(context: Context, value: Poly, *_: Poly) -> Lemmas:
    assert value.atom
    if len(value.atom.bound) != 1:
        return
    (index,), body = context.open(value.atom)
    ratios = [closed_forms.ratio_of(context, index, *item) for monomial in body.terms for item in monomial]
    low, high = range_of(index)
    if None not in ratios and context.has(low, NONNEGATIVE) and context.has(high - low + 1, NONNEGATIVE):
        first, after = (substitution.instantiate(context, body, {index: end}) for end in (low, high + 1))
        yield "geometric sum", equal(value * (ONE - multiply(r for r in ratios if r)), first - after)


def _counting(context: Context, value: Poly, *args: Poly) -> Lemmas:
    if is_integer(args[0]) and context.has(value, POSITIVE):
        yield "a count is at least 1", implies(above(args[0], ZERO), at_least(value, ONE))


OF_ATOM: dict[str, Callable[..., Lemmas]] = {
    "abs": _abs,
    "zero": _indicator(NIL),
    "positive": _indicator(POSITIVE),
    "exp": _exp,
    "log": _log,
    "pow": _pow,
    "floor": _floor,
    "sin": _sine,
    "sum": _geometric,
    "gamma": _counting,
    "binomial": _counting,
}


def about(context: Context, atom: Atom) -> Iterator[Step]:
    if atom.kind == "group":
        return
    value = atom.poly
    declared = list(declared_bounds(atom))
    if declared:
        yield Step("declared range" if atom.head or atom.kind == "index" else "range", all_of(*declared))
    values = (
        (-1, 1)
        if atom.kind == "alternating"
        else atom.head.values
        if atom.head and atom.kind == "entry"
        else ()
    )
    if values:
        yield Step("possible values", any_of(*(equal(value, constant(one)) for one in values)))
    elif is_integer(value):
        yield Step(
            "an integer",
            all_of(*(any_of(at_least(constant(n), value), at_least(value, constant(n + 1))) for n in (0, 1))),
        )
    signs = context.sign(value)
    if signs != ANY and not (declared and atom.kind == "entry" and not (atom.head and atom.head.definite)):
        yield Step("sign", relation(value, signs))
    if atom.kind in OF_ATOM:
        for rule, statement in OF_ATOM[atom.kind](context, value, *atom.args):
            yield Step(rule, statement)


def inverse_laws(context: Context, polys: Sequence[Poly]) -> list[Step]:
    if not any("inverse" in atom for poly in polys for atom in poly.atoms):
        return []
    inverses = (
        atom for atom in opened_atoms(context, polys) if atom.kind in ("inverse", "symmetric_inverse")
    )
    laws = []
    for whole, kind in dict.fromkeys((atom.args[0], atom.kind) for atom in inverses):
        if context.has(matrices.det(context, whole), NONZERO):
            matrix = matrices.untabled(context, whole)
            inverse = matrices.Matrix(matrix.rows, matrix.rows, partial(matrices.inverse, context, whole))
            for left, right in ((inverse, matrix), (matrix, inverse))[: 1 + (kind == "inverse")]:
                row, column = context.position(matrix.rows), context.position(matrix.rows)
                entry = matrices.product_entry(context, left, right, row, column)
                laws.append(
                    Step("inverse", context.generalised(equal(entry, matrices.delta(context, row, column))))
                )
    return laws


def least_is_a_bound(context: Context, minimum: Atom) -> Step:
    indices, body = context.open(minimum)
    return Step("a minimum is a lower bound", for_all(indices, relation(minimum.poly - body, NONPOSITIVE)))


def terms_of_sum(context: Context, total: Atom, places: Sequence[Poly]) -> Iterator[Step]:
    """A sum of terms that are not negative is at least any one of them."""
    indices, body = context.open(total)
    if len(indices) <= 2 and context.has(body, NONNEGATIVE):
        choices = [[p for p in places if substitution.within(context, {index: p})][:3] for index in indices]
        for first in choices[0]:
            for rest in choices[1] if len(indices) == 2 else [first]:
                term = substitution.instantiate(
                    context, body, dict(zip(indices, (first, rest), strict=False))
                )
                yield Step("a sum is at least one of its terms", at_least(total.poly, term))
