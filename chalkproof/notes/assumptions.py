"""Put the clauses that are hypotheses in force."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from chalkproof.formulas.attempts import attempts, only
from chalkproof.formulas.calls import ranges_of
from chalkproof.formulas.declarations import (
    PLAIN,
    Adjectives,
    declared,
    described_function,
    index_ranges,
    keys_of,
    subjects,
    with_constants,
)
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import head_of, script_names
from chalkproof.formulas.reading import read_term
from chalkproof.formulas.relations import proposition
from chalkproof.formulas.syntax import Node, is_mark, items, names, parts, spelling, unquantified
from chalkproof.notes import members, properties
from chalkproof.notes.adjectives import OF_EACH, OF_PAIRS, Description
from chalkproof.notes.clauses import Clause, is_unrestricted
from chalkproof.notes.draft import Draft
from chalkproof.notes.phrase import index_names
from derive import build
from derive.analysis.conditioning import is_random
from derive.terms import ONE, REALS, ZERO, Definition, Num, Op, Symbol, Term, Var
from derive.walk import free_symbols


def assume(draft: Draft, clause: Clause) -> None:
    clause = _perpendicular(draft, clause)
    node, subject = clause.node, clause.node
    if node.kind in ("relation", "logic"):
        roots = node.children if node.kind == "relation" else [node]
        draft.suppose(lambda state: proposition(state, node), roots, clause.remarks)
        draft.weakened |= any(_may_bind_both(draft, remark, node) for remark in clause.remarks)
        subject = node.children[0]
    elif clause.described is None:
        raise Unreadable(f"it says nothing of ${spelling(node)}$")
    words = clause.described
    if words is None:
        return
    if words.adjectives.properties == {"orthogonal"} and _are_vectors(draft, subject):
        words = replace(words, adjectives=PLAIN, says=words.says | {"orthogonal"})
    if words.lipschitz or words.adjectives.properties & {"smooth", "convex"}:
        is_whole = _vet_words_on_functions(draft, clause, subject)
        draft.weakened = draft.weakened or words.adjectives.domain != REALS
        if not is_whole:
            _assume_of_some_members(draft, clause, words, subject)
            return
    if "concave" not in words.says and _amend_functions(draft, words.adjectives, subject):
        words = replace(words, adjectives=PLAIN)
    if words.adjectives.random and words.says.isdisjoint(("independent", "uncorrelated")):
        raise Unreadable("only a `Let` can declare a random variable")
    assume_words(draft, clause, words, subject)


def _may_bind_both(draft: Draft, remark: Node, node: Node) -> bool:
    """ "For all x < y" is read for the declared `y` alone, and may be meant for all pairs."""
    pair = unquantified(remark)
    if pair is remark or pair.text in ("in", "eq") or [side.kind for side in pair.children] != ["name"] * 2:
        return False
    first, second = (side.text for side in pair.children)
    are_alike = first < second and (first in index_names(node)) == (second in index_names(node))
    return pair.kind == "relation" and are_alike and second in draft.scope.entries and second in names(node)


def _vet_words_on_functions(draft: Draft, clause: Clause, subject: Node) -> bool:
    """Such words are read only of whole functions. Are they said of all members of each family?"""
    heads = [parts(node, "product")[0] for node in items(subject)]
    members = [head for head in heads if (found := head_of(head, script_names(head))) and found.indices]
    indices = {name for head in members for name in script_names(head)}
    remarks = [remark for remark in clause.remarks if indices.isdisjoint(names(remark))]
    if not all(map(is_unrestricted, remarks)):
        raise Unreadable("these words are read only if they hold everywhere")
    return not members or speaks_of_all(draft, clause, members)


def _assume_of_some_members(draft: Draft, clause: Clause, words: Description, subject: Node) -> None:
    """Only their inequalities are assumed, since a declaration speaks of all members."""
    adjectives = words.adjectives
    if (
        words.lipschitz
        or adjectives.regularity
        or not (adjectives.constants or "convex" in adjectives.properties)
    ):
        raise Unreadable("these words are read only of a whole family")
    draft.move_to(with_constants(adjectives, draft.scope)[1])
    assume_words(draft, clause, words, subject)


def _are_vectors(draft: Draft, subject: Node) -> bool:
    goals = read_term(items(subject)[0], draft.scope).goals
    return any(goal.shape.rows != ONE == goal.shape.columns and not is_random(goal) for goal in goals)


def _perpendicular(draft: Draft, clause: Clause) -> Clause:
    r"""`\perp` says that random variables are independent, and that other vectors are orthogonal."""
    factors = parts(clause.node, "product")
    if len(factors) != 3 or not is_mark(factors[1], "\\perp"):
        return clause
    is_chance = any(map(is_random, read_term(factors[0], draft.scope).goals))
    words = Description(says={"independent" if is_chance else "orthogonal", "relative"})
    return replace(clause, node=factors[0], described=words, company=list(factors[::2]))


def assume_words(draft: Draft, clause: Clause, described: Description, subject: Node) -> None:
    if "constant" in described.says and any(_may_vary(draft, node) for node in items(subject)):
        draft.weakened = True
    if replace(described.adjectives, random=False) != PLAIN or described.says & OF_EACH.keys():
        draft.suppose(
            lambda state: properties.described(state, described, subject), [subject], clause.remarks
        )
    if constant := described.lipschitz:
        draft.move_to(with_constants(Adjectives(constants=(("", constant),)), draft.scope)[1])
        for function in items(subject):
            draft.suppose(partial(properties.lipschitz, function, constant), [function])
    if clause.company:
        _assume_of_all(draft, clause, described.says)


def _may_vary(draft: Draft, subject: Node) -> bool:
    """Is it a function, a family or a random variable, of which "constant" says something?"""
    head = head_of(subject, script_names(subject))
    entry = draft.scope.entries.get(head.key) if head else None
    if entry is None or not isinstance(symbol := entry.meaning, Symbol):
        return True
    return bool(symbol.arguments or symbol.ranges or symbol.random)


def _assume_of_all(draft: Draft, clause: Clause, says: set[str]) -> None:
    """What is said of several subjects together. Of some members of families it is taken pair by pair."""
    written = [item for node in clause.company for item in subjects(node) or items(node)]
    formulas = [formula for word, formula in OF_PAIRS.items() if word in says]
    if not formulas and "independent" not in says:
        return
    if len(written) == 1 and not script_names(written[0]):
        draft.weakened = True  # it does not say of what the variable is independent
    if not _means_all_members(draft, clause, written, "relative" in says):
        if len(written) != 2:
            raise Unreadable("it does not say which members of the family it speaks of")
        draft.weakened = draft.weakened or "independent" in says
        for formula in formulas or [OF_PAIRS["uncorrelated"]]:
            draft.suppose(partial(properties.of_pair, formula, written), written, clause.remarks)
        return
    for formula in formulas:
        draft.suppose(partial(members.pairwise, formula, written), written)
    # With `x_i, y_i` it may be the pairs that are i.i.d., which says nothing of `x_i` beside `y_i`.
    are_tuples = (
        "identical" in says and len(written) > 1 and all(_has_open_index(draft, node) for node in written)
    )
    draft.weakened = draft.weakened or are_tuples
    for group in [[node] for node in written] if are_tuples else [written]:
        if "independent" in says:
            draft.suppose(partial(members.independent, group), group)
        if "identical" in says:
            draft.suppose(partial(members.equal_moments, group), group, equates_laws=True)


def _has_open_index(draft: Draft, subject: Node) -> bool:
    head = head_of(subject, script_names(subject))
    return bool(head and head.indices and head.key in draft.scope.entries)


def speaks_of_all(draft: Draft, clause: Clause, written: Sequence[Node]) -> bool:
    """Does the clause leave out no member of the families that it names?"""
    letters = {name for node in written for name in script_names(node)}
    if any(node.kind == "mark" for node in written):
        return bool(only(attempts(lambda state: members.variables(state, written), draft.scope, ())).value)
    is_one_member = not clause.remarks and not letters.isdisjoint(draft.scope.entries)
    return not is_one_member and all(_means_all_members(draft, clause, [node], False) for node in written)


def _means_all_members(draft: Draft, clause: Clause, written: list[Node], is_relative: bool) -> bool:
    """Does each subject with an open index stand for its whole family?"""
    heads = [head_of(node, script_names(node)) for node in written]
    if not any(head and head.indices for head in heads) or any(node.kind == "mark" for node in written):
        return not is_relative or len(written) == 2
    if is_relative:
        return False
    if all(head and head.key in draft.declared for head in heads):
        return True
    remarks = [node for node in map(unquantified, clause.remarks) if node.kind == "relation"]
    entry = draft.scope.entries.get(heads[0].key) if heads[0] and len(heads) == 1 else None
    if entry is None or not remarks:
        return entry is not None
    return tuple(index_ranges(remarks, draft.scope)[1].values()) == ranges_of(entry.meaning)


def turn_concave(draft: Draft, written: Sequence[Node]) -> None:
    """A concave function is the negative of a convex one, as which it has just been declared."""
    for head in filter(None, map(head_of, written)):
        entry = draft.scope.entries[head.key]
        symbol = entry.meaning
        assert isinstance(symbol, Symbol)
        if symbol.ranges or symbol.domain != REALS:
            raise Unreadable("concavity is read for one function into the real numbers")
        point = Symbol("u", symbol.arguments[0])
        body = build.op("neg", Var(replace(symbol, name=f"(-{symbol.name})"), (), (Var(point),)))
        meaning = Definition(symbol.name, body, (), (point,))
        draft.move_to(draft.scope.adding(head.key, replace(entry, meaning=meaning, parameters=(point.name,))))


def _amend_functions(draft: Draft, adjectives: Adjectives, subject: Node) -> bool:
    """A declared function takes an assumed adjective into its declaration, for as long as it is assumed."""
    keys = [head.key if head else "" for head in map(head_of, items(subject))]
    meanings = [draft.scope.entries[key].meaning if key in draft.scope.entries else None for key in keys]
    are_functions = all(isinstance(meaning, Symbol) and meaning.arguments for meaning in meanings)
    are_functions = are_functions and all(map(properties.is_plain_call, items(subject)))
    if not (are_functions and adjectives.properties and adjectives.properties <= {"smooth", "convex"}):
        return False
    constants, scope, _ = with_constants(adjectives, draft.scope)
    if any(getattr(old, name) not in (None, new) for old in meanings for name, new in constants.items()):
        return False  # A declaration has room for one constant of each kind.
    draft.move_to(scope)
    for key in keys:
        old = draft.scope.entries[key].meaning
        assert isinstance(old, Symbol)
        draft.move_to(draft.scope.amended(old, described_function(old, adjectives, constants)))
        draft.amended += [(key, old)] if draft.sentence.keyword == "Assume" else []
        assume_inhabited(draft, key)
    return True


def assume_inhabited(draft: Draft, key: str) -> None:
    """A number between `a` and `b` shows that `a < b`, even to a claim that does not mention the number."""
    entry = draft.scope.entries[key]
    symbol = entry.meaning
    assert isinstance(symbol, Symbol)
    domain, smoothness = symbol.domain, symbol.smoothness
    bounds: list[tuple[str, Term, Term]] = [
        ("le", ONE, size)
        for size in dict.fromkeys(symbol.shape)
        if isinstance(size, Op) and size.name == "add"
    ]
    if domain.low and domain.high and not (domain.integer and _is_surely(domain.low, domain.high)):
        bounds.append(("lt" if domain.low_open or domain.high_open else "le", domain.low, domain.high))
    if smoothness and not _is_surely(least := symbol.strong_convexity or ZERO, smoothness):
        bounds.append(("le", least, smoothness))
    for name, low, high in bounds:
        if free_symbols(low, high):
            draft.state(build.op(name, low, high), {key, *entry.uses, *keys_of(draft.scope, [low, high])})


def _is_surely(small: Term, large: Term) -> bool:
    """Does the declaration of the larger show that it is so?"""
    least = large.symbol.domain.low if isinstance(large, Var) else None
    return isinstance(small, Num) and isinstance(least, Num) and small.value <= least.value


def assume_extremum(draft: Draft, point: Node, kind: str, function: Node) -> None:
    """A point that is not declared takes the shape of the function's argument."""
    if point.text == "in":
        draft.move_to(*declared(point, draft.scope, {}, origin=draft.sentence))
        point = point.children[0]
    head = head_of(point, ())
    if head and not head.parameters and head.key not in draft.scope.entries:
        call = only(
            attempts(lambda state: properties.function_of(state, function, False), draft.scope, ())
        ).value
        shape = call.arguments[0].shape
        draft.add(head.key, Symbol(head.name, shape), keys_of(draft.scope, shape))
    draft.suppose(lambda state: properties.extremal(state, point, kind, function), [point])
    if gradient := properties.zero_gradient(draft.context.hypotheses[-1].fact.statement):
        draft.conclude(gradient)
