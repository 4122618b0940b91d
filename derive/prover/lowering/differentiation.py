"""Lower a derivative, with the conditions under which it exists."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.build import var
from derive.prover.lowering import propositions
from derive.prover.lowering.conditions import Condition, Kind
from derive.prover.normal.context import Context
from derive.prover.normal.derivatives import Differentiation
from derive.prover.normal.logic import NONNEGATIVE, POSITIVE, Prop, Relation, map_polys
from derive.prover.normal.matrices import Matrix
from derive.prover.normal.polynomial import ONE, Atom, GaveUp, Head, Poly
from derive.prover.normal.substitution import Substitution
from derive.terms import Derivative, Symbol, Term, Var

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader


def _is_plain(term: Term) -> bool:
    """Whether this is a derivative of a declared function itself, which takes no chain or product rule."""
    if isinstance(term, Derivative):
        return _is_plain(term.body)
    return isinstance(term, Var) and all(isinstance(argument, Var) for argument in term.arguments)


def _around(held: list[Condition], variable: Head) -> list[Condition]:
    """A body has to be defined around the point, so a weak inequality in the variable becomes strict."""
    return [
        replace(condition, statement=Relation(weak.poly, POSITIVE), kind=Kind.SUFFICIENT)
        for condition in held
        if isinstance(weak := condition.statement, Relation)
        and weak.signs == NONNEGATIVE
        and variable in weak.poly.free
        and condition.kind is not Kind.CERTAIN
    ]


def lower_derivative(reader: Reader, term: Derivative) -> Matrix:
    """Differentiate at a stand-in, so that no hypothesis about the variable is ever differentiated."""
    symbol, conditions = term.variable.symbol, reader.conditions
    if symbol.arguments or symbol.random:
        raise GaveUp("a derivative by a function or a random variable")
    member, point = reader.member(term.variable), reader.value_of(symbol)
    variable = reader.context.head(symbol)
    held: list[Condition] = []
    with reader.binding({symbol: reader.entries(variable, symbol, [])}), conditions.inside(held=held):
        body = reader.matrix(term.body)
    by_rows, by_columns = reader.sizes(symbol.shape)
    by_scalar = by_rows == by_columns == ONE
    if not (by_scalar or body.is_scalar or body.columns == by_columns == ONE):
        raise GaveUp("a derivative with more than two indices")

    def value_at(atom: Atom) -> Poly | None:
        return point(atom.args[:-2]).at(*atom.args[-2:]) if atom.head == variable else None

    def put(context: Context, prop: Prop) -> Prop:
        return map_polys(prop, Substitution(context, value_at, frozenset([variable])))

    conditions.release([*held, *_around(held, variable)], put)

    def entry(i: Poly, j: Poly) -> Poly:
        place, whole = (i, j), (ONE, ONE)
        of, by = (place, whole) if by_scalar else (whole, place) if body.is_scalar else ((i, ONE), (j, ONE))
        differentiate = Differentiation(reader.context, variable, (*member, *by))
        slope = differentiate(body.at(*of))
        smooth = [
            Condition(c, Kind.SUFFICIENT, conditions.indices, conditions.guards)
            for c in differentiate.conditions
        ]
        conditions.release(smooth, put)
        if not (conditions.given and _is_plain(term)):  # a hypothesis about f' says that it exists
            reader.provisos += [
                var(Symbol(rf"{f.symbol.name} \text{{ smooth}}")) for f in differentiate.rough
            ]
        return Substitution(reader.context, value_at, frozenset([variable]))(slope)

    result = reader.tabulated(*reader.sizes(term.shape), entry)
    if conditions.held is None and not reader.values and not conditions.indices:
        propositions.note(reader, "differentiate", term, result)
    return result
