"""A problem with a number put at an end of its declared range."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from derive.problem import Problem
from derive.terms import SCALAR, Num, Symbol, Term
from derive.unfold import CannotSubstitute, unfold
from derive.walk import declaration_terms, free_symbols


def at_closed_ends(problem: Problem, symbols: Iterable[Symbol]) -> Iterator[tuple[Symbol, Term, Problem]]:
    """For each of the symbols that no declaration uses, and each end that it may take."""
    everything = free_symbols(problem.goal, *(fact.statement for fact in problem.hypotheses))
    declaring = free_symbols(*(term for each in everything for term in declaration_terms(each)))
    for symbol in symbols:
        domain = symbol.domain
        if symbol in declaring or symbol.shape != SCALAR or symbol.random:
            continue
        for end, is_open in ((domain.low, domain.low_open), (domain.high, domain.high_open)):
            if isinstance(end, Num) and not is_open:
                with suppress(CannotSubstitute):
                    yield symbol, end, _with_value(problem, symbol, end)


def _with_value(problem: Problem, symbol: Symbol, value: Term) -> Problem:
    facts = tuple(
        replace(fact, statement=unfold(fact.statement, {symbol: value})) for fact in problem.hypotheses
    )
    return Problem(unfold(problem.goal, {symbol: value}), facts)
