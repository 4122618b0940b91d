"""An equation between optimisers, restated without them."""

from dataclasses import replace

from derive.build import op, var
from derive.terms import REALS, SCALAR, At, Bind, Op, Term


def restated(goal: Term) -> Term | None:
    """A statement that implies the goal, if the goal says what an argmin or argmax is."""
    if not (isinstance(goal, Op) and goal.name == "eq"):
        return None
    optimisers = [side for side in goal.args if isinstance(side, Bind) and side.kind in ("argmin", "argmax")]
    if not optimisers or any(
        side.where or side.symbol.ranges or side.symbol.arguments for side in optimisers
    ):
        return None
    if len(optimisers) == 2:
        return _same_order(*optimisers)
    (optimiser,) = optimisers
    return _strictly_best(optimiser, next(side for side in goal.args if side is not optimiser))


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
