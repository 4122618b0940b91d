"""Hold a proposition to floating-point values, with room for rounding."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from chalkproof.course.comparison import assert_at_most, assert_close
from chalkproof.course.names import Values
from derive.evaluator.arrays import as_function
from derive.latex import latex
from derive.terms import SCALAR, Op, Symbol, Term

DIRECTIONS = {"le": 1, "lt": 1, "ge": -1, "gt": -1}


@cache
def function_of(term: Term, exact: bool = False) -> Callable[[Values], Any]:
    return as_function(term, exact=exact)


def is_bounded_index(symbol: Symbol) -> bool:
    domain = symbol.domain
    return (
        domain.integer
        and not symbol.ranges
        and symbol.shape == SCALAR
        and None not in (domain.low, domain.high)
    )


def at_every_index(values: Values, indices: list[Symbol]) -> Iterator[Values]:
    """The values with each index that they lack set in turn to every integer of its range."""
    index = next((index for index in indices if index not in values), None)
    if index is None:
        yield values
        return
    domain = index.domain
    assert domain.low is not None and domain.high is not None
    low, high = (int(function_of(end)(values)) for end in (domain.low, domain.high))
    for value in range(low + domain.low_open, high + 1 - domain.high_open):
        yield from at_every_index(values | {index: value}, indices)


def require(term: Term, values: Values, tolerance: float) -> None:
    """A strict inequality is held only as the weak one is, since rounding can close a gap."""
    match term:
        case Op("and", parts):
            for part in parts:
                require(part, values, tolerance)
        case Op("implies" | "iff", (first, second)):
            for premise, conclusion in [(first, second), (second, first)][: 1 + (term.name == "iff")]:
                if _is_met(premise, values, tolerance):
                    require(conclusion, values, tolerance)
        case Op(name, (left, right)) if name == "eq" or name in DIRECTIONS:
            left, right = (left, right)[:: DIRECTIONS.get(name, 1)]
            compare = assert_close if name == "eq" else assert_at_most
            compare(function_of(left)(values), function_of(right)(values), tolerance, what=_quoted(left))
        case _:
            holds = function_of(term)(values)
            if not isinstance(holds, bool | np.bool_):
                raise TypeError(f"{_quoted(term)} is not a relation; compare its value by assert_close")
            if not holds:
                raise AssertionError(f"{_quoted(term)} does not hold")


def _is_met(premise: Term, values: Values, tolerance: float) -> bool:
    """Floats are seldom equal, and a premise that was never met would leave nothing checked."""
    match premise:
        case Op("and", parts):
            return all(_is_met(part, values, tolerance) for part in parts)
        case Op("eq", (left, right)):
            close = tolerance / 1000  # Well within, so that the conclusion has room for the same error.
            return bool(np.allclose(function_of(left)(values), function_of(right)(values), close, close))
    return bool(function_of(premise)(values))


@cache
def _quoted(term: Term) -> str:
    return f"`{latex(term)}`"
