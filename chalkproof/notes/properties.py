"""Hypotheses in words: a matrix is invertible, variables are independent, a point minimises."""

from dataclasses import replace

from chalkproof.formulas.calls import derived
from chalkproof.formulas.declarations import Adjectives
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.indices import range_domain
from chalkproof.formulas.lookup import find
from chalkproof.formulas.relations import conjunction, membership
from chalkproof.formulas.shapes import fitted, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, core, items, parts, scripts, spelling
from chalkproof.notes.adjectives import Description
from derive import build
from derive.terms import MATRIX_PROPERTIES, ONE, SCALAR, ZERO, Apply, Bind, Num, Op, Symbol, Term, Var
from derive.walk import children, subterms

EQUATIONS = frozenset(("nonzero", "unit", "centred"))
EQUAL_MOMENTS = 4
KINKS = ("abs", "sign", "floor", "ceil", "max", "min", "norm1", "norm_inf", "sqrt", "cases", "indicator")


def described(state: State, words: Description, subject: Node) -> Term:
    """All that the words say of an expression."""
    adjectives, found = words.adjectives, []
    for node in items(subject):
        if adjectives.properties & {"smooth", "convex"}:
            found += _function_bounds(state, adjectives, node)
            continue
        value = state.term(node)
        found += [
            operation(state, name, value) for name in MATRIX_PROPERTIES if name in adjectives.properties
        ]
        found += membership(
            value, replace(adjectives.domain, integer=adjectives.integer or adjectives.domain.integer)
        )
        found += [operation(state, "ne", value, ZERO)] if "nonzero" in words.says else []
        found += [operation(state, "eq", build.op("norm", value), ONE)] if "unit" in words.says else []
        found += [operation(state, "eq", build.op("expect", value), ZERO)] if "centred" in words.says else []
    if not found:
        raise Unreadable("the words say nothing that can be assumed")
    return conjunction(found)


def independent(state: State, written: list[Node]) -> Term:
    """A member of a family with an open index stands for all its members."""
    variables: dict[Term, None] = {}
    nodes = [item for node in written for item in items(node)]
    is_listing = any(node.kind == "mark" for node in nodes)
    for node in (node for node in nodes if node.kind != "mark"):
        found = find(state, node) if core(node).kind == "name" else None
        if found is None:
            raise Undeclared(spelling(node), node.span)
        symbol = found.entry.meaning
        if (
            not isinstance(symbol, Symbol)
            or not symbol.random
            or found.below != EMPTY
            or found.above != EMPTY
        ):
            raise Unreadable(f"${spelling(node)}$ is not a declared random variable", node.span)
        state.uses.add(found.key)
        is_whole = is_listing or all(index.kind == "name" for index in found.indices) and len(nodes) == 1
        is_whole = is_whole or any(
            index.kind == "name" and not state.declared(index.text) for index in found.indices
        )
        variables[Var(symbol) if is_whole else state.term(node)] = None
    return build.op("independent", *variables)


def equal_moments(state: State, written: list[Node]) -> Term:
    """What is used of variables being identically distributed: their first few moments agree."""
    variables = [term for term in children(independent(state, written)) if isinstance(term, Var)]
    if any(term.shape != SCALAR or len(term.symbol.ranges) > 1 for term in variables):
        raise Unreadable("only numbers with at most one index are read as identically distributed")
    found: list[Term] = []
    first = None
    for variable in variables:
        is_family = len(variable.indices) < len(variable.symbol.ranges)
        extent = variable.symbol.ranges[0] if is_family else None
        first = first or (replace(variable, indices=(extent.low,)) if extent else variable)
        index = Symbol("i", domain=range_domain(extent)) if extent else None
        member = replace(variable, indices=(Var(index),)) if index else variable
        for order in range(1, EQUAL_MOMENTS + 1) if member != first else ():
            equation = build.op("eq", _moment(member, order), _moment(first, order))
            found.append(Bind("forall", index, equation) if index else equation)
    return conjunction(found)


def _moment(variable: Term, order: int) -> Term:
    return build.op("expect", build.op("pow", variable, build.num(order)) if order > 1 else variable)


def function_of(state: State, node: Node) -> Var | Apply:
    """The function that `f` or `f(x)` names, at a fresh point."""
    head = parts(node, "product")[0]
    found = find(state, head) if scripts(head)[0].kind == "name" else None
    if found is None:
        raise Undeclared(spelling(head), head.span)
    meaning = found.entry.meaning
    shapes = meaning.arguments if isinstance(meaning, Symbol) else [p.shape for p in meaning.parameters]
    if len(shapes) != 1 or found.indices or len(parts(node, "product")) > 2:
        raise Unreadable(f"${spelling(node)}$ is not a function of one argument", node.span)
    state.uses.add(found.key)
    point = (Var(Symbol("u", shapes[0])),)
    call = Var(meaning, (), point) if isinstance(meaning, Symbol) else Apply(meaning, (), point)
    if call.shape != SCALAR:
        raise Unreadable(f"the value of ${spelling(node)}$ is not a number", node.span)
    return call


def _everywhere(body: Term, *points: Term) -> Term:
    for point in points:
        assert isinstance(point, Var)
        body = Bind("forall", point.symbol, body)
    return body


def _function_bounds(state: State, adjectives: Adjectives, node: Node) -> list[Term]:
    """The standard inequalities of a defined function that is assumed to be convex or smooth."""
    at_u = function_of(state, node)
    u, v = at_u.arguments[0], Var(Symbol("v", at_u.arguments[0].shape))
    at_v, step = replace(at_u, arguments=(v,)), build.sub(v, u)
    tangent = build.op("add", at_u, build.op("dot", derived(at_u, 1), step))
    constants = {name: state.term(constant) for name, constant in adjectives.constants}

    def curved(name: str) -> Term:
        half = build.op("div", constants[name], build.num(2))
        return build.op("add", tangent, build.op("mul", half, build.op("dot", step, step)))

    bounds = [build.op("ge", at_v, tangent)] if "convex" in adjectives.properties else []
    bounds += [
        build.op("ge" if name == "strong_convexity" else "le", at_v, curved(name)) for name in constants
    ]
    return [_everywhere(bound, u, v) for bound in bounds]


def extremal(state: State, point: Node, kind: str, function: Node) -> Term:
    anywhere = function_of(state, function)
    value = fitted(state, state.term(point), anywhere.arguments[0].shape, point.span, "a call")
    bound = build.op("le" if kind == "min" else "ge", replace(anywhere, arguments=(value,)), anywhere)
    return _everywhere(bound, anywhere.arguments[0])


def zero_gradient(extremum: Term) -> Term | None:
    """What follows at the extremum of a function that is differentiable everywhere."""
    assert isinstance(extremum, Bind) and isinstance(extremum.body, Op)
    best, anywhere = extremum.body.args
    terms = list(subterms(anywhere))
    powers = [term.args for term in terms if isinstance(term, Op) and term.name == "pow"]
    squared = {
        id(base) for base, power in powers if _is_even(power) and getattr(base, "name", "") in ("norm", "abs")
    }
    if any(_has_kink(term) and id(term) not in squared for term in terms):
        return None
    gradient = derived(best, 1)
    return build.op("eq", gradient, ZERO if gradient.shape == SCALAR else build.filled(ZERO, gradient.shape))


def _is_even(power: Term) -> bool:
    return isinstance(power, Num) and power.value > 0 and power.value % 2 == 0


def _has_kink(term: Term) -> bool:
    match term:
        case Op("pow", (_, power)):
            return not (isinstance(power, Num) and power.value.denominator == 1)
        case Op(name):
            return name in KINKS or name == "norm"
        case Var(symbol):
            return bool(symbol.arguments and not symbol.properties)
    return isinstance(term, Bind) and term.kind not in ("sum", "product")
