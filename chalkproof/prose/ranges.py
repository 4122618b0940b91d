"""The ranges that an author takes for granted of indices and limits that have no type."""

from collections.abc import Iterator

from chalkproof.formulas.reading import Reading
from chalkproof.prose.model import guessed_in
from derive.build import op
from derive.latex import latex
from derive.problem import Fact
from derive.terms import INFINITY, ONE, ZERO, Bind, Derivative, Symbol, Term, Var
from derive.walk import children, free_symbols, indexed_ranges, subterms


def implied_ranges(reading: Reading) -> list[Fact]:
    if not reading.goals:
        return []
    pairs = (*_of_indices(reading), *_of_varied_members(reading), *_of_first_sum(reading))
    return [Fact(statement, latex(statement)) for statement in (op("le", *pair) for pair in pairs)]


def _of_indices(reading: Reading) -> Iterator[tuple[Term, Term]]:
    """Who uses a name as an index means one at which there is a member."""
    guessed = guessed_in(reading.scope)
    for index in (each for each in free_symbols(*reading.goals) if each.domain.integer):
        is_open = index in guessed or index not in reading.bound and index.domain.low is None
        for low, high in dict.fromkeys(indexed_ranges(reading.goals[0], index)) if is_open else ():
            if low and high and index not in free_symbols(low, high):
                yield from ((low, Var(index)), (Var(index), high))


def _of_varied_members(reading: Reading) -> Iterator[tuple[Term, Term]]:
    """A derivative by `w_j`, of a sequence, is by a member that the sums run over, if they agree on those."""
    terms = list(subterms(*reading.goals))
    sums = [term for term in terms if isinstance(term, Bind) and term.kind == "sum" and term.where is None]
    for variable in dict.fromkeys(term.variable for term in terms if isinstance(term, Derivative)):
        if len(variable.indices) != 1 or variable.symbol.ranges[0].high is not None:
            continue
        ranges = {(each.low, each.high) for each in sums if _runs_over(each, variable.symbol)}
        (index,), (low, high) = variable.indices, ranges.pop() if len(ranges) == 1 else (None, None)
        if low and high and low in (ZERO, ONE) and high != INFINITY and isinstance(index, Var):
            is_free = {*free_symbols(low, index, high)} <= {*free_symbols(*reading.goals), *reading.bound}
            yield from ((low, index), (index, high)) * is_free


def _runs_over(total: Bind, family: Symbol) -> bool:
    return Var(family, (Var(total.symbol),)) in subterms(total.body)


def _of_first_sum(reading: Reading) -> Iterator[tuple[Term, Term]]:
    """Who works out a sum from one name to another means one with a term in it."""
    match children(reading.goals[0]):
        case (Bind("sum", _, _, Var() as low, Var() as high), *_) if high.symbol in guessed_in(reading.scope):
            yield low, high
