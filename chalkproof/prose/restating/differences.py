"""Restate an equation as one between the only parts in which its sides differ."""

from collections import Counter

from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.syntax import EMPTY, Node, core, is_mark, joined, parts, unsigned
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.restating.building import Factors
from chalkproof.prose.restating.model import Pair

_OPERATORS = ("\\sum", "\\int", "\\lim", "\\min", "\\max", "\\sup", "\\inf", "\\argmin", "\\argmax")


def differing_parts(left: Node, right: Node) -> Pair | None:
    """Those just inside the last operator or call that the sides share, without the terms that both have."""
    found = None
    while step := _inside(left, right):
        (left, right), is_barrier = step
        found = (left, right) if is_barrier else found
    if found is None or any(part.kind in ("list", "relation", "mark") for part in found):
        return None
    return None if _is_reordering(*found) else found


def _is_reordering(left: Node, right: Node) -> bool:
    """Out of its setting, nothing shows that a product is one of numbers."""
    first, second = (parts(unsigned(side), "product") for side in (left, right))
    return Counter(first) == Counter(second)


def _inside(left: Node, right: Node) -> tuple[Pair, bool] | None:
    """One level down, and whether what was left behind may have kept the step from being read."""
    if "sum" in (left.kind, right.kind):
        return _other_terms(left, right)
    if left.kind == right.kind == "product":
        return _other_factors(left.children, right.children)
    if (left.kind, left.text, len(left.children)) != (right.kind, right.text, len(right.children)):
        return None
    pairs = [
        (at, pair)
        for at, pair in enumerate(zip(left.children, right.children, strict=True))
        if pair[0] != pair[1]
    ]
    if len(pairs) != 1 or left.kind == "frac" and is_derivative(left):
        return None
    at, pair = pairs[0]
    # A script is seldom a value: `x_{ij}` is not `x_{ji}`.
    if left.kind == "script" and (at == 1 or at == 2 and left.children[0].text != "e"):
        return None
    return pair, left.kind in ("list", "relation")


def _other_terms(left: Node, right: Node) -> tuple[Pair, bool] | None:
    first, second = ([_signed(term) for term in parts(side, "sum")] for side in (left, right))
    common = Counter(first) & Counter(second)
    if not common or any(is_mark(term.children[0], "\\dots") for term in (*first, *second)):
        return None
    rests = [_without(terms, common.copy()) for terms in (first, second)]
    has_open_operator = any(_may_reach_on(term) for terms in (first, second) for term in terms[:-1])
    if not all(rests) or has_open_operator and first[0] != second[0]:
        return None
    return (joined("sum", rests[0]), joined("sum", rests[1])), True


def _signed(term: Node) -> Node:
    return term if term.kind == "signed" else Node("signed", "+", (term,), term.span)


def _without(terms: list[Node], common: Counter[Node]) -> list[Node]:
    kept = []
    for term in terms:
        common[term] -= 1
        kept += [term] * (common[term] < 0)
    return kept


def _may_reach_on(term: Node) -> bool:
    return any(map(_is_operator, parts(term.children[0], "product")))


def _other_factors(first: Factors, second: Factors) -> tuple[Pair, bool] | None:
    pairs = enumerate(zip(first, second, strict=False))
    at = next((at for at, (one, other) in pairs if one != other), None)
    if at is None:
        return None
    pair, before = (first[at], second[at]), first[at - 1] if at else EMPTY
    is_enclosed = all(core(each).kind in ("group", "frac", "root") for each in pair)
    if not is_enclosed or first[at + 1 :] != second[at + 1 :]:
        return _operands(first, second, at)
    is_called = core(before).kind in ("name", "mark") or is_derivative(before)
    if is_called and all(each.kind == "group" for each in pair):
        return ((pair[0].children[0], pair[1].children[0]), True) if pair[0].text == pair[1].text else None
    may_be_argument = core(before).kind == "name" and any(core(each).kind == "group" for each in pair)
    return _operands(first, second, at) if may_be_argument else (pair, is_called)


def _operands(first: Factors, second: Factors, shared: int) -> tuple[Pair, bool] | None:
    """Those of the last operator among the first so many factors, which both have."""
    operators = [at for at in range(shared) if _is_operator(first[at])]
    if not operators:
        return None
    ends = 2 * (first[-2:] == second[-2:] and first[-2].text in DIFFERENTIALS)
    bodies = [factors[operators[-1] + 1 : len(factors) - ends] for factors in (first, second)]
    return ((joined("product", bodies[0]), joined("product", bodies[1])), True) if all(bodies) else None


def _is_operator(factor: Node) -> bool:
    """A bare maximum is a function of the bracket after it."""
    return is_mark(core(factor), *_OPERATORS) and not is_mark(factor, "\\max", "\\min")
