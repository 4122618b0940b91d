r"""Functions that are combined before they are applied: `(f \circ g)(x)`, `(f + g)'(x)`, `(\alpha f)(x)`."""

from dataclasses import replace

from chalkproof.formulas.calls import Factors, derivative, derivative_order
from chalkproof.formulas.lookup import find, is_function
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, is_mark, joined, parts, scripts
from derive.terms import At, Symbol, Term, Var

POINT = "\\xi"


def composed(state: State, factors: Factors) -> tuple[Term, Factors] | None:
    """The value of such a combination at the start of the factors, and the factors that are left."""
    stop = 1
    while stop + 1 < len(factors) and is_mark(factors[stop], "\\circ"):
        stop += 2
    if stop >= len(factors) or not is_group(bracket := core(factors[stop]), "()"):
        return None
    written, below, above = (
        scripts(factors[0]) if stop == 1 else (joined("product", factors[:stop]), EMPTY, EMPTY)
    )
    order = derivative_order(above)
    if written.kind not in ("group", "product") or below != EMPTY or above != EMPTY and not order:
        return None
    argument = Node("group", "()", (Node("name", "#", (), bracket.span),), bracket.span) if order else bracket
    call = _at(state, written, argument)
    if call == written:
        return None
    span = (factors[0].span[0], bracket.span[1])
    value = _differentiated(state, call, order, bracket) if order else state.term(call)
    return rewrapped(state, replace(value, span=span), factors[stop]), factors[stop + 1 :]


def _differentiated(state: State, call: Node, order: int, bracket: Node) -> Term:
    point = state.term(bracket.children[0])
    symbol = Symbol(POINT, point.shape)
    with state.binding({"#": symbol}):
        body = state.term(call)
    for _ in range(order):
        body = derivative(body, Var(symbol), bracket.span)
    return At(body, symbol, point)


def _at(state: State, node: Node, bracket: Node) -> Node:
    """The tree with the bracket after each function that has no argument."""
    factors = parts(node, "product")
    chain = factors[::2]
    if factors[1:] and len(factors) % 2 and all(is_mark(mark, "\\circ") for mark in factors[1::2]):
        if not all(_is_function(state, factor) or _may_be_function(state, factor) for factor in chain):
            return node
        for function in reversed(chain):
            bracket = Node("group", "()", (Node("product", "", (function, bracket), node.span),), node.span)
        return bracket
    if node.kind == "product":
        if any(core(factor).kind == "mark" and factor.text != "\\cdot" for factor in factors):
            return node  # a derivative or another operator has its own way with a bare function
        following = (*factors[1:], EMPTY)
        pairs = zip(factors, following, strict=True)
        found = (
            factor if is_group(core(after), "()", "[]") else _at(state, factor, bracket)
            for factor, after in pairs
        )
        return replace(node, children=tuple(found))
    if _is_function(state, node):
        return Node("group", "()", (Node("product", "", (node, bracket), node.span),), node.span)
    if node.kind in ("sum", "signed") or is_group(node, "()"):
        return replace(node, children=tuple(_at(state, child, bracket) for child in node.children))
    return node


def _is_function(state: State, node: Node) -> bool:
    """A defined function that stands alone may be a factor, at its own parameters."""
    found = find(state, node) if scripts(node)[0].kind == "name" else None
    return found is not None and is_function(found.entry) and not found.entry.parameters


def _may_be_function(state: State, node: Node) -> bool:
    """Beside a `\\circ`, so may a defined one or, in free prose, a usual letter."""
    if scripts(node)[0].kind != "name":
        return False
    found = find(state, node)
    return is_function(found.entry) if found else state.plan.infer and core(node).text in ("f", "g", "h")
