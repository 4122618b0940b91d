"""Restate notation that has a second usual meaning."""

from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas.inference import EXPECTATIONS, is_bold, plain
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, is_mark, names, rewritten, scripts
from chalkproof.prose.forms import bound_letters, has_derivative
from chalkproof.prose.names import letters
from chalkproof.prose.restating.building import products
from chalkproof.prose.restating.laws import PARAMETERS
from chalkproof.prose.restating.model import Pair

_COEFFICIENTS = ("w", "\\beta", "\\theta")
_POLICIES = ("\\pi", "\\mu")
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

    def freed(node: Node) -> Node | None:
        return rewritten(node.children[0], freed) if node in insides else None

    return rewritten(left, freed), rewritten(right, freed)


def with_primes_transposing(left: Node, right: Node) -> Pair | None:
    """A prime that always has a factor after it, and never an argument, is a transpose."""
    nodes = [node for side in (left, right) for node in side.walk()]
    primed = [node for node in nodes if is_mark(scripts(node)[2], "'")]
    leading = {id(factor) for factors in products(left, right) for factor in factors[:-1]}
    if not all(id(each) in leading and core(each).text not in tuple(_USUAL_FUNCTIONS) for each in primed):
        return None
    if not any(_is_of_arrays(*pair) for factors in products(left, right) for pair in pairwise(factors)):
        return None

    def turned(node: Node) -> Node | None:
        return replace(node, text="\\top") if is_mark(node, "'") else None

    return rewritten(left, turned), rewritten(right, turned)


def _is_of_arrays(first: Node, second: Node) -> bool:
    """As `x'x`, `w'x` and `X'y` are. In `p'q` the prime may be a derivative."""
    has_array = any(is_capital(name) or is_bold(name) for name in (*names(first), *names(second)))
    is_linear_model = core(first).text in _COEFFICIENTS and core(second).text == "x"
    return is_mark(scripts(first)[2], "'") and (has_array or is_linear_model or core(first) == core(second))


def without_parameter(left: Node, right: Node) -> Pair | None:
    r"""Moments under one `\theta` are plain ones. A conditional one may lack it, but is then free of it."""
    starts = (factors[at:] for factors in products(left, right) for at in range(len(factors) - 1))
    moments = [rest[:2] for rest in starts if EXPECTATIONS.fullmatch(core(rest[0]).text)]
    subscripts = {scripts(head)[1] for head, _ in moments} - {EMPTY}
    if len(subscripts) != 1 or not _is_parameter(parameter := subscripts.pop()):
        return None
    plain_ones = (operand for head, operand in moments if scripts(head)[1] == EMPTY)
    if not all(_is_conditional(each) and letters(each).isdisjoint(letters(parameter)) for each in plain_ones):
        return None

    def bare(node: Node) -> Node | None:
        base, below, above = scripts(node)
        return base if EXPECTATIONS.fullmatch(base.text) and below == parameter and above == EMPTY else None

    pair = rewritten(left, bare), rewritten(right, bare)
    is_moving = any(map(has_derivative, pair)) or letters(parameter) & bound_letters(*pair)
    return None if is_moving else pair


def _is_parameter(below: Node) -> bool:
    return below.kind == "number" or plain(core(below).text) in set(PARAMETERS) - set(_POLICIES)


def _is_conditional(operand: Node) -> bool:
    return operand.kind == "group" and operand.children[0].text == "\\mid"
