"""What a declaration, or a hypothesis that only adds an adjective to one, says of a name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.prover.normal.polynomial import Head, constant
from derive.terms import MATRIX_PROPERTIES, ONE, SYMMETRIC, At, Op, Symbol, Term, Var

if TYPE_CHECKING:
    from derive.prover.lowering.reader import Reader


def conjuncts(term: Term) -> Iterator[Term]:
    if isinstance(term, At):  # the value goes inside a connective, so that the connective shows
        for part in conjuncts(term.body):
            if isinstance(part, Op) and part.name == "implies":
                yield replace(part, args=tuple(replace(term, body=arg) for arg in part.args))
            else:
                yield replace(term, body=part)
    elif isinstance(term, Op) and term.name == "and":
        for part in term.args:
            yield from conjuncts(part)
    else:
        yield term


def _plain(term: Term) -> Symbol | None:
    return term.symbol if isinstance(term, Var) and not (term.symbol.ranges or term.arguments) else None


def assumed_properties(statements: Iterable[Term]) -> dict[Symbol, frozenset[str]]:
    found: dict[Symbol, frozenset[str]] = {}
    for part in (part for statement in statements for part in conjuncts(statement)):
        match part:
            case Op(name, (matrix,)) if name in MATRIX_PROPERTIES:
                pass
            case Op("eq", (matrix, Op("transpose", (other,))) | (Op("transpose", (other,)), matrix)) if (
                matrix == other
            ):
                name = "symmetric"
            case _:
                continue
        if symbol := _plain(matrix):
            found[symbol] = found.get(symbol, frozenset()) | {name}
    return found


def declare(reader: Reader, symbol: Symbol) -> Head:
    head = reader.context.head(symbol)
    domain = symbol.domain
    properties = symbol.properties | reader.properties.get(symbol, frozenset())
    head.values = tuple(sorted(set(domain.values)))
    head.integer = all(value.denominator == 1 for value in head.values) if head.values else domain.integer
    if head.values:
        head.low, head.high = constant(head.values[0]), constant(head.values[-1])
    else:
        head.low, head.high = (reader.declared(end) if end else None for end in (domain.low, domain.high))
        head.low_open, head.high_open = domain.low_open, domain.high_open
    head.random = symbol.random
    head.family += symbol.random
    if symbol.arguments:
        head.smooth = "smooth" in properties
        head.differentiable = "convex" in properties or bool(symbol.smoothness or symbol.strong_convexity)
    elif symbol.shape.rows == symbol.shape.columns:
        _describe_square(reader, symbol, head, properties)
    return head


def _describe_square(reader: Reader, symbol: Symbol, head: Head, properties: frozenset[str]) -> None:
    head.size = reader.declared(symbol.shape.rows)
    head.symmetric = not properties.isdisjoint(SYMMETRIC)
    head.diagonal = "diagonal" in properties and symbol.shape.rows != ONE
    head.invertible = not properties.isdisjoint(("invertible", "orthogonal", "positive_definite"))
    head.orthogonal = "orthogonal" in properties
    if "positive_semidefinite" in properties:
        head.definite = "positive_definite" if head.invertible else "positive_semidefinite"
    if "positive_definite" in properties:
        head.definite = "positive_definite"
