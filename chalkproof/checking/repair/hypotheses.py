"""One more hypothesis with which a false claim is proved."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derive.build import filled, num, op
from derive.decide import decide
from derive.evaluator import Sieve
from derive.latex import latex
from derive.problem import Fact, Problem
from derive.terms import ONE, SCALAR, Bind, Domain, Symbol, Term, Var
from derive.walk import free_symbols

MAX_PROOFS = 3
# Each list runs from the weakest, so that no more is assumed than is needed.
ADJECTIVES = (
    "symmetric",
    "invertible",
    "positive_semidefinite",
    "positive_definite",
    "orthogonal",
    "diagonal",
)
BOUNDS = (("ne", 0), ("ne", 1), ("ge", 0), ("gt", 0), ("le", 1), ("lt", 1), ("ge", 1), ("gt", 1))
INTEGER_BOUNDS = (("ge", 1), ("ge", 2))


def missing_hypothesis(problem: Problem) -> str | None:
    """The sentence to add. `decide` also finds a point that meets it, so it contradicts nothing."""
    stronger = (
        (replace(problem, hypotheses=(*problem.hypotheses, Fact(statement, sentence))), sentence)
        for statement, sentence in _candidates(free_symbols(problem.goal))
    )
    likely = (pair for pair in stronger if Sieve(pair[0].hypotheses).passes(problem.goal))
    proved = (sentence for more, sentence in islice(likely, MAX_PROOFS) if decide(more).verdict == "proved")
    return next(proved, None)


def _candidates(symbols: list[Symbol]) -> Iterator[tuple[Term, str]]:
    values = [Var(symbol) for symbol in symbols if not symbol.arguments and not symbol.ranges]
    if len(random := [value for value in values if value.symbol.random]) > 1:
        names = ", ".join(map(latex, random))
        yield op("independent", *random), f"Assume ${names}$ are independent."
    for value in values:
        if value.shape.rows == value.shape.columns != ONE:
            for adjective in ADJECTIVES:
                yield op(adjective, value), f"Assume ${latex(value)}$ is {adjective.replace('_', ' ')}."
    for symbol in symbols:
        if len(symbol.ranges) == 1 and not symbol.arguments:
            yield from _about_members(symbol)
    for value in values:
        if not value.symbol.random:
            yield from ((bound, f"Assume ${latex(bound)}$.") for bound in _bounds(value))


def _about_members(family: Symbol) -> Iterator[tuple[Term, str]]:
    """Where a sequence starts, or the sign of every member of a family."""
    low, high = family.ranges[0]
    if high is None:
        for start in (0, 1) if family.shape == SCALAR else (0,):
            first = _compared("eq", Var(family, (low,)), start)
            yield first, f"Assume ${latex(first)}$."
    if family.shape == SCALAR:
        index = Symbol("t" if high is None else "i", domain=Domain(integer=True, low=low, high=high))
        for relation in ("ge", "gt"):
            bound = _compared(relation, Var(family, (Var(index),)), 0)
            yield Bind("forall", index, bound), f"Assume ${latex(bound)}$ for all ${index.name}$."


def _bounds(value: Var) -> list[Term]:
    if value.shape != SCALAR:
        return [_compared("ne", value, 0)]
    bounds = INTEGER_BOUNDS if value.symbol.domain.integer else BOUNDS
    return [_compared(relation, value, number) for relation, number in bounds]


def _compared(relation: str, value: Term, number: int) -> Term:
    return op(relation, value, num(number) if value.shape == SCALAR else filled(num(number), value.shape))
