"""The operations whose value depends only on the values of their operands."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from derive.build import ENTRYWISE
from derive.evaluator import matrices
from derive.evaluator.matrices import Value, as_matrix, entries_of, entrywise, related, shaped
from derive.evaluator.scalars import (
    HALF,
    NOUGHT,
    UNIT,
    OutOfRange,
    Scalar,
    Truth,
    apply,
    binomial,
    compare,
    reciprocal,
    whole,
)
from derive.evaluator.smt import all_of, choose, implies, negate


def larger(a: Scalar, b: Scalar) -> Scalar:
    truth = compare("ge", a, b)
    if truth is None:
        return (a + b + apply("abs", a - b)) * HALF
    return choose(truth, a, b)


def smaller(a: Scalar, b: Scalar) -> Scalar:
    return -larger(-a, -b)


def dot(left: Value, right: Value) -> Scalar:
    return matrices.inner(entries_of(left), entries_of(right))


def _position(index: Scalar, size: int) -> int:
    position = whole(index)
    if position is None or not 1 <= position <= size:
        raise OutOfRange("an index is out of range")
    return position - 1


def _entry(value: Value, i: Scalar, j: Scalar) -> Scalar:
    rows, columns, entries = as_matrix(value)
    return entries[_position(i, rows) * columns + _position(j, columns)]


def _row(value: Value, i: Scalar) -> Value:
    matrix = as_matrix(value)
    return shaped(1, matrix.columns, matrix.row(_position(i, matrix.rows)))


def _column(value: Value, j: Scalar) -> Value:
    matrix = as_matrix(value)
    return shaped(matrix.rows, 1, matrix.column(_position(j, matrix.columns)))


def _magnitudes(value: Value) -> list[Scalar]:
    return [apply("abs", entry) for entry in entries_of(value)]


def _folded(pick: Callable[[Scalar, Scalar], Scalar]) -> Callable[..., Value]:
    return lambda *values: reduce(partial(entrywise, pick), values)


def _equivalent(left: Truth, right: Truth) -> Truth:
    return all_of([implies(left, right), implies(right, left)])


OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *values: reduce(matrices.add, values),
    "neg": partial(entrywise, operator.neg),
    "mul": matrices.multiply,
    "div": lambda top, bottom: matrices.multiply(top, reciprocal(bottom)),
    "hadamard": _folded(operator.mul),
    "dot": dot,
    "norm": lambda value: apply("sqrt", dot(value, value)),
    "norm1": lambda value: sum(_magnitudes(value), NOUGHT),
    "norm_inf": lambda value: reduce(larger, _magnitudes(value)),
    "transpose": matrices.transpose,
    "inverse": matrices.inverse,
    "trace": matrices.trace,
    "det": matrices.determinant,
    "diag": lambda value: matrices.diagonal_matrix(entries_of(value)),
    "diagonal_of": lambda value: shaped(as_matrix(value).rows, 1, matrices.diagonal(value)),
    "entry": _entry,
    "row": _row,
    "column": _column,
    "binomial": binomial,
    "max": _folded(larger),
    "min": _folded(smaller),
    "indicator": lambda truth: choose(truth, UNIT, NOUGHT),
    "not": negate,
    "iff": _equivalent,
    "ne": lambda left, right: negate(related("eq", left, right)),
    **{name: partial(related, name) for name in ("eq", "lt", "le", "gt", "ge")},
    **{name: partial(entrywise, partial(apply, name)) for name in ENTRYWISE},
    **matrices.PROPERTIES,
}
