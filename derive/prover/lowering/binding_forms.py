"""Lower the terms that bind a symbol: sums, products, extrema, integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.build import infinite_sign, num, op
from derive.prover.lowering import propositions
from derive.prover.lowering.conditions import Condition, Kind
from derive.prover.normal import functions, sums
from derive.prover.normal.logic import at_least
from derive.prover.normal.matrices import Matrix, scalar
from derive.prover.normal.polynomial import ONE, GaveUp, Poly
from derive.prover.normal.queries import is_integer
from derive.terms import INFINITY, SCALAR, At, Bind, Symbol

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader


def integer_range(
    reader: Reader, symbol: Symbol, binder: Bind | None = None
) -> tuple[Poly | None, Poly | None]:
    """The least and greatest integer of a binder's limits, or else of the symbol's domain."""
    domain = symbol.domain
    if binder and (binder.low or binder.high):
        ends = [(binder.low, 0), (binder.high, 0)]
    elif domain.values or not domain.integer:
        raise GaveUp("an index does not run over a range of integers")
    else:
        ends = [(domain.low, int(domain.low_open)), (domain.high, -int(domain.high_open))]
    low, high = (
        None if end is None or infinite_sign(end) else reader.integer(end) + inward for end, inward in ends
    )
    return low, high


def lower_binder(reader: Reader, term: Bind) -> Matrix:
    if term.kind in ("integral", "limit") or (term.kind == "sum" and infinite_sign(term.high)):
        return _linear(reader, term)
    if term.kind in ("min", "max") and term.symbol.domain.values and not (term.where or term.low):
        values = (At(term.body, term.symbol, num(value)) for value in term.symbol.domain.values)
        return reader.matrix(op(term.kind, *values))
    if term.kind not in ("sum", "product", "min", "max") or (
        term.kind in ("min", "max") and (term.where or not term.symbol.domain.integer)
    ):
        raise GaveUp(f"no rule reads this {term.kind}")
    low, high = integer_range(reader, term.symbol, term)
    if low is None or high is None:
        raise GaveUp(f"an infinite {term.kind}")
    conditions, index = reader.conditions, reader.context.index(low, high)
    if term.kind in ("min", "max"):
        conditions.need(at_least(high, low))
    with (
        reader.binding({term.symbol: scalar(index.poly)}),
        conditions.inside(indices=(*conditions.indices, index)),
    ):
        where = () if term.where is None else (propositions.lower_part(reader, term.where),)
        with conditions.inside(guards=(*conditions.guards, *where)):
            body = reader.matrix(term.body)
    kept = functions.indicator(reader.context, *where) if where else ONE
    if term.kind == "sum":
        return Matrix(
            body.rows, body.columns, lambda i, j: sums.summed(reader.context, [index], body.at(i, j) * kept)
        )
    if not body.is_scalar:
        raise GaveUp(f"a {term.kind} of matrices")
    if term.kind == "product":
        return scalar(sums.multiplied(reader.context, [index], (body.value - 1) * kept + 1))
    side = 1 if term.kind == "min" else -1
    return scalar(sums.least(reader.context, [index], body.value * side) * side)


def _linear(reader: Reader, term: Bind) -> Matrix:
    conditions, kind = reader.conditions, "series" if term.kind == "sum" else term.kind
    if (
        term.where
        or term.high is None
        or (term.low is None and kind != "limit")
        or infinite_sign(term.low) > 0
    ):
        raise GaveUp(f"no rule reads this {kind}")
    high, low = (
        sums.INFINITY * infinite_sign(end) if infinite_sign(end) else reader.scalar(end)
        for end in (term.high, term.low or num(int(term.symbol.domain.integer)))
    )
    if kind == "series" and not is_integer(low):
        raise GaveUp("a series has no first term")
    index = sums.running_index(reader.context, kind, low, high)
    held: list[Condition] = []
    # That the body is defined is part of convergence, and must not be assumed of the variable's every value.
    with reader.binding({term.symbol: scalar(index.poly)}), conditions.inside(held=held):
        index.integer = index.integer or (kind == "limit" and term.symbol.domain.integer)
        body = reader.matrix(term.body)
    if any(condition.kind is Kind.SUFFICIENT for condition in held):
        raise GaveUp(f"the body of this {kind} may be undefined")
    conditions.need_unprovable(op("lt", op("norm" if term.shape != SCALAR else "abs", term), INFINITY))
    return Matrix(
        body.rows,
        body.columns,
        lambda i, j: sums.linear_binder(reader.context, kind, index, (low, high), body.at(i, j)),
    )
