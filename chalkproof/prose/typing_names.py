"""Give a type to every name of a step and of what it rests on, from the text and by inference."""

from contextlib import suppress
from dataclasses import replace

from chalkproof.formulas.declarations import Adjectives, declare, described_function
from chalkproof.formulas.derivatives import AS_ROWS
from chalkproof.formulas.errors import Clash, Unreadable
from chalkproof.formulas.heads import script_names
from chalkproof.formulas.reading import Reading, read_term, read_with
from chalkproof.formulas.relations import is_proposition, proposition
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.shapes import operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Chain, Node, Side, Sign, items, names, parts
from chalkproof.prose.guesses import first_guesses
from chalkproof.prose.knowledge import Known
from chalkproof.prose.names import stem
from chalkproof.prose.narrowing import Narrowing
from derive.terms import (
    MATRIX_PROPERTIES,
    SCALAR,
    ZERO,
    Symbol,
    Term,
)

OF_FUNCTIONS = {"convex": "convex", "smoothness": "smooth", "strong_convexity": "convex"}


def with_declared(scope: Scope, known: list[Known]) -> Scope:
    """Memberships that cannot be read say nothing, as with a set that has only a name."""
    for old in {id(old.tree): old for old in known if old.kind == "type"}.values():
        signs = tuple(Sign(name, old.tree.span) for name in old.tree.text.split())
        chain = Chain(tuple(Side(side.span, side) for side in old.tree.children), signs, old.remarks)
        in_scripts = {name for item in items(old.tree.children[0]) for name in script_names(item)}
        may_be_family = in_scripts.isdisjoint({*names(old.tree.children[-1]), "n", "m"})
        with suppress(Unreadable):
            scope = declare([chain], scope, infer=may_be_family)
    return scope


def with_inferred(
    scope: Scope, relations: list[Node], known: list[Known], defined: list[str], bound: set[str]
) -> Scope:
    """Infer from all the relations at once, so that each use of a name tells the others what it is.

    No convention gives a sign to a letter that is `bound` by an operator.
    """
    terms: list[Term] = []
    bounds: list[Term] = []
    words: list[tuple[str, Term]] = []

    guesses = list(first_guesses(relations, known, defined))

    def read(state: State) -> Term:
        if state.plan.flipped - {AS_ROWS}:  # the usual reading is enough to give the types
            return ZERO
        for key, guess in guesses:
            whole = state.plan.guesses.get(guess.name)
            are_entries = whole and whole.rank == guess.indices > 0 and not guess.rank and not guess.above
            if key not in scope.entries and not are_entries:
                state.plan.guesses.setdefault(key, guess)
        terms[:] = [term for tree in relations for term in _readable(state, tree)]
        bounds[:] = [term for old in known if old.kind == "bound" for term in _readable(state, old.tree)[:1]]
        words[:] = [
            (old.word, term)
            for old in known
            if old.word not in ("", *OF_FUNCTIONS)
            for term in _readable(state, old.tree)
        ]
        constants = (node for old in known if old.word in OF_FUNCTIONS for node in old.remarks)
        words.extend(("positive", term) for node in constants for term in _readable(state, node))
        for word, term in words:
            if word in MATRIX_PROPERTIES:
                with suppress(Unreadable):
                    operation(state, word, term)  # which makes it square
        state.asserts = True
        return ZERO

    roots = [side for tree in relations for side in parts(tree, "relation")]
    reading = read_with(read, roots, (), scope, infer=True)
    if reading.error:
        return scope
    narrowing = Narrowing(without_bound(reading))
    narrowing.signed |= {each for each in narrowing.guessed if stem(each) in bound}
    narrowing.from_bounds(bounds)
    narrowing.from_words(words)
    narrowing.from_use(terms)
    return _with_convexity(narrowing.applied(), known)


def _with_convexity(scope: Scope, known: list[Known]) -> Scope:
    """Make each real function of one argument as convex and as smooth as the text says."""
    for old in (old for old in known if old.word in OF_FUNCTIONS):
        constants = [read_term(node, scope) for node in old.remarks]
        if not all(each.goals and each.goals[0].shape == SCALAR for each in constants):
            continue
        adjectives = Adjectives(frozenset({OF_FUNCTIONS[old.word]}))
        values = {old.word: constants[0].goals[0]} if constants else {}
        for key, entry in scope.entries.items():
            symbol = entry.meaning
            is_named = isinstance(symbol, Symbol) and symbol.name == old.key and symbol.shape == SCALAR
            if isinstance(symbol, Symbol) and is_named and len(symbol.arguments) == 1:
                scope = scope.amended(symbol, described_function(symbol, adjectives, values))
                scope = scope.changing(key, uses=entry.uses.union(*(each.uses for each in constants)))
    return scope


def without_bound(reading: Reading) -> Scope:
    """The scope of a reading, in which its free indices can be bound again."""
    entries = reading.scope.entries
    kept = {key: entry for key, entry in entries.items() if entry.meaning not in reading.bound}
    return replace(reading.scope, entries=kept)


def _readable(state: State, tree: Node) -> list[Term]:
    try:
        return [proposition(state, tree) if is_proposition(tree) else state.term(tree)]
    except Unreadable as error:
        if isinstance(error, Clash) and AS_ROWS in state.plan.choices and not state.plan.flipped:
            raise  # to be read again with gradients as rows
        sides = tree.children if tree.kind == "relation" else ()
        return [term for side in sides for term in _readable(state, side)]
