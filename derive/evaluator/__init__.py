"""Evaluate terms as they were parsed, at concrete sizes: a witness that shares no rule with the prover."""

from typing import TYPE_CHECKING, Any

from derive.evaluator.scalars import Undefined, Unknown
from derive.evaluator.searching import Effort, Search, Sieve, search

if TYPE_CHECKING:
    from derive.evaluator.arrays import as_function

__all__ = ["Effort", "Search", "Sieve", "Undefined", "Unknown", "as_function", "search"]


def __getattr__(name: str) -> Any:
    if name != "as_function":
        raise AttributeError(name)
    from derive.evaluator.arrays import as_function  # only this needs NumPy

    return as_function
