"""Functions that are given in pieces, and the piece that applies."""

from collections.abc import Callable

from derive.analysis.arithmetic import negated
from derive.analysis.context import Context, Stuck
from derive.build import MOMENTS, OPPOSITES, num, op
from derive.terms import ONE, SCALAR, ZERO, Op, Term
from derive.walk import map_children


def chosen_branch(term: Op, holds: Callable[[Term], bool]) -> Term:
    """The value of a piecewise scalar function, where its conditions can be decided."""
    for condition, value in branches(term):
        if condition is None or holds(condition):
            return value
        if not holds(_opposite(condition)):
            break
    raise Stuck


def _opposite(condition: Term) -> Term:
    if isinstance(condition, Op) and condition.name in OPPOSITES and condition.args[0].shape == SCALAR:
        return op(OPPOSITES[condition.name], *condition.args)
    return op("not", condition)


def branches(term: Op) -> list[tuple[Term | None, Term]]:
    """The conditions and values of a piecewise function, in order. It has none if it is not one."""
    args = term.args
    if term.name == "cases":
        return [*zip(args[::2], args[1::2], strict=False), *[(None, args[-1])] * (len(args) % 2)]
    if term.shape != SCALAR:
        return []
    match term.name, args:
        case "indicator", (condition,):
            return [(condition, ONE), (None, ZERO)]
        case "abs", (value,):
            return [(op("ge", value, ZERO), value), (None, negated(value))]
        case "sign", (value,):
            return [(op("gt", value, ZERO), ONE), (op("lt", value, ZERO), num(-1)), (None, ZERO)]
        case (("max" | "min"), (left, right)):
            return [(op("ge" if term.name == "max" else "le", left, right), left), (None, right)]
    return []


def resolved(context: Context, term: Term, holds: Callable[[Term], bool] | None = None) -> Term:
    """The term with each piecewise function replaced by its piece, where `holds` or the context decides."""
    if not isinstance(term, Op):
        return term
    if branches(term) and (piece := context.attempt(chosen_branch, term, holds or context.holds)):
        return resolved(context, piece, holds)
    holds = None if term.name in MOMENTS else holds  # What holds in the end at each outcome need not at all.
    inner = map_children(term, lambda part: resolved(context, part, holds))
    return resolved(context, inner, holds) if holds and branches(term) and inner != term else inner
