"""The value of a function that needs no declaration."""

from dataclasses import replace

from chalkproof.formulas import moments, unknowns
from chalkproof.formulas.calls import Factors, derivative_order, derived
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.known_functions import DERIVED, INVERSES
from chalkproof.formulas.operands import operand_of
from chalkproof.formulas.scripts import decorated, rewrapped
from chalkproof.formulas.shapes import entrywise, operation, promote, unify
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    leaves,
    scripts,
    spelling,
)
from chalkproof.formulas.templates import definition
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS
from derive import build
from derive.terms import ONE, SCALAR, Apply, Definition, Shape, Span, Term


def apply_builtin(state: State, name: str, head: Node, rest: Factors) -> tuple[Term, Factors]:
    _, below, above = scripts(head)
    if name in INVERSES and spelling(above) == "-1":
        name, above = INVERSES[name], EMPTY
    operand, outside, rest = operand_of(state, name, rest)
    span = (head.span[0], (operand if outside is None else core(outside)).span[1])
    if name == "expect" and not state.plan.infer:
        moments.doubt_what_is_left_outside(state, outside, rest)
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
