"""Replace symbols throughout a term: in its shapes, its definitions and the declarations of its indices."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from derive.terms import (
    SCALAR,
    Apply,
    At,
    Bind,
    Definition,
    Derivative,
    Op,
    Range,
    Shape,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.walk import declaration_terms, map_children


class Substitution:
    """What mentions no replaced symbol stays the very same object.

    With `redeclare`, a free symbol whose declaration changes is replaced too. `rewrite` may replace
    any use of a definition, whose indices and arguments it sees already substituted.
    """

    def __init__(
        self,
        values: Mapping[Symbol, Symbol],
        redeclare: bool = False,
        rewrite: Callable[[Apply], Term] | None = None,
    ) -> None:
        self.values: dict[Symbol | Definition, Symbol] = dict(values.items())
        self.definitions: dict[Definition, Definition] = {}
        self.redeclare, self.rewrite = redeclare, rewrite

    def meaning(self, meaning: Symbol | Definition) -> Symbol | Definition:
        return self.symbol(meaning) if isinstance(meaning, Symbol) else self.definition(meaning)

    def term(self, term: Term) -> Term:
        match term:
            case Var():
                term = replace(term, symbol=self.symbol(term.symbol))
            case Apply():
                use = map_children(replace(term, definition=self.definition(term.definition)), self.term)
                return self.rewrite(use) if self.rewrite and isinstance(use, Apply) else use
            case Op():
                term = replace(term, result=self.shape(term.result))
            case Bind() | At():
                term = replace(term, symbol=self.symbol(term.symbol, bound=True))
            case Tabulate():
                row, column = self.symbol(term.row, bound=True), self.symbol(term.column, bound=True)
                term = replace(term, row=row, column=column, result=self.shape(term.result))
            case Derivative():
                term = replace(
                    term, variable=replace(term.variable, symbol=self.symbol(term.variable.symbol))
                )
        return map_children(term, self.term)

    def shape(self, shape: Shape) -> Shape:
        return shape if shape == SCALAR else Shape(self.term(shape.rows), self.term(shape.columns))

    def range(self, extent: Range) -> Range:
        return Range(self.term(extent.low), self.optional(extent.high))

    def optional(self, term: Term | None) -> Term | None:
        return term and self.term(term)

    def symbol(self, symbol: Symbol, bound: bool = False) -> Symbol:
        if symbol not in self.values and (bound or self.redeclare):
            changed = self.declaration(symbol)
            same = declaration_terms(changed) == declaration_terms(symbol)
            self.values[symbol] = symbol if same else changed
        return self.values.get(symbol, symbol)

    def declaration(self, symbol: Symbol) -> Symbol:
        domain = symbol.domain
        return replace(
            symbol,
            shape=self.shape(symbol.shape),
            domain=replace(domain, low=self.optional(domain.low), high=self.optional(domain.high)),
            ranges=tuple(map(self.range, symbol.ranges)),
            arguments=tuple(map(self.shape, symbol.arguments)),
            smoothness=self.optional(symbol.smoothness),
            strong_convexity=self.optional(symbol.strong_convexity),
        )

    def definition(self, old: Definition) -> Definition:
        if old not in self.definitions:
            indices = tuple(self.symbol(index, bound=True) for index in old.indices)
            parameters = tuple(self.symbol(parameter, bound=True) for parameter in old.parameters)
            body = self.term(old.body)
            same = (indices, parameters, body) == (old.indices, old.parameters, old.body)
            new = replace(old, body=body, indices=indices, parameters=parameters)
            self.definitions[old] = old if same else new
        return self.definitions[old]
