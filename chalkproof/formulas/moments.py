"""Expectation, variance, covariance and correlation, and the probability of an event."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from chalkproof.formulas import inference, unknowns
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.doubts import CONDITIONAL_LAW, NOTHING_RANDOM, WHOLE_MEASURE
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.events import indicator_of, is_event
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.laws import LAWS, distribution
from chalkproof.formulas.means import laws_of, moment_under_laws
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.shapes import operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    items,
    leaves,
    names,
    parts,
    scripts,
)
from derive import build
from derive.analysis.conditioning import by_means, given, has_moment, is_random
from derive.terms import SCALAR, Span, Symbol, Term, Var
from derive.walk import free_symbols

NAMES = (*build.MOMENTS, "correlation")
PROBABILITY = re.compile(r"P|\\Pr|\\math\w+\{P\}|\\operatorname\{(Pr|Prob)\}")
# Authors leave out the parameters of a variational distribution and of a policy.
_USUAL_PARAMETERS = {"q": ("\\phi", "\\varphi", "\\mu", "\\sigma"), "\\pi": ("\\theta",)}


def moment(state: State, name: str, head: Node, operand: Node, span: Span) -> Term:
    """In free prose, one that cannot be told for sure is an unknown quantity."""
    whole = Node("product", "", (head, Node("group", "[]", (operand,))), span)
    below, hidden = scripts(head)[1], len(state.hidden)
    operand, condition = _parted(operand)
    is_moving = _has_moving_law(state, head)
    has_own_measure = is_moving or below != EMPTY and not inference.has_one_measure(state)
    if state.plan.infer and (has_own_measure or not _is_plain(state, condition)):
        return unknowns.opaque(state, whole)
    if is_moving:
        raise Unreadable("a mean is not read if the distribution in its subscript varies", span)
    arguments = _inside(state, leaves(operand))
    known = [] if is_event(state, condition) else _inside(state, items(condition))
    symbols = set(free_symbols(*arguments))
    random = {symbol for symbol in symbols if symbol.random}
    if not state.plan.infer:
        _require_all_averaged(state, below, random, span)
        _require_own_law(state, head, operand)
    elif state.hidden[hidden:] or not all(map(_is_variable, known)):
        return unknowns.opaque(state, whole)
    elif not random:
        is_fixed = name == "expect" and symbols <= state.constants
        return replace(arguments[0], span=span) if is_fixed else unknowns.opaque(state, whole)
    elif below != EMPTY and not inference.averaged_names(state):
        state.doubts.append(WHOLE_MEASURE)
    state.constants |= symbols - random
    taken = partial(_given, state, known) if known else partial(_in_event, state, condition)
    return replace(_value(state, name, arguments, taken, span), span=span)


def _has_moving_law(state: State, head: Node) -> bool:
    r"""As under a derivative by the `\theta` of `E_{x \sim p_\theta}`, or in a definition of `J(\theta)`."""
    below = scripts(head)[1]
    law = below.children[-1] if below.text == "sim" else below
    named = {*names(law), *unwritten_parameters(law, state.plan.nodes)}
    if any(name in state.local and not is_index_letter(name) for name in names(law)):
        return True
    if named.isdisjoint(state.plan.varied):
        return False
    products = (node for node in state.plan.nodes if node.kind == "product" and head in node.walk())
    before = (part for node in products for part in node.children)
    signs = (node for part in before if part.span[1] <= head.span[0] for node in part.walk())
    return any(node.text in unknowns.DERIVATIVE_SIGNS for node in signs)


def unwritten_parameters(law: Node, nodes: Sequence[Node]) -> set[str]:
    """Those that its letter usually has, or has elsewhere in the formula."""
    own = {name for name in names(law) if name in ("p", "q", "\\pi")}
    scripted = {
        node.children[0] for node in law.walk() if node.kind == "script" and node.children[1] != EMPTY
    }
    bare = own - {each.text for each in scripted}
    found = {each for name in bare for each in _USUAL_PARAMETERS.get(name, ())}
    for head, bracket in (pair for node in nodes for pair in pairwise(parts(node, "product"))):
        if core(head).text in bare & {"q"} and is_group(bracket, "()"):
            inside = bracket.children[0]
            later = inside.children[1:] if inside.text == ";" else ()
            found.update(name for each in (scripts(head)[1], *later) for name in names(each))
    return found - set(names(law))


def takes_more(state: State, rest: Factors) -> bool:
    """Is the bracket only a first factor, as in `E(X - a)(Y - b)`? Nothing random stands outside a mean."""
    if core(rest[0]).children[0].kind != "sum":
        return False
    is_whole_side = any(root.kind == "product" and root.children[1:] == rest for root in state.plan.roots)
    if is_whole_side and is_group(core(rest[0]), "[]") and scripts(rest[0])[2].text == "2":
        state.doubts.append("the square is taken of the mean, and not inside it")
    if state.in_expectation or len(rest) < 2 or not all(is_group(core(node), "()") for node in rest[:2]):
        return False
    return _is_random_name(state, core(parts(core(rest[1]).children[0], "sum")[0]).text)


def _inside(state: State, nodes: Sequence[Node]) -> list[Term]:
    outer, state.in_expectation = state.in_expectation, True
    try:
        return [state.term(node) for node in nodes]
    finally:
        state.in_expectation = outer


def _require_all_averaged(state: State, below: Node, random: set[Symbol], span: Span) -> None:
    named = {entry.meaning for name in names(below) if (entry := state.declared(name))}
    others = [each for each in named - random if isinstance(each, Symbol) and each.random]
    if below != EMPTY and (len(random) != 1 or others):
        raise Unreadable("an expectation over only some of its variables is not read", span)
    if not random:
        state.doubts.append(NOTHING_RANDOM)


def _require_own_law(state: State, head: Node, operand: Node) -> None:
    """A subscript is passed over only where it says nothing new."""
    below = scripts(head)[1]
    if below == EMPTY:
        return
    variable = below.children[0] if below.text == "sim" else below
    entry, law = state.declared(variable.text), below.text == "sim" and distribution(below.children[-1])
    others = {scripts(node)[1] for node in state.plan.nodes if scripts(node)[0] == scripts(head)[0]} - {EMPTY}
    laws = {each.children[-1] if each.text == "sim" else each for each in others}
    has_two = sum(not _is_random_name(state, core(each).text) for each in laws) > 1
    members = {node for node in operand.walk() if node.kind == "script" and core(node) == core(variable)}
    is_one_member = variable.kind == "script" and any(
        scripts(each)[1] != scripts(variable)[1] for each in members
    )
    if has_two or is_one_member or below.text == "\\mid" or law and not (entry and entry.law == law):
        raise Unreadable("the subscript of the expectation says more than the declarations do", head.span)


def _is_random_name(state: State, name: str) -> bool:
    entries = (state.declared(key) for key in (name, family_key(name, 1), family_key(name, 0, 1)))
    meanings = (entry.meaning for entry in entries if entry)
    return any(
        each.random if isinstance(each, Symbol) else is_random(each.body) and not has_moment(each.body)
        for each in meanings
    )


def doubt_what_is_left_outside(state: State, bracket: Node | None, rest: Factors) -> None:
    """Without square brackets, the mean may be meant to take the random factors after it and a power."""
    if state.in_expectation or bracket and not is_group(core(bracket), "()"):
        return
    factors = takewhile(lambda node: not inference.EXPECTATIONS.fullmatch(core(node).text), rest)
    is_compound = (
        bracket and core(bracket).children[0].kind == "product" and scripts(bracket)[2].kind == "number"
    )
    if is_compound or any(_is_random_name(state, name) for node in factors for name in names(node)):
        state.doubts.append("the mean is taken to end before the factors or the power after it")


def _value(
    state: State, name: str, arguments: list[Term], taken: Callable[[str, Sequence[Term]], Term], span: Span
) -> Term:
    name = "variance" if name == "covariance" and len(arguments) == 1 else name
    if len(arguments) != (arity := 2 if name in ("covariance", "correlation") else 1):
        raise Unreadable(f"`{name}` takes {arity} arguments, not {len(arguments)}", span)
    if name != "correlation":
        return taken(name, arguments)
    if any(term.shape != SCALAR for term in arguments):
        raise Unreadable("a correlation is read only of two numbers", span)
    spreads = [build.op("sqrt", taken("variance", [term])) for term in arguments]
    return operation(state, "div", taken("covariance", arguments), build.op("mul", *spreads))


def _parted(operand: Node) -> tuple[Node, ...]:
    """What stands before and after the bar."""
    if operand.kind != "list" or operand.text != "\\mid":
        return operand, EMPTY
    first, *others = operand.children
    return first, others[0] if len(others) == 1 else Node("list", ",", tuple(others), operand.span)


def _is_plain(state: State, condition: Node) -> bool:
    """Is there no condition, or one of bare names that all the formula's conditions share?"""
    others = {_parted(node)[1] for node in state.plan.nodes} - {EMPTY, condition}
    return condition == EMPTY or not others and all(node.kind == "name" for node in items(condition))


def _is_variable(term: Term) -> bool:
    return isinstance(term, Var) and term.symbol.random and not term.symbol.ranges


def _given(state: State, known: list[Term], name: str, arguments: Sequence[Term]) -> Term:
    variables = [term for term in known if isinstance(term, Var) and _is_variable(term)]
    if len(variables) < len(known):
        raise Unreadable(
            "a condition is read if it is an event, or random variables with no index", known[0].span
        )
    if state.plan.infer or laws_of(state, [*arguments, *known]):
        state.doubts.append(CONDITIONAL_LAW)
    return operation(state, name, *arguments[:-1], given(arguments[-1], variables))


def _in_event(state: State, event: Node, name: str, arguments: Sequence[Term]) -> Term:
    if event == EMPTY:
        return moment_under_laws(state, name, arguments)
    happens = indicator_of(state, event)

    def mean(term: Term) -> Term:
        top, bottom = (
            moment_under_laws(state, "expect", [part]) for part in (build.op("mul", happens, term), happens)
        )
        return build.op("div", top, bottom)

    if any(not LAWS[law.name].discrete for law in laws_of(state, [happens]).values()) and "eq" in _signs(
        event
    ):
        raise Unreadable("a condition of probability 0 is not read", event.span)
    return by_means(name, arguments, mean)


def _signs(node: Node) -> list[str]:
    return [sign for part in node.walk() if part.kind == "relation" for sign in part.text.split()]


def probability(state: State, head: Node, rest: Factors) -> tuple[Term, Factors] | None:
    """`P(A)` is the mean of an indicator. Free prose has probabilities as unknown functions."""
    is_probability = head.kind == "name" and PROBABILITY.fullmatch(head.text) and not state.plan.infer
    if not (is_probability and rest and is_group(core(rest[0]), "()", "[]", "{}")):
        return None
    event, condition = _parted(core(rest[0]).children[0])
    happens = indicator_of(state, event)
    value = _in_event(state, condition, "expect", [happens])
    if not is_random(happens):
        state.doubts.append("nothing in the event is declared to be random")
    return rewrapped(state, replace(value, span=(head.span[0], core(rest[0]).span[1])), rest[0]), rest[1:]
