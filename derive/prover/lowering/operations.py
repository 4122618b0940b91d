"""One rule for each operation: its entries, and the condition under which it is defined."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from derive.build import MOMENTS
from derive.prover.lowering import propositions
from derive.prover.lowering.conditions import Kind
from derive.prover.lowering.linear_algebra import (
    determinant,
    dot,
    identity,
    inverse_of_term,
    matrix_power,
    multiple,
    norm,
    norm1,
    norm_inf,
    squared_norm,
    times,
)
from derive.prover.normal import functions, matrices, powers
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    FALSE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Prop,
    all_of,
    any_of,
    negation,
    relation,
)
from derive.prover.normal.matrices import Matrix, scalar, sum_over
from derive.prover.normal.polynomial import ONE, ZERO, GaveUp, Poly, add, constant, multiply
from derive.prover.normal.queries import is_integer, is_sample_space
from derive.terms import Num, Op

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader

Rule = Callable[["Reader", Op], Matrix]
HALF = Fraction(1, 2)


def on_operands(rule: Callable[..., Matrix]) -> Rule:
    return lambda reader, term: rule(reader, *map(reader.matrix, term.args))


def entrywise(rule: Callable[..., Poly], domain: int | None = None, kind: Kind = Kind.NECESSARY) -> Rule:
    """`domain` is the signs that the operand may have."""

    def lower(reader: Reader, *operands: Matrix) -> Matrix:
        first = operands[0]
        if domain is not None:
            reader.tabulated(
                first.rows, first.columns, lambda i, j: _needed(reader, first.at(i, j), domain, kind)
            )
        return Matrix(
            first.rows, first.columns, lambda i, j: rule(reader.context, *(m.at(i, j) for m in operands))
        )

    return on_operands(lower)


def _needed(reader: Reader, value: Poly, signs: int, kind: Kind = Kind.NECESSARY) -> Poly:
    reader.conditions.need(relation(value, signs), kind)
    return value


def _divided(reader: Reader, top: Matrix, bottom: Matrix) -> Matrix:
    divisor = _needed(reader, bottom.value, NONZERO)
    return multiple(top, powers.reciprocal(reader.context, divisor))


def _power(reader: Reader, term: Op) -> Matrix:
    match term.args:
        case (Op("norm", (inner,)), Num(value)) if value == 2:
            return scalar(squared_norm(reader, reader.matrix(inner)))
    base, exponent = reader.matrix(term.args[0]), reader.scalar(term.args[1])
    if not base.is_scalar:
        return matrix_power(reader, base, exponent)
    natural = relation(exponent, NONNEGATIVE)
    if is_integer(exponent):
        reader.conditions.need(any_of(natural, relation(base.value, NONZERO)))
    else:  # a symbolic exponent may yet be whole, and then the base may be negative
        signs = NONNEGATIVE if reader.context.holds(natural) else POSITIVE
        _needed(reader, base.value, signs, Kind.SUFFICIENT if exponent.number is None else Kind.NECESSARY)
    return scalar(powers.power(reader.context, base.value, exponent))


def _picked(reader: Reader, term: Op) -> Matrix:
    matrix = reader.matrix(term.args[0])
    sizes = {"entry": (matrix.rows, matrix.columns), "row": (matrix.rows,), "column": (matrix.columns,)}[
        term.name
    ]
    first, *second = (
        reader.index(index, ONE, size) for index, size in zip(term.args[1:], sizes, strict=True)
    )
    if term.name == "row":
        return Matrix(ONE, matrix.columns, lambda _, j: matrix.at(first, j))
    if term.name == "column":
        return Matrix(matrix.rows, ONE, lambda i, _: matrix.at(i, first))
    row, column = (ONE if size == ONE else place for place, size in zip((first, *second), sizes, strict=True))
    return scalar(matrix.at(row, column))


def _explicit(reader: Reader, term: Op) -> Matrix:
    rows, columns = reader.sizes(term.shape)
    entries, width = [reader.scalar(entry) for entry in term.args], int(columns.offset)
    lines = [entries[start : start + width] for start in range(0, len(entries), width)]
    return Matrix(rows, columns, lambda i, j: matrices.picked(reader.context, lines, i, j))


def _filled(reader: Reader, term: Op) -> Matrix:
    value = reader.scalar(term.args[0])
    return Matrix(*reader.sizes(term.shape), lambda _i, _j: value)


def _cases(reader: Reader, term: Op) -> Matrix:
    conditions, branches = reader.conditions, []
    earlier: tuple[Prop, ...] = ()
    tests = [*term.args[0:-1:2], *([None] if len(term.args) % 2 else [])]
    for test, value in zip(tests, [*term.args[1::2], term.args[-1]], strict=False):
        with conditions.inside(guards=(*conditions.guards, *earlier), asserted=False):
            holds = () if test is None else (propositions.lower(reader, test),)
        if reader.context.holds(negation(taken := all_of(*earlier, *holds))):
            continue
        with conditions.inside(guards=(*conditions.guards, taken)):
            branches.append((functions.indicator(reader.context, taken), reader.matrix(value)))
        earlier += tuple(map(negation, holds))
    if len(term.args) % 2 == 0:
        conditions.need(negation(all_of(*earlier)) if branches else FALSE)
    return Matrix(
        *reader.sizes(term.shape), lambda i, j: add(on * matrix.at(i, j) for on, matrix in branches)
    )


def _moment(reader: Reader, term: Op) -> Matrix:
    chance, conditions = reader.chance, reader.conditions
    outer, outcome = chance.outcome, reader.context.index(ONE, chance.size)
    chance.outcome = outcome
    try:
        with conditions.inside(indices=(*conditions.indices, outcome)):
            operands = [reader.matrix(operand) for operand in term.args]
    finally:
        chance.outcome = outer
    left, right = operands[0], operands[-1]

    def mean(value: Poly) -> Poly:
        if any(is_sample_space(index.high) for index in reader.context.loose(value.free - {outcome})):
            raise GaveUp("a random value is passed into a mean")
        return chance.mean(reader.context, outcome, value)

    def covariance(i: Poly, j: Poly) -> Poly:
        first, second = left.at(i, ONE), right.at(j, ONE)
        return mean(first * second) - mean(first) * mean(second)

    if term.name == "expect":
        return Matrix(left.rows, left.columns, lambda i, j: mean(left.at(i, j)))
    return Matrix(left.rows, right.rows, covariance)


def _binomial(reader: Reader, term: Op) -> Matrix:
    top, bottom = (_whole(reader, reader.scalar(arg)) for arg in term.args)
    _needed(reader, top, NONNEGATIVE)
    return scalar(functions.binomial(reader.context, top, bottom))


def _whole(reader: Reader, value: Poly) -> Poly:
    _needed(reader, value - functions.floor(reader.context, value), NIL)
    return value


def _factorial(reader: Reader, operand: Matrix) -> Matrix:
    def entry(i: Poly, j: Poly) -> Poly:
        value = _needed(reader, _whole(reader, operand.at(i, j)), NONNEGATIVE)
        return functions.gamma(reader.context, value + 1)

    return reader.tabulated(operand.rows, operand.columns, entry)


def _largest(context: Context, *values: Poly) -> Poly:
    return reduce(lambda a, b: powers.larger(context, a, b), values)


RULES: dict[str, Rule] = {
    "add": entrywise(lambda _, *parts: add(parts)),
    "neg": on_operands(lambda _, matrix: multiple(matrix, constant(-1))),
    "mul": on_operands(times),
    "div": on_operands(_divided),
    "pow": _power,
    "hadamard": entrywise(lambda _, *parts: multiply(parts)),
    "dot": on_operands(dot),
    "norm": on_operands(norm),
    "norm1": on_operands(norm1),
    "norm_inf": on_operands(norm_inf),
    "transpose": on_operands(lambda _, matrix: matrix.transposed()),
    "inverse": inverse_of_term,
    "trace": on_operands(lambda r, m: scalar(sum_over(r.context, m.rows, ONE, lambda i, _: m.at(i, i)))),
    "det": on_operands(lambda reader, matrix: scalar(determinant(reader, matrix))),
    "diag": on_operands(
        lambda r, v: Matrix(v.rows, v.rows, lambda i, j: v.at(i, ONE) * matrices.delta(r.context, i, j))
    ),
    "diagonal_of": on_operands(lambda _, matrix: Matrix(matrix.rows, ONE, lambda i, _: matrix.at(i, i))),
    **dict.fromkeys(("entry", "row", "column"), _picked),
    "identity": lambda reader, term: identity(reader, reader.sizes(term.shape)[0]),
    "filled": _filled,
    "matrix": _explicit,
    "binomial": _binomial,
    "max": entrywise(_largest),
    "min": entrywise(lambda context, *values: -_largest(context, *(-value for value in values))),
    "indicator": lambda r, term: scalar(
        functions.indicator(r.context, propositions.lower_part(r, term.args[0]))
    ),
    "cases": _cases,
    **dict.fromkeys(MOMENTS, _moment),
    "exp": entrywise(powers.exp),
    "log": entrywise(powers.log, POSITIVE),
    "sqrt": entrywise(lambda context, value: powers.power(context, value, constant(HALF)), NONNEGATIVE),
    "abs": entrywise(powers.absolute),
    "sign": entrywise(functions.signum),
    "ceil": entrywise(lambda context, value: ZERO - functions.floor(context, -value)),
    "factorial": on_operands(_factorial),
    "gamma": entrywise(functions.gamma, POSITIVE, Kind.SUFFICIENT),
    **{name: entrywise(functions.RULES[name]) for name in ("sin", "cos", "arctan", "erf", "floor")},
}
