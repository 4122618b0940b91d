"""Lower a term to a matrix of polynomials."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from derive.prover.lowering import binding_forms, differentiation, operations
from derive.prover.lowering.conditions import Conditions
from derive.prover.lowering.declarations import declare
from derive.prover.lowering.expectation import Chance
from derive.prover.normal import functions, powers, substitution
from derive.prover.normal.context import Context
from derive.prover.normal.logic import Step, at_least
from derive.prover.normal.matrices import Entries, Matrix, delta, indices_in, scalar, table
from derive.prover.normal.polynomial import ONE, GaveUp, Head, Poly, constant, make_atom
from derive.prover.normal.queries import is_integer
from derive.terms import Apply, At, Bind, Const, Derivative, Num, Op, Shape, Symbol, Tabulate, Term, Var

# The value of a symbol, given the indices that pick a member of its family.
Value = Callable[[tuple[Poly, ...]], Matrix]


class Reader:
    """`properties` holds what the hypotheses add to declarations, and `notes` what a proof should show.

    `provisos` are conditions of the rules that were used, in a goal or a hypothesis, which nothing can prove.
    """

    def __init__(self, context: Context, properties: Mapping[Symbol, frozenset[str]]) -> None:
        self.conditions = Conditions(context)
        self.properties = properties
        self.heads: dict[Symbol, Head] = {}
        self.values: Mapping[Symbol, Value] = {}
        self.declared_terms: dict[Term, Poly] = {}
        self.chance = Chance(context)
        self.notes: list[Step] = []
        self.provisos: list[Term] = []

    @property
    def context(self) -> Context:
        return self.conditions.context

    def head(self, symbol: Symbol) -> Head:
        if symbol not in self.heads:
            self.heads[symbol] = declare(self, symbol)
        return self.heads[symbol]

    def declared(self, term: Term) -> Poly:
        """A size or bound from a declaration, which no binding or hypothesis can change."""
        if isinstance(term, Num):
            return constant(term.value)
        if term not in self.declared_terms:
            saved = self.conditions, self.values
            self.conditions, self.values = Conditions(Context(self.context.ledger), held=[]), {}
            try:
                self.declared_terms[term] = self.scalar(term)
            finally:
                self.conditions, self.values = saved
        return self.declared_terms[term]

    def sizes(self, shape: Shape) -> tuple[Poly, Poly]:
        rows, columns = self.declared(shape.rows), self.declared(shape.columns)
        if not (is_integer(rows) and is_integer(columns)):
            raise GaveUp("a size is not an integer")
        _mark_sizes(rows, columns)
        return rows, columns

    @contextmanager
    def binding(self, values: Mapping[Symbol, Matrix | Value]) -> Iterator[None]:
        saved = self.values
        self.values = {**saved, **{s: _always(v) if isinstance(v, Matrix) else v for s, v in values.items()}}
        try:
            yield
        finally:
            self.values = saved

    def scalar(self, term: Term) -> Poly:
        return self.matrix(term).value

    def integer(self, term: Term) -> Poly:
        value = self.scalar(term)
        if not is_integer(value):
            raise GaveUp("an index is not known to be an integer")
        return value

    def index(self, term: Term, low: Poly | None, high: Poly | None) -> Poly:
        value = self.integer(term)
        if low is not None:
            self.conditions.need_in_range(at_least(value, low))
        if high is not None:
            self.conditions.need_in_range(at_least(high, value))
        return value

    def matrix(self, term: Term) -> Matrix:
        self.context.spend()
        match term:
            case Num(value):
                return scalar(constant(value))
            case Var():
                return self.value_of(term.symbol, term.arguments)(self.member(term))
            case Op(name) if name in operations.RULES:
                result = operations.RULES[name](self, term)
                return scalar(result.value) if result.is_scalar else result
            case Const("pi"):
                return scalar(functions.PI.poly)
            case Const("e"):
                return scalar(powers.exp(self.context, ONE))
            case Apply():
                return self._applied(term)
            case At(body, symbol, value) if not symbol.ranges:
                with self.binding({symbol: self.matrix(value)}):
                    return self.matrix(body)
            case Tabulate(row, column, body, shape):

                def entry(i: Poly, j: Poly) -> Poly:
                    with self.binding({row: scalar(i), column: scalar(j)}):
                        return self.scalar(body)

                return self.tabulated(*self.sizes(shape), entry)
            case Bind():
                return binding_forms.lower_binder(self, term)
            case Derivative():
                return differentiation.lower_derivative(self, term)
        raise GaveUp(f"no rule reads {getattr(term, 'name', 'this term')} as a value")

    def member(self, term: Var) -> tuple[Poly, ...]:
        return tuple(
            self.index(index, self.declared(low), self.declared(high) if high else None)
            for index, (low, high) in zip(term.indices, term.symbol.ranges, strict=True)
        )

    def value_of(self, symbol: Symbol, arguments: tuple[Term, ...] = ()) -> Value:
        if symbol in self.values:
            if arguments:
                raise GaveUp("a function is bound")
            return self.values[symbol]
        tables = [table(self.context, self.matrix(argument)) for argument in arguments]
        return self.entries(self.head(symbol), symbol, tables)

    def entries(self, head: Head, symbol: Symbol, arguments: list[Poly]) -> Value:
        rows, columns = self.sizes(symbol.shape)
        _mark_sizes(*(self.declared(high) for _, high in symbol.ranges if high))
        outcome = (self.chance.outcome.poly,) if head.random else ()
        kind, rest = ("call", (*arguments, ONE)) if arguments else ("entry", ())

        def member(indices: tuple[Poly, ...]) -> Matrix:
            def entry(i: Poly, j: Poly) -> Poly:
                if head.diagonal:
                    return make_atom(kind, *outcome, *indices, i, i, *rest, head=head).poly * delta(
                        self.context, i, j
                    )
                return make_atom(kind, *outcome, *indices, i, j, *rest, head=head).poly

            return Matrix(rows, columns, entry)

        return member

    def _applied(self, term: Apply) -> Matrix:
        definition = term.definition
        values = dict(zip(definition.parameters, map(self.matrix, term.arguments), strict=True))
        for symbol, index in zip(definition.indices, term.indices, strict=True):
            values[symbol] = scalar(self.index(index, *binding_forms.integer_range(self, symbol)))
        with self.binding(values):
            return self.matrix(definition.body)

    def tabulated(self, rows: Poly, columns: Poly, entry: Entries) -> Matrix:
        """Work out a typical entry now, while its conditions can still be recorded."""
        row, column = self.context.position(rows), self.context.position(columns)
        with self.conditions.inside(indices=(*self.conditions.indices, *indices_in(row, column))):
            body = entry(row, column)

        def at(i: Poly, j: Poly) -> Poly:
            places = {index: value for place, value in ((row, i), (column, j)) for index in indices_in(place)}
            return substitution.instantiate(self.context, body, places)

        return Matrix(rows, columns, at)


def _mark_sizes(*sizes: Poly) -> None:
    for name in (name for size in sizes for name in size.free):
        if isinstance(name, Head):
            name.is_size = True


def _always(matrix: Matrix) -> Value:
    return lambda _: matrix
