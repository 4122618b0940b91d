"""Whether an author would have written what an edit makes of a side."""

import re
from collections import Counter
from dataclasses import replace

from chalkproof.checking.repair.edit import NAMED_FACTORS, Edit, edited
from chalkproof.checking.repair.targets import Target
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.parser import parse
from chalkproof.formulas.syntax import EMPTY, Node, bound_names, core, is_group, names, parts, scripts
from chalkproof.notes.model import Step
from derive.walk import free_symbols

_TOKEN = re.compile(r"\\[A-Za-z]+|[^\s{}&\\]")
_LAYOUT = ("\\left", "\\right", "\\cdot", "\\limits")
_ADD_OR_REMOVE = (*NAMED_FACTORS, "constant", "dropped", "extra", "cross")
# On the left, these would only say that two names are equal, or that a term is 0, as may well be.
_NOT_OF_THE_GIVEN = ("symbol", "stray", "index", "extra", "complement", "exchange")
_FIRST_POWER = (EMPTY, Node("number", "1"))
RUN = 4  # tokens


def is_copy(step: Step, target: Target, edit: Edit) -> bool:
    """Nobody meant to write that a thing equals itself, or to end a derivation where it has been."""
    both = (edited(target.text, edit.splices, side.span) for side in (step.left, step.right))
    if len({re.sub(r"\s|^\(|\)$", "", each) for each in both}) == 1:
        return True
    changed = _changed(step, target, edit)
    if changed is None:
        return False
    pair = [changed if side.span == target.span else side.tree for side in (step.left, step.right)]
    if any(pair == [premise.children[0], premise.children[-1]] for premise in step.premises):
        return True
    written = (target.text[slice(*side.span)] for side in step.chain.sides if side.span != target.span)
    others = list(filter(None, map(_parsed, written)))
    return (
        _plainly(changed) in map(_plainly, others)
        or edit.kind == "exchange"
        and any(_factors(changed) == _factors(each) for each in others)
        or edit.kind in _ADD_OR_REMOVE
        and any(_terms(changed, "+") == _terms(each, "+") for each in others)
    )


def may_be_a_fact(step: Step, target: Target, edit: Edit) -> bool:
    """Might the step be there only to undo this edit, for a reason that was not read?

    No fact bears on plain numbers, and what is true of a label with given values was used. None moves a
    bracket, turns a fraction over or shifts a named power, and declared matrices seldom commute unsaid.
    A lone factor 2 may have gone into a step size, but one beside another number was to be multiplied.
    """
    symbols = free_symbols(*step.reading.goals)
    focus = next((node for node in target.tree.walk() if node.span == edit.focus), EMPTY)
    is_fraction = any(node.kind == "frac" for node in focus.walk())
    is_no_fact = {
        "brackets": True,
        "inverse": is_fraction,
        "exponent": edit.is_off_by_one,
        "order": not step.reading.guesses,
        "constant": _numeric_factors(step.left.tree or EMPTY) > 1,
    }
    return not is_no_fact.get(edit.kind) and bool(symbols) and not any(each.domain.values for each in symbols)


def _numeric_factors(node: Node) -> int:
    if node.kind in ("product", "frac"):
        return sum(map(_numeric_factors, node.children))
    return node.kind == "number" and node.text != "1"


def is_far_fetched(step: Step, target: Target, edit: Edit) -> bool:
    """Does it write `a + a` or `a / a`, or, on the side that is given, change a name or take a part out?"""
    changed = _changed(step, target, edit)
    if changed is None:
        return False
    if _idle_fractions(changed) > _idle_fractions(target.tree):
        return True
    if edit.kind in ("constant", "number"):
        return False
    if edit.kind in ("symbol", "stray") and _has_lost_an_index(target.tree, changed):
        return True
    if edit.kind in _NOT_OF_THE_GIVEN and target.span == step.left.span and step.reading.goals:
        return True
    if (
        edit.kind == "factor"
        and _loses_a_name(step, target)
        and set(names(changed)) < set(names(target.tree))
    ):
        return True
    may_cancel = edit.kind == "sign"  # A term may be added and taken away.
    return _doubles(changed, may_cancel) > _doubles(
        _parsed(target.text[slice(*target.span)]) or target.tree, may_cancel
    )


def _has_lost_an_index(side: Node, changed: Node) -> bool:
    """Is a letter that a sum runs over now written under the sign alone?"""
    before, after = (Counter(node.text for node in tree.walk()) for tree in (side, changed))
    return any(after[index] == 1 < before[index] for index in bound_names(side))


def _loses_a_name(step: Step, target: Target) -> bool:
    """Is it a left side in prose with a name that the right one lacks, perhaps because it is 0 or 1 here?"""
    is_given = step.role == "prose" and target.span == step.left.span
    return is_given and not set(names(target.tree)) <= set(names(step.right.tree or target.tree))


def _changed(step: Step, target: Target, edit: Edit) -> Node | None:
    """The edited side of a step in prose. A `Claim` is false whatever its repair looks like."""
    is_prose = step.role == "prose" and not edit.is_of_the_sign
    return _parsed(edited(target.text, edit.splices, target.span)) if is_prose else None


def _parsed(text: str) -> Node | None:
    try:
        return parse(text)
    except Unreadable:
        return None


def _terms(side: Node, signs: str) -> Counter[Node]:
    """Its terms, without these signs."""
    terms = parts(side, "sum")
    return Counter(
        term.children[0] if term.kind == "signed" and term.text in signs else term for term in terms
    )


def _factors(side: Node) -> Counter[Node]:
    written = (factor for factor in parts(side, "product") if factor.kind != "mark")
    return Counter(core(factor) if scripts(factor)[1:] == _FIRST_POWER else factor for factor in written)


def _doubles(side: Node, may_cancel: bool) -> int:
    """How many terms repeat one of their sum, and how many entries of a matrix one of their product."""
    nodes = list(side.walk())
    sums = [_terms(node, "+" if may_cancel else "+-") for node in nodes if node.kind == "sum"]
    products = [Counter(filter(_is_entry, node.children)) for node in nodes if node.kind == "product"]
    return sum(count - 1 for counts in sums + products for node, count in counts.items() if names(node))


def _idle_fractions(side: Node) -> int:
    """The fractions, derivatives too, that have the same above and below."""
    return sum(node.kind == "frac" and node.children[0] == node.children[1] for node in side.walk())


def _plainly(tree: Node) -> Node:
    """Without a pair of brackets that fills another."""
    is_doubled = tree.kind == "group" and is_group(tree.children[0], "()")
    inside = tree.children[0].children if is_doubled else tree.children
    return replace(tree, children=tuple(map(_plainly, inside)))


def _is_entry(node: Node) -> bool:
    return len(names(scripts(node)[1])) > 1


def echo(step: Step, target: Target, edit: Edit) -> int:
    """1 if the edit makes the side more like the formulas around the step, and -1 if it makes it less so."""
    text = target.text
    around = (text[: step.left.span[0]], text[step.right.span[1] :], *step.earlier_formulas)
    seen = set().union(*map(_runs, around))
    old, new = _runs(text[slice(*target.span)]), _runs(edited(text, edit.splices, target.span))
    gain = len(new & seen) - len(old & seen)
    return (gain > 1) - (gain < -1)


def _runs(text: str) -> set[tuple[str, ...]]:
    tokens = [token for token in _TOKEN.findall(text) if token not in _LAYOUT]
    return set(zip(*(tokens[start:] for start in range(RUN)), strict=False))
