"""The product rule and the sum rule, as a rewriting of each probability in a step.

A probability becomes a ratio of joint ones with their variables in one order. A joint one that lacks a
variable which the step sums or integrates out becomes that sum. What is left is algebra.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from chalkproof.formulas.inference import PROBABILITY
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    joined,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.prose.cues import grounds, notation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.totals import Total, is_named_for_all, may_be_states, totals_in

RULES = "the product rule and the sum rule hold for its probabilities"
ONE = Node("number", "1")


class Joint(NamedTuple):
    head: Node
    variables: tuple[Node, ...]
    parameters: tuple[Node, ...]

    def over(self, *variables: Node) -> "Joint":
        return self._replace(variables=tuple(sorted(dict.fromkeys(variables), key=_order)))


def phrases(step: ProseStep) -> dict[tuple[Node, Node], Node]:
    """Nothing if the rules have nothing to say, or if the probabilities may not be of one distribution."""
    nodes = [node for side in (step.left, step.right) if side.tree for node in side.tree.walk()]
    ratios = {call: ratio for node in nodes for call, ratio in _calls(node)}
    if _has_a_letter_per_variable(list(ratios)) and not notation.TWO_DISTRIBUTIONS.search(
        step.passage.nearby
    ):
        ratios = {call: (_of_one_family(top), _of_one_family(given)) for call, (top, given) in ratios.items()}
    joints = list(dict.fromkeys(joint for ratio in ratios.values() for joint in ratio))
    totals = [total for node in nodes for total in totals_in(node)]
    if not totals and not any(given.variables for _, given in ratios.values()):
        return {}
    if grounds.TRANSITION.search(step.passage.nearby) or any(
        may_be_states(joint.variables) for joint in joints
    ):
        return {}

    def formula(joint: Joint) -> Node:
        """The sum of the widest joint that has it and more, of which the step can sum out all."""
        for wider in sorted(joints, key=lambda each: -len(each.variables)):
            more = [each for each in wider.variables if each not in joint.variables]
            outer = [
                next((each for each in totals if _runs_over(each, variable, wider)), None)
                for variable in more
            ]
            if (
                more
                and all(outer)
                and wider.over(*joint.variables) == joint
                and {*joint.variables} < {*wider.variables}
            ):
                value = formula(wider)
                for total in filter(None, outer):
                    value = _bracket(Node("product", "", (total.opening, value, *total.closing)))
                return value
        return _call(joint) if joint.variables else ONE

    def quotient(top: Node, bottom: Node) -> Node:
        return top if bottom is ONE else Node("frac", "", (top, bottom), top.span)

    return {call: quotient(*map(formula, ratio)) for call, ratio in ratios.items()}


def _calls(node: Node) -> Iterator[tuple[tuple[Node, Node], tuple[Joint, Joint]]]:
    """Each probability in a product, with its numerator and its denominator."""
    for head, bracket in pairwise(node.children if node.kind == "product" else ()):
        if core(head).kind == "name" and PROBABILITY.match(spelling(head)) and is_group(bracket, "()"):
            groups: dict[str, list[Node]] = {"": [], "\\mid": [], ";": []}
            separator = ""
            for mark, leaf in _separated(bracket.children[0], ""):
                separator = separator if mark == "," else mark
                groups.setdefault(separator, []).append(leaf)
            if len(groups) == 3 and scripts(head)[2] == EMPTY and is_named_for_all(head):
                family, given = Joint(head, (), tuple(groups[";"])), groups["\\mid"]
                yield (head, bracket), (family.over(*groups[""], *given), family.over(*given))


def _has_a_letter_per_variable(calls: list[tuple[Node, Node]]) -> bool:
    """With `P(x)` beside `p(x \\mid y)`, the two letters are two distributions."""
    heads = {(leaves(bracket.children[0])[0], head.text) for head, bracket in calls}
    return len(heads) == len({first for first, _ in heads})


def _of_one_family(joint: Joint) -> Joint:
    """Authors write `P` for a class and `p` for a density of one joint distribution."""
    is_plain = joint.head.kind == "name" and joint.head.text != "q"
    return joint._replace(head=replace(joint.head, text="p")) if is_plain else joint


def _separated(node: Node, before: str) -> Iterator[tuple[str, Node]]:
    factors = parts(node, "product")
    if len(factors) % 2 and factors[1:] and all(is_mark(each, "\\cap") for each in factors[1::2]):
        yield from ((before if at == 0 else ",", event) for at, event in enumerate(factors[::2]))
    elif node.kind != "list":
        yield before, node
    for position, child in enumerate(node.children if node.kind == "list" else ()):
        yield from _separated(child, node.text if position else before)


def _order(variable: Node) -> tuple[list[str], str]:
    return names(core(parts(variable, "relation")[0])), spelling(variable)


def _runs_over(total: Total, variable: Node, joint: Joint) -> bool:
    rest = [other for other in joint.variables if other != variable]
    value = variable.children[-1] if variable.kind == "relation" and variable.text == "eq" else variable
    others = (node for other in (*rest, *joint.parameters, joint.head) for node in other.walk())
    return value == total.name and total.name not in others


def _call(joint: Joint) -> Node:
    """A list of one item, which nobody can type, keeps the call from being taken for a phrase again."""
    groups = [joined("list", group, ",") for group in (joint.variables, joint.parameters) if group]
    inside = Node("list", ",", (joined("list", groups, ";"),), joint.head.span)
    return Node("product", "", (joint.head, _bracket(inside)), joint.head.span)


def _bracket(node: Node) -> Node:
    return Node("group", "()", (node,), node.span)
