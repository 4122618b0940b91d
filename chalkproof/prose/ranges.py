"""The ranges that an author takes for granted of indices and limits that have no type."""

from collections.abc import Iterator, Sequence

from chalkproof.formulas.reading import Reading
from chalkproof.formulas.syntax import EMPTY, Node, is_group, items, names
from chalkproof.notes.model import guessed_in
from chalkproof.prose.cues import notation
from chalkproof.prose.forms import is_zero, sum_limits, varied_members
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import free_indices, letters
from chalkproof.prose.selection import sides
from derive.build import op
from derive.latex import latex
from derive.problem import Fact
from derive.terms import INFINITY, ONE, ZERO, Bind, Derivative, Num, Op, Symbol, Term, Var
from derive.walk import children, free_symbols, indexed_ranges, subterms

# A sum up to one of these stops at some point of a sequence, and not at its end.
_TIMES = ("t", "s", "i", "j", "\\tau")


def implied_ranges(reading: Reading) -> list[Fact]:
    if not reading.goals:
        return []
    pairs = (
        *_of_indices(reading),
        *_of_varied_members(reading),
        *_of_first_sum(reading),
        *_of_first_member(reading),
        *_of_normalisers(reading),
    )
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


def _of_first_member(reading: Reading) -> Iterator[tuple[Term, Term]]:
    """Who sets `x_1`, or any `x_i`, beside the sum of such members means one with a term in it."""
    terms = list(subterms(*reading.goals))
    members = [(ONE,), *((Var(index),) for index in reading.bound)]
    firsts = {term.symbol for term in terms if isinstance(term, Var) and term.indices in members}
    for total in (term for term in terms if isinstance(term, Bind) and term.kind == "sum"):
        is_guessed = isinstance(total.high, Var) and total.high.symbol in guessed_in(reading.scope)
        if total.high and is_guessed and any(_runs_over(total, family) for family in firsts):
            yield ONE, total.high


def _of_normalisers(reading: Reading) -> Iterator[tuple[Term, Term]]:
    """Who divides by a sum, or takes its logarithm, means one with a term in it."""
    guessed = guessed_in(reading.scope)
    for term in subterms(*reading.goals):
        match term:
            case Op("log" | "div", (*_, Bind("sum", _, _, Num() as low, Var() as high))) if (
                high.symbol in guessed
            ):
                yield low, high


def has_outlying_index(step: ProseStep) -> bool:
    """May a free index lie past the end of a sum, or at 0 before the start of one?"""
    sums = sum_limits(*sides(step))
    times = {above.text for _, above in sums if above.text in _TIMES}
    varied = {below.text for _, below in varied_members(sides(step)[0])} - times if times else set()
    if varied and not varied <= _related_to(times, step):
        return True
    said = [old for old in step.knowledge.items if sums and step.is_in_sentence(old)]
    indices = set().union(*map(free_indices, sides(step))) if said else set()
    for tree in (old.tree for old in said if old.tree.kind == "relation" and old.math is not step.math):
        (index, bound, *_), sign = tree.children, tree.text.split()[0]
        is_past = sign == "gt" and bound in (above for _, above in sums)
        is_before = sign in ("eq", "ge", "in") and is_zero(_first_of(bound)) and _start_at_one(sums)
        if index.text in indices and (is_past or is_before):
            return True
    return False


def _related_to(limits: set[str], step: ProseStep) -> set[str]:
    """The names that its sentence or its formula sets beside one of these, as in `1 <= j <= t`."""
    trees = (*(old.tree for old in step.knowledge.items if step.is_in_sentence(old)), *step.chain.conditions)
    return {name for tree in trees if limits.intersection(names(tree)) for name in names(tree)}


def has_wider_sum(step: ProseStep) -> bool:
    """Beside a sum with limits, does the text give one with none a range or a first member of its own?"""
    sums = sum_limits(*sides(step))
    limited = [(below, above) for below, above in sums if above != EMPTY]
    if not limited or len(limited) == len(sums):
        return False
    used = letters(*sides(step))
    is_from_zero = any(old.word == "from_zero" and old.letters & used for old in step.knowledge.items)
    return is_from_zero and _start_at_one(limited) or bool(notation.OWN_RANGE.search(step.own_words))


def _start_at_one(sums: Sequence[tuple[Node, ...]]) -> bool:
    return all(below.text == "eq" and below.children[-1].text == "1" for below, _ in sums)


def _first_of(values: Node) -> Node:
    return items(values.children[0] if is_group(values, "{}") else values)[0]
