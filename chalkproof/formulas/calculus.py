"""Limits, integrals, and a bar that evaluates an expression at a point."""

from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas.binders import bound_symbol
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.differentiation import vet_held_inputs
from chalkproof.formulas.domains import require_range_in_domain
from chalkproof.formulas.doubts import GUESSED_RANGE
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import is_bold, is_integer
from chalkproof.formulas.lookup import entry_for, shape_of
from chalkproof.formulas.shapes import fitted, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_group,
    is_mark,
    items,
    joined,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.unknowns import opaque
from chalkproof.formulas.vocabulary import DIFFERENTIALS, FUNCTION_COMMANDS
from derive import build
from derive.build import infinite_sign
from derive.terms import (
    INFINITY,
    NATURALS,
    REALS,
    SCALAR,
    At,
    Bind,
    Definition,
    Domain,
    Span,
    Symbol,
    Term,
    Var,
)

_MEASURES = ("\\mu", "\\nu", "\\lambda", "\\pi", "\\mathbb{P}", *"PQFVAS")
# Functions and processes, against which an integral is one of Stieltjes or Ito.
INTEGRATORS = (*"fgFGBW",)
_PROCESSES = ("W_t", "W_s", "B_t", "B_s")
UNIT = Node("number", "1")


def limit(state: State, head: Node, rest: Factors) -> Term:
    below = scripts(head)[1]
    if below.kind != "relation" or below.text != "to" or not rest:
        raise Unreadable("the limit does not say what tends to what", head.span)
    name, body = spelling(below.children[0]), joined("product", rest)
    goal, _, side = scripts(below.children[1])
    is_sided = spelling(side) in ("+", "-")
    target = state.term(goal if is_sided else below.children[1])
    if target.shape != SCALAR or scripts(below.children[0])[0].kind != "name":
        raise Unreadable("only the limit in a number is read", below.span)
    counts = target == INFINITY and _counts(state, name, body)
    symbol = bound_symbol(state, name, body, SCALAR, NATURALS if counts else REALS)
    towards = spelling(side) if is_sided else _side_inside_domain(state, name, target)
    where = build.op("gt" if towards == "+" else "lt", Var(symbol), target) if towards else None
    with state.binding({name: symbol}):
        value, span = state.term(body), (head.span[0], body.span[1])
    _vet_defined_variable(state, name, value, span)
    return Bind("limit", symbol, value, None, target, where, span=span)


def _declared_domain(state: State, name: str) -> Domain:
    entry = state.declared(name)
    return entry.meaning.domain if entry and isinstance(entry.meaning, Symbol) else REALS


def _side_inside_domain(state: State, name: str, target: Term) -> str:
    """An end of the declared range is approached from within. In prose a bound may be one case of two."""
    domain = REALS if state.plan.infer else _declared_domain(state, name)
    return "" if domain.integer else "+" if domain.low == target else "-" if domain.high == target else ""


def _vet_defined_variable(state: State, name: str, body: Term, span: Span) -> None:
    entry = state.declared(name)
    if entry and isinstance(entry.meaning, Definition) and not entry.meaning.parameters:
        vet_held_inputs(state, entry.meaning, body, span)


def _counts(state: State, name: str, body: Node) -> bool:
    """Does the variable of a limit at infinity run along the integers?"""
    if state.declared(name):
        return is_integer(state.declared(name))
    for node in body.walk():
        base, below, above = scripts(node)
        if name in names(below) or base.kind == "mark" and name in names(above):
            return True
    return is_index_letter(name) or name in ("N", "M", "T", "K") or name in state.scope.indices


def differential(factors: Factors) -> int | None:
    """Where the `d` of the integral stands, past those of the integrals inside it."""
    positions = [
        k
        for k in range(len(factors) - 1)
        if factors[k].kind == "name"
        and factors[k].text in DIFFERENTIALS
        and scripts(factors[k + 1])[0].kind == "name"
    ]
    for count, position in enumerate(positions):
        inner = sum(is_mark(scripts(factor)[0], "\\int") for factor in factors[:position])
        is_factor = (
            not inner
            and count + 1 < len(positions)
            and not any(
                is_mark(scripts(factor)[0], "\\int") for factor in factors[position : positions[count + 1]]
            )
        )
        if count >= inner and not is_factor:
            return position
    return None


def integral(state: State, head: Node, rest: Factors) -> tuple[Term, Factors]:
    _, below, above = scripts(head)
    rest = _differential_out_of_fraction(_differential_out_of_sign(rest))
    position = differential(rest)
    if position is None:
        raise Unreadable("the integral has no differential", head.span)
    if (
        position == 0
        and spelling(rest[1]) in names(Node("product", "", rest[2:]))
        and not differential(rest[2:])
    ):
        rest, position = (*rest[2:], *rest[:2]), len(rest) - 2  # the differential comes first
    factors = rest[: position - is_mark(rest[position - 1], "\\cdot")] if position else ()
    name, body = spelling(rest[position + 1]), joined("product", factors or (UNIT,))
    span = (head.span[0], rest[position + 1].span[1])
    low: Term | None = None
    high: Term | None = None
    if below != EMPTY and above != EMPTY:
        start = below.children[1] if below.kind == "relation" and below.text == "eq" else below
        low, high = state.term(start), state.term(above)
    elif spelling(below) == "\\mathbb{R}" or state.plan.infer:
        low, high = build.op("neg", INFINITY), INFINITY
        state.doubts += [] if spelling(below) == "\\mathbb{R}" else [GUESSED_RANGE]
    elif below != EMPTY or above != EMPTY:
        raise Unreadable("the range of the integral is not understood", head.span)
    if low is None and not _is_outside_integrals(state, name):
        state.doubts.append(GUESSED_RANGE)
        if sum(is_mark(node, "\\int") for node in state.plan.nodes) == 1:  # No antiderivative is constant.
            domain = _declared_domain(state, name)
            low, high = domain.low or build.op("neg", INFINITY), domain.high or INFINITY
        elif _has_term_beside_integrals(state):
            raise Unreadable("the integrals may be antiderivatives, or run over the whole range", span)
    if low is None:
        variable = state.term(rest[position + 1])
        if not isinstance(variable, Var) or variable.indices or variable.shape != SCALAR:
            raise Unreadable("only an integral over a number is read", span)
        return Bind("integral", variable.symbol, state.term(body), span=span), rest[position + 2 :]
    if high is None or low.shape != SCALAR or high.shape != SCALAR:
        raise Unreadable("the limits of an integral must be numbers", head.span)
    entry = entry_for(state, name)
    is_wide = (
        is_bold(name)
        or scripts(below)[2] != EMPTY
        and above == EMPTY
        or bool(entry and above == EMPTY and shape_of(entry.meaning) != SCALAR)
    )
    is_path = not entry and scripts(rest[position + 1])[0].text in INTEGRATORS
    is_process = name in _PROCESSES or name in ("W", "B") and spelling(above) in ("t", "T")
    is_absent = is_process or (name not in spelling(body) if is_path else name not in names(body))
    is_measure = is_absent and (is_path and body != UNIT or name in _MEASURES and EMPTY in (below, above))
    if (is_wide or is_measure) and state.plan.infer:
        position += bool(rest[position + 2 :]) and is_measure and is_group(rest[position + 2], "()")
        return opaque(state, joined("product", (head, *rest[: position + 2]))), rest[position + 2 :]
    if is_wide or is_measure and is_path:
        raise Unreadable("only an integral over a number is read", span)
    symbol = bound_symbol(state, name, body)
    with state.binding({name: symbol}):
        integrand = state.term(body)
        require_range_in_domain(state, symbol, low, high, span)
    _vet_defined_variable(state, name, integrand, span)
    return Bind("integral", symbol, integrand, low, high, span=span), rest[position + 2 :]


def _is_outside_integrals(state: State, name: str) -> bool:
    """Is the variable, or a name that was defined by it, written outside every integral of the formula?"""
    spans = [
        (factor.span[0], node.span[1])
        for node in state.plan.nodes
        for factor in (node.children if node.kind == "product" else ())
        if is_mark(scripts(factor)[0], "\\int")
    ]
    tied = state.scope.dependents([name])
    written = (node.span[0] for node in state.plan.nodes if node.kind == "name" and node.text in tied)
    return any(not any(start <= at < end for start, end in spans) for at in written)


def _has_term_beside_integrals(state: State) -> bool:
    """Such a term counts only if the integrals are definite, unless it is the constant of integration."""

    def integrates(node: Node) -> bool:
        return any(is_mark(part, "\\int") for part in node.walk())

    sums = (node for node in state.plan.nodes if node.kind == "sum" and integrates(node))
    terms = (term for node in sums for term in node.children)
    return any(
        not (integrates(term) or _ends_an_integral(term) or spelling(term) in ("+C", "+c")) for term in terms
    )


def _ends_an_integral(term: Node) -> bool:
    return any(differential(node.children) for node in term.walk() if node.kind == "product")


def _differential_out_of_sign(factors: Factors) -> Factors:
    """A minus that starts the integrand is parsed with all that follows it."""
    signed = factors[0] if len(factors) == 1 and factors[0].kind == "signed" else None
    inner = parts(signed.children[0], "product") if signed else ()
    if signed and (position := differential(inner)):
        return (replace(signed, children=(joined("product", inner[:position]),)), *inner[position:])
    return factors


def _differential_out_of_fraction(factors: Factors) -> Factors:
    for k, factor in enumerate(factors) if differential(factors) is None else ():
        top = parts(factor.children[0], "product") if factor.kind == "frac" else ()
        if len(top) > 1 and differential(top[-2:]) == 0:
            quotient = Node(
                "frac", "", (joined("product", top[:-2] or (UNIT,)), factor.children[1]), factor.span
            )
            return (*factors[:k], quotient, *top[-2:], *factors[k + 1 :])
    return factors


def evaluated(state: State, body: Node, below: Node, above: Node) -> Term | None:
    """`f|_{x=a}` is the value at a point, and `[f]_a^b` the difference of two, if the variable is clear."""
    settings = [item.children for item in items(below) if item.kind == "relation" and item.text == "eq"]
    if not settings and above != EMPTY and (variable := _antiderivative_variable(state, body)):
        settings = [(Node("name", variable), below)]
    if not settings or len(settings) != len(items(below)) or above != EMPTY and len(settings) > 1:
        return None
    values = {spelling(name): state.term(value) for name, value in settings}
    symbols: dict[str, Symbol] = {}
    for name, value in values.items():
        entry = entry_for(state, name)
        symbols[name] = bound_symbol(state, name, body, shape_of(entry.meaning) if entry else value.shape)
    with state.binding(symbols):
        inside = result = state.term(body)
    for name, symbol in symbols.items():
        result = _at(state, result, symbol, values[name])
    if above == EMPTY:
        return result
    upper = _at(state, inside, symbol, state.term(above.children[1] if above.kind == "relation" else above))
    return operation(state, "add", upper, build.op("neg", result), span=(body.span[0], above.span[1]))


def _antiderivative_variable(state: State, body: Node) -> str | None:
    """That of an integral in the same formula, or else the one name that has no value, or else `x`."""
    written = [name for name in names(body) if name not in ("e", "\\pi", *FUNCTION_COMMANDS)]
    products = [node.children for node in state.plan.nodes if node.kind == "product"]
    integrated = [
        name.text for factors in products for d, name in pairwise(factors) if d.text in DIFFERENTIALS
    ]
    unknown = [name for name in written if not state.declared(name)]
    usual = ["x"] if "x" in unknown else []
    for candidates in ([name for name in written if name in integrated], unknown, usual):
        if len(candidates) == 1:
            return candidates[0]
    return None


def _at(state: State, body: Term, symbol: Symbol, point: Term) -> Term:
    if infinite_sign(point):
        return Bind("limit", symbol, body, None, point)
    return At(body, symbol, fitted(state, point, symbol.shape, point.span, "an evaluation"))
