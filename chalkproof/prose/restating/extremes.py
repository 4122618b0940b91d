"""Restate a supremum or infimum over any set as the greatest or least of finitely many values."""

from dataclasses import replace

from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_mark,
    items,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from chalkproof.prose.names import letters
from chalkproof.prose.restating.building import Factors, bracket, substituted, with_values
from chalkproof.prose.restating.model import Pair

_FINITE = {"\\sup": "\\max", "\\max": "\\max", "\\inf": "\\min", "\\min": "\\min"}


def over_members(left: Node, right: Node) -> Pair | None:
    """What holds for each finite set, and claims no member of it, holds for a bounded one."""
    operators = (scripts(node) for side in (left, right) for node in side.walk() if node.kind == "script")
    moving = letters(*(_first_side(below) for base, below, _ in operators if base.kind == "mark"))
    numbered: set[str] = set()

    def with_members(tree: Node, depth: int) -> Node:
        def extreme(factors: Factors) -> tuple[Node, int] | None:
            base, below, above = scripts(factors[0])
            if not is_mark(base, *_FINITE) or above != EMPTY or not factors[1:]:
                return None
            body = Node("product", "", factors[1:], factors[1].span) if factors[2:] else factors[1]
            variable = _variable(below, body)
            if variable is None or (letters(below) - letters(variable)) & moving:
                return None
            numbered.update(letters(variable))
            sign, member = _numbered(base, below, variable, depth)
            inside = with_members(substituted(body, variable, member), depth + 1)
            return Node("product", "", (sign, bracket(inside)), base.span), len(factors)

        return with_values(tree, extreme)

    pair = with_members(left, 0), with_members(right, 0)
    # A later term that has the variable belongs under the operator.
    return pair if numbered.isdisjoint(letters(*pair)) else None


def _numbered(operator: Node, below: Node, variable: Node, depth: int) -> tuple[Node, Node]:
    """The operator over the numbers of the members of its set, and one member."""
    is_named = below.text == "in" and below.children[0] == variable
    space = spelling(below.children[1] if is_named else below)
    index = Node("name", scripted("\\jmath", space) + "'" * depth, (), below.span)
    family = Node("name", scripted(core(variable).text, space), (), below.span)
    first = Node("relation", "eq", (index, Node("number", "1")), below.span)
    sign = Node("script", "", (replace(operator, text=_FINITE[operator.text]), first, EMPTY), operator.span)
    return sign, Node("script", "", (family, EMPTY, bracket(index)), below.span)


def _first_side(below: Node) -> Node:
    return parts(items(below)[0], "relation")[0] if below != EMPTY else EMPTY


def _variable(below: Node, body: Node) -> Node | None:
    """The one name of the subscript that the body has, and has only whole."""
    first = _first_side(below)
    own = [name for name in names(first) if name in names(body)]
    if len(own) != 1 or len(items(below)) > 1 or is_index_letter(own[0]):
        return None
    letter = Node("name", own[0])
    variable = first if spelling(first) == f"{own[0]}'" else letter
    has_parts = any(scripts(node)[0] == letter and scripts(node)[1] != EMPTY for node in body.walk())
    return (
        None if has_parts or plain(letter.text) in letters(substituted(body, variable, EMPTY)) else variable
    )
