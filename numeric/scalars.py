"""Checks of scalar arguments. They need no NumPy, so the integer algorithms start without it."""

import math
from numbers import Integral, Real

from numeric.errors import InputError


def whole(name: str, value: object, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be an integer of at least {least}, got {value!r}")
    return int(value)


def finite(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, got {value!r}")
    return float(value)


def positive(name: str, value: object) -> float:
    number = finite(name, value)
    if number <= 0:
        raise InputError(f"{name} must be positive, got {value!r}")
    return number
