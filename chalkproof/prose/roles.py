"""Tell a step from a definition, an update or a premise."""

import re
from dataclasses import dataclass
from typing import Literal

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.inference import plain
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import EMPTY, Chain, Node, core, parts, scripts, spelling
from chalkproof.notes.model import Context
from chalkproof.prose import cues
from chalkproof.prose.forms import (
    differentiated_name,
    has_derivative,
    is_weighted_norm,
    is_zero,
    multiplies_out,
    operator_of,
)
from chalkproof.prose.knowledge import Knowledge, Known
from chalkproof.prose.names import arity, is_constant, is_phrase, known_as, letters, lonely, mentions, subject
from chalkproof.prose.passages import Passage
from derive.terms import Definition

Role = Literal["step", "definition", "update", "premise", "nothing"]
IMPLICATIONS = ("implies", "implied_by", "iff")
_DEFINING_LABEL = re.compile(r"def|Delta|triangle|:")
CLOSED_OPERATORS = ("derivative", "limit", "integral")


@dataclass(frozen=True, slots=True)
class Site:
    """A chain among its neighbours.

    `previous` is the equation just before it. `is_first` says that no chain comes before it in its formula,
    `is_new_row` that it starts a row, and `is_derived` that it stands after an arrow.
    """

    chain: Chain
    passage: Passage
    knowledge: Knowledge
    context: Context
    display: bool
    previous: Known | None
    is_first: bool
    is_new_row: bool
    is_derived: bool

    @property
    def lead(self) -> str:
        return f"{self.passage.lead} {self.chain.lead.lower()}"

    @property
    def is_condition(self) -> bool:
        """After "setting it to zero" or "solve" only the first equation is given, and the others follow."""
        if self.is_derived or self._goes_on_from_previous or not cues.is_condition(self.lead):
            return False
        return self.is_first or bool(cues.REQUIREMENT.search(self.lead))

    @property
    def is_consequence(self) -> bool:
        is_said = cues.CONSEQUENCE.search(self.lead) or cues.REWRITING.search(self.lead)
        return self.is_derived or self._goes_on_from_previous or bool(is_said)

    @property
    def _goes_on_from_previous(self) -> bool:
        """Between two displays, a bare "so that" draws a conclusion."""
        return self.display and self.previous is not None and self.lead.strip(" ,") == "so that"

    def follows(self, position: int) -> Known | None:
        """The equation before, if this link is a new form of it."""
        trees = [side.tree for side in self.chain.sides[:2] if side.tree]
        if position or self.previous is None or len(trees) < 2 or self.is_condition:
            return None
        if self.previous.kind == "update" and not solves(self.previous, *trees):
            return None
        own = letters(*trees)
        shared = own & self.previous.letters
        is_said = self.is_consequence or not self.is_first and self.is_new_row
        new = [letter for letter in own - shared - set("ijkI") if not self.knows(letter)]
        return self.previous if is_said and shared and len(new) <= self.is_consequence else None

    def knows(self, letter: str) -> bool:
        """Does a definition, an adjective or a relation in force say anything of this name?"""
        heads = [old.tree.children[0] for old in self.knowledge.items if old.kind == "definition"]
        heads += [constant for old in self.knowledge.items if old.word for constant in old.remarks]
        related = (old.letters for old in self.knowledge.relations_at(self.passage))
        assumed = (key for hypothesis in self.context.hypotheses for key in hypothesis.uses)
        keys = {plain(re.split(r"[_^]", key)[0]) for key in (*assumed, *self.keyword_definitions)}
        return letter in keys.union(letters(*heads), *related)

    def behind(self, *trees: Node) -> set[str]:
        """The names in the definitions that these use."""
        entries = (
            key for tree in filter(has_derivative, trees) for key in self.knowledge.behind_entries(tree)
        )
        defined = map(
            self.knowledge.definition, (*(key for tree in trees for key in mentions(tree)), *entries)
        )
        return {letter for old in defined if old for letter in old.letters}

    def defines(self, key: str) -> bool:
        keys = {key, key.partition(" ")[0]} if is_phrase(key) else {key}
        return any(self.knowledge.definition(each) or each in self.keyword_definitions for each in keys)

    @property
    def keyword_definitions(self) -> list[str]:
        entries = self.context.scope.entries
        return [known_as(key) for key, entry in entries.items() if isinstance(entry.meaning, Definition)]


def solves(equation: Known, left: Node, right: Node) -> bool:
    """Is an update solved for its own name, or a definition for a name in its formula?"""
    if equation.kind == "update":
        return left == equation.tree.children[0] and spelling(left) not in mentions(right)
    return subject(left, right) in equation.mentions - {equation.key} and equation.key in mentions(right)


def role(site: Site, position: int) -> Role:
    chain = site.chain
    sign, (left, right) = chain.signs[position], (side.tree for side in chain.sides[position : position + 2])
    if sign.name in IMPLICATIONS:
        is_stated = all(side.tree and len(side.chains) == 1 for side in chain.sides[position : position + 2])
        return "step" if is_stated and site.display and not _only_names(site, position) else "nothing"
    is_hypothesis = [each.name for each in chain.signs[:-1]] == ["colon"] and subject(
        chain.sides[0].tree or EMPTY
    )
    if is_hypothesis or not site.display and cues.CRITERION.search(site.lead):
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
    trees = [side.tree for side in chain.sides if side.tree]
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
    return letters(right) <= inside or all(map(site.knows, letters(right)))


def _is_derived_name(site: Site, key: str, position: int) -> bool:
    """Is the formula for a name worked out from what came before, rather than its definition?"""
    old, right = site.knowledge.definition(key), site.chain.sides[position + 1].tree
    if position or right is None or not site.display or site.is_condition or cues.DEFINING.search(site.lead):
        return False
    if old is None and site.defines(key):
        return bool(cues.REWRITING.search(site.lead)) or site.is_consequence and len(site.chain.signs) > 1
    if old is None:
        previous = site.follows(0)
        if previous is None or key not in previous.mentions:
            return False
        return previous.kind != "definition" or solves(previous, site.chain.sides[0].tree or EMPTY, right)
    if arity(old.tree.children[0]) != arity(site.chain.sides[0].tree or right) != 0:
        return False
    is_near = site.passage.distance(old.passage) <= 1 and not old.passage.is_asserted
    is_row = old.passage is site.passage
    is_said = site.is_derived or cues.REWRITING.search(site.lead) or cues.CONSEQUENCE.search(site.lead[-45:])
    return is_near and right not in old.tree.children and bool(is_said) and not is_row


def _is_given(site: Site, position: int, left: Node, right: Node) -> bool:
    is_last = position == len(site.chain.signs) - 1
    has_constant = is_constant(left) != is_constant(right)
    is_condition = site.is_condition and position == _condition_link(site)
    if is_condition and not (
        _is_stated_identity(site, left, right) or works_out_derivative(site, left, right)
    ):
        return True
    if position == 0 and cues.DEFINING.search(site.lead) and not _may_be_identity(site, left, right):
        return True
    if has_constant and is_last and (is_zero(left) or is_zero(right)) and is_solving(site) and site.is_first:
        return True
    if not has_constant and len(site.chain.signs) > 1 and site.display or site.follows(position):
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
    return bool(cues.REWRITING.search(site.lead)) and is_general and not lonely(left, right)


def works_out_derivative(site: Site, left: Node, right: Node) -> bool:
    """Whatever the words say, a display that has only several names of `L` beside its derivative gives it."""
    name, own = differentiated_name(left), letters(right) - set("ijk")
    old = site.knowledge.definition(name or "")
    if not (old and site.display and len(site.chain.signs) == 1) or has_derivative(right):
        return False
    return site.passage.distance(old.passage) == 0 and len(own) > 2 and own <= old.letters - {name}


def _condition_link(site: Site) -> int:
    """In a chain that is a condition, the link with a constant is the equation, and the others rewrite."""
    last = site.chain.sides[-1].tree
    return len(site.chain.signs) - 1 if last and is_constant(last) else 0


def is_solving(site: Site) -> bool:
    return bool(cues.CONDITION.search(site.lead) or cues.SET_TO_ZERO.search(site.lead))


def _may_be_identity(site: Site, left: Node, right: Node) -> bool:
    if operator_of(left) in CLOSED_OPERATORS:
        return not _is_unknown_rate(site, left)
    if is_constant(right) or is_constant(left):
        return is_constant(right) and is_constant(left)
    return all(map(site.knows, (letters(right) ^ letters(left)) - set("ijk")))


def _is_unknown_rate(site: Site, left: Node) -> bool:
    """The derivative of a bare name that has no formula is given, as in a differential equation."""
    name = differentiated_name(left)
    return name is not None and not site.knows(name)


def _is_shown(site: Site) -> bool:
    """Inline, only a chain or an expansion is checked."""
    first, last = site.chain.sides[0].tree, site.chain.sides[-1].tree
    if site.display or len(site.chain.signs) > 1 or first is None or last is None:
        return site.display or len(site.chain.signs) > 1
    return bool(operator_of(first)) or multiplies_out(first, last)
