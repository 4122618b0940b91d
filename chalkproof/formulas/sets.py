"""Read a set of numbers, vectors or matrices as a type."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import whole_number
from chalkproof.formulas.linear import gap
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import EMPTY, Node, is_group, is_mark, items, joined, parts, scripts, spelling
from derive.build import infinite_sign
from derive.terms import NATURALS, ONE, REALS, SCALAR, SIZES, ZERO, Domain, Shape, Term

NUMBER_SETS = {"R": REALS, "N": NATURALS, "Z": INTEGERS}
MATRIX_SETS: dict[str, frozenset[str]] = {
    "M": frozenset(),
    "GL": frozenset({"invertible"}),
    "O": frozenset({"orthogonal"}),
}
AT_LEAST_ZERO = ("_+", "_0", "_\\ge 0", "_\\geq 0", "^\\ge 0", "^\\geq 0", "_0^+")
ABOVE_ZERO = ("^+", "_+ +", "_> 0", "^> 0", "_+^*")


@dataclass(frozen=True, slots=True)
class Type:
    shape: Shape = SCALAR
    domain: Domain = REALS
    properties: frozenset[str] = frozenset()
    arguments: tuple[Shape, ...] = ()


def set_type(state: State, node: Node) -> Type:
    if matrices := _named_matrices(state, node):
        return matrices
    base, below, above = scripts(node)
    if base.kind == "script":
        return replace(set_type(state, base), shape=_shape(state, above))
    lower, upper = spelling(below), spelling(above) if above.kind == "mark" else ""
    sign = (lower and f"_{lower}") + (upper and f"^{upper}")
    shape = SCALAR if upper else _shape(state, above)
    letter = re.fullmatch(r"\\math\w+\{([RNZS])\}|(R)", base.text)
    if letter and letter[1] == "S" and lower in ("", "+", "+ +") and base.text == "\\mathbb{S}":
        kind = {"": "symmetric", "+": "positive_semidefinite", "+ +": "positive_definite"}[lower]
        return Type(Shape(shape.rows, shape.rows), properties=frozenset(("symmetric", kind)))
    if letter and letter[1] != "S":
        return Type(shape, _signed(NUMBER_SETS[letter[1] or "R"], sign, node))
    if base.kind == "group" and not sign:
        return Type(shape, _listed(state, base.children[0]) if base.text == "{}" else _interval(state, base))
    raise Unreadable(f"the set ${spelling(node)}$ is not understood", node.span)


def _named_matrices(state: State, node: Node) -> Type | None:
    r"""`M_n(\mathbb{R})`, `M_{m \times n}(\mathbb{R})`, `GL_n(\mathbb{R})`, `GL(n)` or `O(n)`."""
    *head, last = parts(node, "product")
    if not head or not is_group(last, "()"):
        return None
    name = re.sub(r"\\\w+\{(\w+)\}", r"\1", "".join(scripts(factor)[0].text for factor in head))
    sizes = [item for item in items(last.children[0]) if item.text != "\\mathbb{R}"]
    below = scripts(head[-1])[1]
    sizes += [] if below == EMPTY else [below]
    is_real = len(sizes) == 1 and (name != "M" or "\\mathbb{R}" in spelling(last))
    if name not in MATRIX_SETS or not is_real:
        return None
    shape = _shape(state, sizes[0])
    square = Shape(shape.rows, shape.rows) if shape.columns == ONE else shape
    return Type(square, properties=MATRIX_SETS[name])


def _signed(domain: Domain, sign: str, node: Node) -> Domain:
    if not sign:
        return domain
    if domain.integer and sign in (*ABOVE_ZERO, "_+", "^*", "_\\ge 1", "_\\geq 1", "_1"):
        return SIZES
    if sign not in (*AT_LEAST_ZERO, *ABOVE_ZERO) or sign == "_0" and domain != NATURALS:
        raise Unreadable(f"the set ${spelling(node)}$ is not understood", node.span)
    return replace(domain, low=ZERO, low_open=sign in ABOVE_ZERO)


def crossed(node: Node, *others: str) -> list[Node]:
    r"""What `\times`, or one of the other marks, separates."""
    pieces: list[list[Node]] = [[]]
    for factor in parts(node, "product"):
        if is_mark(factor, "\\times", *others):
            pieces.append([])
        else:
            pieces[-1].append(factor)
    if not all(pieces):
        raise Unreadable("a factor of the product is missing", node.span)
    return [joined("product", piece) for piece in pieces]


def _shape(state: State, above: Node) -> Shape:
    if above == EMPTY:
        return SCALAR
    above = above.children[0] if is_group(above, "()") else above
    written = items(above) if above.kind == "list" else crossed(above, "*")
    if len(written) > 2:
        raise Unreadable("an array with more than two indices is not read", above.span)
    sizes = [replace(whole_number(state, node, size=True), span=None) for node in written]
    return Shape(sizes[0], sizes[1] if sizes[1:] else ONE)


def _interval(state: State, group: Node) -> Domain:
    ends = items(group.children[0])
    if is_group(group, "[]") and len(ends) == 1:
        return Domain(True, ONE, _last(state, ONE, ends[0]))
    if len(ends) != 2 or group.text not in ("()", "[]", "(]", "[)"):
        raise Unreadable(f"the set ${spelling(group)}$ is not understood", group.span)
    low, high = (None if infinite_sign(term) else term for term in map(state.term, ends))
    if any(end and end.shape != SCALAR for end in (low, high)):
        raise Unreadable("the ends of an interval must be numbers", group.span)
    return Domain(False, low, high, bool(low) and group.text[0] == "(", bool(high) and group.text[1] == ")")


def _listed(state: State, inside: Node) -> Domain:
    if any(is_mark(node, "\\dots") for node in inside.walk()):
        return counted(state, inside)
    values: list[Fraction] = []
    for item in items(inside):
        both = item.kind == "signed" and item.text == "\\pm"
        value = gap(state.term(item.children[0] if both else item), ZERO)
        if value is None:
            raise Unreadable("only numbers can be listed in a set", item.span)
        values += [-value, value] if both else [value]
    return Domain(all(value.denominator == 1 for value in values), values=tuple(sorted(set(values))))


def is_run(node: Node) -> bool:
    pieces = _around_dots(node)
    return node.kind == "list" or len(pieces) > 1 and "." not in pieces[0].text


def counted(state: State, listing: Node) -> Domain:
    r"""The integers of `1, 2, \dots, n` or `0, 1, \dots`."""
    written = [piece for item in items(listing) for piece in _around_dots(item)]
    dots = [k for k, node in enumerate(written) if is_mark(node, "\\dots")]
    if not dots and len(written) > 1:
        written, dots = [*written[:-1], EMPTY, written[-1]], [len(written) - 1]
        if gap(state.term(written[-1]), state.term(written[-3])) != 1:
            dots = []
    if len(dots) != 1 or dots[0] == 0:
        raise Unreadable("the list is not a run of integers", listing.span)
    first = [whole_number(state, node) for node in written[: dots[0]]]
    if any(gap(later, earlier) != 1 for earlier, later in zip(first, first[1:], strict=False)):
        raise Unreadable("the list is not a run of integers", listing.span)
    high = _last(state, first[0], written[-1]) if written[dots[0] + 1 :] else None
    return Domain(True, first[0], None if high is None or infinite_sign(high) else high)


def _last(state: State, first: Term, node: Node) -> Term:
    """A run from 1 that declares something is not empty. One in a formula or its quantifier may be."""
    declares = not (state.plan.roots or state.in_quantifier)
    return whole_number(state, node, size=first == ONE and (state.plan.infer or declares))


def _around_dots(item: Node) -> list[Node]:
    r"""The pieces of `1 \dots n-1`, which is parsed as a product inside a sum."""
    first, *others = parts(item, "sum")
    factors = parts(first, "product")
    position = next((k for k, factor in enumerate(factors) if is_mark(factor, "\\dots")), None)
    if position is None or item.kind == "mark":
        return [item]
    before = [joined("product", factors[:position])] if position else []
    after = (
        [joined("sum", [joined("product", factors[position + 1 :]), *others])]
        if factors[position + 1 :]
        else []
    )
    return [*before, factors[position], *after]
