"""Named facts about single atoms, and about pairs of them. To add one, add an entry to `OF_ATOM`."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from derive.prover.normal import closed_forms, matrices, powers, substitution
from derive.prover.normal.binders import range_of
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import numerator, primitive
from derive.prover.normal.logic import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Step,
    all_of,
    any_of,
    at_least,
    for_all,
    implies,
    relation,
)
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    constant,
    is_integer,
    multiply,
)
from derive.prover.normal.signs import declared_bounds

Lemmas = Iterator[tuple[str, Prop]]
MOST_PAIRED = 7


def equal(left: Poly, right: Poly) -> Prop:
    return relation(left - right, NIL)


def above(left: Poly, right: Poly) -> Prop:
    return relation(left - right, POSITIVE)


def same_sign(first: Poly, second: Poly) -> Prop:
    return any_of(
        *(
            all_of(relation(first * s, m), relation(second * s, m))
            for s, m in ((1, POSITIVE), (-1, POSITIVE), (1, NIL))
        )
    )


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


def _near(value: Poly, approximation: float) -> Prop:
    """Far wider than the error of a float."""
    middle, margin = Fraction(approximation), Fraction(abs(approximation)) / 10**12
    return all_of(above(value, constant(middle - margin)), above(constant(middle + margin), value))


def _exp(_: Context, value: Poly, x: Poly) -> Lemmas:
    if x == ONE:
        yield "the value of e", _near(value, math.e)


def _log(_: Context, value: Poly, x: Poly) -> Lemmas:
    if x.number is not None and x.number >= 2:
        yield "the value of a logarithm", _near(value, math.log(x.number))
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
    if is_integer(args[0]) and context.has(value, POSITIVE) and context.has(args[0], NONNEGATIVE):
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


def _exponentials(polys: Sequence[Poly]) -> dict[Poly, Poly]:
    """Each product of exponentials that occurs, and its exponent."""
    products = [tuple(item for item in m if item[0].kind == "exp") for poly in polys for m in poly.terms]
    candidates = dict.fromkeys(((), *products, *((item,) for factors in products for item in factors)))
    return {Poly({some: 1}): add(atom.args[0] * power for atom, power in some) for some in candidates}


def comparisons(
    context: Context, atoms: Sequence[Atom], polys: Sequence[Poly], thorough: bool
) -> Iterator[Step]:
    """What follows from comparing two values of one function."""
    exponentials = list(_exponentials(polys).items())[:MOST_PAIRED]
    for (first, x), (second, y) in combinations(exponentials, 2):
        if thorough or first == ONE or len(exponentials) <= 3:
            yield Step("exp is increasing", same_sign(first - second, x - y))
        if first == ONE or (
            thorough and (len(exponentials) <= 4 or len(next(iter((first * second).terms))) > 2)
        ):
            tangents = at_least(first, second * (x - y + 1)), at_least(second, first * (y - x + 1))
            yield Step("exp lies above its tangents", all_of(*tangents))
    for one, other in combinations([atom for atom in atoms if atom.kind == "log"][:MOST_PAIRED], 2):
        (x,), (y,), gap = one.args, other.args, one.poly - other.poly
        defined = all_of(above(x, ZERO), above(y, ZERO))
        yield Step("log is increasing", implies(defined, same_sign(gap, x - y)))
        if thorough:
            tangents = at_least(x - y, y * gap), at_least(x * gap, x - y)
            yield Step("log lies below its tangents", implies(defined, all_of(*tangents)))
    for log in [atom for atom in atoms if atom.kind == "log" and thorough][:3]:
        for value, exponent in exponentials[1:4]:
            comparable = same_sign(log.poly - exponent, log.args[0] - value)
            yield Step("exp is increasing", implies(above(log.args[0], ZERO), comparable))
    kin: dict[str, list[Atom]] = {}
    for atom in atoms:
        if (
            atom.args
            and not atom.bound
            and not atom.height
            and atom.kind not in ("exp", "log", "abs", "group", "zero", "positive")
        ):
            kin.setdefault(atom.head or atom.kind, []).append(atom)
    for one, other in (pair for group in kin.values() for pair in combinations(group[:MOST_PAIRED], 2)):
        if one.kind != "call" or one.args[-1] == other.args[-1]:
            agree = all_of(*(equal(a, b) for a, b in zip(one.args, other.args, strict=True)))
            yield Step("equal arguments give equal values", implies(agree, equal(one.poly, other.poly)))


def exponentiated(context: Context, poly: Poly) -> Iterator[Step]:
    """A comparison of logarithms is one of their arguments, and logarithms with one coefficient combine."""
    by_coefficient: dict[Monomial, Poly] = {}
    poly = numerator(poly)
    for monomial, weight in poly.terms.items():
        for log in (atom for atom, power in monomial if atom.kind == "log" and power == 1):
            others = tuple(item for item in monomial if item[0] != log)
            by_coefficient[others] = by_coefficient.get(others, ZERO) + log.poly * weight
    if () in by_coefficient:
        yield Step("exp is increasing", same_sign(poly, powers.exp(context, poly) - 1))
    for combined in (primitive(logs)[1] for logs in by_coefficient.values() if len(logs.terms) > 2):
        bounds = (at_least(powers.exp(context, combined * side), combined * side + 1) for side in (1, -1))
        yield Step("log x <= x - 1", all_of(*bounds))


def tangents(context: Context, polys: Sequence[Poly]) -> Iterator[Step]:
    """x log(x / y) >= x - y, at every index: the step behind the inequalities of Gibbs and Jensen."""
    atoms = opened_atoms(context, polys)
    logs = [atom.poly for atom in atoms if atom.kind == "log" and context.has(atom.args[0], POSITIVE)][:4]
    logs += [atom.args[0] for atom in atoms if atom.kind == "exp" and context.loose(atom.free)][:2]
    if not logs:
        return
    ground = [log for log in logs if not context.loose(log.free)]
    together = (Poly({m: w for m, w in poly.terms.items() if Poly({m: 1}) in ground}) for poly in polys)
    exponents = [
        log for log in (*ground, *together, *_exponentials(polys).values()) if not context.loose(log.free)
    ]
    varying = [log for log in logs if log not in ground]
    ratios = [a - b for a, b in permutations(varying, 2)] if len(varying) == 2 and ground else []
    anchors = list(dict.fromkeys(log * side for log in exponents for side in (1, -1)))
    if varying:
        pairs = [
            *permutations(varying, 2),
            *((anchor, ratio) for anchor in anchors for ratio in ratios),
            *(pair for a in varying for b in anchors for pair in ((a, b), (b, a))),
        ]
    else:
        pairs = [(a, b) for a in ground for b in anchors if a.free and not b.free]
    for log_x, log_y in pairs:
        x, y = powers.exp(context, log_x), powers.exp(context, log_y)
        yield Step("log x <= x - 1", context.generalised(at_least(x * (log_x - log_y), x - y)))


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
