"""From a tree to a term, by the kind of each node."""

from dataclasses import replace
from fractions import Fraction

from chalkproof.formulas import brackets
from chalkproof.formulas.calculus import differential
from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.dots import dotted, geometric
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import demand_integer
from chalkproof.formulas.linear import fraction
from chalkproof.formulas.products import product
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.shapes import fresh_indices, matched, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    Node,
    bound_names,
    core,
    free_names,
    introduced,
    is_group,
    is_mark,
    joined,
    parts,
    spelling,
    unsigned,
)
from chalkproof.formulas.tokenizer import MAX_DEPTH
from chalkproof.formulas.unknowns import opaque
from chalkproof.formulas.vocabulary import BOTH_SIGNS
from derive import build
from derive.terms import ONE, SCALAR, Bind, Num, Span, Term, Var

MAX_WORK = 20_000


def elaborate(state: State, node: Node) -> Term:
    if state.depth > 2 * MAX_DEPTH:
        raise Unreadable("the formula is nested too deeply", node.span)
    if state.plan.work > MAX_WORK:
        raise Unreadable("reading the formula takes too many attempts", node.span)
    state.depth += 1
    state.plan.work += 1
    try:
        return _by_kind(state, node)
    finally:
        state.depth -= 1


def _by_kind(state: State, node: Node) -> Term:
    match node.kind:
        case "number":
            return Num(Fraction(node.text), span=node.span)
        case "sum":
            return _sum(state, node)
        case "signed":
            return _signed(state, node, fold=True)
    return product(state, parts(node, "product"), _atom)


def _atom(state: State, node: Node) -> Term:
    base = core(node)
    if base.kind == "group":
        return brackets.bracketed(state, node)
    if base is not node:
        return rewrapped(state, _atom(state, base), node)
    match node.kind:
        case "number" | "signed" | "sum":
            return elaborate(state, node)
        case "frac":
            return operation(state, "div", *map(state.term, node.children), span=node.span)
        case "binomial" if state.plan.infer and node.children[1].kind == "list":
            return opaque(state, node)
        case "binomial":
            return _binomial(state, node)
        case "root":
            return _root(state, node)
        case "matrix":
            return brackets.matrix(state, node)
        case "cases":
            return brackets.cases(state, node)
    what = f"a {node.kind}" if node.kind in ("list", "relation") else f"`{spelling(node)}`"
    raise Unreadable(f"{what} is not a number, vector or matrix", node.span)


def _root(state: State, node: Node) -> Term:
    radicand = state.term(node.children[0])
    if ONE not in radicand.shape:
        raise Unreadable("the root of a matrix is not read", node.span)
    if len(node.children) == 1:
        return build.op("sqrt", radicand, span=node.span)
    degree = state.term(node.children[1])
    power = operation(state, "div", ONE, degree)
    may_be_negative = fraction(radicand) < 0 or not state.plan.infer and radicand.shape == SCALAR
    if isinstance(degree, Num) and degree.value % 2 == 1 and may_be_negative:
        size = build.op("pow", build.op("abs", radicand), power)
        return build.op("mul", build.op("sign", radicand), size, span=node.span)
    return operation(state, "pow", radicand, power, span=node.span)


def _binomial(state: State, node: Node) -> Term:
    """Over a number that counts nothing it is the coefficient of the binomial series."""
    top, bottom = map(state.term, node.children)
    value = fraction(top)
    if value >= 0 and value.denominator == 1:
        return operation(state, "binomial", top, bottom, span=node.span)
    index = fresh_indices()[1]
    factor = build.op("div", build.op("add", build.sub(top, Var(index)), ONE), Var(index))
    return Bind("product", index, factor, ONE, bottom, span=node.span)


def _signed(state: State, node: Node, fold: bool) -> Term:
    if node.text in BOTH_SIGNS:
        raise Unreadable("`\\pm` stands for two formulas", node.span)
    value = state.term(node.children[0])
    if node.text == "+":
        return value
    if fold and node.children[0].kind == "number" and isinstance(value, Num):
        return Num(-value.value, span=node.span)
    return build.op("neg", value, span=node.span)


def _sum(state: State, node: Node) -> Term:
    terms: list[Term | None] = []
    pending = node.children
    last_use = (
        {name: k for k, term in enumerate(pending) for name in free_names(term)}
        if _has_operator(node)
        else {}
    )
    while pending:
        first, pending = _extended(state, pending, last_use, len(node.children) - len(pending))
        if is_mark(unsigned(first), "\\dots"):
            terms.append(None)
        else:
            terms.append(
                _signed(state, first, fold=not terms) if first.kind == "signed" else state.term(first)
            )
    if None in terms:
        return _dotted_sum(state, terms, node.span)
    values = [term for term in terms if term]
    return operation(state, "add", *values, span=node.span) if len(values) > 1 else values[0]


def _dotted_sum(state: State, terms: list[Term | None], span: Span) -> Term:
    matched(state, [term for term in terms if term], span)  # gives an identity matrix its size
    try:
        value = dotted(state, "sum", terms, span)
    except Unreadable:
        if (series := geometric(terms, span)) is None:
            raise
        state.doubts += ["two numbers and dots are taken for a geometric series"] * (len(terms) == 3)
        return series
    if state.plan.infer and isinstance(value, Bind) and value.low == ONE and value.high:
        demand_integer(state, value.high, size=True)  # its first term is written out
    return value


def _has_operator(node: Node) -> bool:
    return any(
        core(factor).kind == "mark" for term in node.children for factor in parts(unsigned(term), "product")
    )


def _extended(
    state: State, terms: tuple[Node, ...], last_use: dict[str, int], start: int
) -> tuple[Node, tuple[Node, ...]]:
    """The first term, with the later ones that belong under its big operator, and the terms that are left."""
    first = terms[0]
    factors = parts(unsigned(first), "product")
    for position, factor in enumerate(factors[:-1]):
        if is_mark(core(factor), "\\int") and differential(factors[position + 1 :]) is None:
            return _with_integrand(first, position, terms[1:])
        if _may_take_later_terms(factor, factors[position + 1 :], terms[1:]):
            state.doubts.append("a derivative with no brackets is taken to end at the next plus or minus")
        own = set(introduced(factor))
        reach = max([0, *(last_use.get(name, 0) - start for name in own)])
        if state.plan.infer and _comes_again(factors[: position + 1], terms[1 : reach + 1]):
            break
        if terms[reach + 1 :] and _takes_all(state, factor, terms[reach + 1 :]):
            return _regrouped(first, position, terms[1:], ()), ()
        if reach and _reaches(state, factor, own & set().union(*map(free_names, terms[1 : reach + 1]))):
            return _regrouped(first, position, terms[1 : reach + 1], ()), terms[reach + 1 :]
    return first, terms[1:]


def _may_take_later_terms(factor: Node, operand: tuple[Node, ...], later: tuple[Node, ...]) -> bool:
    is_operator = is_derivative(factor) and (
        core(factor).kind == "mark" or core(factor).children[0].kind != "product"
    )
    if not (is_operator and later) or any(is_group(core(node), "()", "[]", "{}") for node in operand[:2]):
        return False
    return not any(is_derivative(node) for term in later for node in term.walk())


def _comes_again(factors: tuple[Node, ...], later: tuple[Node, ...]) -> bool:
    """Where a later term has the very same operator, the first one has ended."""
    operators = {factor for factor in factors if introduced(factor)}
    return any(not operators.isdisjoint(parts(unsigned(term), "product")) for term in later)


def _takes_all(state: State, operator: Node, later: tuple[Node, ...]) -> bool:
    """A constant after an argmin may be part of the objective, or be added to the point."""
    marks = ("\\argmin", "\\argmax")
    if not is_mark(core(operator), *marks) or any(is_mark(n, *marks) for term in later for n in term.walk()):
        return False
    readings = ("the later terms in the objective", "them added to the point")
    return state.plan.infer or not state.choose(operator.span, *readings)


def _reaches(state: State, operator: Node, shared: set[str]) -> bool:
    """A later term that uses the index belongs to a sum, unless the name also has a value outside it."""
    if any(name in state.local for name in shared):
        return False
    written = operator.children[1]
    if (
        written.kind == "relation"
        and written.text in ("ne", "lt", "le", "gt", "ge")
        and shared != {spelling(written.children[0])}
    ):
        return False
    is_open = any(state.declared(name) or name in state.plan.quantified for name in shared)
    is_open = is_open and is_mark(core(operator), "\\sum", "\\prod")
    is_open = is_open or _is_free_elsewhere(state, operator, shared)
    return not (
        is_open and state.choose(operator.span, "the later terms under the operator", "them outside it")
    )


def _is_free_elsewhere(state: State, operator: Node, shared: set[str]) -> bool:
    others = [root for root in state.plan.roots if not root.span[0] <= operator.span[0] < root.span[1]]
    return any(shared & _free_in_terms(root) for root in others)


def _free_in_terms(node: Node) -> set[str]:
    """The free names, apart from those that any big operator in the node introduces."""
    return free_names(node) - bound_names(node)


def _with_integrand(first: Node, position: int, later: tuple[Node, ...]) -> tuple[Node, tuple[Node, ...]]:
    for count, term in enumerate(later):
        factors = parts(unsigned(term), "product")
        if cut := differential(factors):
            last = replace(term, children=(joined("product", factors[:cut]),))
            return _regrouped(first, position, (*later[:count], last), factors[cut:]), later[count + 1 :]
    return first, later


def _regrouped(first: Node, position: int, taken: tuple[Node, ...], closing: tuple[Node, ...]) -> Node:
    if first.kind == "signed":
        inner = _regrouped(first.children[0], position, taken, closing)
        return replace(first, children=(inner,), span=(first.span[0], inner.span[1]))
    factors = first.children
    body = joined("sum", [joined("product", factors[position + 1 :]), *taken])
    return joined("product", [*factors[: position + 1], body, *closing])
