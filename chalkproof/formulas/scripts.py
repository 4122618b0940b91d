"""What a subscript or superscript does to a value: an entry, a row, a power, a transpose, an inverse."""

from dataclasses import replace

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index, index_lists
from chalkproof.formulas.inference import is_integer
from chalkproof.formulas.linear import gap
from chalkproof.formulas.lookup import TRANSPOSES, is_function, shape_of
from chalkproof.formulas.shapes import broadcast, entry_of, is_capital, operation, promote, unify
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, is_group, is_mark, spelling
from derive import build
from derive.terms import ONE, SCALAR, ZERO, Const, Derivative, Num, Op, Range, Span, Term, Var
from derive.walk import free_symbols, subterms


def rewrapped(state: State, value: Term, node: Node) -> Term:
    """Apply the scripts and factorial signs around a node's core to the value that stands for the core."""
    if node.kind == "factorial":
        return operation(state, "factorial", rewrapped(state, value, node.children[0]), span=node.span)
    if node.kind != "script":
        return value
    base, below, above = node.children
    return decorated(state, rewrapped(state, value, base), below, above, node.span)


def decorated(state: State, value: Term, below: Node, above: Node, span: Span) -> Term:
    if below == EMPTY:
        return raised(state, value, above, span)
    is_matrix = value.shape.rows != ONE and value.shape.columns != ONE
    ways = index_lists(below, 2, 2)
    of_matrix = is_matrix and bool(ways) and all(node.kind != "mark" for node in ways[0])
    if of_matrix and _is_transpose(state, value, above):
        return _part(state, raised(state, value, above, span), below, span)
    is_inverse = of_matrix and spelling(above) == "-1" and value.shape.rows == value.shape.columns
    if is_inverse and not state.choose(span, "an entry of the inverse", "the reciprocal of an entry"):
        return _part(state, raised(state, value, above, span), below, span)
    if (
        of_matrix
        and not is_inverse
        and above != EMPTY
        and above.span < below.span
        and value.shape.rows == value.shape.columns
    ):
        state.doubts.append("a power that is typed before the indices is taken of the entry")
    return raised(state, _part(state, value, below, span), above, span)


def _part(state: State, value: Term, below: Node, span: Span) -> Term:
    rows, columns = value.shape
    if value.shape == SCALAR:
        promote(state, value)
        raise Unreadable("a number has no entries", span)
    if ONE in value.shape:
        ways = index_lists(below, 1, 1)
        if not ways:
            raise Unreadable("an entry of a vector takes one index", span)
        position = index(state, ways[0][0], Range(ONE, columns if rows == ONE else rows))
        return replace(entry_of(value, position, position), span=span)
    if not (ways := index_lists(below, 2, 2)):
        row = build.op("row", value, index(state, below, Range(ONE, rows)), span=span)
        as_column = state.choose(span, "a row", "a row written as a column", fallback=True)
        return build.op("transpose", row, span=span) if as_column else row
    first, second = ways[0]
    if is_mark(second, ":", "\\cdot", "*"):
        return build.op("row", value, index(state, first, Range(ONE, rows)), span=span)
    if is_mark(first, ":", "\\cdot", "*"):
        return build.op("column", value, index(state, second, Range(ONE, columns)), span=span)
    row_index, column_index = index(state, first, Range(ONE, rows)), index(state, second, Range(ONE, columns))
    return build.op("entry", value, row_index, column_index, span=span)


def _is_transpose(state: State, value: Term, above: Node) -> bool:
    """A declared `T` is an exponent wherever a power makes sense."""
    text, is_square = spelling(above), value.shape.rows == value.shape.columns
    if text == "T":
        if entry := state.declared("T"):
            is_exponent = value.shape == SCALAR or is_square and is_integer(entry)
            if is_exponent and value.shape != SCALAR:
                state.doubts.append("the `T` on a square matrix is taken for a power, and no transpose")
            return is_function(entry) or not (is_exponent and shape_of(entry.meaning) == SCALAR)
        return not (value.shape == SCALAR and _counts(state, "T"))
    if text == "t":
        return not is_square or value.shape != SCALAR and not state.declared("t") and not _counts(state, "t")
    return text in TRANSPOSES or text == "'" and value.shape != SCALAR


def _counts(state: State, name: str) -> bool:
    """Does the name also stand somewhere in the formula where it cannot be a transpose?"""
    if name in state.scope.indices:
        return True
    return any(
        child.text == name and not (node.kind == "script" and k == 2 and not _is_big(node))
        for node in state.plan.nodes
        for k, child in enumerate(node.children)
        if node.kind != "signed"
    )


def _is_big(script: Node) -> bool:
    return script.children[0].kind == "mark"


def raised(state: State, value: Term, above: Node, span: Span) -> Term:
    if above == EMPTY:
        return value
    if _is_transpose(state, value, above):
        if value.shape == SCALAR:
            promote(state, value)
        return build.op("transpose", value, span=span)
    if above.kind == "signed" and above.text == "-" and _is_transpose(state, value, above.children[0]):
        if value.shape == SCALAR and value != Const("e") and not _is_letter_on_number(value, above):
            promote(state, value, matrix=True)
        if value.shape != SCALAR:
            return build.op("transpose", operation(state, "inverse", value, span=span), span=span)
    if above.kind == "mark" and not above.text.strip("'"):
        return _primed(state, value, len(above.text), span)
    power = state.term(above)
    if value == Const("e") and ONE in power.shape:
        return build.op("exp", power, span=span)
    if value.shape != SCALAR:
        return _matrix_power(state, value, power, span)
    return operation(state, "pow", value, power, span=span)


def _is_letter_on_number(value: Term, above: Node) -> bool:
    """In `a^{-T}` the `T` is likelier a time."""
    return above.children[0].kind == "name" and not any(is_capital(each.name) for each in free_symbols(value))


def _matrix_power(state: State, value: Term, power: Term, span: Span) -> Term:
    if gap(power, ZERO) == -1 and ONE not in value.shape:
        return operation(state, "inverse", value, span=span)
    if ONE in value.shape and state.plan.infer and power.shape == SCALAR:
        may_be_length = gap(power, ZERO) == 2 and _is_among_inner_products(state, span)
        if may_be_length and not state.choose(span, "a squared length", "each entry squared", True):
            return build.op("pow", build.op("norm", value), power, span=span)
        return broadcast(state, "pow", (value, power), span)
    if ONE in value.shape:
        raise Unreadable("a power of a vector has no one meaning: write a norm or an entry", span)
    if any(_may_be_fraction(part) for part in subterms(power)):
        raise Unreadable("only integer powers of a matrix are read", span)
    unify(state, [value.shape])
    return operation(state, "pow", value, power, span=span)


def _is_among_inner_products(state: State, span: Span) -> bool:
    """Has the formula a norm or an inner product, which is not around this place?"""
    found = [
        node.span for node in state.plan.nodes if is_group(node, "<>", "\\Vert") or is_mark(node, "\\top")
    ]
    return bool(found) and not any(start < span[0] and span[1] < end for start, end in found)


def _may_be_fraction(term: Term) -> bool:
    match term:
        case Num(value):
            return value.denominator > 1
        case Var(symbol):
            return not symbol.domain.integer
    return isinstance(term, Op) and term.name not in ("add", "neg", "mul", "pow")


def _primed(state: State, value: Term, order: int, span: Span) -> Term:
    """A prime on a bracket differentiates by its only real variable."""
    variables = [
        symbol for symbol in free_symbols(value) if not symbol.domain.integer and not symbol.arguments
    ]
    if len(variables) != 1 or variables[0].ranges or variables[0].shape != SCALAR or isinstance(value, Var):
        if order == 1 and not any(symbol.arguments for symbol in free_symbols(value)):
            promote(state, value)  # so it is a transpose
        raise Unreadable("the prime does not say by which variable to differentiate", span)
    for _ in range(order):
        value = Derivative(value, Var(variables[0]), span=span)
    return value
