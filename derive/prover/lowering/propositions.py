"""Lower relations, connectives and quantifiers over integers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.build import num, op
from derive.prover import raising
from derive.prover.lowering import binding_forms, linear_algebra
from derive.prover.lowering.conditions import Narrower, narrow
from derive.prover.normal import matrices
from derive.prover.normal.bounds import tightened
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    Junction,
    Prop,
    Quantified,
    Relation,
    Step,
    all_of,
    any_of,
    for_all,
    implies,
    junction,
    negation,
    relation,
)
from derive.prover.normal.matrices import Matrix, indices_in, scalar
from derive.prover.normal.polynomial import GaveUp, Index, constant
from derive.prover.normal.queries import is_integer
from derive.terms import MATRIX_PROPERTIES, SCALAR, At, Bind, Derivative, Num, Op, Term, Var

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader

SIGNS = {"eq": NIL, "ne": NONZERO, "lt": NEGATIVE, "le": NONPOSITIVE, "gt": POSITIVE, "ge": NONNEGATIVE}
MOST_LISTED = 36


def note(reader: Reader, rule: str, term: Term, value: Matrix) -> None:
    """Keep a line for the proof: the term, and what its typical entry comes to."""
    context = reader.context
    reader.notes.append(Step(rule, TRUE, shown=lambda: raising.expansion(context, term, value)))


def lower_part(reader: Reader, term: Term) -> Prop:
    """A proposition inside a larger formula, which can be true without all of this being defined."""
    with reader.conditions.inside(asserted=False):
        return lower(reader, term)


def lower(reader: Reader, term: Term) -> Prop:
    conditions = reader.conditions
    match term:
        case Op(name, (left, right)) if name in SIGNS:
            sides = reader.matrix(left), reader.matrix(right)
            if not (conditions.given or conditions.indices or reader.values):
                for side, value in zip((left, right), sides, strict=True):
                    if not isinstance(side, Num | Var | Derivative) and getattr(side, "name", "") != "filled":
                        note(reader, "expand", side, value)
            return _compared(reader, *sides, SIGNS[name])
        case Op("and", parts):
            return all_of(*(lower(reader, part) for part in parts))
        case Op("or", parts):
            return any_of(*(lower_part(reader, part) for part in parts))
        case Op("not", (part,)):
            return negation(lower_part(reader, part))
        case Op("implies", (premise, conclusion)):
            given = lower_part(reader, premise)
            with conditions.inside(guards=(*conditions.guards, given)):
                return implies(given, lower_part(reader, conclusion))
        case Op("iff", parts):
            first, second = (lower_part(reader, part) for part in parts)
            return all_of(implies(first, second), implies(second, first))
        case Op(name, (operand,)) if name in MATRIX_PROPERTIES:
            return _property(reader, name, reader.matrix(operand))
        case At(body, symbol, value):
            with reader.binding({symbol: reader.matrix(value)}):
                return lower(reader, body)
        case Bind("forall" | "exists") if term.symbol.shape == SCALAR:
            return _quantified(reader, term)
    raise GaveUp("no rule reads this statement")


def _compared(reader: Reader, left: Matrix, right: Matrix, signs: int) -> Prop:
    difference = Matrix(left.rows, left.columns, lambda i, j: left.at(i, j) - right.at(i, j))
    if signs == NONZERO and not difference.is_scalar:
        return relation(linear_algebra.squared_norm(reader, difference), POSITIVE)
    return _at_every_entry(reader, difference, signs)


def _at_every_entry(reader: Reader, matrix: Matrix, signs: int) -> Prop:
    rows, columns = matrix.rows.number, matrix.columns.number
    if rows and columns and rows * columns <= MOST_LISTED:
        places = ((constant(i + 1), constant(j + 1)) for i in range(int(rows)) for j in range(int(columns)))
        return all_of(*(relation(matrix.at(i, j), signs) for i, j in places))
    row, column = reader.context.position(matrix.rows), reader.context.position(matrix.columns)
    return for_all(indices_in(row, column), relation(matrix.at(row, column), signs))


def _property(reader: Reader, name: str, matrix: Matrix) -> Prop:
    context, size = reader.context, matrix.rows
    identity = linear_algebra.identity(reader, size)
    match name:
        case "invertible":
            return relation(linear_algebra.determinant(reader, matrix), NONZERO)
        case "diagonal":
            return _compared(
                reader, matrix, Matrix(size, size, lambda i, j: matrix.at(i, j) * identity.at(i, j)), NIL
            )
        case "orthogonal":
            products = (
                linear_algebra.times(reader, m.transposed(), m) for m in (matrix, matrix.transposed())
            )
            return all_of(*(_compared(reader, product, identity, NIL) for product in products))
    symmetric = _compared(reader, matrix, matrix.transposed(), NIL)
    if name == "symmetric":
        return symmetric
    least = matrices.curvature(matrices.table(context, matrix))
    strict = name == "positive_definite"
    if strict and not reader.conditions.given:  # an invertible matrix is definite if it is semidefinite
        strict = not context.has(linear_algebra.determinant(reader, matrix), NONZERO)
    return all_of(symmetric, relation(least, POSITIVE if strict else NONNEGATIVE))


def _narrow_by(context: Context, index: Index, guard: Prop) -> None:
    """A condition that bounds the index is better made a part of its range."""
    for bound in guard.parts if isinstance(guard, Junction) and guard.every else (guard,):
        if isinstance(bound, Relation) and bound.signs in (POSITIVE, NONNEGATIVE) and is_integer(bound.poly):
            narrow(context, index, tightened(bound).poly)


def _quantified(reader: Reader, term: Bind) -> Prop:
    every, symbol, conditions = term.kind == "forall", term.symbol, reader.conditions
    where, body = term.where, term.body
    if every and where is None and isinstance(body, Op) and body.name == "implies":
        where, body = body.args
    if symbol.domain.values and not (term.low or term.high):
        whole = body if where is None else op("implies" if every else "and", where, body)
        with conditions.inside(asserted=False):
            return junction(
                every, (lower(reader, At(whole, symbol, num(value))) for value in symbol.domain.values)
            )
    if not symbol.domain.integer:
        raise GaveUp("a quantifier over real numbers inside a statement")
    ends = binding_forms.integer_range(reader, symbol, term)
    for _ in range(8):
        context, mark = reader.context, len(conditions.obligations)
        index = context.index(*ends)
        index.letter = symbol.name
        scope = {"universal": (*conditions.universal, index)} if every else {"asserted": False}
        try:
            with (
                reader.binding({symbol: scalar(index.poly)}),
                conditions.inside(indices=(*conditions.indices, index), **scope),
            ):
                guard = TRUE if where is None else lower_part(reader, where)
                _narrow_by(context, index, guard)
                guard = TRUE if context.holds(guard) else guard
                with conditions.inside(guards=conditions.guards + ((guard,) if guard != TRUE else ())):
                    inner = lower(reader, body)
        except Narrower as narrower:
            if narrower.index is not index:
                raise
            ends = narrower.low, narrower.high
            conditions.context = context
            del conditions.obligations[mark:]
            continue
        return (
            for_all([index], implies(guard, inner))
            if every
            else Quantified(False, (index,), all_of(guard, inner))
        )
    raise GaveUp("the range of a quantifier is not clear")
