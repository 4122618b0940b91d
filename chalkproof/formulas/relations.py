"""Propositions: relations between terms, membership of a set, and their connectives."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas import unknowns
from chalkproof.formulas.errors import UNCLEAR_COMMA, Unreadable
from chalkproof.formulas.sets import counted, is_run, set_type
from chalkproof.formulas.shapes import fitted, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node, is_mark, items, joined, parts, scripts
from chalkproof.formulas.vocabulary import BOTH_SIGNS
from derive import build
from derive.build import TRUE
from derive.terms import INFINITY, SCALAR, ZERO, Bind, Domain, Num, Op, Span, Term, Var
from derive.walk import subterms

UNASSERTED = ("approx", "propto", "sim", "assign", "to", "colon", "subset", "other")
DEFINITE = {"succeq": "positive_semidefinite", "succ": "positive_definite"}


def conjunction(terms: Sequence[Term], name: str = "and") -> Term:
    return build.op(name, *terms) if len(terms) > 1 else terms[0] if terms else TRUE


def with_finite_as_defined(fact: Term) -> Term:
    r"""Of `E[X^2] < \infty` an example can show only that it has a value. A series must converge."""
    match fact:
        case Op("and", parts):
            return replace(fact, args=tuple(map(with_finite_as_defined, parts)))
        case Op("lt", (value, end)) if end == INFINITY and not any(
            term == INFINITY or isinstance(term, Bind) and term.kind != "sum" for term in subterms(value)
        ):
            return replace(fact, name="le", args=(value, value))
    return fact


def is_proposition(node: Node) -> bool:
    return node.kind in ("relation", "logic") or node.kind == "group" and is_proposition(node.children[0])


def proposition(state: State, node: Node) -> Term:
    if node.kind == "list" and node.text == ",":
        if any(child.kind == "logic" and child.text == "or" for child in node.children):
            raise Unreadable(UNCLEAR_COMMA, node.span)
        if all(map(is_proposition, node.children)):
            if any(a.children[-1].kind == b.children[0].kind == "name" for a, b in pairwise(node.children)):
                state.doubts.append("the bounds around a comma are taken for one name each")
            return conjunction([proposition(state, child) for child in node.children])
    elif node.kind == "group":
        return proposition(state, node.children[0])
    elif node.kind == "logic":
        terms = [proposition(state, child) for child in node.children]
        if node.text == "implied_by":
            return build.op("implies", *reversed(terms), span=node.span)
        return build.op(node.text, *terms, span=node.span)
    elif node.kind == "relation":
        links = zip(node.children, node.text.split(), node.children[1:], strict=False)
        return conjunction([link(state, *sides) for sides in links])
    raise Unreadable("a relation is expected here", node.span)


def link(state: State, left: Node, name: str, right: Node) -> Term:
    span = (left.span[0], right.span[1])
    if name in ("implies", "implied_by", "iff", "or"):
        return proposition(state, joined("logic", [left, right], name))
    if name in UNASSERTED:
        return _unasserted(state, left, name, right)
    if name == "eq" and left.kind == "name" and is_run(right):
        return conjunction(membership(state.term(left), counted(state, right)))
    if name in ("in", "notin"):
        inside = conjunction([_member(state, item, right, span) for item in items(left)])
        return inside if name == "in" else build.op("not", inside, span=span)
    if _has_both_signs(left) or _has_both_signs(right):
        return _for_both_signs(state, left, name, right)
    if any(is_mark(factor, "\\bmod") for factor in parts(parts(right, "sum")[-1], "product")):
        state.doubts.append("`mod` is taken for a remainder, and not for a congruence")
    if name == "eq" and len(items(left)) > 1:
        raise Unreadable("a list is not a side of an equation", left.span)
    is_bound = name in ("lt", "le", "gt", "ge") and all(
        scripts(item)[0].kind == "name" for item in items(right)
    )
    values = [state.term(item) for item in items(left)]
    others = [state.term(item) for item in (items(right) if is_bound else [right])]
    return conjunction([compared(state, value, name, other, span) for value in values for other in others])


def _has_both_signs(node: Node) -> bool:
    return any(part.text in BOTH_SIGNS for part in node.walk())


def _for_both_signs(state: State, left: Node, name: str, right: Node) -> Term:
    r"""With `\pm` on each side the upper and the lower formula both hold. On the right alone, either does."""

    def signed(node: Node, row: int) -> Node:
        children = tuple(signed(child, row) for child in node.children)
        return replace(
            node, text=BOTH_SIGNS[node.text][row] if node.text in BOTH_SIGNS else node.text, children=children
        )

    is_paired = _has_both_signs(left) and _has_both_signs(right)
    if not is_paired and (name not in ("eq", "define") or _has_both_signs(left)):
        raise Unreadable("`\\pm` on this side alone has no one meaning", left.span)
    if not is_paired and (
        state.plan.infer or sum(n.text in BOTH_SIGNS for n in (*left.walk(), *right.walk())) > 1
    ):
        state.doubts.append("`\\pm` is taken for one of two exact values")
    both = [link(state, signed(left, row), name, signed(right, row)) for row in (0, 1)]
    return conjunction(both, "and" if is_paired else "or")


def _unasserted(state: State, left: Node, name: str, right: Node) -> Term:
    state.asserts = False
    if name in ("approx", "propto", "assign"):
        state.term(left)
        state.term(right)
    return TRUE


def compared(state: State, left: Term, name: str, right: Term, span: Span) -> Term:
    if name in ("preceq", "prec"):
        left, name, right = right, name.replace("prec", "succ"), left
    if name in DEFINITE and any(
        side.shape.rows == side.shape.columns and side.shape != SCALAR for side in (left, right)
    ):
        difference = (
            left if _is_zero(right) else operation(state, "add", left, build.op("neg", right), span=span)
        )
        return operation(state, DEFINITE[name], difference, span=span)
    name = {"succeq": "ge", "succ": "gt", "define": "eq"}.get(name, name)
    if name not in ("eq", "ne"):
        left, right = _spread(left, right), _spread(right, left)
        if left.shape != SCALAR and left.shape.rows == left.shape.columns:
            state.doubts.append("an inequality of square matrices may be meant for their definiteness")
    return operation(state, name, left, right, span=span)


def _is_zero(term: Term) -> bool:
    return term == ZERO or isinstance(term, Op) and term.name == "filled" and term.args == (ZERO,)


def _spread(bound: Term, other: Term) -> Term:
    """A plain number or name as a bound on a vector bounds each entry."""
    unsigned = bound.args[0] if isinstance(bound, Op) and bound.name == "neg" else bound
    is_plain = isinstance(unsigned, Num | Var) and bound.shape == SCALAR and isinstance(other, Var)
    return build.filled(bound, other.shape, bound.span) if is_plain and other.shape != SCALAR else bound


def _member(state: State, item: Node, written: Node, span: Span) -> Term:
    try:
        kind = set_type(state, written)
    except Unreadable:
        if not state.plan.infer:
            raise
        return build.op("gt", unknowns.opaque(state, Node("relation", "in", (item, written), span)), ZERO)
    value = fitted(state, state.term(item), kind.shape, span, "a membership")
    properties = [operation(state, name, value, span=span) for name in sorted(kind.properties)]
    return conjunction(properties or membership(value, kind.domain))


def membership(value: Term, domain: Domain) -> list[Term]:
    """The conditions under which each entry of a value lies in a domain."""

    def spread(number: Term) -> Term:
        return number if value.shape == SCALAR else build.filled(number, value.shape)

    if domain.values and value.shape == SCALAR:
        return [conjunction([build.op("eq", value, Num(member)) for member in domain.values], "or")]
    if domain.values:
        product: Term = spread(build.num(1))
        for member in domain.values:
            product = build.op("hadamard", product, build.sub(value, spread(Num(member))))
        return [build.op("eq", product, spread(ZERO))]
    found: list[Term] = []
    if domain.integer and not (isinstance(value, Var) and value.symbol.domain.integer):
        found.append(build.op("eq", build.op("floor", value), value))
    if domain.low:
        found.append(build.op("lt" if domain.low_open else "le", spread(domain.low), value))
    if domain.high:
        found.append(build.op("lt" if domain.high_open else "le", value, spread(domain.high)))
    return found
