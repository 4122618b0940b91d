"""Brackets that mean something: norms, inner products, tuples, explicit matrices and cases."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from chalkproof.formulas.blocks import assembled
from chalkproof.formulas.calculus import evaluated
from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.dots import dotted_matrix, dotted_rows
from chalkproof.formulas.doubts import FROBENIUS_NORM
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index_lists, is_index_letter, range_of
from chalkproof.formulas.lookup import TRANSPOSES, is_transpose
from chalkproof.formulas.moments import moment
from chalkproof.formulas.relations import is_proposition, proposition
from chalkproof.formulas.samples import cardinality
from chalkproof.formulas.scripts import raised, rewrapped
from chalkproof.formulas.shapes import entry_of, fresh_indices, is_capital, matched, operation, promote
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    is_group,
    is_mark,
    items,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.unknowns import opaque
from derive import build
from derive.analysis.spectra import eigenvalue, is_always_defined
from derive.terms import ONE, SCALAR, ZERO, Bind, Range, Shape, Span, Symbol, Tabulate, Term, Var

SPECTRAL = (
    *("o p", "\\mathrm{op}", "\\operatorname{op}", "\\text{op}"),
    *("\\operatorname{spec}", "\\text{spec}", "2 to 2"),
)
FROBENIUS = ("F", "\\mathrm{F}", "\\operatorname{Fro}", "\\operatorname{fro}")


def bracketed(state: State, node: Node) -> Term:
    """The value of a group with its scripts."""
    group, below, above = scripts(node)
    if group.kind != "group":
        inner = bracketed(state, group if node.kind == "script" else node.children[0])
        return rewrapped(state, inner, replace(node, children=(EMPTY, *node.children[1:])))
    inside, span = group.children[0], group.span
    may_evaluate = below.kind == "relation" or EMPTY not in (below, above) and not _is_entry(below)
    is_antiderivative = group.text == "()" and below.kind == "number" and _has_integral(state)
    if (group.text == ".|" or may_evaluate and (group.text == "[]" or is_antiderivative)) and (
        value := evaluated(state, inside, below, above)
    ):
        return value
    if group.text == "<>" and inside.kind != "list" and state.plan.infer:
        head = Node("script", "", (Node("name", "\\mathbb{E}"), below, EMPTY), span)
        return raised(state, moment(state, "expect", head, inside, span), above, node.span)
    if group.text == "\\Vert" or group.text == "||" and below != EMPTY:
        value = state.term(inside)
        if spelling(below) in SPECTRAL and (norm := _spectral_norm(state, value, span)):
            return raised(state, norm, above, node.span)
        if state.plan.infer and _is_other_norm(value, below):
            return raised(
                state, opaque(state, replace(node, children=(group, below, EMPTY))), above, node.span
            )
        return raised(state, _norm(state, value, below, span), above, node.span)
    if group.text == "<>" and state.plan.infer and spelling(below) not in ("", *FROBENIUS):
        return raised(state, opaque(state, replace(node, children=(group, below, EMPTY))), above, node.span)
    if group.text in ("()", "[]") and inside.kind == "list":
        return _tuple(state, node)
    if group.text in ("()", "[]") and (table := _table(state, inside, below)):
        return raised(state, table, above, node.span)
    value = _enclosed(state, group)
    if group.text == "<>" and spelling(below) in FROBENIUS:
        return raised(state, value, above, node.span)
    if (
        spelling(below) == "+"
        or spelling(above) == "+"
        and below == EMPTY
        and value.shape == SCALAR
        and not (state.plan.infer and _may_be_pseudoinverse(inside))
    ):
        positive = operation(state, "max", value, ZERO, span=span)
        return raised(state, positive, above if below != EMPTY else EMPTY, node.span)
    return rewrapped(state, value, node)


def _may_be_pseudoinverse(inside: Node) -> bool:
    return inside.kind != "sum" or is_capital(core(parts(inside.children[0], "product")[0]).text)


def _is_entry(below: Node) -> bool:
    return below.kind == "mark" or any(map(is_index_letter, names(below)))


def _table(state: State, entry: Node, below: Node) -> Term | None:
    """A number in brackets, subscripted by its own indices, is the vector or matrix of its values."""
    ways = index_lists(below, 1, 2)
    if not ways or not all(node.kind == "name" and node.text in free_names(entry) for node in ways[0]):
        return None
    symbols = [Symbol(node.text, domain=INTEGERS) for node in ways[0]]
    with state.binding({symbol.name: symbol for symbol in symbols}):
        body = state.term(entry)
    if body.shape != SCALAR:
        return None
    extents = [
        range_of(state, symbol) or Range(ONE, state.size((below.span, symbol.name))) for symbol in symbols
    ]
    sizes = [extent.high for extent in extents if extent.low == ONE and extent.high]
    if len(sizes) < len(symbols):
        raise Unreadable("the entries of a vector or matrix count from 1", below.span)
    row, column = (*symbols, fresh_indices()[1])[:2]
    return Tabulate(row, column, body, Shape(*(*sizes, ONE)[:2]), span=(entry.span[0], below.span[1]))


def _enclosed(state: State, group: Node) -> Term:
    inside, span = group.children[0], group.span
    if group.text == "<>" and len(leaves(inside)) == 2:
        left, right = (state.term(leaf) for leaf in leaves(inside))
        if left.shape == right.shape == SCALAR:
            promote(state, left)
        return operation(state, "dot", left, right, span=span)
    if group.text == "[]" and is_proposition(inside):
        return operation(state, "indicator", proposition(state, inside), span=span)
    if group.text in ("<>", "(]", "[)", ".|") or inside.kind == "list" or is_proposition(inside):
        raise Unreadable(f"${spelling(group)}$ is not a number, vector or matrix", span)
    if group.text == "[]" and _may_be_a_row(inside) and not any(map(is_derivative, state.plan.nodes)):
        raise Unreadable("entries with only spaces between them are not read: put commas or `&`", span)
    if group.text == "||" and state.plan.infer and (count := cardinality(state, inside)):
        return replace(state.term(count), span=span)
    value = state.term(inside)
    if group.text in ("floor", "ceil"):
        return operation(state, group.text, value, span=span)
    if group.text != "||":
        return replace(value, span=span)
    if value.shape == SCALAR or _are_entrywise(state, span):
        return build.op("abs", value, span=span)
    if _may_be_entrywise(state, inside, ONE in value.shape):
        state.doubts.append("single bars are taken for a length or a determinant, and may act on each entry")
    return operation(state, "norm" if ONE in value.shape else "det", value, span=span)


def _may_be_entrywise(state: State, inside: Node, is_vector: bool) -> bool:
    """So they may where lengths have double bars, or a matrix has the same bars as its entry or a vector."""
    if is_vector:
        return any(is_group(node, "\\Vert") for node in state.plan.nodes)
    others = [node.children[0] for node in state.plan.nodes if is_group(node, "||")]
    return any(
        state.plan.is_declared_vector(other.text)
        or scripts(other)[0] == inside
        and scripts(other)[1] != EMPTY
        for other in others
    )


def _may_be_a_row(inside: Node) -> bool:
    r"""As `[a \; b]` and `[1 \;\; -1]` are."""
    gaps = [second.span[0] - first.span[1] for first, second in pairwise(inside.children)]
    unsigned = (part.children[0] if part.kind == "signed" else part for part in inside.children)
    are_plain = all(core(part).kind in ("name", "number") for part in unsigned)
    return are_plain and min(gaps, default=0) > {"product": 2, "sum": 4}.get(inside.kind, inf)


def _are_entrywise(state: State, bars: Span) -> bool:
    whole, each = "a length or determinant", "absolute values"
    if _has_bars_of_an_array(state):
        return not state.choose(bars, each, whole, fallback=True)
    return state.choose(bars, whole, each, fallback=True)


def _has_bars_of_an_array(state: State) -> bool:
    r"""Nobody transposes a number, takes its norm or multiplies it with `\odot`."""
    for node in state.plan.nodes:
        if node.kind == "script" and is_transpose(state, node.children[2]):
            operands: Sequence[Node] = node.children[:1]
        elif is_group(node, "\\Vert", "<>"):
            operands = [parts(leaf, "product")[0] for leaf in leaves(node.children[0]) if _is_all_bars(leaf)]
        else:
            operands = node.children if any(is_mark(part, "\\odot") for part in node.children) else ()
        if any(is_group(operand, "||") for operand in operands):
            return True
    return False


def _has_integral(state: State) -> bool:
    return any(is_mark(node, "\\int") for node in state.plan.nodes)


def _is_all_bars(node: Node) -> bool:
    return all(is_group(factor, "||") for factor in parts(node, "product"))


def _is_other_norm(value: Term, below: Node) -> bool:
    """A dual norm, one of functions, or one of a matrix that is not the Frobenius norm."""
    if ONE not in value.shape and spelling(below) not in ("", "2", *FROBENIUS):
        return True
    return below.kind == "mark" or below.text.startswith("\\mathcal")


def _spectral_norm(state: State, value: Term, span: Span) -> Term | None:
    """In free prose, one that the prover could not bound stays an unknown number."""
    if state.plan.infer and ONE in value.shape:
        promote(state, value, matrix=True)
    if ONE in value.shape or state.plan.infer and not is_always_defined(value):
        return None
    gram = build.op("mul", build.op("transpose", value), value)
    return build.op("sqrt", eigenvalue("max", gram), span=span)


def _norm(state: State, value: Term, below: Node, span: Span) -> Term:
    kind, is_matrix = spelling(below), ONE not in value.shape
    if value.shape == SCALAR:
        promote(state, value)
        return build.op("abs", value, span=span)
    if kind in FROBENIUS and not is_matrix and state.declared(kind):
        state.doubts.append(f"the norm may be weighted by ${kind}$")
    if kind in FROBENIUS or kind in ("", "2") and not is_matrix:
        return build.op("norm", value, span=span)
    if is_matrix and state.is_unknown(value.shape.columns) and kind == "2":
        matched(state, [value, Var(Symbol("v", Shape(value.shape.rows, ONE)))], span)
    if is_matrix and kind == "2" and (norm := _spectral_norm(state, value, span)):
        state.doubts.append("the norm is taken for the spectral norm, and may be the Frobenius norm")
        return norm
    if is_matrix and kind:
        raise Unreadable("this norm of a matrix is not read", span)
    if is_matrix:
        state.doubts.append(FROBENIUS_NORM)
        return build.op("norm", value, span=span)
    if kind in ("1", "\\infty"):
        return build.op("norm1" if kind == "1" else "norm_inf", value, span=span)
    return _other_norm(state, value, state.term(below), span)


def _other_norm(state: State, value: Term, order: Term, span: Span) -> Term:
    """The norm that a matrix weights, or the p-norm."""
    if order.shape != SCALAR:
        weighted = operation(state, "dot", value, operation(state, "mul", order, value, span=span), span=span)
        return build.op("sqrt", weighted, span=span)
    if isinstance(order, Var) and is_capital(order.symbol.name):
        promote(state, order)
    row, _ = fresh_indices()
    entry, length = (
        entry_of(value, Var(row), Var(row)),
        value.shape.rows if value.shape.columns == ONE else value.shape.columns,
    )
    if order == ZERO:
        return Bind("sum", row, build.op("indicator", build.op("ne", entry, ZERO)), ONE, length, span=span)
    total = Bind("sum", row, build.op("pow", build.op("abs", entry), order), ONE, length)
    return build.op("pow", total, build.op("div", ONE, order), span=span)


def _tuple(state: State, node: Node) -> Term:
    """A list in brackets is a vector. With a transpose it is a column, and without one whichever fits."""
    group, below, above = scripts(node)
    if (
        group.children[0].text != ","
        or below != EMPTY
        or above != EMPTY
        and spelling(above) not in TRANSPOSES
    ):
        raise Unreadable(f"${spelling(group)}$ is not a number, vector or matrix", node.span)
    terms = _listed(state, items(group.children[0]))
    if any(term and term.shape != SCALAR for term in terms):
        if state.plan.infer or None not in terms and group.text == "()" and above == EMPTY:
            raise Unreadable("a list of vectors may be a tuple or a matrix", node.span)
        return raised(state, _side_by_side(state, terms, node.span), above, node.span)
    column = _stacked(state, terms, node.span)
    is_row = state.choose(node.span, "a column", "a row", fallback=True)
    return build.op("transpose", column, span=node.span) if is_row else column


def _listed(state: State, written: Sequence[Node]) -> list[Term | None]:
    return [None if is_mark(node, "\\dots", "\\vdots") else state.term(node) for node in written]


def _stacked(state: State, terms: list[Term | None], span: Span) -> Term:
    blocks = dotted_rows(terms, span) if None in terms else [term for term in terms if term]
    return assembled(state, [[block] for block in blocks], span)


def _side_by_side(state: State, terms: list[Term | None], span: Span) -> Term:
    rows = [build.op("transpose", term) if term and term.shape != SCALAR else term for term in terms]
    return build.op("transpose", _stacked(state, rows, span), span=span)


def matrix(state: State, node: Node) -> Term:
    rows = [row.children for row in node.children]
    if all(len(row) == 1 for row in rows):
        value = _stacked(state, _listed(state, [row[0] for row in rows]), node.span)
    elif len(rows) == 1 and any(is_mark(cell, "\\dots") for cell in rows[0]):
        value = _side_by_side(state, _listed(state, rows[0]), node.span)
    elif any(is_mark(cell, "\\dots") for cell in rows[0]):
        shown = [None if is_mark(row[0], "\\vdots", "\\dots") else _listed(state, row) for row in rows]
        value = dotted_matrix(shown, node.span)
    else:
        value = assembled(state, [[state.term(cell) for cell in row] for row in rows], node.span)
    if node.text in ("vmatrix", "Vmatrix"):
        return operation(state, "det" if node.text == "vmatrix" else "norm", value, span=node.span)
    return value


def cases(state: State, node: Node) -> Term:
    conditions = node.children[1::2]
    if EMPTY in conditions[:-1]:
        raise Unreadable('"otherwise" must be the last of the cases', node.span)
    values = matched(state, [state.term(value) for value in node.children[::2]], node.span)
    arguments: list[Term] = []
    for condition, value in zip(conditions, values, strict=True):
        arguments += [value] if condition == EMPTY else [proposition(state, condition), value]
    return build.op("cases", *arguments, span=node.span) if len(arguments) > 1 else values[0]
