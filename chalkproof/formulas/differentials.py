"""Recognise a derivative in each of its spellings, and find its order and variables."""

from dataclasses import dataclass, replace

from chalkproof.formulas.calls import Factors
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.inference import is_integer, plain
from chalkproof.formulas.lookup import find, is_function, shape_of
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_mark,
    items,
    joined,
    parts,
    scripts,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from derive.terms import SCALAR, Span

MAX_ORDER = 6
NAMED_DERIVATIVES = {"J": "1", "D": "1", "H": "2", "\\operatorname{Hess}": "2"}


@dataclass(frozen=True, slots=True)
class Operator:
    """`variables` are in the order of differentiation, and `operand` is the numerator of a fraction.

    It is `at_point` if the arguments of that function stand after the fraction.
    """

    variables: tuple[Node, ...]
    order: int
    operand: Factors
    span: Span
    is_nabla: bool = False
    at_point: bool = False


def _is_d(node: Node) -> bool:
    base, below, _ = scripts(node)
    return below == EMPTY and (
        is_mark(base, "\\partial") or base.kind == "name" and base.text in DIFFERENTIALS
    )


def _order(head: Node) -> int:
    above = scripts(head)[2]
    if above != EMPTY and not (above.text.isdigit() and 0 < int(above.text) <= MAX_ORDER):
        raise Unreadable("the order of a derivative must be a small number", head.span)
    return int(above.text or 1)


def is_derivative(node: Node) -> bool:
    """Is this factor a derivative, or its operator, if `d` has no other meaning?"""
    node = core(node)
    if node.kind != "frac":
        return is_mark(node, "\\nabla", "\\partial")
    top, bottom = (parts(child, "product") for child in node.children)
    return _is_d(top[0]) and len(bottom) > 1 and _is_d(bottom[0]) and core(top[0]) == core(bottom[0])


def respelled(state: State, factors: Factors) -> Factors:
    r"""Write a leading `\partial y / \partial x` as a fraction, and `J_f` or two nablas with a mark."""
    base, below, above = scripts(factors[0])
    letter = plain(base.text)
    if base.kind == "name" and letter in NAMED_DERIVATIVES and above == EMPTY and not state.plan.infer:
        rest = factors[1:] if below == EMPTY else (below, *factors[1:])
        function = state.declared(rest[0].text) if rest and not find(state, factors[0]) else None
        if function and is_function(function):
            mark, order = Node("mark", "\\partial", (), base.span), Node("number", NAMED_DERIVATIVES[letter])
            return (Node("script", "", (mark, EMPTY, order), base.span), *rest)
    if is_mark(base, "\\nabla") and above == EMPTY and factors[1:] and factors[1] == factors[0]:
        squared = Node("script", "", (base, below, Node("number", "2")), factors[0].span)
        return (squared, *factors[2:])
    return _without_slash(state, factors)


def _without_slash(state: State, factors: Factors) -> Factors:
    if not _is_d(factors[0]) or core(factors[0]).text == "d" and state.declared("d"):
        return factors
    slash = next((k for k, factor in enumerate(factors[:-2]) if is_mark(factor, "/")), None)
    if slash is None or core(factors[slash + 1]) != core(factors[0]):
        return factors
    stop = slash + 3
    while stop + 1 < len(factors) and _is_d(factors[stop]) and _order(factors[0]) > 1:
        stop += 2
    halves = (joined("product", factors[:slash]), joined("product", factors[slash + 1 : stop]))
    return (Node("frac", "", halves, (factors[0].span[0], halves[1].span[1])), *factors[stop:])


def means_derivative(state: State, node: Node) -> bool:
    """A declared real `d` makes `dy/dx` a quotient, and leaves two readings of a bare `d/dx`."""
    if not is_derivative(node):
        return False
    entry = state.declared("d")
    top = parts(core(node).children[0], "product") if core(node).kind == "frac" else (node,)
    if entry is None or core(top[0]).text != "d":
        return True
    derivative, quotient = "a derivative", "a quotient with the number $d$"
    is_real = shape_of(entry.meaning) == SCALAR and not is_integer(entry)
    if is_real and top[1:] and not state.plan.infer:
        return state.choose(node.span, quotient, derivative, fallback=True)
    return not state.choose(node.span, derivative, quotient, fallback=not is_real)


def operator_of(head: Node) -> Operator:
    base, below, _ = scripts(head)
    if core(head).kind == "mark" and base.kind != "mark":
        raise Unreadable("the scripts of the derivative are not understood", head.span)
    if base.kind == "mark":
        order, written = _order(head), items(below)
        if below.kind == "product" and all(part.kind == "name" for part in below.children):
            written = below.children
        if len(written) > 1 and (order == 1 and base.text == "\\nabla" or order not in (1, len(written))):
            raise Unreadable("a gradient by several variables at once is not read", head.span)
        variables = written * order if len(written) == 1 else written
        return Operator(variables, order, (), head.span, base.text == "\\nabla")
    top, bottom = (parts(child, "product") for child in core(head).children)
    order, pieces = _order(top[0]), [list[Node]()]
    for factor in bottom[1:]:
        if _is_d(factor) and pieces[-1]:
            pieces.append([])
        else:
            pieces[-1].append(factor)
    if not all(pieces):
        raise Unreadable("the derivative lacks a variable", head.span)
    written = tuple(joined("product", piece) for piece in pieces)
    if len(written) == 1 and order > 1:
        name, lower, upper = scripts(written[0])
        bare = name if lower == EMPTY else replace(written[0], children=(name, lower, EMPTY))
        written = (bare if upper.text == str(order) else written[0],) * order
    if len(written) != order:
        raise Unreadable("the order of the derivative does not match its variables", head.span)
    return Operator(written, order, top[1:], core(head).span)
