"""Lower products, norms, determinants, inverses and powers of matrices."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from derive.build import op
from derive.prover.lowering.conditions import Kind
from derive.prover.normal import matrices, powers, sums
from derive.prover.normal.logic import NONNEGATIVE, NONZERO, relation
from derive.prover.normal.matrices import Matrix, scalar, sum_over, table
from derive.prover.normal.polynomial import ONE, GaveUp, Poly, multiply
from derive.prover.normal.queries import is_integer
from derive.terms import SCALAR, Op, Term
from derive.walk import free_symbols

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader


HIGHEST_MATRIX_POWER = 16


def multiple(matrix: Matrix, scale: Poly) -> Matrix:
    factors = (multiple(matrix.factors[0], scale), *matrix.factors[1:]) if matrix.factors else ()
    return Matrix(matrix.rows, matrix.columns, lambda i, j: matrix.at(i, j) * scale, factors)


def times(reader: Reader, left: Matrix, right: Matrix) -> Matrix:
    if left.is_scalar or right.is_scalar:
        return multiple(right, left.value) if left.is_scalar else multiple(left, right.value)
    square = left.rows == left.columns == right.columns
    return Matrix(
        left.rows,
        right.columns,
        lambda i, j: matrices.product_entry(reader.context, left, right, i, j),
        (*(left.factors or (left,)), *(right.factors or (right,))) if square else (),
    )


def dot(reader: Reader, left: Matrix, right: Matrix) -> Matrix:
    return scalar(
        sum_over(reader.context, left.rows, left.columns, lambda i, j: left.at(i, j) * right.at(i, j))
    )


def squared_norm(reader: Reader, matrix: Matrix) -> Poly:
    square = sum_over(reader.context, matrix.rows, matrix.columns, lambda i, j: matrix.at(i, j) ** 2)
    reader.conditions.need(relation(square, NONNEGATIVE), Kind.CERTAIN)
    return square


def norm(reader: Reader, matrix: Matrix) -> Matrix:
    if matrix.is_scalar:
        return scalar(powers.absolute(reader.context, matrix.value))
    square = squared_norm(reader, matrix)
    return scalar(powers.trusted_power(reader.context, square, Fraction(1, 2)))


def norm1(reader: Reader, vector: Matrix) -> Matrix:
    context = reader.context
    return scalar(
        sum_over(context, vector.rows, vector.columns, lambda i, j: powers.absolute(context, vector.at(i, j)))
    )


def norm_inf(reader: Reader, vector: Matrix) -> Matrix:
    context, column = reader.context, vector if vector.columns == ONE else vector.transposed()
    index = context.index(ONE, column.rows)
    return scalar(-sums.least(context, [index], -powers.absolute(context, column.at(index.poly, ONE))))


def identity(reader: Reader, size: Poly) -> Matrix:
    return Matrix(size, size, lambda i, j: matrices.delta(reader.context, i, j))


def matrix_power(reader: Reader, base: Matrix, exponent: Poly) -> Matrix:
    number = exponent.number
    if number is not None and number.denominator == 1 and abs(int(number)) <= HIGHEST_MATRIX_POWER:
        copies = [_inverse(reader, base) if number < 0 else base] * abs(int(number))
        return reduce(lambda a, b: times(reader, a, b), copies) if copies else identity(reader, base.rows)
    if not (is_integer(exponent) and reader.context.has(exponent, NONNEGATIVE)):
        raise GaveUp("a power of a matrix is not known to be a natural number")
    whole = table(reader.context, base)
    return Matrix(
        base.rows, base.rows, lambda i, j: matrices.matrix_power(reader.context, whole, exponent, i, j)
    )


def determinant(reader: Reader, matrix: Matrix) -> Poly:
    context = reader.context
    return multiply(matrices.det(context, table(context, factor)) for factor in matrix.factors or (matrix,))


def _inverse(reader: Reader, matrix: Matrix, written: Term | None = None) -> Matrix:
    if matrix.factors:
        return reduce(
            lambda a, b: times(reader, a, b), [_inverse(reader, f) for f in reversed(matrix.factors)]
        )
    whole = table(reader.context, matrix)
    reader.conditions.need(relation(matrices.det(reader.context, whole), NONZERO), written=written)
    return Matrix(matrix.rows, matrix.rows, lambda i, j: matrices.inverse(reader.context, whole, i, j))


def inverse_of_term(reader: Reader, term: Op) -> Matrix:
    (operand,) = term.args
    # Inside a binder the author's own term would name a symbol that means nothing outside it.
    unbound = operand.shape != SCALAR and reader.values.keys().isdisjoint(free_symbols(operand))
    return _inverse(reader, reader.matrix(operand), op("invertible", operand) if unbound else None)
