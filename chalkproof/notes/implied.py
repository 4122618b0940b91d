"""What a declaration says of the other names in it, as an `L`-smooth function does of `L`."""

from collections.abc import Iterator, Sequence

from chalkproof.formulas.scope import Scope
from derive.build import op
from derive.latex import latex
from derive.problem import Fact
from derive.terms import ZERO, Num, Symbol, Term, Var
from derive.walk import free_symbols


def implied_facts(scope: Scope, later: Scope, terms: Sequence[Term]) -> tuple[Fact, ...]:
    """The engine sees only the symbols in these terms, and of a function not what its constants obey.

    The terms were read in the `later` scope, whose own names are bound and may have nothing to range over.
    """
    declared = (entry.meaning for entry in scope.following(later).entries.values() if not entry.guess)
    implied = [(each, fact) for each in declared if isinstance(each, Symbol) for fact in _implied(each)]
    present = set(free_symbols(*terms)) if implied else set()
    unseen = (fact for symbol, fact in implied if symbol.arguments or symbol not in present)
    facts = (fact for fact in unseen if not present.isdisjoint(free_symbols(fact)))
    return tuple(Fact(fact, latex(fact)) for fact in dict.fromkeys(facts))


def _implied(symbol: Symbol) -> Iterator[Term]:
    if symbol.smoothness and not _is_at_least(symbol.smoothness, ZERO):
        yield op("ge", symbol.smoothness, ZERO)
    if symbol.smoothness and symbol.strong_convexity:
        yield op("le", symbol.strong_convexity, symbol.smoothness)
    domain = symbol.domain
    if domain.low and domain.high and not symbol.ranges and not _is_at_least(domain.high, domain.low):
        yield op("lt" if domain.low_open or domain.high_open else "le", domain.low, domain.high)


def _is_at_least(term: Term, bound: Term) -> bool:
    """As far as numbers and declarations show it."""
    least = term.symbol.domain.low if isinstance(term, Var) else term
    return isinstance(least, Num) and isinstance(bound, Num) and least.value >= bound.value
