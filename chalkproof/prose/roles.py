"""Tell a step from a definition, an update or a premise."""

import re
from typing import Literal

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import EMPTY, Chain, Node, core, parts, scripts, spelling
from chalkproof.prose.cues import framing
from chalkproof.prose.forms import (
    differentiated_name,
    has_derivative,
    is_closed,
    is_weighted_norm,
    is_zero,
    multiplies_out,
    operator_of,
)
from chalkproof.prose.names import arity, is_constant, letters, lonely, mentions, subject
from chalkproof.prose.site import Site, solves

Role = Literal["step", "definition", "update", "premise", "nothing"]
IMPLICATIONS = ("implies", "implied_by", "iff")
_DEFINING_LABEL = re.compile(r"def|Delta|triangle|:")
CLOSED_OPERATORS = ("derivative", "limit", "integral")


def role(site: Site, position: int) -> Role:
    chain = site.chain
    sign, (left, right) = chain.signs[position], (side.tree for side in chain.sides[position : position + 2])
    if sign.name in IMPLICATIONS:
        is_stated = all(side.tree and len(side.chains) == 1 for side in chain.sides[position : position + 2])
        return "step" if is_stated and site.display and not _only_names(site, position) else "nothing"
    is_hypothesis = [each.name for each in chain.signs[:-1]] == ["colon"] and subject(
        chain.sides[0].tree or EMPTY
    )
    if is_hypothesis or not site.display and framing.CRITERION.search(site.lead):
        return "nothing"
    if sign.name not in ("eq", "define", *FLIPPED):
        return "premise" if sign.name == "ne" and (site.is_condition or not site.display) else "nothing"
    if sign.name == "define" or _DEFINING_LABEL.search(sign.label) and "eqref" not in sign.label:
        return "definition" if left and position == 0 and subject(left, right or left) else "premise"
    if "!" in sign.label or sign.label.strip() == "set":
        return "premise"
    if position == 0 and left and is_weighted_norm(left) and len(chain.signs) == 1:
        return "premise"  # Authors differ on what the weight means, and say so.
    if sign.name == "eq" and (named := _naming(site, position, left, right)):
        return named
    if _is_range(chain):
        return "premise"
    if left is None or right is None:
        return "step" if site.display and not (position == 0 and site.is_condition) else "nothing"
    return "premise" if _is_given(site, position, left, right) else "step" if _is_shown(site) else "nothing"


def _is_range(chain: Chain) -> bool:
    """Inequalities among bare names and numbers, as in `1 < i < n`, say where the names lie."""
    trees = chain.trees
    are_bare = all(subject(tree) or is_constant(tree) for tree in trees) and not all(map(is_constant, trees))
    has_call = any(tree.kind == "product" and not is_constant(tree) for tree in trees)
    return are_bare and not has_call and all(sign.name in FLIPPED for sign in chain.signs)


def _only_names(site: Site, position: int) -> bool:
    """After an arrow that brings in new names or approximates, the formula speaks for itself."""
    before, after = site.chain.sides[position : position + 2]
    signs = [sign.name for side in (before, after) for chain in side.chains for sign in chain.signs]
    if before.tree is None or after.tree is None or not set(signs) <= {"eq", "ne", *FLIPPED}:
        return True
    is_starred = any("*" in key for key in set(mentions(after.tree)) - set(mentions(before.tree)))
    return is_starred or not letters(after.tree) - set("ijk") <= letters(before.tree)


def _naming(site: Site, position: int, left: Node | None, right: Node | None) -> Role | None:
    """The role of a link of which one side is a name."""
    key = subject(left, right or left) if left else None
    if key and key.endswith("^2") and site.defines(key.removesuffix("^2")):
        key = None
    if key and left and _is_log_of_defined(site, left):
        key = None
    if key and left and right and position == 0 and _has_itself(left, right):
        return "premise" if site.is_condition else "update"
    if key and (position == 0 or not site.defines(key)) and not _is_derived_name(site, key, position):
        return "definition" if position == 0 else "premise"
    last = subject(right, left or right) if right else None
    if last and right and left and not site.defines(last) and last not in mentions(left):
        is_new = not letters(core(parts(right, "product")[0])) & letters(left)
        if is_new and not site.follows(position) and not _is_result(site, left, right):
            return "premise"
    return None


def _has_itself(name: Node, formula: Node) -> bool:
    """The `Q` of `Q = X W_Q` is a label."""
    labels = sum(below == name for base, below, _ in map(scripts, formula.walk()) if base.kind == "name")
    is_label = is_capital(name.text) and 0 < labels == sum(node == name for node in formula.walk())
    return spelling(name) in mentions(formula) and not is_label


def _is_log_of_defined(site: Site, left: Node) -> bool:
    """After a formula for `p(x)`, one for `\\log p(x)` is worked out from it."""
    first, *rest = parts(left, "product")
    if first.text not in ("\\log", "\\ln") or not rest or not site.display or len(site.chain.signs) > 1:
        return False
    if not (site.is_consequence or "log" in site.lead or len(site.lead.split()) < 3):
        return False  # It may be that of another distribution.
    key = subject(Node("product", "", tuple(rest))) or ""
    old = site.knowledge.definition(key)
    return site.passage.distance(old.passage) == 0 if old else site.defines(key)


def _is_result(site: Site, left: Node, right: Node) -> bool:
    """A name on the right may be what a derivative or a chain comes to, through what is known."""
    first = site.chain.sides[0].tree
    inside = letters(first or left) | site.behind(left)
    types = (old for old in site.knowledge.items if old.kind == "type" and old.letters & letters(left))
    sizes = {name for old in types if site.display for name in letters(scripts(old.tree.children[-1])[2])}
    return letters(right) <= inside | sizes or all(map(site.knows, letters(right)))


def _is_derived_name(site: Site, key: str, position: int) -> bool:
    """Is the formula for a name worked out from what came before, rather than its definition?"""
    old, right = site.knowledge.definition(key), site.chain.sides[position + 1].tree
    if (
        position
        or right is None
        or not site.display
        or site.is_condition
        or framing.DEFINING.search(site.lead)
    ):
        return False
    if old is None and site.defines(key):
        return bool(framing.REWRITING.search(site.lead)) or site.is_consequence and len(site.chain.signs) > 1
    if old is None:
        previous = site.follows(0)
        if previous is None or key not in previous.mentions:
            return False
        return previous.kind != "definition" or solves(previous, site.chain.sides[0].tree or EMPTY, right)
    if arity(old.tree.children[0]) != arity(site.chain.sides[0].tree or right) != 0:
        return False
    is_near = site.passage.distance(old.passage) <= 1 and not old.passage.is_asserted
    is_row = old.passage is site.passage
    is_said = (
        site.is_derived or framing.REWRITING.search(site.lead) or framing.CONSEQUENCE.search(site.lead[-45:])
    )
    return is_near and right not in old.tree.children and bool(is_said) and not is_row


def _is_given(site: Site, position: int, left: Node, right: Node) -> bool:
    is_last = position == len(site.chain.signs) - 1
    has_constant = is_constant(left) != is_constant(right)
    is_condition = site.is_condition and position == _condition_link(site) and bool(letters(left, right))
    if is_condition and not (_is_stated_identity(site, left, right) or is_worked_out(site, left, right)):
        return True
    if position == 0 and framing.DEFINING.search(site.lead) and not _may_be_identity(site, left, right):
        return True
    if has_constant and is_last and (is_zero(left) or is_zero(right)) and is_solving(site) and site.is_first:
        return True
    if not has_constant and len(site.chain.signs) > 1 and site.display or site.follows(position):
        return False
    if goes_on_with_a_number(site, position):
        return False
    if operator_of(left) in CLOSED_OPERATORS:
        return _is_unknown_rate(site, left) and not (site.display and site.is_consequence)
    if not site.display and len(site.chain.signs) == 1 and not _is_inline_expansion(site, left, right):
        return True
    if has_constant and not site.display and position == 0:
        return not any(map(site.defines, mentions(left))) and not _is_closed(left)
    is_claimed = site.display and (site.passage.is_asserted and site.is_consequence or position > 0)
    is_free = not all(map(site.knows, lonely(left, right) - set("ijk") - site.behind(left, right)))
    return is_free and not (is_claimed and not has_constant) and not _is_expansion(site, left, right)


def _is_inline_expansion(site: Site, left: Node, right: Node) -> bool:
    """Inline, a bound on a norm, a comparison of two, or a name for a mean is a case or a constraint."""
    new = {key for key in mentions(right) if "*" in key or "'" in key} - set(mentions(left))
    is_value = right.kind == "name" and not any(map(site.defines, mentions(left)))
    return site.chain.signs[0].name == "eq" and not is_value and all(map(site.defines, new))


def _is_closed(side: Node) -> bool:
    """A sum that has no indexed name in it has a value of its own."""
    return not any(key.endswith("#") for key in mentions(side)) and operator_of(side) in ("sum", "product")


def _is_expansion(site: Site, left: Node, right: Node) -> bool:
    """A slip can leave a name lonely, so an expansion of the same names is a step all the same."""
    said = site.is_consequence and site.display
    return (said or bool(operator_of(left))) and not is_constant(right) and letters(right) <= letters(left)


def _is_stated_identity(site: Site, left: Node, right: Node) -> bool:
    is_general = not is_constant(right) or "identity" in site.lead
    return bool(framing.REWRITING.search(site.lead)) and is_general and not lonely(left, right)


def goes_on_with_a_number(site: Site, position: int) -> bool:
    """Is it a later link of a chain that starts with a sum, an integral or the like in no free name?"""
    first = site.chain.sides[0].tree
    return bool(position and first and is_closed(first) and operator_of(first))


def is_worked_out(site: Site, left: Node, right: Node) -> bool:
    """Few conditions have a bracket on one side, and three terms in the same names on the other."""
    if framing.SOME_VALUES.search(site.lead):
        return False
    is_expanded = site.display and any(
        len(parts(spread, "sum")) > 2 and multiplies_out(bracketed, spread)
        for bracketed, spread in ((left, right), (right, left))
    )
    return is_expanded or _works_out_derivative(site, left, right)


def _works_out_derivative(site: Site, left: Node, right: Node) -> bool:
    """A display that has only several names of `L` beside its derivative gives that derivative."""
    name, own = differentiated_name(left), letters(right) - set("ijk")
    if not (site.display and len(site.chain.signs) == 1) or has_derivative(right):
        return False
    if name is None:  # What is differentiated is written out.
        return operator_of(left) == "derivative" and len(own) > 1 and own <= letters(left)
    old = site.knowledge.definition(name)
    if old is None or site.passage.distance(old.passage):
        return False
    return len(own) > 2 and own <= old.letters - {name}


def _condition_link(site: Site) -> int:
    """In a chain that is a condition, the link with a constant is the equation, and the others rewrite."""
    last = site.chain.sides[-1].tree
    return len(site.chain.signs) - 1 if last and is_constant(last) else 0


def is_solving(site: Site) -> bool:
    return bool(framing.CONDITION.search(site.lead) or framing.SET_TO_ZERO.search(site.lead))


def _may_be_identity(site: Site, left: Node, right: Node) -> bool:
    if operator_of(left) in CLOSED_OPERATORS:
        return not _is_unknown_rate(site, left)
    if is_constant(right) or is_constant(left):
        return is_constant(right) and is_constant(left)
    return all(map(site.knows, (letters(right) ^ letters(left)) - set("ijk") - site.behind(left, right)))


def _is_unknown_rate(site: Site, left: Node) -> bool:
    """The derivative of a bare name that has no formula is given, as in a differential equation."""
    name = differentiated_name(left)
    return name is not None and not site.knows(name)


def _is_shown(site: Site) -> bool:
    """Inline, only a chain or an expansion is checked."""
    first, last = site.chain.sides[0].tree, site.chain.sides[-1].tree
    if site.display or len(site.chain.signs) > 1:
        return True
    return first is not None and last is not None and bool(operator_of(first) or multiplies_out(first, last))
