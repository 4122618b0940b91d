"""Expectation, variance, covariance and correlation, and the probability of an event."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

from chalkproof.formulas import inference, unknowns
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.laws import EVENT, LAWS, Distribution
from chalkproof.formulas.relations import is_proposition, proposition
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.shapes import operation
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    leaves,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.templates import stated
from derive import build
from derive.analysis.conditioning import by_means, given, is_random
from derive.terms import ONE, SCALAR, Bind, Num, Op, Span, Symbol, Term, Var
from derive.unfold import CannotSubstitute, unfold
from derive.walk import children, free_symbols, map_children

NAMES = (*build.MOMENTS, "correlation")
PROBABILITY = re.compile(r"P|\\Pr|\\math\w+\{P\}|\\operatorname\{(Pr|Prob)\}")
COMPLEMENTS = ("c", "C", "\\mathrm{c}", "\\mathsf{c}")
LINEAR = ("add", "neg", "transpose", "trace", "entry", "row", "column", "diag", "matrix", "filled")
NOT_POLYNOMIAL = 99


def moment(state: State, name: str, head: Node, operand: Node, span: Span) -> Term:
    """In free prose, one that cannot be told for sure is an unknown quantity."""
    whole = Node("product", "", (head, Node("group", "[]", (operand,))), span)
    is_partial = scripts(head)[1] != EMPTY
    operand, condition = _parted(operand)
    if state.plan.infer and (
        is_partial and not inference.has_one_measure(state) or not _is_plain(state, condition)
    ):
        return unknowns.opaque(state, whole)
    outer, state.in_expectation, hidden = state.in_expectation, True, len(state.hidden)
    try:
        arguments = [state.term(leaf) for leaf in leaves(operand)]
        known = [] if _is_event(state, condition) else [state.term(node) for node in items(condition)]
    finally:
        state.in_expectation = outer
    random = [symbol for symbol in free_symbols(*arguments) if symbol.random]
    constants = {symbol for symbol in free_symbols(*arguments) if not symbol.random}
    if (
        state.plan.infer
        and not random
        and name == "expect"
        and condition == EMPTY
        and constants <= state.constants
    ):
        return replace(arguments[0], span=span)
    state.constants |= constants if random else set()
    if state.plan.infer and (state.hidden[hidden:] or not random or not all(map(_is_variable, known))):
        return unknowns.opaque(state, whole)
    if is_partial and state.plan.infer and not inference.averaged_names(state):
        state.doubts.append(
            f"the subscript ${spelling(scripts(head)[1])}$ is taken to cover all that is random"
        )
    if not random:
        state.doubts.append("nothing in the expectation is declared to be a random variable")
    if is_partial and not state.plan.infer and len(random) != 1:
        raise Unreadable("an expectation over only some of its variables is not read", span)
    name = "variance" if name == "covariance" and len(arguments) == 1 else name
    if len(arguments) != (arity := 2 if name in ("covariance", "correlation") else 1):
        raise Unreadable(f"`{name}` takes {arity} arguments, not {len(arguments)}", span)
    taken = partial(_given, state, known) if known else partial(_in_event, state, condition)
    return replace(
        _correlation(state, arguments, taken) if name == "correlation" else taken(name, arguments), span=span
    )


def _parted(operand: Node) -> tuple[Node, ...]:
    """What stands before and after the bar."""
    if operand.kind != "list" or operand.text != "\\mid":
        return operand, EMPTY
    first, *others = operand.children
    return first, others[0] if len(others) == 1 else Node("list", ",", tuple(others), operand.span)


def _is_event(state: State, node: Node) -> bool:
    entries = (state.declared(part.text) for part in node.walk() if part.kind == "name")
    is_named = any(entry and getattr(entry.meaning, "domain", None) == EVENT for entry in entries)
    return is_named or all(map(is_proposition, items(node)))


def _is_plain(state: State, condition: Node) -> bool:
    """Is there no condition, or one of bare names that all the formula's conditions share?"""
    others = {_parted(node)[1] for node in state.plan.nodes} - {EMPTY, condition}
    return condition == EMPTY or not others and all(node.kind == "name" for node in items(condition))


def _is_variable(term: Term) -> bool:
    return isinstance(term, Var) and term.symbol.random and not term.symbol.ranges


def _correlation(state: State, pair: list[Term], taken: Callable[[str, Sequence[Term]], Term]) -> Term:
    if any(term.shape != SCALAR for term in pair):
        raise Unreadable("a correlation is read only of two numbers", pair[0].span)
    spreads = [build.op("sqrt", taken("variance", [term])) for term in pair]
    return operation(state, "div", taken("covariance", pair), build.op("mul", *spreads))


def _given(state: State, known: list[Term], name: str, arguments: Sequence[Term]) -> Term:
    variables = [term for term in known if isinstance(term, Var) and _is_variable(term)]
    if len(variables) < len(known):
        raise Unreadable(
            "a condition is read if it is an event, or random variables with no index", known[0].span
        )
    if state.plan.infer or _laws(state, [*arguments, *known]):
        state.doubts.append("the text may say more of the conditional distribution")
    return operation(state, name, *arguments[:-1], given(arguments[-1], variables))


def _in_event(state: State, event: Node, name: str, arguments: Sequence[Term]) -> Term:
    if event == EMPTY:
        return _unconditional(state, name, arguments)
    happens = _indicator(state, event)

    def mean(term: Term) -> Term:
        top, bottom = (
            _unconditional(state, "expect", [part]) for part in (build.op("mul", happens, term), happens)
        )
        return build.op("div", top, bottom)

    if any(not LAWS[law.name].discrete for law in _laws(state, [happens]).values()) and "eq" in _signs(event):
        raise Unreadable("a condition of probability 0 is not read", event.span)
    return by_means(name, arguments, mean)


def _signs(node: Node) -> list[str]:
    return [sign for part in node.walk() if part.kind == "relation" for sign in part.text.split()]


def _unconditional(state: State, name: str, arguments: Sequence[Term]) -> Term:
    """Of a named distribution the facts in force give two moments. Any other is a sum or an integral."""
    plain, laws = operation(state, name, *arguments), _laws(state, arguments)
    if not laws:
        return plain
    parameters = {part.text for law in laws.values() for node in law.parameters for part in node.walk()}
    is_moving = not parameters.isdisjoint((*state.local, *state.plan.varied))
    try:
        arguments = [unfold(term) for term in arguments]
        is_low = sum(map(_degree, arguments)) * (2 if name == "variance" else 1) <= 2
        variable, *others = (symbol for symbol in free_symbols(*arguments) if symbol.random)
        if (is_moving or not is_low) and not others and not variable.ranges and variable.shape == SCALAR:
            return by_means(name, arguments, partial(_integrated, state, variable, laws[variable]))
    except CannotSubstitute:
        is_low = False
    if is_moving:
        raise Unreadable("a mean that varies with its distribution is read for one number only", plain.span)
    if not is_low or state.plan.infer:
        state.doubts.append("of the distribution only the mean and the variance are used")
    return plain


def _laws(state: State, terms: Sequence[Term]) -> dict[Symbol, Distribution]:
    lawful = [entry for entry in state.scope.entries.values() if entry.law]
    symbols = free_symbols(*terms) if lawful else []
    return {symbol: e.law for e in lawful for symbol in symbols if e.meaning is symbol and e.law}


def rests_on_support(state: State, goal: Term) -> bool:
    """Anything but an equation of moments may, unless the type of the variable says all of its support."""
    partly = {
        symbol for symbol, law in _laws(state, [goal]).items() if law.name not in ("normal", "bernoulli")
    }
    is_equation = isinstance(goal, Op) and goal.name == "eq"
    return bool(partly) and not (is_equation and all(_degree(unfold(side)) == 0 for side in children(goal)))


def _degree(term: Term) -> int:
    """As a polynomial in the random variables."""
    if not is_random(term) or isinstance(term, Op) and term.name in build.MOMENTS:
        return NOT_POLYNOMIAL * any(getattr(part, "name", "") == "given" for part in children(term))
    match term:
        case Var(symbol, indices, ()) if symbol.random and not any(map(is_random, indices)):
            return 1
        case Op("mul" | "dot" | "hadamard", args):
            return sum(map(_degree, args))
        case Op("pow", (Op("norm" | "abs", (inside,)), Num(power))) if power == 2:
            return 2 * _degree(inside)
        case Op("pow", (base, Num(power))) if power.denominator == 1 and power >= 0:
            return int(power) * _degree(base)
        case Op("div", (top, bottom)) if not _degree(bottom):
            return _degree(top)
        case Op(_, args) if not any(map(_degree, args)):
            return 0
        case Op(name, args) if name in LINEAR:
            return max(map(_degree, args))
        case Bind("sum", body=body):
            return _degree(body)
    return NOT_POLYNOMIAL


def _integrated(state: State, variable: Symbol, distribution: Distribution, term: Term) -> Term:
    law = LAWS[distribution.name]
    point = Var(
        Symbol(variable.name.lower(), domain=INTEGERS) if law.discrete else Symbol(variable.name.lower())
    )
    values = (point, *(replace(state.term(node), span=None) for node in distribution.parameters))
    low, high, density = (stated(state, formula, *values) for formula in (*law.ends, law.density))

    def at_point(part: Term) -> Term:
        """A moment inside the term is a number already."""
        if isinstance(part, Op) and part.name in build.MOMENTS:
            return part
        return point if part == Var(variable) else map_children(part, at_point)

    body = build.op("mul", at_point(term), density)
    return Bind("sum" if law.discrete else "integral", point.symbol, body, low, high)


def probability(state: State, head: Node, rest: Factors) -> tuple[Term, Factors] | None:
    """`P(A)` is the mean of an indicator. Free prose has probabilities as unknown functions."""
    is_probability = head.kind == "name" and PROBABILITY.fullmatch(head.text) and not state.plan.infer
    if not (is_probability and rest and is_group(core(rest[0]), "()", "[]", "{}")):
        return None
    event, condition = _parted(core(rest[0]).children[0])
    happens = _indicator(state, event)
    value = _in_event(state, condition, "expect", [happens])
    if not is_random(happens):
        state.doubts.append("nothing in the event is declared to be random")
    return rewrapped(state, replace(value, span=(head.span[0], core(rest[0]).span[1])), rest[0]), rest[1:]


def _indicator(state: State, node: Node) -> Term:
    """1 where the event happens, and else 0. A declared event is its own indicator."""
    base, below, above = scripts(node)
    factors = parts(node, "product")
    marks = {factor.text for factor in factors[1::2] if is_mark(factor, "\\cap", "\\cup")}
    if (
        node.kind == "list"
        and node.text == ","
        or len(marks) == 1
        and all(part.text in marks for part in factors[1::2])
    ):
        found = [_indicator(state, part) for part in (factors[::2] if marks else node.children)]
        if "\\cup" not in marks:
            return reduce(partial(build.op, "mul"), found)
        return _opposite(reduce(partial(build.op, "mul"), map(_opposite, found)))
    if spelling(above) in COMPLEMENTS:
        return _opposite(
            _indicator(state, base if below == EMPTY else replace(node, children=(base, below, EMPTY)))
        )
    if node.kind == "group":
        return _indicator(state, node.children[0])
    if is_proposition(node):
        return operation(state, "indicator", proposition(state, node))
    event = state.term(node)
    if not (isinstance(event, Var) and event.symbol.random and event.symbol.domain == EVENT):
        raise Unreadable(f"${spelling(node)}$ is not an event", node.span)
    return event


def _opposite(indicator: Term) -> Term:
    return build.sub(ONE, indicator)
