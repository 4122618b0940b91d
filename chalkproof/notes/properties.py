"""Hypotheses in words: a matrix is invertible, a function is convex, a point minimises."""

from dataclasses import replace
from functools import partial

from chalkproof.formulas.calls import derived, ranges_of
from chalkproof.formulas.declarations import Adjectives
from chalkproof.formulas.domains import demands
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.indices import index
from chalkproof.formulas.inference import POSITIVE
from chalkproof.formulas.lookup import find
from chalkproof.formulas.relations import conjunction, membership
from chalkproof.formulas.scope import Entry
from chalkproof.formulas.shapes import fitted, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, is_group, items, parts, scripts, spelling
from chalkproof.formulas.templates import stated
from chalkproof.notes import members
from chalkproof.notes.adjectives import OF_EACH, Description
from derive import build
from derive.analysis.conditioning import KINKS, is_random
from derive.terms import (
    MATRIX_PROPERTIES,
    ONE,
    REALS,
    SCALAR,
    ZERO,
    Apply,
    Bind,
    Domain,
    Num,
    Op,
    Symbol,
    Term,
    Var,
)
from derive.walk import subterms


def described(state: State, words: Description, subject: Node) -> Term:
    """All that the words say of an expression."""
    adjectives, written = words.adjectives, items(subject)
    if adjectives.properties & {"smooth", "convex"}:
        sign = -1 if "concave" in words.says else 1
        return conjunction(
            [bound for node in written for bound in _function_bounds(state, adjectives, node, sign)]
        )
    is_listing = any(node.kind == "mark" for node in written)
    values = (
        members.general(members.variables(state, written))
        if is_listing
        else [(state.term(node), ()) for node in written]
    )
    found = [
        members.for_all(fact, indices) for value, indices in values for fact in _facts(state, words, value)
    ]
    if not found:
        raise Unreadable("the words say nothing that can be assumed")
    return conjunction(found)


def _facts(state: State, words: Description, value: Term) -> list[Term]:
    if "diagonal" in words.adjectives.properties | _properties_of(value):
        words = _of_the_diagonal(words)
    if not words.says.isdisjoint(("centred", "standard")) and not is_random(value):
        raise Unreadable("a mean or a variance in words is read only of a random variable")
    if {"unit", "orthogonal"} <= words.says and ONE not in value.shape:
        raise Unreadable('of matrices, say "orthogonal" or "with orthonormal columns"')
    adjectives = words.adjectives
    found = [operation(state, name, value) for name in MATRIX_PROPERTIES if name in adjectives.properties]
    domain = replace(adjectives.domain, integer=adjectives.integer or adjectives.domain.integer)
    if adjectives.domain != REALS and value.shape.rows == value.shape.columns != ONE:
        state.doubts.append("the sign of a square matrix may be meant for its definiteness")
    formulas = [formula for name, (_, formula) in OF_EACH.items() if name in words.says]
    return [
        *found,
        *membership(value, domain),
        *(members.said(state, formula, value) for formula in formulas),
    ]


def _properties_of(value: Term) -> frozenset[str]:
    return value.symbol.properties if isinstance(value, Var) else frozenset()


def _of_the_diagonal(words: Description) -> Description:
    """The entries of a diagonal matrix that are called positive are those on its diagonal."""
    adjectives = words.adjectives
    if "positive_entries" not in words.says and adjectives.domain != POSITIVE:
        return words
    definite = replace(adjectives, properties=adjectives.properties | {"positive_definite"}, domain=REALS)
    return replace(words, adjectives=definite, says=words.says - {"positive_entries"})


def of_pair(formula: str, written: list[Node], state: State) -> Term:
    return members.said(state, formula, *map(state.term, written))


def lipschitz(function: Node, constant: Node, state: State) -> Term:
    """The bound on the differences of a function, and on its gradient if it has one."""
    at_u, bound = function_of(state, function), state.term(constant)
    u, v = at_u.arguments[0], Var(Symbol("v", at_u.arguments[0].shape))
    rise = build.sub(at_u, replace(at_u, arguments=(v,)))
    found = [_everywhere(stated(state, r"|x| \le z \|y\|", rise, build.sub(u, v), bound), u, v)]
    if isinstance(at_u, Var) and at_u.symbol.properties:
        found.append(_everywhere(stated(state, r"\|x\| \le y", derived(at_u, 1), bound), u))
    return conjunction(found)


def function_of(state: State, node: Node, is_total: bool = True, may_be_member: bool = False) -> Var | Apply:
    """The function that `f` or `f(x)` names, at a fresh point."""
    head = parts(node, "product")[0]
    found = find(state, head) if scripts(head)[0].kind == "name" else None
    if found is None:
        raise Undeclared(spelling(head), head.span)
    meaning = found.entry.meaning
    shapes = meaning.arguments if isinstance(meaning, Symbol) else [p.shape for p in meaning.parameters]
    is_one = not found.indices or may_be_member and isinstance(meaning, Symbol)
    if len(shapes) != 1 or not is_one or found.above != EMPTY or not is_plain_call(node):
        raise Unreadable(f"${spelling(node)}$ is not a function of one argument", node.span)
    if is_total and found.entry.domain:
        raise Unreadable(f"these words are read only if ${spelling(head)}$ is defined everywhere", node.span)
    state.uses.add(found.key)
    point = (Var(Symbol("u", shapes[0])),)
    indices = tuple(map(partial(index, state), found.indices, ranges_of(meaning)))
    call = Var(meaning, indices, point) if isinstance(meaning, Symbol) else Apply(meaning, (), point)
    if call.shape != SCALAR:
        raise Unreadable(f"the value of ${spelling(node)}$ is not a number", node.span)
    return call


def is_plain_call(node: Node) -> bool:
    """Is it `f` or `f(x)`, and no product, power or composition?"""
    _, *rest = parts(node, "product")
    arguments = (each for bracket in rest[:1] for each in items(bracket.children[0]))
    is_call = len(rest) == 1 and is_group(rest[0], "()")
    return not rest or is_call and all(each.kind in ("name", "mark") for each in arguments)


def _everywhere(body: Term, *points: Term) -> Term:
    for point in points:
        assert isinstance(point, Var)
        body = Bind("forall", point.symbol, body)
    return body


def _function_bounds(state: State, adjectives: Adjectives, node: Node, sign: int) -> list[Term]:
    """The standard inequalities of a function that is convex or smooth, or with `sign` -1 concave."""
    at_u = function_of(state, node, may_be_member=True)
    u, v = at_u.arguments[0], Var(Symbol("v", at_u.arguments[0].shape))
    at_v, step = replace(at_u, arguments=(v,)), build.sub(v, u)
    tangent = build.op("add", at_u, build.op("dot", derived(at_u, 1), step))
    constants = {name: state.term(constant) for name, constant in adjectives.constants}

    def curved(name: str, upwards: int) -> Term:
        half = build.op("div", constants[name], build.num(2 * upwards))
        return build.op("add", tangent, build.op("mul", half, build.op("dot", step, step)))

    above, below = ("ge", "le")[::sign]
    is_convex = "convex" in adjectives.properties
    bounds = [build.op(above, at_v, tangent)] if is_convex else []
    if "strong_convexity" in constants:
        bounds.append(build.op(above, at_v, curved("strong_convexity", sign)))
    if "smoothness" in constants:
        bounds.append(build.op(below, at_v, curved("smoothness", sign)))
        bounds += [] if is_convex else [build.op(above, at_v, curved("smoothness", -sign))]
    return [_everywhere(bound, u, v) for bound in bounds]


def extremal(state: State, point: Node, kind: str, function: Node) -> Term:
    """That no point of the function's domain is better, and that this one lies in it."""
    anywhere = function_of(state, function, is_total=False)
    rival = anywhere.arguments[0]
    value = fitted(state, state.term(point), rival.shape, point.span, "a call")
    bound = build.op("le" if kind == "min" else "ge", replace(anywhere, arguments=(value,)), anywhere)
    found = find(state, parts(function, "product")[0])
    assert found
    allowed = demands(state, found.entry, [rival]) or membership(
        rival, _shared_domain(state, found.entry, value)
    )
    if not allowed:
        return _everywhere(bound, rival)
    best = _everywhere(build.op("implies", conjunction(allowed), bound), rival)
    return conjunction([best, *demands(state, found.entry, [value])])


def _shared_domain(state: State, function: Entry, point: Term) -> Domain:
    """With `x \\ge 0` and `x^* \\ge 0` declared, `x^*` is the best of such `x`."""
    namesake = state.declared(function.parameters[0]) if function.parameters else None
    symbol = namesake.meaning if namesake else None
    is_shared = isinstance(symbol, Symbol) and isinstance(point, Var) and point.symbol.domain == symbol.domain
    return symbol.domain if is_shared and isinstance(symbol, Symbol) else REALS


def zero_gradient(extremum: Term) -> Term | None:
    """What follows at the extremum of a function that is differentiable everywhere, over an open set."""
    quantified = next(term for term in subterms(extremum) if isinstance(term, Bind))
    bound = quantified.body
    assert isinstance(bound, Op)
    if bound.name == "implies":
        allowed, bound = bound.args
        ends = allowed.args if isinstance(allowed, Op) and allowed.name == "and" else (allowed,)
        if not all(getattr(end, "name", "") in ("lt", "gt") for end in ends):
            return None
    assert isinstance(bound, Op)
    best, anywhere = bound.args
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
