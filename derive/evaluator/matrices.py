"""Small dense matrices of any kind of scalar. A value with one entry is always the bare scalar."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from derive.evaluator.scalars import NOUGHT, UNIT, Scalar, Truth, capped, compare, reciprocal
from derive.evaluator.smt import all_of

Value = Any  # a scalar, a Matrix or a truth


class Matrix(NamedTuple):
    rows: int
    columns: int
    entries: list[Scalar]

    def row(self, i: int) -> list[Scalar]:
        return self.entries[i * self.columns : (i + 1) * self.columns]

    def column(self, j: int) -> list[Scalar]:
        return self.entries[j :: self.columns]


def shaped(rows: int, columns: int, entries: list[Scalar]) -> Value:
    return entries[0] if len(entries) == 1 else Matrix(rows, columns, entries)


def as_matrix(value: Value) -> Matrix:
    return value if type(value) is Matrix else Matrix(1, 1, [value])


def entries_of(value: Value) -> list[Scalar]:
    return value.entries if type(value) is Matrix else [value]


def entrywise(function: Callable[..., Scalar], first: Value, *others: Value) -> Value:
    if type(first) is not Matrix:
        return function(first, *others)
    return Matrix(first.rows, first.columns, list(map(function, first.entries, *map(entries_of, others))))


def add(left: Value, right: Value) -> Value:
    return entrywise(operator.add, left, right) if type(left) is Matrix else left + right


def inner(left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
    return sum(map(operator.mul, left, right), NOUGHT)


def multiply(left: Value, right: Value) -> Value:
    if type(left) is not Matrix:
        if type(right) is not Matrix:
            return left * right
        left, right = right, left
    if type(right) is not Matrix:
        return Matrix(left.rows, left.columns, [entry * right for entry in left.entries])
    columns = [right.column(j) for j in range(right.columns)]
    rows = map(left.row, range(left.rows))
    return shaped(left.rows, right.columns, [inner(row, column) for row in rows for column in columns])


def multiply_capped(left: Value, right: Value) -> Value:
    return entrywise(capped, multiply(left, right))


def transpose(value: Value) -> Value:
    if type(value) is not Matrix:
        return value
    return Matrix(value.columns, value.rows, [x for j in range(value.columns) for x in value.column(j)])


def diagonal_matrix(diagonal: list[Scalar]) -> Value:
    size = len(diagonal)
    entries = [NOUGHT] * (size * size)
    entries[:: size + 1] = diagonal
    return shaped(size, size, entries)


def identity(size: int) -> Value:
    return diagonal_matrix([UNIT] * size)


def diagonal(value: Value) -> list[Scalar]:
    matrix = as_matrix(value)
    return matrix.entries[:: matrix.columns + 1]


def trace(value: Value) -> Scalar:
    return sum(diagonal(value), NOUGHT)


def _exact(value: Value) -> fmpq_mat | None:
    matrix = as_matrix(value)
    return fmpq_mat(*matrix) if all(type(entry) is fmpq for entry in matrix.entries) else None


def _invariants(value: Value) -> tuple[list[Scalar], Value]:
    """The elementary symmetric functions of the eigenvalues, and the adjugate, by Faddeev and LeVerrier.

    The method has no pivot, so it serves for balls, dual numbers and unknowns alike.
    """
    size = as_matrix(value).rows
    invariants: list[Scalar] = []
    adjugate = identity(size)
    for k in range(1, size + 1):
        product = multiply(value, adjugate)
        invariants.append(trace(product) * fmpq(1, k))
        if k < size:
            adjugate = entrywise(operator.sub, diagonal_matrix([invariants[-1]] * size), product)
    return invariants, adjugate


def determinant(value: Value) -> Scalar:
    exact = _exact(value)
    return _invariants(value)[0][-1] if exact is None else exact.det()


def inverse(value: Value) -> Value:
    exact = _exact(value)
    if exact is not None and exact.det() != 0:
        return shaped(exact.nrows(), exact.ncols(), exact.inv().entries())
    invariants, adjugate = _invariants(value)
    return multiply(adjugate, reciprocal(invariants[-1]))


def related(relation: str, left: Value, right: Value) -> Truth:
    """Does the relation hold at every entry? Each is compared, so that none can hide a corner."""
    if type(left) is not Matrix:
        return compare(relation, left, right)
    return all_of([compare(relation, a, b) for a, b in zip(left.entries, right.entries, strict=True)])


def is_symmetric(value: Value) -> Truth:
    return related("eq", value, transpose(value))


def is_definite(relation: str, value: Value) -> Truth:
    """Is the matrix symmetric, with every eigenvalue in this relation (`gt` or `ge`) to zero?"""
    exact = _exact(value)
    invariants = _invariants(value)[0] if exact is None else (-exact).charpoly().coeffs()
    return all_of([is_symmetric(value), *(compare(relation, invariant) for invariant in invariants)])


PROPERTIES: dict[str, Callable[[Value], Truth]] = {
    "symmetric": is_symmetric,
    "invertible": lambda a: compare("ne", determinant(a)),
    "positive_definite": lambda a: is_definite("gt", a),
    "positive_semidefinite": lambda a: is_definite("ge", a),
    "orthogonal": lambda a: related("eq", multiply(transpose(a), a), identity(as_matrix(a).rows)),
    "diagonal": lambda a: related("eq", a, diagonal_matrix(diagonal(a))),
}
