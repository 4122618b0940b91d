"""A cheap likeness of a formula with limits, series or integrals, which the evaluator can run."""

from dataclasses import replace
from fractions import Fraction

from derive.analysis import is_limit
from derive.build import filled, num
from derive.terms import SCALAR, At, Bind, Term
from derive.walk import children, map_children, subterms

LAST_TERM = 5
INNER_POINT = Fraction(2, 5)


def shared_operator(relation: Term) -> str:
    """The kind of limit, series or integral that both sides have, if all run over the same range."""
    ranges = [
        {
            (each.kind, each.low, each.high)
            for each in subterms(side)
            if isinstance(each, Bind) and is_limit(each)
        }
        for side in children(relation)
    ]
    return min(kind for kind, _, _ in ranges[0]) if ranges[1:] == ranges[:1] and len(ranges[0]) == 1 else ""


def likeness(term: Term) -> Term:
    """Each series is cut short, and each integrand or sequence is taken at one point.

    That keeps an equation true that rewrites what is inside them, or moves a factor out.
    """
    term = map_children(term, likeness)
    if not (isinstance(term, Bind) and is_limit(term)):
        return term
    if term.kind == "sum":
        return replace(term, high=num(LAST_TERM))
    point, shape = num(LAST_TERM if term.kind == "limit" else INNER_POINT), term.symbol.shape
    return At(term.body, term.symbol, point if shape == SCALAR else filled(point, shape))
