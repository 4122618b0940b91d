"""Matrices as functions of two indices, and the atoms that need a whole matrix: det, inverse, power."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from derive.prover.normal import functions, powers, substitution, sums
from derive.prover.normal.binders import close, limits
from derive.prover.normal.factoring import factorise
from derive.prover.normal.logic import ANY, NONNEGATIVE, NONZERO, POSITIVE
from derive.prover.normal.polynomial import ONE, Atom, Head, Index, Poly, add, constant, make_atom, multiply

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

LARGEST_EXPLICIT = 4
T = TypeVar("T")
Entries = Callable[[Poly, Poly], Poly]


def once_in_a_context(rule: Callable[[Context, Poly], T]) -> Callable[[Context, Poly], T]:
    return lambda context, argument: context.remembered((rule, argument), lambda: rule(context, argument))


@dataclass(frozen=True, slots=True)
class Matrix:
    """`factors` are square matrices whose product this is, where that is known."""

    rows: Poly
    columns: Poly
    at: Entries
    factors: tuple[Matrix, ...] = ()

    @property
    def is_scalar(self) -> bool:
        return self.rows == ONE and self.columns == ONE

    @property
    def value(self) -> Poly:
        return self.at(ONE, ONE)

    def transposed(self) -> Matrix:
        factors = tuple(factor.transposed() for factor in reversed(self.factors))
        return Matrix(self.columns, self.rows, lambda row, column: self.at(column, row), factors)


def scalar(value: Poly) -> Matrix:
    return Matrix(ONE, ONE, lambda _row, _column: value)


def declared_matrix(head: Head, *member: Poly) -> Matrix:
    assert head.size is not None
    return Matrix(head.size, head.size, lambda i, j: make_atom("entry", *member, i, j, head=head).poly)


def indices_in(*positions: Poly) -> list[Index]:
    return [position.atom for position in positions if isinstance(position.atom, Index)]


def sum_over(context: Context, rows: Poly, columns: Poly, body: Entries) -> Poly:
    row, column = context.position(rows), context.position(columns)
    if (rows.number or 99) * (columns.number or 99) <= sums.LONGEST_EXPANDED:
        return add(body(i, j) for i in _positions(rows) for j in _positions(columns))
    return sums.summed(context, indices_in(row, column), body(row, column))


def product_entry(context: Context, left: Matrix, right: Matrix, row: Poly, column: Poly) -> Poly:
    return sum_over(context, left.columns, ONE, lambda k, _: left.at(row, k) * right.at(k, column))


def quadratic_form(context: Context, matrix: Matrix, vector: Callable[[Poly], Poly]) -> tuple[Poly, Poly]:
    """v'Mv and v'v."""
    form = sum_over(context, matrix.rows, matrix.rows, lambda i, j: vector(i) * matrix.at(i, j) * vector(j))
    return form, sum_over(context, matrix.rows, ONE, lambda i, _: vector(i) ** 2)


def _positions(size: Poly) -> list[Poly]:
    return [constant(place + 1) for place in range(int(size.offset))]


def delta(context: Context, first: Poly, second: Poly) -> Poly:
    return functions.is_zero(context, first - second)


def table(context: Context, matrix: Matrix) -> Poly:
    """A whole matrix as the argument of an atom. A scalar stands for itself."""
    if matrix.is_scalar:
        return matrix.value
    indices = [context.index(ONE, matrix.rows), context.index(ONE, matrix.columns)]
    row, column = (ONE if index.high == ONE else index.poly for index in indices)
    return close("table", indices, matrix.at(row, column)).poly


@once_in_a_context
def untabled(context: Context, argument: Poly) -> Matrix:
    atom = argument.atom
    if atom is None or atom.kind != "table":
        return scalar(argument)
    (row, column), body = context.open(atom)
    (_, rows), (_, columns) = limits(atom)
    return Matrix(rows, columns, lambda i, j: substitution.instantiate(context, body, {row: i, column: j}))


def _explicit(matrix: Matrix) -> list[list[Poly]] | None:
    size = matrix.rows.number
    if size is None or size > LARGEST_EXPLICIT:
        return None
    return [[matrix.at(row, column) for column in _positions(matrix.rows)] for row in _positions(matrix.rows)]


def _cofactor(rows: list[list[Poly]], row: int, column: int) -> Poly:
    minor = [line[:column] + line[column + 1 :] for place, line in enumerate(rows) if place != row]
    return _expansion(minor) * (-1) ** (row + column)


def _expansion(rows: list[list[Poly]]) -> Poly:
    return add(entry * _cofactor(rows, 0, column) for column, entry in enumerate(rows[0])) if rows else ONE


def picked(context: Context, rows: list[list[Poly]], row: Poly, column: Poly) -> Poly:
    """An entry of an explicit matrix, at a place that may be symbolic."""
    return add(
        entry * delta(context, row, constant(i + 1)) * delta(context, column, constant(j + 1))
        for i, line in enumerate(rows)
        for j, entry in enumerate(line)
    )


@once_in_a_context
def _parts(context: Context, argument: Poly) -> tuple[Poly, Atom | None, Poly | None]:
    """(c, a, d): the matrix is c times the matrix of the atom a, or is diagonal with d(i) on its diagonal."""
    binder = argument.atom
    assert binder is not None
    (row, column), body = context.open(binder)
    if body == body * (on_diagonal := delta(context, row.poly, column.poly)) and on_diagonal.atom:
        return ONE, None, substitution.instantiate(context, body, {column: row.poly})
    weight, factors = factorise(body)
    varying = [(base, n) for base, n in factors if not base.free.isdisjoint((row, column))]
    if len(varying) != 1 or varying[0][1] != 1:
        return ONE, None, None
    scale = multiply(powers.trusted_power(context, base, n) for base, n in factors if base != varying[0][0])
    atom = varying[0][0].atom
    whole = atom if atom and atom.args[-2:] in ((row.poly, column.poly), (column.poly, row.poly)) else None
    if whole and any(not arg.free.isdisjoint((row, column)) for arg in whole.args[:-2]):
        whole = None
    return scale * weight, whole, None


def _unscaled(context: Context, matrix: Matrix, scale: Poly) -> Matrix:
    inverse_scale = powers.reciprocal(context, scale)
    return Matrix(matrix.rows, matrix.columns, lambda i, j: matrix.at(i, j) * inverse_scale)


def _is_inverse(context: Context, atom: Atom | None, size: Poly) -> bool:
    if atom is None or atom.kind not in ("inverse", "symmetric_inverse"):
        return False
    return untabled(context, atom.args[0]).rows == size and context.has(det(context, atom.args[0]), NONZERO)


@once_in_a_context
def _oriented(context: Context, argument: Poly) -> tuple[Poly, bool, bool]:
    """The one of a matrix and its transpose that atoms use, whether that is the transpose, and symmetry."""
    other = table(context, untabled(context, argument).transposed())
    return (other, True, False) if other.key < argument.key else (argument, False, other == argument)


def _rescalable(context: Context, scale: Poly) -> bool:
    return scale != ONE and len(scale.terms) == 1 and context.has(scale, NONZERO)


@once_in_a_context
def det(context: Context, argument: Poly) -> Poly:
    matrix = untabled(context, argument)
    if rows := _explicit(matrix):
        return _expansion(rows)
    scale, atom, diagonal = _parts(context, argument)
    if diagonal is not None:
        index = context.index(ONE, matrix.rows)
        return sums.multiplied(context, [index], matrix.at(index.poly, index.poly))
    if _rescalable(context, scale):
        unscaled = table(context, _unscaled(context, matrix, scale))
        return powers.power(context, scale, matrix.rows) * det(context, unscaled)
    if atom and scale == ONE and _is_inverse(context, atom, matrix.rows):
        return powers.reciprocal(context, det(context, atom.args[0]))
    return make_atom("det", _oriented(context, argument)[0]).poly


def inverse(context: Context, argument: Poly, row: Poly, column: Poly) -> Poly:
    """An entry of the inverse. Of a singular matrix it is some unknown number."""
    matrix = untabled(context, argument)
    if not matrix.is_scalar and (head := _declared(context, argument)) and head.orthogonal:
        return matrix.at(column, row)
    if rows := _explicit(matrix):
        adjugate = [[_cofactor(rows, j, i) for j in range(len(rows))] for i in range(len(rows))]
        return picked(context, adjugate, row, column) * powers.reciprocal(context, _expansion(rows))
    scale, atom, diagonal = _parts(context, argument)
    if diagonal is not None:
        return delta(context, row, column) * powers.reciprocal(context, matrix.at(row, row))
    if _rescalable(context, scale):
        unscaled = table(context, _unscaled(context, matrix, scale))
        return inverse(context, unscaled, row, column) * powers.reciprocal(context, scale)
    if atom and scale == ONE and _is_inverse(context, atom, matrix.rows):
        original = untabled(context, atom.args[0])
        straight = matrix.at(row, column) == make_atom(atom.kind, atom.args[0], row, column).poly
        if atom.kind == "symmetric_inverse" or row != column:
            return original.at(row, column) if straight else original.at(column, row)
        return original.at(row, row)
    argument, flipped, symmetric = _oriented(context, argument)
    kind = "symmetric_inverse" if symmetric else "inverse"
    return make_atom(kind, argument, *((column, row) if flipped else (row, column))).poly


def matrix_power(context: Context, argument: Poly, exponent: Poly, row: Poly, column: Poly) -> Poly:
    """An entry of a power whose exponent is a natural number."""
    matrix = untabled(context, argument)
    if not exponent.terms:
        return delta(context, row, column)
    if exponent.offset > -2 and exponent.offset < 9 and context.has(exponent - 1, NONNEGATIVE):
        return sum_over(
            context,
            matrix.rows,
            ONE,
            lambda k, _: matrix.at(row, k) * matrix_power(context, argument, exponent - 1, k, column),
        )
    return make_atom("matrix_power", argument, exponent, row, column).poly


def curvature(argument: Poly) -> Poly:
    """The least value of v'Mv over unit vectors. It is positive exactly when M is definite."""
    return (
        make_atom("curvature", argument).poly if argument.atom and argument.atom.kind == "table" else argument
    )


def _declared(context: Context, argument: Poly) -> Head | None:
    """The declared matrix that this argument is, whole or transposed."""
    scale, atom, _ = _parts(context, argument)
    whole = atom and atom.kind == "entry" and atom.head and atom.head.size == untabled(context, argument).rows
    return atom.head if atom and whole and scale == ONE else None


DEFINITE = {"positive_definite": POSITIVE, "positive_semidefinite": NONNEGATIVE, "": ANY}


def form_sign(context: Context, atom: Atom) -> int:
    """The sign of v'Mv for v other than 0, where the atom is an entry of a symmetric M."""
    if atom.kind == "entry" and atom.head:
        return DEFINITE[atom.head.definite]
    if atom.kind == "symmetric_inverse" and context.has(curvature(atom.args[0]), POSITIVE):
        return POSITIVE
    return ANY


def sign_of(context: Context, atom: Atom) -> int:
    if atom.kind == "curvature":
        head = _declared(context, atom.args[0])
        return DEFINITE[head.definite] if head else ANY
    if atom.kind == "det":
        head = _declared(context, atom.args[0])
        least = context.sign(curvature(atom.args[0]))
        signs = least if least in (POSITIVE, NONNEGATIVE) else ANY
        return signs & (NONZERO if head and head.invertible else ANY)
    if atom.kind in ("entry", "symmetric_inverse") and atom.args[-1] == atom.args[-2]:
        return form_sign(context, atom)
    return ANY


RULES: dict[str, Callable[..., Poly]] = {
    "det": det,
    "inverse": inverse,
    "symmetric_inverse": inverse,
    "matrix_power": matrix_power,
}
