"""Restate the probability of an inequality as the mean of its indicator."""

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.moments import PROBABILITY
from chalkproof.formulas.syntax import EMPTY, Node, is_group, scripts
from chalkproof.prose.restating.building import Factors, with_values
from chalkproof.prose.restating.model import Pair


def as_means(left: Node, right: Node) -> Pair:
    """The subscript of a probability goes to its mean."""

    def mean(factors: Factors) -> tuple[Node, int] | None:
        base, below, above = scripts(factors[0])
        if not (factors[1:] and above == EMPTY and PROBABILITY.fullmatch(base.text)):
            return None
        if not is_group(factors[1], "()", "[]", "{}") or not _is_inequality(factors[1].children[0]):
            return None
        event, span = factors[1].children[0], factors[1].span
        operator = Node("name", "\\mathbb{E}", (), base.span)
        head = operator if below == EMPTY else Node("script", "", (operator, below, EMPTY), base.span)
        indicator = Node("group", "[]", (event,), span)
        return Node("product", "", (head, Node("group", "[]", (indicator,), span)), span), 2

    return with_values(left, mean), with_values(right, mean)


def _is_inequality(event: Node) -> bool:
    return event.kind == "relation" and all(sign in FLIPPED for sign in event.text.split())
