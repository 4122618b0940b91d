"""Make the trees that an author would have typed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.syntax import EMPTY, Node, core, joined, parts, rewritten

Factors = tuple[Node, ...]


def bracket(inside: Node) -> Node:
    return Node("group", "()", (inside,), inside.span)


def fraction(top: Node, bottom: Node) -> Node:
    return Node("frac", "", (top, bottom), top.span)


def negative(value: Node) -> Node:
    return Node("signed", "-", (value,), value.span)


def call(head: Node, arguments: Sequence[Node], given: Sequence[Node] = ()) -> Node:
    groups = [joined("list", list(group), ",") for group in (arguments, given) if group]
    return Node("product", "", (head, bracket(joined("list", groups, "\\mid"))), head.span)


def weighted(weight: Node, value: Node) -> Node:
    dot = Node("mark", "\\cdot", (), value.span)
    return Node("product", "", (*parts(weight, "product"), dot, bracket(value)), value.span)


def summed(below: Node, body: Node) -> Node:
    sign = Node("script", "", (Node("mark", "\\sum", (), body.span), below, EMPTY), body.span)
    return Node("product", "", (sign, *parts(body, "product")), body.span)


def products(*trees: Node) -> Iterator[Factors]:
    return (node.children for tree in trees for node in tree.walk() if node.kind == "product")


def substituted(tree: Node, old: Node, new: Node) -> Node:
    """The `s` of an `s'` is no use of `s`."""

    def change(node: Node) -> Node | None:
        is_primed = (
            node.kind == "script" and node.children[0] == old and node.children[2].text.startswith("'")
        )
        return replace(new, span=node.span) if node == old else node if is_primed else None

    return rewritten(tree, change)


def with_values(tree: Node, value_of: Callable[[Factors], tuple[Node, int] | None]) -> Node:
    """`value_of` may give a tree for the first so many of some factors, of which the last keeps its power."""

    def change(node: Node) -> Node | None:
        if node.kind != "product":
            return None
        done: list[Node] = []
        rest = node.children
        while rest:
            value, count = value_of(rest) or (None, 1)
            if value is None:
                done.append(rewritten(rest[0], change))
            else:
                done += _before_a_bracket(done, value)
                done.append(_with_scripts(bracket(value), rest[count - 1]))
            rest = rest[count:]
        return replace(joined("product", done), span=node.span)

    return rewritten(tree, change)


def _before_a_bracket(factors: list[Node], value: Node) -> list[Node]:
    """A dot, if the name before would else be taken for a function."""
    last = factors[-1] if factors else EMPTY
    acts = core(last).kind != "name" or is_derivative(last) or builtin(last, (bracket(value),))
    return [] if acts else [Node("mark", "\\cdot", (), value.span)]


def _with_scripts(value: Node, written: Node) -> Node:
    is_scripted = written.kind == "script" and written.children[0].kind == "group"
    return replace(written, children=(value, *written.children[1:])) if is_scripted else value
