"""The functions that need no declaration. To add one, add its formula to `DERIVED`."""

import re
from dataclasses import replace
from typing import NamedTuple

from chalkproof.formulas import moments, unknowns
from chalkproof.formulas.calls import Factors, derivative_order, derived
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.inference import is_bold
from chalkproof.formulas.laws import LAWS, Law, law_named
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.scripts import decorated, rewrapped
from chalkproof.formulas.shapes import entrywise, operation, promote, unify
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    joined,
    leaves,
    names,
    scripts,
    spelling,
)
from chalkproof.formulas.templates import definition
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS
from derive import build
from derive.terms import ONE, SCALAR, Apply, Definition, Shape, Span, Term


class Derived(NamedTuple):
    """A formula in `x`, `y` and `z` for numbers, which then acts on each entry, and one for a vector `x`."""

    of_numbers: str = ""
    of_vector: str = ""
    arity: int = 1


def _density(law: Law) -> Derived:
    """It is left undefined off its support, where authors do not mean the formula."""
    bounds = [bound for bound in (rf"x \ge {law.ends[0]}", rf"x \le {law.ends[1]}") if "infty" not in bound]
    support = " \\land ".join(bounds)
    formula = rf"\begin{{cases}} {law.density} & {support} \end{{cases}}" if bounds else law.density
    return Derived(formula, arity=1 + law.arity)


_CIRCULAR = ("sin", "cos", "tan")
DERIVED = {
    **{name: _density(law) for name, law in LAWS.items()},
    "tan": Derived(r"\frac{\sin x}{\cos x}"),
    "cot": Derived(r"\frac{\cos x}{\sin x}"),
    "sec": Derived(r"\frac{1}{\cos x}"),
    "csc": Derived(r"\frac{1}{\sin x}"),
    "sinh": Derived(r"\frac{e^x - e^{-x}}{2}"),
    "cosh": Derived(r"\frac{e^x + e^{-x}}{2}"),
    "tanh": Derived(r"\frac{e^x - e^{-x}}{e^x + e^{-x}}"),
    "coth": Derived(r"\frac{e^x + e^{-x}}{e^x - e^{-x}}"),
    "sech": Derived(r"\frac{2}{e^x + e^{-x}}"),
    "artanh": Derived(r"\frac12 \log \frac{1 + x}{1 - x}"),
    "arcsin": Derived(r"2 \arctan \frac{x}{1 + \sqrt{1 - x^2}}"),
    "arccos": Derived(r"\frac{\pi}{2} - \arcsin x"),
    "sigmoid": Derived(r"\frac{1}{1 + e^{-x}}"),
    "logit": Derived(r"\log \frac{x}{1 - x}"),
    "softplus": Derived(r"\log(1 + e^x)"),
    "relu": Derived(r"\max(x, 0)"),
    "softmax": Derived(of_vector=r"\frac{\exp(x)}{\sum_j \exp(x_j)}"),
    "logsumexp": Derived(of_vector=r"\log \sum_j \exp(x_j)"),
    "normal": Derived(
        LAWS["normal"].density,
        r"\frac{1}{\sqrt{\det(2 \pi z)}} \exp\left(-\frac12 (x - y)^\top z^{-1} (x - y)\right)",
        arity=3,
    ),
}
PRIMITIVE = (*build.ENTRYWISE, "trace", "det", "diag", *moments.NAMES)
ALIASES = {
    "corr": "correlation",
    "ln": "log",
    "sgn": "sign",
    "tr": "trace",
    "var": "variance",
    "cov": "covariance",
    "arctanh": "artanh",
    "atanh": "artanh",
    "logistic": "sigmoid",
    "lse": "logsumexp",
    "\\Gamma": "gamma",
    "\\mathcal{N}": "normal",
    "\\mathbb{V}": "variance",
    **dict.fromkeys(("E", "\\mathbb{E}", "\\mathrm{E}", "\\mathbf{E}", "\\mathsf{E}"), "expect"),
}
INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "artanh", "sigmoid": "logit"}
NEEDS_BRACKET = ("E", "\\mathbf{E}", "\\Gamma", "\\mathcal{N}")


def builtin(head: Node, rest: Factors) -> str | None:
    """The name in the tables of the function that this factor applies."""
    text = scripts(head)[0].text
    word = re.fullmatch(r"\\operatorname\{(\w+)\}|\\([a-z]+)", text)
    name = (word[1] or word[2]).lower() if word and text != "\\gamma" else text
    name = ALIASES.get(name, name)
    if text.startswith("\\operatorname") and (law := law_named(text)) and rest and _has_parameters(rest[0]):
        return law if len(leaves(core(rest[0]).children[0])) == DERIVED[law].arity else None
    if (
        name not in PRIMITIVE
        and name not in DERIVED
        or name in LAWS
        and text != "\\mathcal{N}"
        or not rest
        or text == "\\operatorname{Gamma}"
    ):
        return None
    if (
        text == "E"
        and scripts(head)[1].text.startswith(("\\operatorname", "\\text"))
        and is_group(core(rest[0]), "()")
    ):
        return None  # an error function, such as the in-sample one
    if text in NEEDS_BRACKET and not is_group(core(rest[0]), "()", "[]"):
        return None
    return None if name == "normal" and len(leaves(core(rest[0]).children[0])) != 3 else name


def has_other_arity(name: str, bracket: Node) -> bool:
    """An energy `E(x, y)` is no expectation, and the `cos(u, v)` of two vectors no cosine."""
    inside = core(bracket).children[0] if is_group(core(bracket), "()") else EMPTY
    takes_one = name not in (*LAWS, "covariance", "correlation", "diag")
    return takes_one and inside.kind == "list" and inside.text == ","


def _has_parameters(bracket: Node) -> bool:
    """Is it the bracket of a density, in which a bar or a semicolon parts the value from the parameters?"""
    return is_group(core(bracket), "()") and core(bracket).children[0].text in ("\\mid", ";")


def apply_builtin(state: State, name: str, head: Node, rest: Factors) -> tuple[Term, Factors]:
    _, below, above = scripts(head)
    if name in INVERSES and spelling(above) == "-1":
        name, above = INVERSES[name], EMPTY
    operand, outside, rest = _operand(state, name, rest)
    span = (head.span[0], (operand if outside is None else core(outside)).span[1])
    if name in moments.NAMES:
        value = moments.moment(state, name, head, operand, span)
    elif name == "diag" and operand.kind == "list":
        value = _value(state, name, [state.term(Node("group", "()", (operand,), operand.span))], span)
    else:
        value = _value(state, name, [state.term(leaf) for leaf in leaves(operand)], span)
    if name == "log" and below != EMPTY:
        value, below = (
            operation(state, "div", value, operation(state, "log", state.term(below)), span=span),
            EMPTY,
        )
    if (order := derivative_order(above)) and isinstance(value, Apply):
        value, above = derived(value, order), EMPTY
    is_indexed = (
        below != EMPTY and name not in moments.NAMES and (value.shape == SCALAR and name != "softmax")
    )
    if is_indexed or above != EMPTY and above.kind != "number":
        if not state.plan.infer:
            raise Unreadable(f"a script of `{name}` is not understood", head.span)
        value, below, above = (
            unknowns.unknown_call(state, head, Node("group", "()", (operand,), span)),
            EMPTY,
            EMPTY,
        )
    value = decorated(state, value, EMPTY if name in moments.NAMES else below, above, span)
    return (value if outside is None else rewrapped(state, value, outside)), rest


def _operand(state: State, name: str, rest: Factors) -> tuple[Node, Node | None, Factors]:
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
    is_model = base.text == "p" and below.text in state.plan.varied
    is_policy = len(operand) > 2 and (base.text == "\\pi" or is_model) and is_group(operand[1], "()")
    return is_policy and core(operand[2]).text in ("R", "Q", "A", "G", "r", "\\hat{A}")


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
    is_deviation = name == "expect" and above.kind == "number" and _is_round_sum(core(rest[0]))
    if above == EMPTY or name not in ("log", "trace") and not is_deviation:
        return False
    inside, outside = f"a power inside `{name}`", f"a power of the value of `{name}`"
    is_one_name = core(rest[0]).children[0].kind == "name"  # whose power would need no bracket
    is_power = above.kind == "number" or spelling(above) not in TRANSPOSES
    if name == "trace" and (above.kind == "number" or is_one_name and is_power):
        return not is_one_name and state.choose(rest[0].span, outside, inside)
    is_plainly_inside = above.kind != "number" and core(rest[0]).children[0].kind not in ("name", "number")
    return name == "trace" or not state.choose(rest[0].span, inside, outside, is_plainly_inside)


def _is_round_sum(bracket: Node) -> bool:
    return bracket.text == "()" and bracket.children[0].kind == "sum"


def _ends_operand(name: str, rest: Factors, position: int) -> bool:
    """A bare function takes all the factors after it, up to another of its own kind."""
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


def _value(state: State, name: str, arguments: list[Term], span: Span) -> Term:
    arity = DERIVED[name].arity if name in DERIVED else 1
    if len(arguments) != arity:
        raise Unreadable(f"`{name}` takes {arity} arguments, not {len(arguments)}", span)
    shape = arguments[0].shape
    if shape == SCALAR and (
        name in ("trace", "det", "diag") or name in DERIVED and not DERIVED[name].of_numbers
    ):
        promote(state, arguments[0])
    if name in DERIVED:
        return _derived_value(state, name, tuple(arguments), span)
    if name in ("exp", "log", "sqrt") and shape != SCALAR and shape.rows == shape.columns:
        raise Unreadable(f"`{name}` of a square matrix may or may not act on each entry", span)
    if name == "diag" and shape.columns != ONE:
        unify(state, [shape])
        entries = operation(state, "diagonal_of", *arguments, span=span)
        is_matrix = state.choose(span, "the vector of the diagonal", "the diagonal matrix", fallback=True)
        return build.op("diag", entries, span=span) if is_matrix else entries
    return operation(state, name, *arguments, span=span)


def _derived_value(state: State, name: str, arguments: tuple[Term, ...], span: Span) -> Term:
    formula, shape = DERIVED[name], arguments[0].shape
    if formula.of_vector and shape != SCALAR and shape.columns == ONE:
        if formula.arity == 3:
            promote(state, arguments[2])
            operation(state, "inverse", arguments[2], span=span)
            operation(
                state, "mul", arguments[2], operation(state, "add", *arguments[:2], span=span), span=span
            )
        shapes = tuple(term.shape for term in arguments)
        return Apply(_definition(state, name, formula.of_vector, shapes), (), arguments, span=span)
    if not formula.of_numbers or formula.arity > 1 and any(term.shape != SCALAR for term in arguments):
        raise Unreadable(f"`{name}` is not defined for these shapes", span)
    use = Apply(_definition(state, name, formula.of_numbers, (SCALAR,) * formula.arity), (), arguments)
    use = replace(use, span=span)
    return use if shape == SCALAR else entrywise(use, shape)


def _definition(state: State, name: str, formula: str, shapes: tuple[Shape, ...]) -> Definition:
    written = f"\\{name}" if f"\\{name}" in FUNCTION_COMMANDS else f"\\operatorname{{{name}}}"
    return definition(state.read, "\\mathcal{N}" if name == "normal" else written, formula, shapes)
