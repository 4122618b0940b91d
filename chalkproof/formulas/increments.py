"""Differentials outside a fraction or an integral, as in `d(AB) = dA B + A dB`.

Each name that follows a `d` gets an increment, and the others are constant. The differential of a value is
its derivative along these increments.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas import inference
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import TRANSPOSES, entry_for, is_function, transposed_bases
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, is_mark, parts, scripts, spelling
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from derive import build
from derive.terms import ZERO, At, Derivative, Op, Symbol, Term, Var
from derive.walk import free_symbols

INCREMENT = "\\mathrm{d}"  # starts the key of one
_PEERS = [set(letters) for letters in ("xyz", "uv", "ABC", "XYZ", "UV")]
_COUNTS = frozenset("hijkmnpKLMNT")
Operand = Callable[[Factors], tuple[Term, Factors]]


def differential_of(state: State, factors: Factors, operand: Operand) -> tuple[Term, Factors] | None:
    """The value of a `d` with what it acts on, and the factors that are left."""
    if not state.plan.infer or factors[0].text not in DIFFERENTIALS or not factors[1:]:
        return None
    entry = state.declared(factors[0].text)
    if entry and not entry.guess or not (varied := _varied(state.plan.nodes)):
        return None
    hidden = len(state.hidden)
    value, rest = operand(factors[1:])
    increments = dict(filter(None, (_increment(state, name) for name in varied)))
    is_transposed = isinstance(value, Op) and value.name == "transpose"
    plain = value.args[0] if isinstance(value, Op) and is_transposed else value
    if isinstance(plain, Var) and plain == Var(plain.symbol) and plain.symbol in increments:
        own = increments[plain.symbol]
        return (build.op("transpose", own) if is_transposed else own), rest
    moved = [symbol for symbol in free_symbols(value) if symbol in increments]
    if not moved or state.hidden[hidden:] or _has_peers(core(factors[1]), varied):
        raise Unreadable("nothing says what varies in the differential", factors[1].span)
    time = Var(Symbol("\\tau"))
    for symbol in moved:
        value = At(value, symbol, build.op("add", Var(symbol), build.op("mul", time, increments[symbol])))
    return At(Derivative(value, time), time.symbol, ZERO), rest


def _has_peers(operand: Node, varied: list[str]) -> bool:
    """Of `d(xy)` with a `dx` and no `dy`, a term is as likely to be lost as `y` to be constant."""
    factors = parts(operand.children[0], "product") if operand.kind == "group" else ()
    written = {core(factor).text for factor in factors if core(factor).kind == "name"}
    moving, fixed = (
        {inference.plain(name) for name in each} for each in (written & {*varied}, written - {*varied})
    )
    return any(moving & peers and fixed & peers for peers in _PEERS)


def _varied(nodes: list[Node]) -> list[str]:
    """The names after a `d`, unless some `d` of the formula is more likely a number or a distance."""
    letters = sum(node.text in DIFFERENTIALS for node in nodes)
    products = [node.children for node in nodes if node.kind == "product"]
    operands = [after for factors in products for d, after in pairwise(factors) if d.text in DIFFERENTIALS]
    if letters < 2 or len(operands) < letters or not all(map(_may_vary, operands)):
        return []
    if any(is_mark(node, "\\int") or node.kind == "frac" and is_derivative(node) for node in nodes):
        return []
    named = [core(each).text for each in operands if core(each).kind == "name" and not builtin(each, (each,))]
    is_second_order = any(sum(factor.text in DIFFERENTIALS for factor in factors) > 1 for factors in products)
    vectors = {base.text for base in transposed_bases(nodes)}
    if is_second_order or _COUNTS.intersection(named) - vectors:
        return []
    is_whole_term = any(len(factors) == 2 and factors[0].text in DIFFERENTIALS for factors in products)
    return list(dict.fromkeys(named)) if is_whole_term or len(named) < len(operands) else []


def _may_vary(operand: Node) -> bool:
    base, below, above = scripts(operand)
    is_value = base.kind == "name" or is_group(base, "()", "[]") and len(parts(base.children[0], "list")) == 1
    is_power = above != EMPTY and spelling(above) not in TRANSPOSES
    return (is_value or is_group(base, "<>")) and below == EMPTY and not is_power


def _increment(state: State, name: str) -> tuple[Symbol, Term] | None:
    if not state.knows(name) and not name.startswith("\\operatorname"):
        inference.guess_name(state, Node("name", name), EMPTY, "", ())
    entry = entry_for(state, name)
    if entry is None or is_function(entry) or not isinstance(entry.meaning, Symbol):
        return None
    key = INCREMENT + name
    if not state.declared(key):
        state.plan.guesses.setdefault(key, Guess(key, like=name))
    own = entry_for(state, key)
    state.uses.add(key)
    if key in state.inferred:
        note = f"${name}$ varies, unlike a name with no $d$ before it"
        state.inferred[key] = replace(state.inferred[key], guess=note)
    return (entry.meaning, Var(own.meaning)) if own and isinstance(own.meaning, Symbol) else None
