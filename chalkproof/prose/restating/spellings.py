"""Restate notation that has a second usual meaning."""

from dataclasses import replace

from chalkproof.formulas.inference import EXPECTATIONS
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, is_mark, rewritten, scripts
from chalkproof.prose.restating.building import products
from chalkproof.prose.restating.model import Pair

_USUAL_FUNCTIONS = "fghuvyFG"


def without_shared_condition(left: Node, right: Node) -> Pair | None:
    """Moments that all have one condition are plain moments of another distribution."""
    rests = (factors[at:] for factors in products(left, right) for at in range(len(factors)))
    brackets = [
        core(rest[1]) if rest[1:] else EMPTY for rest in rests if EXPECTATIONS.fullmatch(core(rest[0]).text)
    ]
    insides = [each.children[0] for each in brackets if is_group(each, "()", "[]")]
    conditions = {each.children[1:] if each.text == "\\mid" else () for each in insides}
    if len(insides) < max(len(brackets), 1) or len(conditions) > 1 or not all(conditions):
        return None

    def plain(node: Node) -> Node | None:
        return rewritten(node.children[0], plain) if node in insides else None

    return rewritten(left, plain), rewritten(right, plain)


def with_primes_transposing(left: Node, right: Node) -> Pair | None:
    """A prime that always has a factor after it, and never an argument, is a transpose."""
    nodes = [node for side in (left, right) for node in side.walk()]
    primed = [node for node in nodes if is_mark(scripts(node)[2], "'")]
    leading = {id(factor) for factors in products(left, right) for factor in factors[:-1]}
    if not all(id(each) in leading and core(each).text not in tuple(_USUAL_FUNCTIONS) for each in primed):
        return None

    def turned(node: Node) -> Node | None:
        return replace(node, text="\\top") if is_mark(node, "'") else None

    return rewritten(left, turned), rewritten(right, turned)
