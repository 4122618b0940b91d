"""Visit and rebuild terms."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from derive.terms import Apply, At, Bind, Definition, Derivative, Op, Symbol, Tabulate, Term, Var


def children(term: Term) -> tuple[Term, ...]:
    """The terms written directly inside this one. The body of a definition is not among them."""
    match term:
        case Op():
            return term.args
        case Var() | Apply():
            return term.indices + term.arguments
        case Bind():
            return tuple(part for part in (term.low, term.high, term.where, term.body) if part is not None)
        case Tabulate():
            return (term.body,)
        case Derivative():
            return (term.body, term.variable)
        case At():
            return (term.body, term.value)
    return ()


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """Rebuild a term from its changed children, which keep their shapes. A derivative keeps its variable."""
    match term:
        case Op():
            return replace(term, args=tuple(map(change, term.args)))
        case Var() | Apply():
            indices, arguments = tuple(map(change, term.indices)), tuple(map(change, term.arguments))
            return replace(term, indices=indices, arguments=arguments)
        case Bind():
            low, high, where = (part and change(part) for part in (term.low, term.high, term.where))
            return replace(term, low=low, high=high, where=where, body=change(term.body))
        case Tabulate():
            return replace(term, body=change(term.body))
        case Derivative():
            variable = replace(term.variable, indices=tuple(map(change, term.variable.indices)))
            return replace(term, body=change(term.body), variable=variable)
        case At():
            return replace(term, body=change(term.body), value=change(term.value))
    return term


def subterms(*terms: Term) -> Iterator[Term]:
    """Each term and all inside it, with the body of each definition once."""
    seen: set[Definition] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        yield term
        if isinstance(term, Apply) and term.definition not in seen:
            seen.add(term.definition)
            pending.append(term.definition.body)
        pending.extend(reversed(children(term)))


def declaration_terms(symbol: Symbol) -> list[Term]:
    """The sizes, bounds and constants in a symbol's declaration."""
    parts = [*symbol.shape, symbol.domain.low, symbol.domain.high, symbol.smoothness, symbol.strong_convexity]
    parts += [end for pair in (*symbol.ranges, *symbol.arguments) for end in pair]
    return [part for part in parts if part is not None]


def free_symbols(*terms: Term) -> list[Symbol]:
    """The symbols that need a value, each after those that its declaration uses."""
    found: dict[Symbol, None] = {}
    of_definition: dict[Definition, dict[Symbol, None]] = {}

    def outside(body: list[Term], bound: tuple[Symbol, ...]) -> dict[Symbol, None]:
        inner: dict[Symbol, None] = {}
        for part in body:
            collect(part, inner)
        return {symbol: None for symbol in inner if symbol not in bound}

    def declared(*symbols: Symbol) -> list[Term]:
        return [part for symbol in symbols for part in declaration_terms(symbol)]

    def collect(term: Term, into: dict[Symbol, None]) -> None:
        parts = children(term)
        match term:
            case Var() if term.symbol not in into:
                into |= outside(declared(term.symbol), ())
                into[term.symbol] = None
            case Apply(definition):
                if definition not in of_definition:
                    bound = definition.indices + definition.parameters
                    of_definition[definition] = outside(
                        [*declared(*definition.indices), definition.body], bound
                    )
                into |= of_definition[definition]
            case Bind():
                inside = [*declared(term.symbol), term.body, *([term.where] if term.where else [])]
                into |= outside(inside, (term.symbol,))
                parts = tuple(end for end in (term.low, term.high) if end is not None)
            case At():
                into |= outside([term.body], (term.symbol,))
                parts = (term.value,)
            case Tabulate():
                into |= outside([term.body], (term.row, term.column))
                parts = term.shape
            case Op("identity" | "filled"):
                parts += term.shape
        for part in parts:
            collect(part, into)

    for term in terms:
        collect(term, found)
    return list(found)
