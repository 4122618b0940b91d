"""Call a student's function on one input, and describe what happened in plain data.

This runs beside the student's code, so it knows nothing of what the right answer is.
"""

import copy
import numbers
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

RECURSION_DEPTH = 3000
MOST_ENTRIES = 100_000
MOST_BITS = 14_000  # Python refuses to print a longer integer.
ROUNDING = 1e-12


@dataclass(frozen=True, slots=True)
class Reply:
    """`status` is "error" or "timeout" if the call gave no value, and `message` then says why."""

    value: Any = None
    changed: str = ""
    status: str = ""
    message: str = ""
    library: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    """How an exercise calls its function: through the source of its `call`, or else with these inputs."""

    name: str
    parameters: tuple[str, ...]
    source: str = ""
    caller: str = ""
    patience: float = 1

    def bind(self, function: Callable[..., Any]) -> Callable[[dict[str, Any]], Reply]:
        """A function from an input to the reply. Exceptions pass through."""
        namespace: dict[str, Any] = {"np": np}
        exec(self.source, namespace)
        caller = namespace.get(self.caller)

        def observe(data: dict[str, Any]) -> Reply:
            given = {name: _copied(data[name]) for name in self.parameters}
            value = caller(function, **given) if caller else function(*given.values())
            changed = [name for name in given if not _same(given[name], data[name])]
            return Reply(plain(value), ", ".join(changed))

        return observe


def allow_recursion() -> None:
    """As deep as in a notebook, so that a solution may recurse once for each of a thousand steps."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_DEPTH))


def plain(value: Any, depth: int = 6) -> Any:
    """Numbers and nested lists of them. Anything else becomes a few words that describe it."""
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, str):
        return value[:80]
    if isinstance(value, numbers.Rational) and value.denominator == 1:
        whole = int(value.numerator)
        return whole if whole.bit_length() <= MOST_BITS else "<a huge integer>"
    if depth and isinstance(value, list | tuple | deque) and len(value) <= MOST_ENTRIES:
        return [plain(part, depth - 1) for part in value]
    if depth and hasattr(value, "__array__") and (array := np.asarray(value)).size <= MOST_ENTRIES:
        return array.tolist() if array.dtype == np.float64 else plain(array.tolist(), depth - 1)
    # Sparse matrices have the first, and mpmath's matrices and the standard library's arrays the second.
    for method in ("toarray", "tolist"):
        if depth and hasattr(type(value), method) and not hasattr(value, "__array__"):
            return plain(getattr(value, method)(), depth - 1)
    return _scalar(value)


def _scalar(value: Any) -> Any:
    if isinstance(value, complex) and abs(value.imag) <= ROUNDING * abs(value.real):
        return value.real  # As from `scipy.linalg.eig`, whose results are complex even where they are real.
    with suppress(TypeError, ValueError, OverflowError):
        return int(value) if int(value) == value else float(value)
    with suppress(TypeError, ValueError):
        if value in (True, False):  # SymPy's truth values equal Python's, but are not numbers.
            return bool(value)
    return f"<{type(value).__name__}>"


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else copy.deepcopy(value)


def _same(after: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        return after.shape == before.shape and after.tobytes() == before.tobytes()
    return after is before or repr(after) == repr(before)
