"""An equation about an optimum, restated without it."""

from dataclasses import replace

from derive.build import filled, op, var
from derive.terms import ONE, REALS, SCALAR, ZERO, At, Bind, Derivative, Op, Term


def restated(goal: Term) -> Term | None:
    """A statement that implies the goal, if the goal says what an optimum or an optimiser is."""
    if not (isinstance(goal, Op) and goal.name == "eq"):
        return None
    for extremum, value in (goal.args, goal.args[::-1]):
        if isinstance(extremum, Bind) and extremum.kind in ("min", "max") and _is_free(extremum):
            return _attained_by_newton(extremum, value)
    optimisers = [side for side in goal.args if isinstance(side, Bind) and side.kind in ("argmin", "argmax")]
    if not optimisers or any(
        side.where or side.symbol.ranges or side.symbol.arguments for side in optimisers
    ):
        return None
    if len(optimisers) == 2:
        return _same_order(*optimisers)
    (optimiser,) = optimisers
    return _strictly_best(optimiser, next(side for side in goal.args if side is not optimiser))


def _is_free(extremum: Bind) -> bool:
    symbol = extremum.symbol
    plain = (
        symbol.domain == REALS and symbol.shape.columns == ONE and not (symbol.properties or symbol.ranges)
    )
    return plain and not (extremum.low or extremum.high or extremum.where or symbol.arguments)


def _attained_by_newton(extremum: Bind, value: Term) -> Term:
    """The value is a bound, and is taken one Newton step from 0. That finds the optimum of a quadratic."""
    symbol, other = extremum.symbol, replace(extremum.symbol)
    slope = Derivative(extremum.body, var(symbol))
    step = op("neg", op("mul", op("inverse", Derivative(slope, var(symbol))), slope))
    point = At(step, symbol, filled(ZERO, symbol.shape))
    bound = op("ge" if extremum.kind == "min" else "le", At(extremum.body, symbol, var(other)), value)
    return op("and", op("eq", At(extremum.body, symbol, point), value), Bind("forall", other, bound))


def _cost(optimiser: Bind, point: Term) -> Term:
    value = At(optimiser.body, optimiser.symbol, point)
    return value if optimiser.kind == "argmin" else op("neg", value)


def _same_order(first: Bind, second: Bind) -> Term | None:
    """Costs that rank every two points alike have the same optimisers."""
    sets = [(b.low, b.high, b.symbol.shape, b.symbol.domain, b.symbol.properties) for b in (first, second)]
    if sets[0] != sets[1] or first.symbol.domain.values:
        return None
    one, other = (replace(first.symbol, name=first.symbol.name + mark) for mark in ("", "'"))
    ranks = (op("le", _cost(side, var(one)), _cost(side, var(other))) for side in (first, second))
    inner = Bind("forall", other, op("iff", *ranks), first.low, first.high)
    return Bind("forall", one, inner, first.low, first.high)


def _strictly_best(optimiser: Bind, point: Term) -> Term | None:
    symbol = replace(optimiser.symbol)
    domain = symbol.domain
    if optimiser.low or optimiser.high or symbol.properties or domain.integer or domain.values:
        return None
    if domain != REALS and symbol.shape != SCALAR:
        return None
    ends = (
        (domain.low, "gt" if domain.low_open else "ge"),
        (domain.high, "lt" if domain.high_open else "le"),
    )
    inside = [op(name, point, end) for end, name in ends if end is not None]
    better = op("lt", _cost(optimiser, point), _cost(optimiser, var(symbol)))
    return op("and", *inside, Bind("forall", symbol, op("implies", op("ne", var(symbol), point), better)))
