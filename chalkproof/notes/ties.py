"""Names that a limit or a derivative holds fixed, although the notes tie them to its variable."""

from collections.abc import Iterator, Sequence

from chalkproof.formulas.scope import Scope
from derive.terms import Bind, Derivative, Symbol, Term, Var
from derive.walk import free_symbols, subterms


def held_although_tied(scope: Scope, goals: Sequence[Term], hypotheses: Sequence[Term]) -> Iterator[str]:
    """After `R \\le 1/T` an author may mean `R` to move as `T` tends to its limit."""
    for term in subterms(*goals):
        if isinstance(term, Bind) and term.kind == "limit" and term.high:
            variable, held = term.symbol, _held_in_limit(scope, term, term.high, hypotheses)
        elif isinstance(term, Derivative):
            variable, held = term.variable.symbol, _held_under_law(scope, term, hypotheses)
        else:
            continue
        yield from (f"${each.name}$ is held fixed, and may move with ${variable.name}$" for each in held[:1])


def _held_in_limit(scope: Scope, limit: Bind, point: Term, hypotheses: Sequence[Term]) -> list[Symbol]:
    entry = scope.entries.get(limit.symbol.name)
    if entry is None or not isinstance(entry.meaning, Symbol):
        return []
    others = [each for each in free_symbols(limit) if each not in (entry.meaning, *free_symbols(point))]
    ties = [set(free_symbols(term)) for term in (*hypotheses, *map(Var, others))]
    moving = _reached({entry.meaning}, ties)
    return [each for each in others if each in moving]


def _held_under_law(scope: Scope, derivative: Derivative, hypotheses: Sequence[Term]) -> list[Symbol]:
    """The random variables that follow one whose distribution has the variable as a parameter."""
    lawful = {key: entry.meaning for key, entry in scope.entries.items() if entry.law}
    moved = scope.dependents([derivative.variable.symbol.name]) & lawful.keys()
    sources = {symbol for key in moved if isinstance(symbol := lawful[key], Symbol)}
    ties = [{each for each in free_symbols(term) if each.random} for term in hypotheses if sources]
    moving = _reached(sources, ties) - set(lawful.values())
    return [each for each in free_symbols(derivative.body) if each in moving]


def _reached(start: set[Symbol], ties: list[set[Symbol]]) -> set[Symbol]:
    found = set(start)
    while more := set().union(*(tie for tie in ties if tie & found)) - found:
        found |= more
    return found
