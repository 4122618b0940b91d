"""An equation about an optimum, restated without it."""

from dataclasses import replace
from typing import TypeGuard

from derive.build import MIRRORED, filled, infinite_sign, op, var
from derive.prover.lowering.declarations import conjuncts
from derive.terms import ONE, REALS, SCALAR, ZERO, At, Bind, Derivative, Op, Symbol, Term
from derive.walk import free_symbols

OPTIMA, OPTIMISERS = ("min", "max"), ("argmin", "argmax")


def restated(goal: Term) -> Term | None:
    """A statement that implies the goal, if the goal says what an optimum or an optimiser is."""
    for one, other in _both_ways(goal):
        if _is_convex(one, OPTIMA) and one.symbol.shape.columns == ONE:
            return _attained_by_newton(one, other)
        if _is_plain(one, OPTIMISERS) and _is_plain(other, OPTIMISERS):
            return _same_order(one, other)
    found = lone_optimiser(goal)
    return found and _strictly_best(*found)


def lone_optimiser(goal: Term) -> tuple[Bind, Term] | None:
    """The two sides, if the goal names the optimiser over an interval or a whole space."""
    for one, other in _both_ways(goal):
        if _is_convex(one, OPTIMISERS) and not _is_plain(other, OPTIMISERS):
            return one, other
    return None


def _both_ways(goal: Term) -> list[tuple[Term, Term]]:
    if not (isinstance(goal, Op) and goal.name == "eq"):
        return []
    left, right = map(_over_an_interval, goal.args)
    return [(left, right), (right, left)]


def _over_an_interval(term: Term) -> Term:
    """With the bounds that are written under the operator, as in `v > 0`, put into the variable's domain."""
    if not (isinstance(term, Bind) and term.kind in OPTIMA + OPTIMISERS and term.where):
        return term
    variable, domain = var(term.symbol), term.symbol.domain
    for bound in conjuncts(term.where):
        if not (isinstance(bound, Op) and bound.name in ("lt", "le", "gt", "ge") and variable in bound.args):
            return term
        is_left = bound.args[0] == variable
        name, end = (bound.name, bound.args[1]) if is_left else (MIRRORED[bound.name], bound.args[0])
        if variable.shape != SCALAR or any(s is term.symbol or s.random for s in free_symbols(end)):
            return term
        if name in ("gt", "ge") and domain.low is None:
            domain = replace(domain, low=end, low_open=name == "gt")
        elif name in ("lt", "le") and domain.high is None:
            domain = replace(domain, high=end, high_open=name == "lt")
        else:
            return term
    if domain.integer or domain.values:
        return term
    symbol = replace(term.symbol, domain=domain)
    return replace(term, symbol=symbol, body=At(term.body, term.symbol, var(symbol)), where=None)


def _is_plain(term: Term, kinds: tuple[str, ...]) -> TypeGuard[Bind]:
    if not (isinstance(term, Bind) and term.kind in kinds):
        return False
    return not (term.where or term.symbol.ranges or term.symbol.arguments)


def _is_convex(term: Term, kinds: tuple[str, ...]) -> TypeGuard[Bind]:
    """Whether the variable runs over an interval or a whole space."""
    if not _is_plain(term, kinds) or term.low or term.high or term.symbol.properties:
        return False
    domain = term.symbol.domain
    return domain == REALS or (term.symbol.shape == SCALAR and not (domain.integer or domain.values))


def membership(point: Term, symbol: Symbol) -> list[Term]:
    """The conditions that put a point between the ends of a symbol's domain."""
    domain = symbol.domain
    ends = (
        (domain.low, "gt" if domain.low_open else "ge"),
        (domain.high, "lt" if domain.high_open else "le"),
    )
    return [op(name, point, end) for end, name in ends if end is not None and not infinite_sign(end)]


def _attained_by_newton(extremum: Bind, value: Term) -> Term:
    """The value is a bound, and is taken one Newton step from 0. That finds the optimum of a quadratic."""
    symbol, other = extremum.symbol, replace(extremum.symbol)
    slope = Derivative(extremum.body, var(symbol))
    step = op("neg", op("mul", op("inverse", Derivative(slope, var(symbol))), slope))
    point = At(step, symbol, filled(ZERO, symbol.shape))
    bound = op("ge" if extremum.kind == "min" else "le", At(extremum.body, symbol, var(other)), value)
    attained = op("eq", At(extremum.body, symbol, point), value)
    return op("and", *membership(point, symbol), attained, Bind("forall", other, bound))


def cost(optimiser: Bind, point: Term) -> Term:
    value = At(optimiser.body, optimiser.symbol, point)
    return value if optimiser.kind == "argmin" else op("neg", value)


def _same_order(first: Bind, second: Bind) -> Term | None:
    """Costs that rank every two points alike have the same set of optimisers, which may be empty."""
    sets = [(b.low, b.high, b.symbol.shape, b.symbol.domain, b.symbol.properties) for b in (first, second)]
    if sets[0] != sets[1] or first.symbol.domain.values:
        return None
    one, other = (replace(first.symbol, name=first.symbol.name + mark) for mark in ("", "'"))
    ranks = (op("le", cost(side, var(one)), cost(side, var(other))) for side in (first, second))
    inner = Bind("forall", other, op("iff", *ranks), first.low, first.high)
    return Bind("forall", one, inner, first.low, first.high)


def _strictly_best(optimiser: Bind, point: Term) -> Term:
    symbol = replace(optimiser.symbol)
    better = op("lt", cost(optimiser, point), cost(optimiser, var(symbol)))
    elsewhere = Bind("forall", symbol, op("implies", op("ne", var(symbol), point), better))
    return op("and", *membership(point, symbol), elsewhere)
