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
)
from chalkproof.prose.names import calls, is_standard, letters
from chalkproof.prose.restating.building import Factors, bracket, call, fraction, products, with_values
from chalkproof.prose.restating.model import Pair

_WEIGHTS = ("\\theta", "\\phi", "\\varphi", "\\psi", "w")
_CONSTANTS = re.compile(r"[abckmnN]|\\(?:alpha|beta|gamma|lambda|eta)")
_CAPITAL_NUMBERS = "CEFGIJLNTZ"


def with_nablas_named(left: Node, right: Node) -> Pair | None:
    r"""A bare `\nabla` beside a `p_\theta(x)` is by `\theta`."""
    nablas = [node for side in (left, right) for node in side.walk() if is_mark(node, "\\nabla")]
    scripted = (scripts(node) for side in (left, right) for node in side.walk() if node.kind == "script")
    subscripts = [(base, below) for base, below, _ in scripted if below != EMPTY]
    weights = {below for base, below in subscripts if base.kind == "name" and plain(below.text) in _WEIGHTS}
    if not nablas or len(weights) != 1 or any(base in nablas for base, _ in subscripts):
        return None
    (weight,) = weights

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


def with_names_as_functions(left: Node, right: Node) -> Pair | None:
    """In a rule such as that for the derivative of `uv`, every name under a derivative varies."""
    slopes = _slopes(left, right)
    variables = list(dict.fromkeys(variable for by, _ in slopes for variable in by))
    operands = [operand for _, operand in slopes]
    shown = {each[0].text for each in operands if len(each) == 1 and each[0].kind == "name"}
    inside = [factor for operand in operands for factor in operand]
    varying = {name for factor in inside for name in names(factor) if not is_standard(name)}
    varying -= {"T"} if "T" not in letters(*inside) else set()
    if not any(map(_CONSTANTS.fullmatch, shown)):
        varying = {name for name in varying if not _CONSTANTS.fullmatch(name)}
    own = {name for variable in variables for name in names(variable)}
    if not shown or shown & own or not _are_plain(left, right, varying - own, variables):
        return None
    varying -= own
    transposed = {base.text for side in (left, right) for base in transposed_bases(list(side.walk()))}

    def applied(node: Node) -> Node | None:
        if node in variables or node.kind == "name" and node.text not in varying:
            return node
        if node.kind != "name":
            return None
        is_array = not is_bold(node.text) and (
            node.text not in _CAPITAL_NUMBERS or node.text in transposed
            if is_capital(node.text)
            else bool(transposed)
        )
        return bracket(call(replace(node, text=in_bold(node.text)[0]) if is_array else node, variables))

    return rewritten(left, applied), rewritten(right, applied)


def _slopes(*sides: Node) -> list[tuple[Factors, Factors]]:
    """The variables of each derivative, and the factors that it may act on."""
    found = []
    for side in sides:
        rests = [factors[at:] for factors in products(side) for at in range(len(factors))]
        placed = {id(rest[0]) for rest in rests}
        rests += [(node,) for node in side.walk() if node.kind == "frac" and id(node) not in placed]
        for head, *rest in (each for each in rests if is_derivative(each[0])):
            if (
                is_mark(head, "\\partial")
                or core(head).kind == "mark"
                and scripts(head)[1] == EMPTY
                and core(head).text == "\\partial"
            ):
                continue  # a part of a fraction
            try:
                operator = operator_of(head)
            except Unreadable:
                return []
            found.append((operator.variables, operator.operand or tuple(rest)))
    return found if all(variables for variables, _ in found) else []


def _are_plain(left: Node, right: Node, varying: set[str], variables: list[Node]) -> bool:
    """Is no name that varies called, indexed or decorated, and is each variable a number?"""
    nodes = [node for side in (left, right) for node in side.walk()]
    is_decorated = any(
        base.text in varying
        and (below != EMPTY or above != EMPTY and (is_label(above) or above.kind == "group"))
        for base, below, above in map(scripts, nodes)
    )
    is_called = any(
        core(head).text in varying and len(given) > 0 and given[0].kind != "sum"
        for head, given in calls(left, right)
    )
    are_numbers = all(
        core(each).kind == "name"
        and not is_bold(core(each).text)
        and not is_capital(core(each).text)
        or scripts(each)[1] != EMPTY
        for each in variables
    )
    return are_numbers and not (is_decorated or is_called or bound_names(left, right))
