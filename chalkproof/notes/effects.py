"""Decide for each clause of a sentence whether it declares, defines or assumes, and put it in force."""

from collections.abc import Sequence
from dataclasses import replace

from chalkproof.formulas.declarations import FLIPPED, PLAIN, Adjectives, declared, index_ranges, subjects
from chalkproof.formulas.definitions import defined
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.heads import head_of, script_names, unsquared
from chalkproof.formulas.inference import POSITIVE, is_bold
from chalkproof.formulas.laws import Distribution
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.syntax import Node, core, items, names, parts, scripts, spelling, unquantified
from chalkproof.notes.adjectives import Description
from chalkproof.notes.assumptions import (
    assume,
    assume_extremum,
    assume_inhabited,
    assume_words,
    speaks_of_all,
    turn_concave,
)
from chalkproof.notes.clauses import MOMENTS, TYPINGS, Clause
from chalkproof.notes.distributions import assume_law, shape_of_law
from chalkproof.notes.draft import Draft
from chalkproof.notes.unread import widened
from derive.terms import ONE, REALS, Symbol


def apply_clauses(draft: Draft, clauses: Sequence[Clause]) -> None:
    """A clause may use a name that a later one declares, as in "Let z = 2x, where x > 0"."""
    postponed, defines = [], draft.sentence.keyword != "Assume"
    for clause in sorted(clauses, key=lambda clause: defines and _is_equation(clause.node)):
        before = draft.context
        try:
            _apply(draft, clause)
        except Undeclared:
            draft.context = before
            postponed.append(clause)
    for clause in reversed(postponed):
        for name in (node.text for node in clause.introduces if node.kind == "name"):
            if (
                name not in draft.scope.entries
                and not is_bold(name)
                and not (clause.law and name == "\\Sigma")
            ):
                draft.add(name, Symbol(name, domain=POSITIVE if clause.law and name == "\\sigma" else REALS))
        _apply(draft, clause)


def _apply(draft: Draft, clause: Clause) -> None:
    node, keyword = clause.node, draft.sentence.keyword
    if clause.extremum:
        assume_extremum(draft, node, *clause.extremum)
    elif clause.law:
        _distribute(draft, clause, clause.law)
    elif keyword == "Assume":
        is_new = any(
            not _keys(draft, name) and core(name).text not in draft.scope.entries for name in subjects(node)
        )
        (_declare if is_new and node.text in TYPINGS else assume)(draft, clause)
    elif (
        clause.is_condition
        and node.kind == "relation"
        and node.text not in TYPINGS
        and _is_known(draft, node.children[0])
    ):
        _constrain(draft, clause)
    elif _is_equation(node):
        _define(draft, clause)
    elif subjects(node) and not _refines(draft, clause):
        _declare(draft, clause)
    elif keyword == "Let":
        _start_afresh(draft, clause)
        _constrain(draft, clause)
    else:
        raise Unreadable("it defines no name")


def _distribute(draft: Draft, clause: Clause, law: Distribution) -> None:
    """A variable that this section has declared lives on, with all that was built from it."""
    shape = shape_of_law(draft, clause, law)
    keys = [key for node in subjects(clause.node) for key in _keys(draft, node)]
    is_assumed = draft.sentence.keyword == "Assume"
    if not keys or not (is_assumed or all(map(draft.is_recent, keys))):
        count = len(draft.declared)
        _declare(draft, replace(clause, described=Description(Adjectives(random=True), {"number"})))
        keys = draft.declared[count:]
    elif len(keys) != len(subjects(clause.node)) or clause.remarks or script_names(clause.node):
        if not speaks_of_all(draft, clause, subjects(clause.node)):
            raise Unreadable("a distribution is read for a whole family only")
        draft.weakened = True
    assume_law(draft, clause, law, keys, shape)


def _is_equation(node: Node) -> bool:
    return node.kind == "relation" and node.text in ("eq", "define") and not subjects(node)


def _is_known(draft: Draft, side: Node) -> bool:
    """Is this side of a condition an expression, or a name that this section has declared?"""
    heads = [head_of(unsquared(item), script_names(item)) for item in items(side)]
    return all(
        head is None or draft.is_recent(head.key) or head.parameters and head.key in draft.scope.entries
        for head in heads
    )


def _keys(draft: Draft, subject: Node) -> list[str]:
    """The keys under which this name or family is declared."""
    heads = (head_of(subject, indices) for indices in ((), script_names(subject)))
    return list(dict.fromkeys(head.key for head in heads if head and head.key in draft.scope.entries))


def _refines(draft: Draft, clause: Clause) -> bool:
    """Does a clause add to what is known of its names, rather than declare them afresh?"""
    node, written = clause.node, subjects(clause.node)
    if not all(_keys(draft, subject) for subject in written):
        return False
    if node.kind != "relation":
        return clause.described is not None and "number" not in clause.described.says
    keys = [key for subject in written for key in _keys(draft, subject)]
    if node.text.split()[0] not in FLIPPED or not all(map(draft.is_recent, keys)):
        return False
    meanings = [draft.scope.entries[key].meaning for key in draft.scope.dependents(keys) - set(keys)]
    is_in_a_type = any(isinstance(meaning, Symbol) for meaning in meanings)
    only_restates = node.text == "gt" and node.children[1].text == "0"
    return is_in_a_type and not only_restates or all(key in draft.declared for key in keys)


def _declare(draft: Draft, clause: Clause) -> None:
    node, described = clause.node, clause.described or Description()
    if node.kind != "relation" and ("number" not in described.says or "array" in described.says):
        raise Unreadable(f"it does not give the type of ${spelling(node)}$")
    letters = {name for subject in subjects(node) for name in script_names(subject)}
    remarks = [unquantified(remark) for remark in clause.remarks]
    if remarks and not letters:
        raise Unreadable("its remark speaks of no index")
    own = [remark for remark in remarks if not subjects(remark) or letters.intersection(names(remark))]
    scope, ranges = index_ranges(own, draft.scope)
    try:
        draft.move_to(*declared(node, scope, ranges, described.adjectives, origin=draft.sentence))
    except Undeclared:
        if len(node.children) != 3 or node.text in TYPINGS:
            raise
        _constrain(draft, clause)
        return
    assume_inhabited(draft, draft.declared[-1])
    if "concave" in described.says:
        turn_concave(draft, subjects(node))
    unsaid = Adjectives(domain=described.adjectives.domain) if node.kind == "relation" else PLAIN
    words = replace(described, adjectives=unsaid, says=described.says - {"concave"})
    assume_words(draft, clause, words, Node("list", ",", subjects(node)))


def _start_afresh(draft: Draft, clause: Clause) -> None:
    """In a new section, or with "any", `Let A be symmetric` keeps the shape of `A` and may keep no more."""
    node, words = clause.node, clause.described or Description()
    named = (
        items(node.children[0]) if node.text == "ne" else () if node.kind == "relation" else subjects(node)
    )
    is_any = "any" in words.says
    for key in (key for subject in named for key in _keys(draft, subject)):
        old = draft.scope.entries[key].meaning
        if not isinstance(old, Symbol) or key in draft.declared or draft.is_recent(key) and not is_any:
            continue
        has_facts = any(key in hypothesis.uses for hypothesis in draft.context.hypotheses)
        has_bounds = old.domain != REALS and not old.domain.integer
        has_constants = old.smoothness or old.strong_convexity
        if (
            has_facts
            or has_bounds
            or has_constants
            or old.properties - words.adjectives.properties - {"smooth"}
        ):
            wide = replace(widened(old), domain=REALS if has_bounds else old.domain)
            draft.move_to(draft.scope.amended(old, wide).changing(key, law=None), [key])
            draft.weakened = draft.weakened or not is_any


def _constrain(draft: Draft, clause: Clause) -> None:
    """In `Let 0 < a < b` or `Let x != 0`, each new bare name is a real number, and the rest a hypothesis."""
    node = clause.node
    if node.kind == "relation" and set(node.text.split()) <= {"ne", *FLIPPED}:
        for item in (item for side in node.children for item in items(side) if item.kind == "name"):
            if item.text not in (*draft.scope.entries, "e", "\\pi", "\\infty"):
                draft.add(item.text, Symbol(item.text))
    assume(draft, clause)


def _define(draft: Draft, clause: Clause) -> None:
    head, body = clause.node.children
    if _is_constraint(draft, head):
        assume(draft, clause)
        return
    if unsquared(head) is not head and draft.is_recent(spelling(unsquared(head))):
        assume(draft, clause)  # The square gets a name of its own, which this ties to the declared one.
    scope, key = defined(head, body, draft.scope, clause.remarks, origin=draft.sentence)
    draft.move_to(scope, [key])
    if clause.described:
        assume_words(draft, clause, clause.described, head)


def _is_constraint(draft: Draft, written: Node) -> bool:
    """An equation for a member of a declared family, or the entries of a declared matrix, defines nothing."""
    head = head_of(unsquared(written), script_names(written))
    if head is None or head.name in MOMENTS.values():
        return draft.sentence.keyword == "Let"
    _, below, above = scripts(parts(written, "product")[-1])
    stem = head.name.partition("_")[0].partition("^{(")[0]
    key = family_key(stem, 0, 1) if above.kind == "group" else family_key(stem, len(items(below)))
    if head.indices:
        matrix = (
            draft.scope.entries[stem].meaning
            if draft.is_recent(stem) and stem in draft.scope.entries
            else None
        )
        return len(head.indices) == 2 and isinstance(matrix, Symbol) and matrix.shape.columns != ONE
    family = draft.scope.entries[key].meaning if key != stem and key in draft.scope.entries else None
    if not isinstance(family, Symbol) or family.arguments:
        return False
    return bool(script_names(written)) or draft.is_recent(key) and head.key not in draft.scope.entries
