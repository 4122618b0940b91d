"""Restate derivatives that leave out what varies, or with what."""

import re
from dataclasses import replace

from chalkproof.formulas.differentials import is_derivative, operator_of
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.inference import is_bold, plain
from chalkproof.formulas.lookup import in_bold, is_label, transposed_bases
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    bound_names,
    core,
    is_mark,
    names,
    rewritten,
    scripts,
    spelling,
)
from chalkproof.prose.forms import bound_letters
from chalkproof.prose.names import PI, calls, is_standard, letters
from chalkproof.prose.restating.building import Factors, bracket, call, fraction, products, with_values
from chalkproof.prose.restating.model import Pair

_WEIGHTS = ("\\theta", "\\phi", "\\varphi", "\\psi", "w")
_CONSTANTS = re.compile(r"[abckmnN]|\\(?:alpha|beta|gamma|lambda|eta)")
_CAPITAL_NUMBERS = "CEFGIJLNTZ"


def with_nablas_named(left: Node, right: Node) -> Pair | None:
    r"""A bare `\nabla` beside a `p_\theta(x)` is by `\theta` if `x` is bound, or the `p` is a policy."""
    nablas = [node for side in (left, right) for node in side.walk() if is_mark(node, "\\nabla")]
    scripted = (scripts(node) for side in (left, right) for node in side.walk() if node.kind == "script")
    subscripts = [(base, below) for base, below, _ in scripted if below != EMPTY]
    weights = {below for base, below in subscripts if base.kind == "name" and plain(below.text) in _WEIGHTS}
    if not nablas or len(weights) != 1 or any(base in nablas for base, _ in subscripts):
        return None
    (weight,) = weights
    points = letters(*(each for head, given in calls(left, right) if weight in head.walk() for each in given))
    is_policy = any(base.text == PI and below == weight for base, below in subscripts)
    if not is_policy and points.isdisjoint(bound_letters(left, right)):
        return None

    def named(node: Node) -> Node | None:
        base, _, above = scripts(node)
        return Node("script", "", (base, weight, above), node.span) if is_mark(base, "\\nabla") else None

    return rewritten(left, named), rewritten(right, named)


def by_the_chain_rule(left: Node, right: Node) -> Pair:
    """A gradient of the logarithm of a call is that of the call over its value, whatever it is taken by."""

    def quotient(factors: Factors) -> tuple[Node, int] | None:
        if len(factors) < 4 or not is_mark(core(factors[0]), "\\nabla") or scripts(factors[0])[2] != EMPTY:
            return None
        is_called = (
            factors[3].text == "()" and core(factors[2]).kind == "name" and not is_standard(factors[2].text)
        )
        if (
            factors[1].text not in ("\\log", "\\ln")
            or not is_called
            or scripts(factors[2])[2].kind == "number"
        ):
            return None
        value = Node("product", "", factors[2:4], factors[2].span)
        return fraction(replace(value, children=(factors[0], *value.children)), value), 4

    return with_values(left, quotient), with_values(right, quotient)


def with_names_as_functions(left: Node, right: Node, described: set[str]) -> Pair | None:
    """In a rule such as that for the derivative of `uv`, every name under a derivative varies.

    One that the text has `described` may be other than its letter suggests: a matrix, or no constant.
    """
    slopes = _slopes(left, right)
    variables = list(dict.fromkeys(variable for by, _ in slopes for variable in by))
    own = {name for variable in variables for name in names(variable)}
    shown = {each[0].text for _, each in slopes if len(each) == 1 and each[0].kind == "name"}
    inside = [factor for _, operand in slopes for factor in operand]
    varying = {name for each in inside for name in names(each) if plain(name) in letters(*inside)} - own
    if not any(map(_CONSTANTS.fullmatch, shown)):
        varying = {name for name in varying if name in described or not _CONSTANTS.fullmatch(name)}
    if not shown or shown & own or not all(map(_is_a_number, variables)):
        return None
    if bound_names(left, right) or not _are_bare(varying, left, right):
        return None
    nodes = [node for side in (left, right) for node in side.walk()]
    arrays = _arrays(varying, nodes, described)

    def applied(node: Node) -> Node | None:
        if node in variables or node.kind == "name" and node.text not in varying:
            return node
        if node.kind != "name":
            return None
        name = replace(node, text=in_bold(node.text)[0]) if node.text in arrays else node
        return bracket(call(name, variables))

    return rewritten(left, applied), rewritten(right, applied)


def _arrays(varying: set[str], nodes: list[Node], described: set[str]) -> set[str]:
    """The names in plain type that are vectors or matrices."""
    transposed = {base.text for base in transposed_bases(nodes)}
    inverted = {base.text for base, _, above in map(scripts, nodes) if spelling(above) == "-1"}
    capitals = set(filter(is_capital, varying))
    numbers = capitals.intersection(_CAPITAL_NUMBERS) - transposed - inverted - described
    return {name for name in (varying if transposed else capitals) - numbers if not is_bold(name)}


def _slopes(*sides: Node) -> list[tuple[Factors, Factors]]:
    """The variables of each derivative, and the factors that it may act on."""
    rests = [factors[at:] for factors in products(*sides) for at in range(len(factors))]
    placed = {id(rest[0]) for rest in rests}
    rests += [
        (node,) for side in sides for node in side.walk() if node.kind == "frac" and id(node) not in placed
    ]
    found = []
    for head, *rest in (each for each in rests if is_derivative(each[0]) and not _is_differential(each[0])):
        try:
            operator = operator_of(head)
        except Unreadable:
            return []
        found.append((operator.variables, operator.operand or tuple(rest)))
    return found if all(variables for variables, _ in found) else []


def _is_differential(head: Node) -> bool:
    """Such as a fraction has above and below its bar."""
    return is_mark(core(head), "\\partial") and scripts(head)[1] == EMPTY


def _is_a_number(variable: Node) -> bool:
    base, below, _ = scripts(variable)
    return below != EMPTY or base.kind == "name" and not (is_bold(base.text) or is_capital(base.text))


def _are_bare(varying: set[str], *sides: Node) -> bool:
    """Is none of these names called, indexed or decorated, or a factor of a cross product?"""
    nodes = [node for side in sides for node in side.walk()]
    is_decorated = any(
        base.text in varying and (below != EMPTY or is_label(above) or above.kind == "group")
        for base, below, above in map(scripts, nodes)
    )
    is_called = any(
        core(head).text in varying and given[:1] and given[0].kind != "sum" for head, given in calls(*sides)
    )
    return not (is_decorated or is_called or any(is_mark(node, "\\times") for node in nodes))
