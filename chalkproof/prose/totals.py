"""Sums and integrals over every value of a name, and a mean written out as one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from chalkproof.formulas.inference import PROBABILITY, plain
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    is_group,
    is_mark,
    items,
    leaves,
    names,
    parts,
    rewritten,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.names import is_call, letters
from derive.terms import Span

WRITTEN_OUT = "a mean is the sum or integral against its distribution"
_REAL_LINE = (("-\\infty", "\\infty"), ("-\\infty", "+\\infty"), ("\\mathbb{R}", ""))


class Total(NamedTuple):
    """`closing` is the differential of an integral."""

    name: Node
    opening: Node
    closing: tuple[Node, ...] = ()


def totals_in(node: Node) -> Iterator[Total]:
    """Those among the factors of one product."""
    factors = node.children if node.kind == "product" else ()
    for position, factor in enumerate(factors):
        base, below, above = scripts(factor)
        has_differential = len(factors) > position + 3 and factors[-2].text in DIFFERENTIALS
        for item in items(below) if base.text == "\\sum" and above == EMPTY else ():
            name, *space = parts(item, "relation")
            is_whole = not space or item.text == "in" and _is_space_of(name, space[0])
            if is_whole and (item is below or all(each.kind == "name" for each in items(below))):
                yield Total(name, replace(factor, children=(base, item, above)))
        if base.text == "\\int" and has_differential and _covers(factors[-1], below, above):
            yield Total(factors[-1], factor, factors[-2:])


def _covers(name: Node, below: Node, above: Node) -> bool:
    is_named = above == EMPTY and (below == EMPTY or _is_space_of(name, below))
    return is_named or (spelling(below), spelling(above)) in _REAL_LINE


def _is_space_of(name: Node, space: Node) -> bool:
    """Only the set that has the variable's own letter is taken to hold all its values."""
    letter, written = plain(core(name).text), spelling(space).replace(" ", "")
    capital = letter.upper() if len(letter) == 1 else "\\" + letter[1:].capitalize()
    return (
        written in (f"\\mathcal{{{capital}}}", letter)
        or "Val" in written
        or letter != letter[:1]
        and written == capital
    )


def with_means_written_out(chain: Chain, position: int) -> Chain:
    """In one link, each mean as a sum or integral, if the link has one against the same distribution."""
    pair = chain.sides[position : position + 2]
    products = (node for side in pair if side.tree for node in side.tree.walk() if node.kind == "product")
    weighted = [(total, call) for node in products for total in totals_in(node) for call in _calls_in(node)]

    def change(node: Node) -> Node | None:
        for at in range(len(node.children) - 1) if node.kind == "product" else ():
            head, bracket = node.children[at : at + 2]
            found = (_written_out(head, bracket, *each) for each in weighted if _is_mean(head, bracket))
            if mean := next(filter(None, found), None):
                before, after = node.children[:at], node.children[at + 2 :]
                joint = (Node("mark", "\\cdot", (), mean.span),) * bool(before)
                factors = (*joint, Node("group", "()", (mean,), mean.span)) if after else mean.children
                return rewritten(replace(node, children=(*before, *factors, *after)), change)
        return None

    changed = (replace(side, tree=side.tree and rewritten(side.tree, change)) for side in pair if weighted)
    return replace(
        chain, sides=(*chain.sides[:position], *(list(changed) or pair), *chain.sides[position + 2 :])
    )


def _calls_in(product: Node) -> Iterator[tuple[Node, Node]]:
    for node in (node for node in product.walk() if node.kind == "product"):
        pairs = zip(node.children, node.children[1:], strict=False)
        yield from (pair for pair in pairs if is_call(*pair) and pair[1].kind == "group")


def _is_mean(head: Node, bracket: Node) -> bool:
    is_plain = is_group(bracket, "[]", "()", "{}") and bracket.children[0].kind != "list"
    return is_plain and scripts(head)[2] == EMPTY and builtin(head, (bracket,)) == "expect"


def _written_out(head: Node, bracket: Node, total: Total, density: tuple[Node, Node]) -> Node | None:
    variable = _averaged(scripts(head)[1], bracket, total.name, density)
    if variable is None or any(core(node).text == core(head).text for node in bracket.walk()):
        return None
    operand = rewritten(
        bracket.children[0], lambda node: _at(total.name, node.span) if node == variable else None
    )
    start, span = (head.span[0],) * 2, (head.span[0], bracket.span[1])
    before, after = (
        [_at(node, start) for node in nodes] for nodes in ((total.opening, *density), total.closing)
    )
    factors = (
        *before,
        Node("mark", "\\cdot", (), start),
        Node("group", "()", (operand,), bracket.span),
        *after,
    )
    return Node("product", "", factors, span)


def _averaged(below: Node, bracket: Node, point: Node, density: tuple[Node, Node]) -> Node | None:
    """The variable of a mean with this subscript, if the density at this point is its own."""
    name, inside = density[0], density[1].children[0]
    first = leaves(inside)[0]
    if below == EMPTY:
        is_event = first is inside and first.text == "eq" and first.children[1] == point
        variable = first.children[0] if is_event and PROBABILITY.match(spelling(name)) else scripts(name)[1]
        is_named = is_event or inside == point and core(name).text in ("p", "f")
        is_alone = set(filter(is_capital, letters(bracket))) == {variable.text}
        return variable if is_named and is_alone and point.text not in names(bracket) else None
    variable, law = below.children if below.text == "sim" else (point, below)
    law = rewritten(law, lambda node: point if node == variable or is_mark(node, "\\cdot") else None)
    is_implied = inside.text != "," and set(leaves(inside)[1:]) <= {*bracket.walk()}
    is_own = law == Node("product", "", density) or law == name and is_implied
    is_free = variable == point or point.text not in names(bracket)
    return variable if is_own and first == point and is_free and variable.text in names(bracket) else None


def _at(tree: Node, span: Span) -> Node:
    """A copy from elsewhere, which no repair of this side may reach."""
    return replace(tree, children=tuple(_at(child, span) for child in tree.children), span=span)
