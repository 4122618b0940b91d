"""How far a known function reaches where no brackets say so."""

from chalkproof.formulas import moments
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.inference import is_bold
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import is_transpose
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    joined,
    names,
    scripts,
)

_DENSITIES = (*"pqPLN", "\\pi", "\\mu", "\\rho", "\\mathcal{N}")
_CIRCULAR = ("sin", "cos", "tan")


def operand_of(state: State, name: str, rest: Factors) -> tuple[Node, Node | None, Factors]:
    """What a function applies to, the bracket whose scripts then apply to its value, and the factors left."""
    if is_group(core(rest[0]), "()", "[]", "{}") and not _goes_past_bracket(state, name, rest):
        return core(rest[0]).children[0], rest[0], rest[1:]
    stop = next((k for k in range(1, len(rest)) if _ends_operand(name, rest, k)), len(rest))
    if name in _CIRCULAR and _is_angle_with_factors(rest[:stop]):
        readings = (f"the later factors inside `{name}`", "them outside it")
        if _is_set_apart(*rest[:2]):
            stop = 1 if state.plan.infer or state.choose(rest[0].span, *readings) else stop
        elif state.plan.infer:
            state.doubts.append(f"`{name}` with no brackets is taken to reach past its angle")
    if name == "log" and state.plan.infer and _is_weighted_policy(state, rest[:stop]):
        stop = 2
    if name == "log" and (position := _sum_beside(rest[:stop])):
        is_of_a_name = state.plan.infer and position == 1 and rest[0].kind == "name"
        readings = ("the sum inside the logarithm", "the sum beside it")
        is_factor = is_of_a_name or state.choose(rest[position].span, *readings)
        stop = position if is_factor else stop
    ends = ("\\cdot", "\\times", "/") if name == "det" else ("\\cdot", "\\times")
    if name not in moments.NAMES and any(is_mark(node, *ends) for node in rest[1:stop]):
        state.doubts.append(f"`{name}` with no brackets is taken to reach past a sign of multiplication")
    elif name not in (*moments.NAMES, "trace") and _may_end_at_stroke(rest[:stop]):
        state.doubts.append(f"`{name}` with no brackets is taken to reach past a stroke of division")
    elif (
        name not in (*moments.NAMES, "log", "exp")
        and stop > 1
        and _is_spaced(*rest[:2])
        and not _is_angle_with_factors(rest)
    ):
        state.doubts.append(f"`{name}` with no brackets is taken to reach past a space")
    return joined("product", rest[:stop]), None, rest[stop:]


def _is_angle_with_factors(operand: Factors) -> bool:
    is_angle = core(operand[0]).text in ("\\theta", "\\phi", "\\varphi", "\\psi")
    return is_angle and len(operand) > 1 and operand[1].text != "/"


def _is_set_apart(angle: Node, factor: Node) -> bool:
    r"""The `x` of `\cos\phi \, x` multiplies the cosine, and so does a bold one."""
    return _is_spaced(angle, factor) or is_bold(core(factor).text)


def _is_spaced(first: Node, second: Node) -> bool:
    return second.span[0] - first.span[1] > len("\\,")


def _is_weighted_policy(state: State, operand: Factors) -> bool:
    r"""The return in `\log \pi(a) R(a)` weighs the logarithm."""
    base, below, _ = scripts(operand[0])
    if len(operand) < 3 or not is_group(operand[1], "()"):
        return False
    weight = core(operand[2])
    if base.text in ("p", "q", "\\pi") and below.text in state.plan.varied:
        return weight.kind != "mark" and weight.text not in _DENSITIES
    return base.text == "\\pi" and weight.text in ("R", "Q", "A", "G", "r", "\\hat{A}")


def _may_end_at_stroke(operand: Factors) -> bool:
    r"""Nobody writes `\log 1 / a` or `\sin \pi / 2` for a quotient of the function's value."""
    strokes = (k for k, node in enumerate(operand) if is_mark(node, "/"))
    return any(k > 1 or operand[0].text not in ("1", "\\pi") for k in strokes)


def _sum_beside(operand: Factors) -> int:
    """The position of a sum after other factors, or 0. After `1/m` it is a mean, which is one quantity."""
    position = next((k for k, node in enumerate(operand) if is_mark(core(node), "\\sum")), 0)
    before = operand[position - 1]
    is_mean = before.kind == "frac" and before.children[0].text == "1"
    return 0 if is_mean or before.kind == "mark" or builtin(before, operand[position:]) else position


def _goes_past_bracket(state: State, name: str, rest: Factors) -> bool:
    """Is the bracket only the start of the operand, as in the logarithm of `(1 - p)^n`?"""
    above = scripts(rest[0])[2]
    if name in moments.NAMES and moments.takes_more(state, rest):
        return True
    if above == EMPTY and rest[1:] and is_group(core(rest[1]), "()"):
        if name in ("trace", "det"):
            return state.choose(rest[0].span, "a factor after the function", "one inside it", fallback=True)
        if name == "log" and _is_round_sum(rest[0]) and _is_round_sum(core(rest[1])):
            state.doubts.append("the logarithm is taken of its first bracket only")
    is_deviation = (
        name == "expect"
        and above != EMPTY
        and not is_transpose(state, above)
        and _is_round_sum(core(rest[0]))
    )
    if above == EMPTY or name not in ("log", "trace") and not is_deviation:
        return False
    inside, outside = f"a power inside `{name}`", f"a power of the value of `{name}`"
    is_one_name = core(rest[0]).children[0].kind == "name"  # whose power would need no bracket
    is_power = above.kind == "number" or not is_transpose(state, above)
    if name == "trace" and (above.kind == "number" or is_one_name and is_power):
        return not is_one_name and state.choose(rest[0].span, outside, inside)
    is_lone = core(rest[0]).children[0].kind in ("name", "number") and not any(
        is_group(core(factor), "()") and factor.kind == "script" for factor in rest[1:2]
    )
    is_plainly_inside = above.kind != "number" and not is_lone and name != "expect"
    return name == "trace" or not state.choose(rest[0].span, inside, outside, is_plainly_inside)


def _is_round_sum(bracket: Node) -> bool:
    return bracket.text == "()" and bracket.children[0].kind == "sum"


def _ends_operand(name: str, rest: Factors, position: int) -> bool:
    """A bare function takes all the factors after it, up to another of its own kind."""
    if name == "variance" and is_mark(rest[position], "/"):
        return True
    if is_mark(rest[position], "\\cdot", "\\times", "/") and position + 1 < len(rest):
        position += 1
    if name in _CIRCULAR and _is_factor_of_the_value(rest[0], core(rest[position])):
        return True
    following = builtin(rest[position], rest[position + 1 :])
    if following is None or builtin(rest[position - 1], rest[position:]):
        return False
    bound = {
        name
        for node in rest[:position]
        if is_mark(core(node), "\\sum", "\\prod")
        for name in names(scripts(node)[1])
    }
    if any(bound.intersection(names(node)) for node in rest[position:]):
        return False
    return following == name or name != "log"


def _is_factor_of_the_value(angle: Node, factor: Node) -> bool:
    """A sum is no part of an angle, nor is a bracket that holds another function of it."""
    inside = names(factor) if factor.kind == "group" else ()
    has_own = core(angle).text in inside and any(name[1:] in _CIRCULAR for name in inside)
    return has_own or is_mark(factor, "\\sum") and core(angle).kind == "name"
