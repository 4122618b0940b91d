"""Run the elaborator until its plan is settled, and try the other reading of what is ambiguous."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from chalkproof.formulas.doubts import ONE_LINE_OF_ZEROS
from chalkproof.formulas.elaborator import elaborate
from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.indices import demand_integer, range_of
from chalkproof.formulas.scope import Entry, Scope
from chalkproof.formulas.state import Choice, Plan, Revised, State
from chalkproof.formulas.syntax import Node
from chalkproof.formulas.vocabulary import ONES
from derive.build import ShapeError
from derive.terms import NATURALS, ONE, REALS, SIZES, ZERO, Domain, Range, Symbol, Term, Var
from derive.walk import free_symbols

MAX_STARTS = 80
MAX_FALLBACKS = 4
T = TypeVar("T")


class Attempt(NamedTuple, Generic[T]):
    value: T
    state: State
    description: str = ""

    @property
    def scope(self) -> Scope:
        """The scope with all that was inferred, so that the same symbols can be used again."""
        free = {name: Entry(symbol) for name, symbol in self.state.free.items()}
        added = self.state.inferred | free
        scope = self.state.scope
        return replace(scope, entries={**scope.entries, **added}) if added else scope


def attempts(
    read: Callable[[State], T],
    scope: Scope,
    roots: tuple[Node, ...],
    infer: bool = False,
    guessable: frozenset[str] = frozenset(),
    quantified: frozenset[str] = frozenset(),
) -> list[Attempt[T]]:
    """One attempt for each reading that makes sense. Shapes clash only if they do so in every reading."""
    first = Plan(scope, roots, infer, guessable, quantified)

    def tried(flipped: list[Choice]) -> Attempt[T] | Unreadable:
        plan = Plan(scope, roots, infer, guessable, quantified, frozenset(flipped)) if flipped else first
        try:
            return _settled(read, plan)
        except Unreadable as error:
            return error

    usual = tried([])
    choices = list(first.choices)
    doubtful = [choice for choice in choices if not choice.fallback]
    if isinstance(usual, Attempt):
        other = tried(doubtful) if doubtful else None
        if not isinstance(other, Attempt) or other.value == usual.value:
            return [usual]
        return [usual._replace(description=doubtful[0].first), other._replace(description=doubtful[0].second)]
    kinds = dict.fromkeys(choice.first for choice in choices)
    groups = [[choice for choice in choices if choice.first == kind] for kind in kinds]
    singles = [[choice] for choice in reversed(choices) if [choice] not in groups]
    for flipped in [*groups, *singles][:MAX_FALLBACKS]:
        other = tried(flipped)
        if isinstance(other, Attempt):
            return [other]
        is_sure = isinstance(other, Clash) and not (infer and other.guessed)
        if isinstance(usual, Clash) and not is_sure and not flipped[0].fallback:
            usual = other
    if isinstance(usual, Clash) and ONE_LINE_OF_ZEROS in kinds:
        raise Unreadable("the size of a block of zeros is not clear", usual.span)
    raise usual


def only(found: list[Attempt[T]]) -> Attempt[T]:
    if len(found) > 1:
        raise Unreadable(f"it has two readings: {found[0].description}, or {found[1].description}")
    return found[0]


def _settled(read: Callable[[State], T], plan: Plan) -> Attempt[T]:
    for _ in range(MAX_STARTS):
        state = State(plan, elaborate, doubts=[*plan.doubts])
        try:
            value = _current(read, state)
            _settle_indices(state)
            _settle_sizes(state)
            return Attempt(value, state)
        except Revised:
            continue
        except RecursionError:
            raise Unreadable("the formula is nested too deeply") from None
        except ShapeError as error:
            raise Unreadable(f"`{error.operation}` is not defined for these shapes", error.span) from None
    raise Unreadable("its types cannot be inferred")


def _current(read: Callable[[State], T], state: State) -> T:
    """Neither a value nor an error counts if it was found with sizes that are out of date."""
    try:
        value = read(state)
    except Unreadable:
        if not state.is_stale:
            raise
    if state.is_stale:
        raise Revised
    return value


def _settle_indices(state: State) -> None:
    missing = [name for name in state.free if name not in state.plan.ranges]
    found = {name: range_of(state, state.free[name]) for name in state.free}
    for name in missing:
        extent = found[name] or state.scope.indices.get(name) or _partner_range(state, name)
        if extent is None and not state.plan.infer and name not in state.plan.quantified:
            raise Undeclared(name)
        state.plan.ranges[name] = extent or Range(ZERO, None)
    stale = [name for name, extent in found.items() if extent and extent != state.plan.ranges[name]]
    state.plan.ranges.update((name, extent) for name, extent in found.items() if extent)
    if missing or stale:
        raise Revised


def _partner_range(state: State, name: str) -> Range | None:
    """An index that only a Kronecker delta or a condition uses runs as far as the other indices."""
    is_index = name in state.plan.subscripts
    extents = list(dict.fromkeys(extent for uses in state.indexings.values() for _, extent in uses))
    return extents[0] if is_index and len(extents) == 1 else None


def _settle_sizes(state: State) -> None:
    """A size that nothing fixed is 1 if it may be, and else the only size that the formula knows."""
    plan = state.plan
    of_notation = [
        key for key in plan.unknown_sizes if isinstance(key, tuple) and not isinstance(key[0], str)
    ]
    of_guesses = {state.size(key) for key in list(plan.unknown_sizes) if key not in of_notation}
    for key in of_notation:
        size = state.size(key)
        if not state.is_unknown(size) or size in of_guesses:
            continue
        sizes = [ONE] if size in plan.may_be_one else _known_sizes(state)
        if len(sizes) == 1:
            if sizes != [ONE] and sum(_is_size(entry) for entry in state.scope.entries.values()) > 1:
                plan.doubts.append("the size of an identity matrix or a vector of ones is guessed")
            demand_integer(state, sizes[0], size=True)
            plan.solved[size] = sizes[0]
            raise Revised
        if not plan.infer:
            raise Unreadable("nothing fixes the size of an identity matrix or a vector of ones or zeros")


def _is_size(entry: Entry) -> bool:
    return isinstance(entry.meaning, Symbol) and entry.meaning.domain == SIZES


def _known_sizes(state: State) -> list[Term]:
    entries = {**state.scope.entries, **state.inferred}

    def sizes(keys: Iterable[str], domain: Domain) -> list[Term]:
        meanings = [entries[key].meaning for key in keys]
        symbols = free_symbols(*(Var(meaning) for meaning in meanings if isinstance(meaning, Symbol)))
        return [
            Var(symbol) for symbol in symbols if symbol.domain == domain and not state.is_unknown(Var(symbol))
        ]

    used = [key for key in entries if key in state.uses]
    has_ones = any(node.text in ONES for node in state.plan.nodes)
    counts = [
        key for key in used if key in ("n", "N") and entries[key].guess and has_ones
    ]  # as in `1 1^T / n`
    return sizes(used, SIZES) or sizes(used, NATURALS) or sizes(entries, SIZES) or sizes(counts, REALS)
