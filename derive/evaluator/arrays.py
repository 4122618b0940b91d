"""A term as a function of NumPy arrays.

Floats are rationals, so the term is evaluated as exactly as anywhere else and only the result is rounded.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import ctx, fmpq

from derive.evaluator.duals import Dual, parts
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.matrices import Value, as_matrix, entries_of, entrywise, shaped
from derive.evaluator.objects import Family, Index
from derive.evaluator.scalars import PRECISION, Extended, Scalar, Unknown, count, midpoint
from derive.terms import ONE, SCALAR, Num, Op, Shape, Symbol, Term, Var
from derive.walk import free_symbols, subterms

WORK = 10**7
STEP = fmpq(1, 2**17)  # of the central differences by which a Python function is differentiated


def _exact(x: Any) -> fmpq:
    try:
        return fmpq(*x.as_integer_ratio())
    except (AttributeError, OverflowError, ValueError):
        raise ValueError(f"{x!r} is not a finite real number") from None


def _rounded(x: Scalar) -> float:
    if type(x) is not fmpq:
        return float(x)
    try:
        return int(x.p) / int(x.q)
    except OverflowError:
        return float("inf") if x > 0 else float("-inf")


def _fraction(x: Scalar) -> Fraction:
    if type(x) is not fmpq and not x.is_exact():
        raise ValueError("the value is not rational")
    return Fraction(int(midpoint(x).p), int(midpoint(x).q))


def _axes(shape: Shape) -> list[Term]:
    return [size for size in shape if size != ONE]


def _to_array(value: Value, shape: Shape, convert: Callable[[Scalar], Any]) -> Any:
    rows, columns, entries = as_matrix(value)
    if shape == SCALAR:
        return convert(entries[0])
    axes = [length for length, size in zip((rows, columns), shape, strict=True) if size != ONE]
    return np.array(list(map(convert, entries))).reshape(axes)


def _from_array(given: Any, size: tuple[int, int], name: str) -> Value:
    entries = [_exact(x) for x in np.asarray(given).ravel().tolist()]
    if len(entries) != size[0] * size[1]:
        raise ValueError(f"{name} has {len(entries)} entries, and should be {size[0]} by {size[1]}")
    return shaped(*size, entries)


@dataclass(frozen=True, slots=True)
class _Called:
    """A Python function in the place of a declared one."""

    symbol: Symbol
    function: Callable[..., Any]
    size: tuple[int, int]

    def __call__(self, *arguments: Value) -> Value:
        entries = [x for argument in arguments for x in entries_of(argument)]
        level = max((x.level for x in entries if type(x) is Dual), default=0)
        if level:
            return self._differentiated(arguments, level)
        if any(isinstance(x, Extended) for x in entries):
            raise Unknown(f"{self.symbol.name} can only be called with numbers")
        arrays = [
            _to_array(a, shape, _rounded) for a, shape in zip(arguments, self.symbol.arguments, strict=True)
        ]
        return _from_array(self.function(*arrays), self.size, self.symbol.name)

    def _differentiated(self, arguments: tuple[Value, ...], level: int) -> Value:
        def along(step: fmpq) -> Value:
            def moved(x: Scalar) -> Scalar:
                value, slope = parts(x, level)
                return value + slope * step

            return self(*(entrywise(moved, argument) for argument in arguments))

        def dual(value: Scalar, ahead: Scalar, behind: Scalar) -> Dual:
            return Dual(level, value, (ahead - behind) * (1 / (2 * STEP)))

        return entrywise(dual, along(STEP * 0), along(STEP), along(-STEP))


@dataclass(frozen=True, slots=True)
class _Indexed:
    """A Python function of the indices in the place of a family."""

    member: Callable[..., Any]

    def at(self, index: Index, outcome: int | None = None) -> Any:
        return self.member(*index)


def _infer(size: Term | None, length: int, sizes: dict[Symbol, int]) -> None:
    match size:
        case Var(symbol, (), ()):
            sizes.setdefault(symbol, length)
        case Op("add", (inside, Num(shift))):
            _infer(inside, length - int(shift), sizes)
        case Op("add", (inside, Op("neg", (Num(shift),)))):
            _infer(inside, length + int(shift), sizes)


def sizes_in(given: Mapping[Symbol, Any]) -> dict[Symbol, int]:
    """The sizes that the arrays show, and that are not given themselves."""
    sizes: dict[Symbol, int] = {}
    for symbol, array in given.items():
        if callable(array) or not (symbol.ranges or symbol.shape != SCALAR):
            continue
        lengths = np.shape(array)
        for axis, length in zip(symbol.ranges, lengths, strict=False):
            if isinstance(axis.low, Num):
                _infer(axis.high, length + int(axis.low.value) - 1, sizes)
        rest = lengths[len(symbol.ranges) :]
        for size, length in zip(symbol.shape if len(rest) == 2 else _axes(symbol.shape), rest, strict=False):
            _infer(size, length, sizes)
    return {symbol: size for symbol, size in sizes.items() if symbol not in given}


def _whole(machine: Machine, symbol: Symbol, given: Any) -> Any:
    size = machine.size(symbol.shape)

    def member(one: Any) -> Any:
        return _Called(symbol, one, size) if symbol.arguments else _from_array(one, size, symbol.name)

    if not symbol.ranges:
        return member(given)
    if callable(given):
        return _Indexed(lambda *index: member(given(*index)))
    array = np.asarray(given)
    if array.ndim < len(symbol.ranges):
        raise ValueError(f"{symbol.name} needs an axis for each of its indices")
    lengths = array.shape[: len(symbol.ranges)]
    first = tuple(count(machine.value(axis.low)) for axis in symbol.ranges)
    last = tuple(low + length - 1 for low, length in zip(first, lengths, strict=True))
    for axis, end in zip(symbol.ranges, last, strict=True):
        if axis.high and (declared := count(machine.value(axis.high))) != end:
            raise ValueError(f"{symbol.name} has members up to {end}, and should have them up to {declared}")
    indices = product(*(range(low, high + 1) for low, high in zip(first, last, strict=True)))
    members = dict(zip(indices, (member(array[place]) for place in np.ndindex(*lengths)), strict=True))
    return Family(first, last, (False,) * len(first), members)


def as_function(term: Term, exact: bool = False) -> Callable[[Mapping[Symbol, Any]], Any]:
    """The term as a function of the values of its symbols, giving floats, or fractions if `exact`.

    A vector is a flat array. A family has its indices as the first axes, or is a function of them. Sizes are
    read off the arrays. The function raises Undefined where the term is, and ValueError for a wrong value.
    """
    # A constant that only bounds another symbol, as L does for an L-smooth function, needs no value.
    written = {part.symbol for part in subterms(term) if isinstance(part, Var)}
    symbols, shape = [s for s in free_symbols(term) if s in written or s.domain.integer], term.shape
    if random := [symbol.name for symbol in symbols if symbol.random]:
        raise ValueError(f"the random variable {random[0]} cannot be given as an array")

    def function(given: Mapping[Symbol, Any]) -> Any:
        machine = Machine({symbol: fmpq(size) for symbol, size in sizes_in(given).items()}, Meter(WORK))
        if missing := [s.name for s in symbols if s not in given and s not in machine.values]:
            raise ValueError(f"no value was given for {', '.join(missing)}")
        with ctx.workprec(PRECISION):
            for symbol in symbols:
                if symbol not in machine.values:
                    machine.values[symbol] = _whole(machine, symbol, given[symbol])
            value = machine.value(term)
        if value is None or isinstance(value, bool):
            return value is not False
        return _to_array(value, shape, _fraction if exact else _rounded)

    return function
