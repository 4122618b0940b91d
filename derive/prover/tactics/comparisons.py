"""Lemmas that compare two values of a function, above all of exp and log."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from derive.prover.normal import powers
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import numerator, primitive
from derive.prover.normal.logic import POSITIVE, Step, above, all_of, at_least, equal, implies, same_sign
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Monomial, Poly, add

MOST_PAIRED = 7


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
    shifts = [a - b for a, b in permutations(ground, 2)] if ratios else []  # as in the log-sum inequality
    anchors = list(dict.fromkeys(log * side for log in exponents for side in (1, -1)))
    if varying:
        pairs = [
            *permutations(varying, 2),
            *((anchor, ratio) for anchor in anchors for ratio in ratios),
            *((a, b + shift) for a, b in permutations(varying, 2) for shift in shifts),
            *(pair for a in varying for b in anchors for pair in ((a, b), (b, a))),
        ]
    else:
        pairs = [(a, b) for a in ground for b in anchors if a.free and not b.free]
    for log_x, log_y in pairs:
        x, y = powers.exp(context, log_x), powers.exp(context, log_y)
        yield Step("log x <= x - 1", context.generalised(at_least(x * (log_x - log_y), x - y)))
