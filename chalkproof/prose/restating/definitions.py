"""Put the formula of a function in place of its call, where the formula has a mean or the like."""

from collections.abc import Sequence
from dataclasses import replace

from chalkproof.formulas.syntax import Node, is_mark, parts
from chalkproof.prose.forms import has_moment
from chalkproof.prose.knowledge import Known
from chalkproof.prose.names import arity, letters
from chalkproof.prose.restating.building import Factors, products, with_values
from chalkproof.prose.restating.model import Pair
from derive.terms import Span


def is_worth_putting_in(definition: Known, left: Node, right: Node) -> bool:
    """Is it called on one side, at its own parameters, and does its formula need restating itself?"""
    head, body = definition.tree.children[:2]
    has_operator = has_moment(body) or any(is_mark(node, "\\int", "\\sup", "\\inf") for node in body.walk())
    shows_parameters = bool(arity(head)) and letters(head.children[-1]) <= letters(body)
    return shows_parameters and has_operator and _is_called(head, left) != _is_called(head, right)


def _is_called(head: Node, side: Node) -> bool:
    call = parts(head, "product")
    return any(
        factors[at : at + len(call)] == call for factors in products(side) for at in range(len(factors))
    )


def with_formulas(definitions: Sequence[Known], left: Node, right: Node) -> Pair:
    def formula(factors: Factors) -> tuple[Node, int] | None:
        for head, body, *_ in (old.tree.children for old in definitions):
            if factors[: len(head.children)] == head.children:
                return _placed(body, (factors[0].span[0], factors[1].span[1])), len(head.children)
        return None

    return with_values(left, formula), with_values(right, formula)


def _placed(tree: Node, span: Span) -> Node:
    """Its own spans point into another formula."""
    return replace(tree, children=tuple(_placed(child, span) for child in tree.children), span=span)
