"""The whole objects that a symbol can stand for, beyond one matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from derive.evaluator.matrices import Matrix, Value, entries_of, shaped
from derive.evaluator.scalars import NOUGHT, UNIT, OutOfRange, Scalar, whole
from derive.terms import Symbol

Index = tuple[int, ...]
Monomial = tuple[int, ...]  # the positions of its factors among the entries of the arguments, in order
Member = Any  # a value, a Polynomial or a Distribution
SYMMETRIC = frozenset({"symmetric", "positive_definite", "positive_semidefinite"})


@dataclass(frozen=True, slots=True)
class Polynomial:
    """A function of `inputs` numbers, with one table of coefficients for each entry of its value."""

    inputs: int
    rows: int
    columns: int
    outputs: list[dict[Monomial, Scalar]]

    def __call__(self, *arguments: Value) -> Value:
        inputs = [entry for argument in arguments for entry in entries_of(argument)]
        totals = []
        for coefficients in self.outputs:
            total = NOUGHT
            for monomial, term in coefficients.items():
                for position in monomial:
                    term = term * inputs[position]
                total = total + term
            totals.append(total)
        return shaped(self.rows, self.columns, totals)

    def hessian(self, coefficients: dict[Monomial, Scalar]) -> Value:
        """The second derivatives, at the origin, of one entry."""
        pairs = [(min(i, j), max(i, j)) for i in range(self.inputs) for j in range(self.inputs)]
        entries = [coefficients.get((i, j), NOUGHT) * (UNIT + (i == j)) for i, j in pairs]
        return shaped(self.inputs, self.inputs, entries)


@dataclass(frozen=True, slots=True)
class Distribution:
    """A random variable. An outcome is a number whose digits are independent throws of one die.

    The variable reads the digits from `stride` up, as many as it takes to pick among its values.
    """

    stride: int
    values: list[Value]

    def at(self, outcome: int) -> Value:
        return self.values[outcome // self.stride % len(self.values)]

    @property
    def reach(self) -> int:
        return self.stride * len(self.values)


@dataclass(frozen=True, slots=True)
class Family:
    """Members by index, from `first` to `last`. Along an `endless` index the last `period` repeat."""

    first: Index
    last: Index
    endless: tuple[bool, ...]
    members: dict[Index, Member]
    period: int = 1

    def folded(self, axis: int, position: int) -> int:
        """The position in the table that stands for this one."""
        last = self.last[axis]
        return last - (last - position) % self.period if self.endless[axis] and position > last else position

    def repeats(self, axis: int, position: int) -> bool:
        return self.endless[axis] and position > self.last[axis] - self.period

    def at(self, index: Index, outcome: int | None = None) -> Member:
        if index not in self.members:
            index = tuple(self.folded(axis, position) for axis, position in enumerate(index))
        if index not in self.members:
            raise OutOfRange("an index is out of range")
        return self.members[index]


@dataclass(frozen=True, slots=True)
class Altered:
    """A family with one member replaced."""

    family: Any
    index: list[Scalar]
    member: Member

    def at(self, index: Index, outcome: int | None = None) -> Member:
        same = list(map(whole, self.index)) == list(index)
        return self.member if same else self.family.at(index, outcome)


def members_of(given: Any) -> list[Member]:
    return list(given.members.values()) if type(given) is Family else [given]


def is_curved(symbol: Symbol) -> bool:
    """Does the declaration of a function bound its second derivatives?"""
    return "convex" in symbol.properties or (symbol.smoothness, symbol.strong_convexity) != (None, None)


def map_cells(symbol: Symbol, given: Any, change: Callable[[Scalar], Scalar]) -> Any:
    """Change each number of a symbol's value that can vary alone, so that a symmetric matrix stays so."""
    match given:
        case Family():
            members = {index: map_cells(symbol, member, change) for index, member in given.members.items()}
            return replace(given, members=members)
        case Distribution():
            return replace(given, values=[map_cells(symbol, value, change) for value in given.values])
        case Polynomial():
            outputs = [{term: change(c) for term, c in output.items()} for output in given.outputs]
            return replace(given, outputs=outputs)
        case Matrix():
            return _map_entries(symbol.properties, given, change)
    return change(given)


def _map_entries(properties: frozenset[str], matrix: Matrix, change: Callable[[Scalar], Scalar]) -> Matrix:
    entries = list(matrix.entries)
    for position, entry in enumerate(matrix.entries):
        i, j = divmod(position, matrix.columns)
        if j < i and properties & SYMMETRIC:
            entries[position] = entries[j * matrix.columns + i]
        elif i == j or "diagonal" not in properties:
            entries[position] = change(entry)
    return Matrix(matrix.rows, matrix.columns, entries)


def cells_of(symbol: Symbol, given: Any) -> list[Scalar]:
    cells: list[Scalar] = []
    map_cells(symbol, given, cells.append)
    return cells


def with_cells(symbol: Symbol, given: Any, cells: list[Scalar]) -> Any:
    remaining = iter(cells)
    return map_cells(symbol, given, lambda _: next(remaining))
