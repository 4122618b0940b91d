"""Put the clauses that are hypotheses in force."""

from dataclasses import replace

from chalkproof.formulas.attempts import attempts, only
from chalkproof.formulas.declarations import PLAIN, Adjectives, declared, keys_of, subjects, with_constants
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import head_of
from chalkproof.formulas.relations import proposition
from chalkproof.formulas.syntax import Node, items, spelling
from chalkproof.notes import properties
from chalkproof.notes.adjectives import Description
from chalkproof.notes.clauses import Clause
from chalkproof.notes.draft import Draft
from derive.terms import Symbol


def assume(draft: Draft, clause: Clause) -> None:
    node, subject = clause.node, clause.node
    if node.kind in ("relation", "logic"):
        roots = node.children if node.kind == "relation" else [node]
        draft.suppose(lambda state: proposition(state, node), roots, clause.remarks)
        subject = node.children[0]
    elif clause.described is None:
        raise Unreadable(f"it says nothing of ${spelling(node)}$")
    if clause.described is None or _amend_functions(draft, clause.described.adjectives, subject):
        return
    if clause.described.adjectives.random and "independent" not in clause.described.says:
        raise Unreadable("only a `Let` can declare a random variable")
    assume_words(draft, clause, clause.described, subject)


def assume_words(draft: Draft, clause: Clause, described: Description, subject: Node) -> None:
    if replace(described.adjectives, random=False) != PLAIN or described.says & properties.EQUATIONS:
        draft.suppose(
            lambda state: properties.described(state, described, subject), [subject], clause.remarks
        )
    if "independent" in described.says and clause.company:
        written = [item for node in clause.company for item in subjects(node) or items(node)]
        draft.suppose(lambda state: properties.independent(state, written), written)
        if "identical" in described.says:
            draft.suppose(lambda state: properties.equal_moments(state, written), written)


def _amend_functions(draft: Draft, adjectives: Adjectives, subject: Node) -> bool:
    """A declared function takes an assumed adjective into its declaration, for as long as it is assumed."""
    keys = [head.key if head else "" for head in map(head_of, items(subject))]
    meanings = [draft.scope.entries[key].meaning if key in draft.scope.entries else None for key in keys]
    are_functions = all(isinstance(meaning, Symbol) and meaning.arguments for meaning in meanings)
    if not (are_functions and adjectives.properties and adjectives.properties <= {"smooth", "convex"}):
        return False
    constants, scope, _ = with_constants(adjectives, draft.scope)
    draft.move_to(scope)
    for key in keys:
        old = draft.scope.entries[key].meaning
        assert isinstance(old, Symbol)
        new = replace(
            old,
            properties=old.properties | adjectives.properties,
            smoothness=constants.get("smoothness", old.smoothness),
            strong_convexity=constants.get("strong_convexity", old.strong_convexity),
        )
        draft.move_to(draft.scope.amended(old, new))
        draft.amended += [(key, old)] if draft.sentence.keyword == "Assume" else []
    return True


def assume_extremum(draft: Draft, point: Node, kind: str, function: Node) -> None:
    """A point that is not declared takes the shape of the function's argument."""
    if point.text == "in":
        draft.move_to(*declared(point, draft.scope, {}, origin=draft.sentence))
        point = point.children[0]
    head = head_of(point, ())
    if head and not head.parameters and head.key not in draft.scope.entries:
        call = only(attempts(lambda state: properties.function_of(state, function), draft.scope, ())).value
        shape = call.arguments[0].shape
        draft.add(head.key, Symbol(head.name, shape), keys_of(draft.scope, shape))
    draft.suppose(lambda state: properties.extremal(state, point, kind, function), [point])
    if gradient := properties.zero_gradient(draft.context.hypotheses[-1].fact.statement):
        draft.conclude(gradient)
