"""Read what a function returned, in any form that the contract allows, into numbers and arrays."""

import math
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from chalkproof.grading.exercise import Rule

LookUp = Callable[[str], Any]
Reader = Callable[[Any, LookUp], Any]
"""Takes a plain result and the inputs by name. Raises `WrongForm` with what it wanted."""


class WrongForm(Exception):
    """A result is not the kind of thing that the contract asks for."""


def number(value: Any, _: LookUp) -> float:
    """A real number, alone or in an array of one."""
    return float(_floats(_only(value), "a number"))


def integer(value: Any, _: LookUp) -> int:
    """A whole number of any size, which is compared exactly."""
    value = _only(value)
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value) and value.is_integer()):
        return int(value)
    raise WrongForm("a whole number")


def boolean(value: Any, _: LookUp) -> bool:
    """True or False, or else 1 or 0."""
    if (value := _only(value)) not in (0, 1):
        raise WrongForm("True or False")
    return bool(value)


def array(shape: Callable[..., int | tuple[int, ...]]) -> Reader:
    """An array of floats whose shape follows from the inputs, as in `array(lambda X: X.shape[1])`.

    Lists do as well, and so does a row or a column for a flat array.
    """
    rule = Rule(shape)

    def read(value: Any, look_up: LookUp) -> np.ndarray:
        sizes = rule(look_up)
        wanted = sizes if isinstance(sizes, tuple) else (sizes,)
        description = f"an array of numbers with shape {wanted}"
        found = _floats(value, description)
        if found.squeeze().shape != tuple(size for size in wanted if size != 1):
            raise WrongForm(f"{description}, not {found.shape}")
        return found.reshape(wanted)

    return read


def read_results(readers: Mapping[str, Reader], value: Any, look_up: LookUp) -> dict[str, Any]:
    """The named parts of a returned value."""
    if len(readers) > 1 and not (isinstance(value, list) and len(value) == len(readers)):
        names = ", ".join(readers)
        raise WrongForm(f"it returned {reprlib.repr(value)}, but the contract asks for ({names})")
    results = {}
    for (name, read), part in zip(readers.items(), value if len(readers) > 1 else [value], strict=True):
        try:
            results[name] = read(part, look_up)
        except WrongForm as wanted:
            raise WrongForm(f"{name} is {reprlib.repr(part)}, but it must be {wanted}") from None
    return results


def _only(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, list):
        raise WrongForm("a single value")
    return value


def _floats(value: Any, wanted: str) -> np.ndarray:
    try:
        found = np.asarray(value)
    except ValueError:
        raise WrongForm(wanted) from None
    if found.dtype.kind not in "iuf":
        raise WrongForm(wanted)
    return found.astype(float, copy=False)
