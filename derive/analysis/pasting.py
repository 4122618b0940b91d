"""Differentiate a function piece by piece, where its pieces meet with the same value and the same slope."""

from dataclasses import replace

from derive.analysis import Reduction
from derive.analysis.arithmetic import depends, minus, put, with_part
from derive.analysis.context import Context, Stuck
from derive.analysis.piecewise import branches
from derive.analysis.regularity import regular_where
from derive.build import MOMENTS, OPPOSITES, op
from derive.problem import Problem
from derive.terms import SCALAR, At, Derivative, Op, Symbol, Term, Var
from derive.unfold import unfold
from derive.walk import map_children

MOST_SEAMS = 4
# The weak inequalities on the side where a condition holds, and on the other.
SIDES = {"lt": ("le", "ge"), "le": ("le", "ge"), "gt": ("ge", "le"), "ge": ("ge", "le")}


def pasted(problem: Problem) -> Reduction | None:
    """The problem with such derivatives written in pieces, or None if it has none."""
    context = Context(problem.hypotheses, problem.lemmas)
    goal = context.attempt(lambda: _pasted(context, unfold(problem.goal)))
    if goal is None or not context.record.lines:
        return None
    used = tuple(filter(None, dict.fromkeys(context.record.used)))
    return Reduction(replace(problem, goal=goal), lines=tuple(context.record.lines), used=used)


def _pasted(context: Context, term: Term) -> Term:
    if isinstance(term, Derivative) and not term.variable.indices and _first_kink(term.body, term.variable):
        slope = context.attempt(_in_pieces, context, term, MOST_SEAMS)
        return context.note("the pieces meet with equal values and slopes", term, slope) if slope else term
    is_plain = isinstance(term, At) or isinstance(term, Op) and term.name not in MOMENTS
    return map_children(term, lambda part: _pasted(context, part)) if is_plain else term


def _in_pieces(context: Context, derivative: Derivative, seams: int) -> Term:
    """Near a seam the function is one piece or the other, and both have the same tangent there."""
    kink = _first_kink(derivative.body, derivative.variable)
    if kink is None:
        return derivative
    condition, first, second = _parted(kink)
    if not (seams and isinstance(condition, Op) and condition.name in SIDES):
        raise Stuck
    _check_continuous(context, minus(*condition.args), derivative.variable.symbol)
    pieces = [with_part(derivative.body, kink, piece) for piece in (first, second)]
    slopes = [
        _in_pieces(context.given(op(side, *condition.args)), replace(derivative, body=piece), seams - 1)
        for side, piece in zip(SIDES[condition.name], pieces, strict=True)
    ]
    context.given(op("eq", *condition.args)).check(op("eq", *pieces), op("eq", *slopes))
    return op("cases", condition, *slopes)


def _first_kink(term: Term, variable: Var) -> Op | None:
    if not isinstance(term, Op) or term.name in MOMENTS or not depends(term, variable.symbol):
        return None
    if branches(term):
        return term
    return next(filter(None, (_first_kink(part, variable) for part in term.args)), None)


def _parted(kink: Op) -> tuple[Term | None, Term, Term]:
    """The first condition, and the values where it holds and where it does not."""
    found = branches(kink)
    if len(found) != 2:
        raise Stuck
    (condition, first), (other, second) = found
    if other and not (condition and _are_complements(condition, other)):
        raise Stuck
    return condition, first, second


def _are_complements(first: Term, second: Term) -> bool:
    """Does the second hold wherever the first does not, as `x <= 0` does after `x > 0` or `x >= 0`?"""
    if not (isinstance(first, Op) and isinstance(second, Op) and first.name in SIDES):
        return False
    return first.args == second.args and second.name in (OPPOSITES[first.name], SIDES[first.name][1])


def _check_continuous(context: Context, term: Term, x: Symbol) -> None:
    """At every value of x, whatever is assumed of this one."""
    anywhere = Symbol(x.name, x.shape)
    moved = put(term, x, Var(anywhere))
    if term.shape != SCALAR or regular_where(moved, anywhere, 0):
        raise Stuck
    context.check_defined(moved)
