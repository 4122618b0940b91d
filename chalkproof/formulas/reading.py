"""Read a link of a chain, or any one expression, in a scope."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from chalkproof.formulas.attempts import attempts
from chalkproof.formulas.definitions import define
from chalkproof.formulas.errors import Clash, Unreadable
from chalkproof.formulas.heads import head_of
from chalkproof.formulas.means import rests_on_support, vet_held_laws
from chalkproof.formulas.parser import parse
from chalkproof.formulas.quantifiers import Quantified, quantified
from chalkproof.formulas.relations import (
    conjunction,
    is_proposition,
    link,
    membership,
    proposition,
    with_finite_as_defined,
)
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Chain, Node, names
from chalkproof.formulas.vocabulary import IMPLICATIONS
from derive import build
from derive.analysis.conditioning import conditions, is_rough
from derive.latex import latex
from derive.problem import Fact
from derive.terms import Bind, Op, Symbol, Term, Var
from derive.walk import free_symbols


@dataclass(frozen=True, slots=True)
class Reading:
    """`goals` holds a term for each reading, which `descriptions` name if there are two.

    It is empty if there is an `error`, or if the formula `asserts` nothing, as an approximation does not.
    `scope` adds what was inferred and the free indices, which are among the `bound` symbols. `conditions`
    come from side remarks, and from the `demands` that arguments lie in their domains, which nothing has
    assumed. While there are `doubts` about the notation, the formula must not fail.
    """

    goals: tuple[Term, ...]
    scope: Scope
    descriptions: tuple[str, ...] = ()
    conditions: tuple[Fact, ...] = ()
    error: Unreadable | None = None
    guesses: tuple[str, ...] = ()
    uses: frozenset[str] = frozenset()
    asserts: bool = True
    bound: tuple[Symbol, ...] = ()
    doubts: tuple[str, ...] = ()
    demands: tuple[Term, ...] = ()

    @staticmethod
    def failed(reason: str | Unreadable, scope: Scope) -> Reading:
        return Reading((), scope, error=Unreadable(reason) if isinstance(reason, str) else reason)

    @property
    def statement(self) -> Term:
        """The first reading, with its conditions, for all values of its bound symbols, as a fact."""
        term = with_finite_as_defined(self.goals[0])
        if self.conditions:
            term = build.op("implies", conjunction([fact.statement for fact in self.conditions]), term)
        for symbol in reversed(self.bound):
            term = Bind("forall", symbol, term)
        return term


def read_link(chain: Chain, position: int, scope: Scope, infer: bool = False) -> Reading:
    left, right = chain.sides[position : position + 2]
    if left.tree is None or right.tree is None:
        side = left if left.tree is None else right
        return Reading.failed(Unreadable(side.error, side.span), scope)
    first, name, second = left.tree, chain.signs[position].name, right.tree
    if approach := chain.signs[position].approach:
        first, name = _limit_of(first, approach), "eq"
    roots = chain.trees if infer else [first, second]
    reading = read_with(lambda state: link(state, first, name, second), roots, chain.conditions, scope, infer)
    if name not in IMPLICATIONS.values() or len(reading.goals) != 1:
        return reading
    quantifiers = (node.children[0] for node in chain.conditions if node.kind == "forall")
    before = (
        node for node in quantifiers if name != "implied_by" and left.span[0] <= node.span[0] < right.span[0]
    )
    return _bound_by_side(reading, {letter for node in before for letter in names(node)})


def _limit_of(body: Node, approach: Node) -> Node:
    operator = Node("script", "", (Node("mark", "\\lim"), approach, EMPTY), body.span)
    return Node("product", "", (operator, Node("group", "()", (body,), body.span)), body.span)


def _bound_by_side(reading: Reading, before_arrow: set[str]) -> Reading:
    """A variable is bound on its side of an arrow if the other lacks it, or "for all" comes before."""
    (goal,) = reading.goals
    assert isinstance(goal, Op)
    first, second = (set(free_symbols(side)) for side in goal.args)
    own = {each for each in reading.bound if each.name in before_arrow or each not in first & second}

    def about(symbols: set[Symbol]) -> tuple[Fact, ...]:
        return tuple(
            fact for fact in reading.conditions if not symbols.isdisjoint(free_symbols(fact.statement))
        )

    def closed(side: Term, symbols: set[Symbol]) -> Term:
        bound = tuple(each for each in reading.bound if each in symbols)
        return replace(reading, goals=(side,), conditions=about(symbols), bound=bound).statement

    unused = {each for each in own - first - second if each.name in before_arrow}
    on_left, on_right = own & first | unused, own & second if goal.name == "iff" else set()
    gone = on_left - second | on_right
    return replace(
        reading,
        goals=(replace(goal, args=(closed(goal.args[0], on_left), closed(goal.args[1], on_right))),),
        conditions=tuple(fact for fact in reading.conditions if fact not in about(gone)),
        bound=tuple(each for each in reading.bound if each not in gone),
    )


def read_term(source: str | Node, scope: Scope, infer: bool = False, remarks: Sequence[Node] = ()) -> Reading:
    try:
        node = parse(source) if isinstance(source, str) else source
    except Unreadable as error:
        return Reading.failed(error, scope)
    roots = node.children if node.kind == "relation" else [node]
    read = proposition if is_proposition(node) else State.term
    return read_with(lambda state: read(state, node), roots, remarks, scope, infer)


def read_with(
    read: Callable[[State], Term],
    roots: Sequence[Node],
    remarks: Sequence[Node],
    scope: Scope,
    infer: bool = False,
) -> Reading:
    try:
        return _read(read, roots, _remarks(remarks, roots, scope, infer), infer)
    except Unreadable as error:
        if isinstance(error, Clash) and error.guessed and not infer:
            error = Unreadable(
                error.message.replace("the shapes cannot match", "the types are unclear"), error.span
            )
        return Reading.failed(error.with_traceback(None), scope)


def _remarks(remarks: Sequence[Node], roots: Sequence[Node], scope: Scope, infer: bool) -> Quantified:
    """A remark such as "where z = 2x" defines its name for this formula alone."""
    others = []
    for node in remarks:
        is_equation = (
            node.kind == "relation" and node.text in ("eq", "define") and node.children[1].kind != "list"
        )
        head = head_of(node.children[0]) if is_equation else None
        if head and head.key not in scope.entries and not any(part.text == "\\dots" for part in node.walk()):
            scope = define(node.children[0], node.children[1], scope, infer)
        else:
            others.append(node)
    return quantified(others, scope, roots, infer)


def _vet_moments(state: State, goals: list[Term], remarks: list[Term]) -> None:
    if len(conditions(*goals, *remarks)) > 1:
        raise Unreadable("moments under two different conditions are not read together")
    if any(conditions(goal) and is_rough(goal) for goal in goals):
        raise Unreadable("a derivative or limit of a conditional moment is read only if it has no kink")
    for goal in goals:
        vet_held_laws(state, goal)
    if any(rests_on_support(state, goal) for goal in goals):
        state.doubts.append("the values that a named distribution can take are not all used")


def _unused_ranges(bound: tuple[Symbol, ...], terms: list[Term]) -> list[Term]:
    """A quantifier over a range that may be empty matters even if the formula does not use its variable."""
    ranged = [
        symbol
        for symbol in bound
        if (low := symbol.domain.low) and (high := symbol.domain.high) and free_symbols(low, high)
    ]
    used = free_symbols(*terms) if ranged else []
    return [conjunction(membership(Var(each), each.domain)) for each in ranged if each not in used]


def _read(read: Callable[[State], Term], roots: Sequence[Node], remarks: Quantified, infer: bool) -> Reading:
    def whole(state: State) -> tuple[Term, list[Term]]:
        return read(state), [proposition(state, node) for node in remarks.conditions]

    trees = (*roots, *remarks.conditions)
    found = attempts(
        whole, remarks.scope, trees, infer, frozenset(remarks.untyped), frozenset(remarks.indices)
    )
    first = found[0]
    if len(found) > 1 and (
        first.state.inferred or first.state.free or first.scope.history != remarks.scope.history
    ):
        found = attempts(whole, first.scope, trees, infer)  # so that both readings have the same symbols
        found[0] = found[0]._replace(state=replace(found[0].state, free=first.state.free))
    state, scope = found[0].state, found[0].scope
    _vet_moments(state, [attempt.value[0] for attempt in found], found[0].value[1])
    keys = [key for key in dict.fromkeys((*remarks.names, *state.free)) if key in scope.entries]
    meanings = [scope.entries[key].meaning for key in keys]
    goals = tuple(attempt.value[0] for attempt in found) if state.asserts else ()
    bound = tuple(meaning for meaning in meanings if isinstance(meaning, Symbol))
    given = [*found[0].value[1], *_unused_ranges(bound, [*goals, *found[0].value[1]])]
    demands = tuple(dict.fromkeys(state.demands))
    guesses = [scope.entries[key].guess for key in sorted(state.uses) if key in scope.entries]
    return Reading(
        goals=goals,
        scope=scope,
        descriptions=tuple(attempt.description for attempt in found if attempt.description),
        conditions=tuple(Fact(term, latex(term)) for term in (*given, *demands)),
        guesses=tuple(dict.fromkeys(guess for guess in guesses if guess)),
        uses=frozenset(state.uses - set(keys)),
        asserts=state.asserts,
        bound=bound,
        doubts=tuple(dict.fromkeys(state.doubts)),
        demands=tuple(each for each in demands if each not in given),
    )
