"""Substitute into terms and write out definitions, without capturing a symbol."""

from collections.abc import Mapping
from dataclasses import replace

from derive.build import op
from derive.terms import Apply, At, Bind, Derivative, Symbol, Tabulate, Term, Var
from derive.walk import free_symbols, map_children

Values = Mapping[Symbol, Term]


class CannotSubstitute(ValueError):
    """A value would have to stand for a whole family or function, or move under a derivative by one."""


def within(value: Term, low: Term | None, high: Term | None) -> list[Term]:
    """The conditions that put a value between two ends, which are included."""
    return [op(name, value, end) for name, end in (("ge", low), ("le", high)) if end is not None]


def unfold(term: Term, values: Values | None = None, *, guarded: bool = True) -> Term:
    """Put `values` for symbols and bodies for definitions. Every bound symbol of the result is fresh.

    If `guarded`, a member of a defined family stays undefined outside the family's range.
    """
    known = dict(values or {})

    def inside(part: Term, more: Values | None = None) -> Term:
        return unfold(part, {**known, **(more or {})}, guarded=guarded)

    def fresh(symbol: Symbol) -> Symbol:
        low, high = (end and inside(end) for end in (symbol.domain.low, symbol.domain.high))
        return replace(symbol, domain=replace(symbol.domain, low=low, high=high))

    match term:
        case Var(symbol) if symbol in known:
            if term.indices or term.arguments:
                raise CannotSubstitute(symbol.name)
            return known[symbol]
        case Apply(definition):
            given = map(inside, term.indices + term.arguments)
            bound = dict(zip(definition.indices + definition.parameters, given, strict=False))
            body = inside(definition.body, bound)
            for index in definition.indices if guarded else ():
                domain = fresh(index).domain
                for condition in within(bound[index], domain.low, domain.high):
                    body = op("cases", condition, body)
            return body
        case At(body, symbol, value):
            return inside(body, {symbol: inside(value)})
        case Bind(_, symbol, body, low, high, where):
            if term.kind == "integral" and low is None and high is None:  # an antiderivative is a function
                if symbol in known:
                    raise CannotSubstitute(symbol.name)
                return replace(term, body=inside(body))
            renamed = {symbol: Var(new := fresh(symbol))}
            low, high = (end and inside(end) for end in (low, high))
            return Bind(term.kind, new, inside(body, renamed), low, high, where and inside(where, renamed))
        case Tabulate(row, column, body):
            rows, columns = fresh(row), fresh(column)
            return Tabulate(rows, columns, inside(body, {row: Var(rows), column: Var(columns)}), term.shape)
        case Derivative(body, variable) if _collides(variable.symbol, known):
            if variable.indices:
                raise CannotSubstitute(variable.symbol.name)
            moving = Var(Symbol(variable.symbol.name, variable.shape))
            slope = Derivative(inside(body, {variable.symbol: moving}), moving)
            return At(slope, moving.symbol, inside(variable))
    return map_children(term, inside)


def _collides(symbol: Symbol, values: Values) -> bool:
    """Would differentiating by `symbol` after the substitution differ from doing so before it?"""
    changed = {name: value for name, value in values.items() if value != Var(name)}
    return symbol in changed or symbol in free_symbols(*changed.values())
