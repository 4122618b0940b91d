"""Visit and rebuild terms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from derive.terms import ONE, Apply, At, Bind, Definition, Derivative, Num, Op, Symbol, Tabulate, Term, Var

Symbols = dict[Symbol, None]  # in order
Known = dict[Definition, Symbols]


def children(term: Term) -> tuple[Term, ...]:
    """The terms written directly inside this one. The body of a definition is not among them."""
    if type(term) is Op:  # by far the most usual, and quicker than a match
        return term.args
    match term:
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


def subterms(*terms: Term, until: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Each term and all inside it, with the body of each definition once. `until` stops the descent."""
    seen: set[Definition] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        yield term
        if until and until(term):
            continue
        if isinstance(term, Apply) and term.definition not in seen:
            seen.add(term.definition)
            pending.append(term.definition.body)
        pending.extend(reversed(children(term)))


def indexed_ranges(term: Term, index: Symbol) -> Iterator[tuple[Term | None, Term | None]]:
    """The ends of each family, definition and matrix in the term that has this very symbol as an index."""
    for part in subterms(term):
        ends: Iterable[tuple[Term | None, Term | None]]
        match part:
            case Var(symbol, uses):
                ends = symbol.ranges
            case Apply(definition, uses):
                ends = [(own.domain.low, own.domain.high) for own in definition.indices]
            case Op("entry" | "row" | "column", (whole, *_)):
                uses, sizes = part.args[1:], whole.shape[1:] if part.name == "column" else whole.shape
                ends = [(ONE, size) for size in sizes]
            case _:
                continue
        yield from (pair for use, pair in zip(uses, ends, strict=False) if use == Var(index))


def declaration_terms(symbol: Symbol) -> list[Term]:
    """The sizes, bounds and constants in a symbol's declaration."""
    parts = [*symbol.shape, symbol.domain.low, symbol.domain.high, symbol.smoothness, symbol.strong_convexity]
    for pair in symbol.ranges + symbol.arguments:
        parts += pair
    return [part for part in parts if part is not None]


def free_symbols(*terms: Term) -> list[Symbol]:
    """The symbols that need a value, each after those that its declaration uses."""
    return list(_free_outside((), terms, {}))


def _free_outside(bound: tuple[Symbol, ...], terms: Iterable[Term], known: Known) -> Symbols:
    found: Symbols = {}
    for term in terms:
        _collect(term, found, known)
    for symbol in bound:
        found.pop(symbol, None)
    return found


def _collect(term: Term, into: Symbols, known: Known) -> None:
    parts: Iterable[Term] = ()
    if type(term) is Op:
        parts = term.args + term.shape if term.name in ("identity", "filled") else term.args
    elif type(term) is Var:
        if term.symbol not in into:
            for part in declaration_terms(term.symbol):
                _collect(part, into, known)
            into[term.symbol] = None
        parts = term.indices + term.arguments
    elif type(term) is not Num:
        parts = _collect_bound(term, into, known)
    for part in parts:
        _collect(part, into, known)


def _collect_bound(term: Term, into: Symbols, known: Known) -> Iterable[Term]:
    """Add what is free where the term binds symbols, and return its other parts."""
    match term:
        case Apply(definition):
            if definition not in known:
                inside = [part for index in definition.indices for part in declaration_terms(index)]
                bound = definition.indices + definition.parameters
                known[definition] = _free_outside(bound, [*inside, definition.body], known)
            into |= known[definition]
        case Bind():
            inside = [*declaration_terms(term.symbol), term.body, *([term.where] if term.where else [])]
            into |= _free_outside((term.symbol,), inside, known)
            return [end for end in (term.low, term.high) if end is not None]
        case At():
            into |= _free_outside((term.symbol,), [term.body], known)
            return [term.value]
        case Tabulate():
            into |= _free_outside((term.row, term.column), [term.body], known)
            return term.shape
    return children(term)
