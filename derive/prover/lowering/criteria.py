"""Tests from calculus. Each speaks of every point of a set, so it has to be proved with no condition."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from derive.build import op, sub, var, zero_like
from derive.prover.lowering.optima import cost, lone_optimiser, membership
from derive.terms import ONE, SCALAR, ZERO, At, Bind, Derivative, Num, Op, Symbol, Term
from derive.walk import free_symbols, subterms

CURVED = ("exp", "log", "sin", "cos", "arctan", "erf")
HIGHEST_ORDER, MOST_VARIABLES = 3, 3


class Criterion(NamedTuple):
    """The goal follows from `identities`, which algebra alone has to show, and `statements`."""

    rule: str
    identities: list[Term]
    statements: list[Term]


def stationary_point(goal: Term) -> Iterator[Criterion]:
    """The one optimiser over a convex set is where the slope is 0, if the cost rises from there every way."""
    if not (found := lone_optimiser(goal)):
        return
    optimiser, point = found
    symbol = replace(optimiser.symbol)
    costs = [cost(optimiser, var(symbol))]
    if optimiser.kind == "argmax" and symbol.shape != SCALAR:  # a likelihood is rarely concave
        costs.append(op("neg", op("log", At(optimiser.body, optimiser.symbol, var(symbol)))))
    for value in costs if symbol.shape.columns == ONE else ():
        slope = Derivative(value, var(symbol))
        if symbol.shape == SCALAR:
            rising = op(
                "and",
                *(
                    op("implies", op(name, var(symbol), point), op(name, slope, ZERO))
                    for name in ("gt", "lt")
                ),
            )
        else:
            rising = op("positive_definite", Derivative(slope, var(symbol)))
        level = op("eq", At(slope, symbol, point), zero_like(slope))
        statements = [*membership(point, symbol), Bind("forall", symbol, rising), level]
        yield Criterion("the only stationary point, and the best", [], statements)


def taylor(goal: Term) -> Iterator[Criterion]:
    """Where two sides touch, the first derivative of their gap that is not 0 decides which lies above."""
    if not (isinstance(goal, Op) and goal.name in ("ge", "le") and goal.args[0].shape == SCALAR):
        return
    symbols = free_symbols(goal)
    if any(symbol.random for symbol in symbols) or not any(map(_is_curved, subterms(goal))):
        return
    gap = sub(*(goal.args if goal.name == "ge" else goal.args[::-1]))
    reals = [s for s in symbols if s.shape == SCALAR and not (s.ranges or s.arguments or s.domain.integer)]
    for symbol in reals[:MOST_VARIABLES]:
        for start in (ZERO, ONE, *(var(other) for other in reals[:MOST_VARIABLES] if other is not symbol)):
            derivative: Term = gap
            identities: list[Term] = []
            for order in range(1, HIGHEST_ORDER + 1):
                identities = [*identities, op("eq", At(derivative, symbol, start), ZERO)]
                derivative = Derivative(derivative, var(symbol))
                yield Criterion("Taylor's theorem", identities, _remainder(derivative, symbol, start, order))


def _is_curved(term: Term) -> bool:
    return isinstance(term, Op) and (
        term.name in CURVED or (term.name == "pow" and not isinstance(term.args[1], Num))
    )


def _remainder(derivative: Term, symbol: Symbol, start: Term, order: int) -> list[Term]:
    between = Symbol(r"\xi")
    there = At(derivative, symbol, var(between))
    return [
        Bind("forall", between, op("ge", there, ZERO), start, var(symbol)),
        Bind("forall", between, op("le" if order % 2 else "ge", there, ZERO), var(symbol), start),
    ]
