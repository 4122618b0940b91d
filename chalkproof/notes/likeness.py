"""A cheap likeness of a formula with limits, series, integrals or optimisers, which the evaluator can run."""

from dataclasses import replace
from fractions import Fraction

from derive.analysis import is_limit
from derive.build import filled, num, op, sub
from derive.terms import SCALAR, At, Bind, Op, Symbol, Term
from derive.walk import children, map_children, subterms

LAST_TERM = 5
INNER_POINT = Fraction(2, 5)


def shared_operator(relation: Term) -> str:
    """The kind of limit, series, integral or optimiser that both sides have, if all have one range."""
    if _compares_optimisers(relation):
        return "optimiser"
    ranges = [
        {
            (each.kind, each.low, each.high)
            for each in subterms(side)
            if isinstance(each, Bind) and is_limit(each)
        }
        for side in children(relation)
    ]
    return min(kind for kind, _, _ in ranges[0]) if ranges[1:] == ranges[:1] and len(ranges[0]) == 1 else ""


def _compares_optimisers(relation: Term) -> bool:
    match relation:
        case Op("eq", (Bind("argmin" | "argmax") as left, Bind("argmin" | "argmax") as right)):
            ranges = {(each.symbol.name, each.symbol.shape, each.low, each.high) for each in (left, right)}
            return len(ranges) == 1 and left.where == right.where
    return False


def likeness(relation: Term) -> Term:
    """Two objectives with the same optimisers are usually meant to rank all points alike."""
    return map_children(relation, _preference if _compares_optimisers(relation) else _cut_short)


def _preference(optimiser: Term) -> Term:
    """1 if the objective prefers the first of two points, and -1 if the second."""
    assert isinstance(optimiser, Bind)
    symbol, low, high = optimiser.symbol, optimiser.low, optimiser.high
    points = (low, high) if low and high else (_point(symbol, INNER_POINT / k) for k in (1, 2))
    gain = sub(*(At(optimiser.body, symbol, point) for point in points))
    return op("sign", gain if optimiser.kind == "argmax" else op("neg", gain))


def _point(symbol: Symbol, value: Fraction | int) -> Term:
    return num(value) if symbol.shape == SCALAR else filled(num(value), symbol.shape)


def _cut_short(term: Term) -> Term:
    """Each series is cut short, and each integrand or sequence is taken at one point.

    That keeps an equation true that rewrites what is inside them, or moves a factor out.
    """
    term = map_children(term, _cut_short)
    if not (isinstance(term, Bind) and is_limit(term)):
        return term
    if term.kind == "sum":
        return replace(term, high=num(LAST_TERM))
    return At(term.body, term.symbol, _point(term.symbol, LAST_TERM if term.kind == "limit" else INNER_POINT))
