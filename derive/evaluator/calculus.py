"""Derivatives, and the optimum of a quadratic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.evaluator.affine import LinearSystem
from derive.evaluator.duals import Dual, parts
from derive.evaluator.matrices import Value, as_matrix, entries_of, is_definite, shaped
from derive.evaluator.objects import Altered
from derive.evaluator.scalars import NOUGHT, UNIT, Extended, Tie, Undefined, Unknown, certain
from derive.evaluator.spans import span
from derive.terms import MATRIX_PROPERTIES, REALS, SCALAR, Bind, Derivative, Var

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine


def derivative(machine: Machine, term: Derivative) -> Value:
    """One pass over the body for each entry of the variable."""
    variable, symbol = term.variable, term.variable.symbol
    if symbol.arguments:
        raise Unknown("a derivative by a function")
    rows, columns, entries = as_matrix(machine.value(variable))
    index = list(map(machine.value, variable.indices))
    slopes = []
    level = machine.level = machine.level + 1
    try:
        for position, entry in enumerate(entries):
            moved = shaped(
                rows, columns, [*entries[:position], Dual(level, entry, UNIT), *entries[position + 1 :]]
            )
            whole = Altered(machine.values[symbol], index, moved) if symbol.ranges else moved
            result = as_matrix(machine.value_at(term.body, symbol, whole))
            slopes.append([parts(x, level)[1] for x in result.entries])
    finally:
        machine.level -= 1
    by_entry = [slope[i] for i in range(len(result.entries)) for slope in slopes]
    if len(result.entries) == 1 and term.body.shape == SCALAR:
        return shaped(rows, columns, by_entry)
    if variable.shape == SCALAR:
        return shaped(result.rows, result.columns, by_entry)
    if result.columns > 1 or columns > 1:
        raise Unknown("a derivative with more than two indices")
    return shaped(result.rows, rows, by_entry)


def quadratic_optimum(machine: Machine, term: Bind) -> Value:
    """The optimum over all of space of a body whose gradient turns out to be affine."""
    symbol = term.symbol
    if (
        term.where
        or span(term) != REALS
        or symbol.properties & set(MATRIX_PROPERTIES)
        or term.body.shape != SCALAR
    ):
        raise Unknown("an optimum under constraints")
    rows, columns = machine.size(symbol.shape)
    system = LinearSystem()
    unknowns = [system.unknown(NOUGHT) for _ in range(rows * columns)]
    try:
        gradient = machine.value_at(
            Derivative(term.body, Var(symbol)), symbol, shaped(rows, columns, unknowns)
        )
    except Undefined as error:
        raise Unknown("the body is not smooth") from error
    slopes = [system.lift(slope) for slope in entries_of(gradient)]
    if system.branched or any(isinstance(slope.value, Extended) for slope in slopes):
        raise Unknown("the body is not a quadratic")
    sense = UNIT if term.kind.endswith("min") else -UNIT
    size = len(unknowns)
    curvature = shaped(
        size, size, [sense * slope.weights.get(j, NOUGHT) for slope in slopes for j in range(size)]
    )
    if not (certain(is_definite("ge", curvature)) and all(certain(system.require(s)) for s in slopes)):
        raise Undefined("there is no optimum")
    if term.kind.startswith("arg") and not certain(is_definite("gt", curvature)):
        raise Tie("the best is not unique")
    best = shaped(rows, columns, [system.solved(unknown) for unknown in unknowns])
    return best if term.kind.startswith("arg") else machine.value_at(term.body, symbol, best)
