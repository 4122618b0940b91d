"""Short ways to write terms, and the two infinities."""

from fractions import Fraction

from derive.build import MOMENTS, num, op, product
from derive.terms import INFINITY, ONE, ZERO, Num, Op, Symbol, Term
from derive.unfold import unfold
from derive.walk import free_symbols, map_children

MINUS_INFINITY = op("neg", INFINITY)


def infinity(sign: int) -> Term:
    return INFINITY if sign > 0 else MINUS_INFINITY


def plus(*parts: Term) -> Term:
    if all(isinstance(part, Num) for part in parts):
        return num(sum((part.value for part in parts if isinstance(part, Num)), Fraction(0)))
    kept = [part for part in parts if part != ZERO]
    return op("add", *kept) if len(kept) > 1 else kept[0]


def negated(value: Term) -> Term:
    if isinstance(value, Op) and value.name == "neg":
        return value.args[0]
    return num(-value.value) if isinstance(value, Num) else op("neg", value)


def minus(left: Term, right: Term) -> Term:
    return plus(left, negated(right))


def times(*factors: Term) -> Term:
    return product(factor for factor in factors if factor != ONE)


def over(top: Term, bottom: Term) -> Term:
    return top if bottom == ONE else op("div", top, bottom)


def power(base: Term, exponent: Term) -> Term:
    return ONE if exponent == ZERO or base == ONE else base if exponent == ONE else op("pow", base, exponent)


def contracts(ratio: Term) -> Term:
    return op("lt", op("abs", negated(ratio) if _is_negation(ratio) else ratio), ONE)


def differs_from_one(ratio: Term) -> Term:
    return op("ne", negated(ratio), num(-1)) if _is_negation(ratio) else op("ne", ratio, ONE)


def _is_negation(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "neg"


def put(term: Term, symbol: Symbol, value: Term) -> Term:
    return unfold(term, {symbol: value})


def depends(term: Term, symbol: Symbol) -> bool:
    return symbol in free_symbols(term)


def with_part(term: Term, old: Term, new: Term) -> Term:
    """With `new` for `old`, but not under a binder or a moment, where the names have other values."""
    if term == old:
        return new
    is_plain = isinstance(term, Op) and term.name not in MOMENTS
    return map_children(term, lambda part: with_part(part, old, new)) if is_plain else term
