"""Quick rules of signs, which decide the side condition of every rewrite."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.prover.normal import matrices
from derive.prover.normal.bounds import MOST_TERMS, bounds_on
from derive.prover.normal.factoring import factorise, primitive
from derive.prover.normal.logic import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Step,
    mirrored,
    sign_of_number,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
)
from derive.prover.normal.polynomial import Atom, Monomial, Poly, constant
from derive.prover.normal.queries import is_integer
from derive.prover.normal.rationals import Rational, quotient

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

DEPTH, DEEPEST_NESTING = 3, 14


def has(context: Context, poly: Poly, signs: int) -> bool:
    return not sign(context, poly) & ~signs


def sign(context: Context, poly: Poly) -> int:
    number = poly.number
    if number is not None:
        return sign_of_number(number)
    known = context.known_signs
    if poly not in known:
        # Facts about sums raise questions at ever new indices, which the table would not see to repeat.
        if context.ledger.nesting >= DEEPEST_NESTING:
            return ANY
        context.ledger.nesting += 1
        try:
            _work_out(context, poly)
        finally:
            context.ledger.nesting -= 1
    return known[poly]


def _work_out(context: Context, poly: Poly) -> None:
    known, atom = context.known_signs, poly.atom
    known[poly] = ANY  # so that a question which leads back to itself learns nothing
    signs = known[poly] = _of_atom(context, atom) if atom else _termwise(context, poly)
    if signs not in (POSITIVE, NEGATIVE) and len(poly.terms) <= MOST_TERMS:
        if any(bounds_on(context, factor) for factor in poly.atoms):
            signs &= _by_bounds(context, poly)
        if signs not in (POSITIVE, NEGATIVE) and not atom:
            signs &= _by_factors(context, poly)
    # Facts that contradict each other leave no sign. Rewrites gain nothing from that.
    known[poly] = signs or ANY


def _of_monomial(context: Context, monomial: Monomial) -> int:
    signs = POSITIVE
    for atom, power in monomial:
        signs = signs_of_product(signs, signs_of_power(sign(context, atom.poly), power))
    return signs


def _termwise(context: Context, poly: Poly) -> int:
    signs = NIL
    for monomial, weight in poly.terms.items():
        signs = signs_of_sum(signs, signs_of_product(sign_of_number(weight), _of_monomial(context, monomial)))
        if signs == ANY:
            break
    return signs


def _by_factors(context: Context, poly: Poly) -> int:
    if all(len(monomial) < 2 and all(power == 1 for _, power in monomial) for monomial in poly.terms):
        return ANY
    weight, factors = factorise(poly)
    signs = sign_of_number(weight)
    for base, power in factors:
        signs = signs_of_product(signs, signs_of_power(sign(context, base), power))
    return signs


def _of_atom(context: Context, atom: Atom) -> int:
    """Where they are undefined, a logarithm counts as negative, and a binomial or a power of 0 as not."""
    args = atom.args
    match atom.kind:
        case "exp" | "pi" | "weight":
            return POSITIVE
        case "zero" | "positive":
            return NONNEGATIVE
        case "alternating":
            return NONZERO
        case "abs":
            return signs_of_power(sign(context, args[0]), 2)
        case "group" | "arctan" | "erf":
            return sign(context, args[0])
        case "log":
            return sign(context, args[0] - 1)
        case "gamma" | "pow" if has(context, args[0], POSITIVE):
            return POSITIVE
        case "pow" if has(context, args[0], NONNEGATIVE):
            return NONNEGATIVE
        case "pow" if has(context, args[0], NONZERO) and is_integer(args[1]):
            return NONZERO
        case "binomial":
            inside = has(context, args[1], NONNEGATIVE) and has(context, args[0] - args[1], NONNEGATIVE)
            return POSITIVE if inside else NONNEGATIVE
        case "sum" | "min" | "product":
            return _of_binder(context, atom)
        case "entry" if atom.head and atom.head.values:
            return sum({sign_of_number(value) for value in atom.head.values})
    return matrices.sign_of(context, atom)


def _of_binder(context: Context, binder: Atom) -> int:
    indices, body = context.open(binder)
    signs = sign(context, body)
    if binder.kind == "product":
        return POSITIVE | signs & NIL | (NEGATIVE if signs & NEGATIVE else 0)
    inhabited = all(map(context.inhabited, indices))
    if binder.kind == "min":
        return signs if inhabited else ANY
    return signs_of_sum(signs, signs) | (0 if inhabited else NIL)


def _by_bounds(context: Context, poly: Poly) -> int:
    signs = _lower_bound(context, poly, DEPTH)
    if signs != POSITIVE:
        signs &= mirrored(_lower_bound(context, -poly, DEPTH))
    if signs & NIL and signs != NIL:
        for fact, step in bounds_on(context, poly.atoms[0]):
            if step and fact.signs == NONZERO and primitive(fact.poly)[1] == primitive(poly)[1]:
                context.ledger.consulted[step] = None
                return signs & NONZERO
    return signs


def _lower_bound(context: Context, poly: Poly, depth: int) -> int:
    """POSITIVE, NONNEGATIVE or ANY, found by subtracting multiples of known inequalities."""
    context.spend()
    signs = _termwise(context, poly)
    best = POSITIVE if signs == POSITIVE else ANY if signs & NEGATIVE else NONNEGATIVE
    if best == POSITIVE or not depth:
        return best
    # A term that may be negative has to go whatever else is done, so one such term is enough to try.
    doubtful = [
        m
        for m, w in poly.terms.items()
        if m and signs_of_product(sign_of_number(w), _of_monomial(context, m)) & NEGATIVE
    ]
    for monomial in doubtful[:1] or [monomial for monomial in poly.terms if monomial]:
        for used, strict, step in _multiples(context, monomial, poly.terms[monomial]):
            rest = _lower_bound(context, poly - used, depth - 1)
            if rest != ANY and (best == ANY or strict or rest == POSITIVE):
                if step:
                    context.ledger.consulted[step] = None
                if strict or rest == POSITIVE:
                    return POSITIVE
                best = NONNEGATIVE
    return best


def _multiples(
    context: Context, monomial: Monomial, weight: Rational
) -> list[tuple[Poly, bool, Step | None]]:
    """Polynomials that are not negative and hold the given term, and whether each is positive."""
    found = []
    for atom, power in monomial:
        others = tuple(item for item in monomial if item[0] != atom)
        for fact, step in bounds_on(context, atom):
            if fact.signs == NONZERO:
                continue
            if monomial in fact.poly.terms:
                scale = constant(quotient(weight, fact.poly.terms[monomial]))
            elif power == 1 and ((atom, 1),) in fact.poly.terms:
                scale = Poly({others: quotient(weight, fact.poly.terms[((atom, 1),)])})
            else:
                continue
            signs = signs_of_product(_termwise(context, scale), fact.signs)
            if fact.signs == NIL or not signs & NEGATIVE:
                found.append((fact.poly * scale, signs == POSITIVE, step))
    return list(dict.fromkeys(found))
