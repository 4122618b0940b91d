"""Factors that stand side by side: which of them apply to which, and in what order they multiply."""

from dataclasses import replace
from typing import Literal

from chalkproof.formulas.binders import big_operator
from chalkproof.formulas.blocks import tensor_product
from chalkproof.formulas.calculus import integral, limit
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.compositions import composed
from chalkproof.formulas.derivatives import read_derivative
from chalkproof.formulas.differentials import means_derivative, respelled
from chalkproof.formulas.dots import dotted
from chalkproof.formulas.errors import Clash, Unreadable
from chalkproof.formulas.increments import differential_of
from chalkproof.formulas.names import named
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.shapes import entry_of, fresh_indices, is_capital, operation, promote
from chalkproof.formulas.standard import indicator
from chalkproof.formulas.state import Reader, State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, is_mark, items, parts
from chalkproof.formulas.vocabulary import BIG_OPERATORS, INFIX_MARKS
from derive import build
from derive.terms import ONE, SCALAR, Bind, Num, Op, Span, Term, Var

Run = list[Term]


def product(state: State, factors: Factors, atom: Reader) -> Term:
    """`atom` reads a factor that stands for a value by itself."""
    if any(is_mark(factor, "\\dots") for factor in factors) and not is_mark(core(factors[0]), *BIG_OPERATORS):
        return _dotted_product(state, factors)
    for factor, following in zip(factors, (*factors[1:], factors[0]), strict=True) if factors[1:] else ():
        if factor.text.startswith("\\text{") and not is_group(core(following), "()"):
            raise Unreadable("words inside a formula are not understood", factor.span)
    if any(map(_is_mixed_number, factors, factors[1:])):
        state.doubts.append("a whole number before a fraction is taken for a factor")
    if state.plan.infer and any(map(_is_bare_negative_power, factors[1:])):
        state.doubts.append("the power of a negative number with no brackets is taken before its sign")
    runs: list[Run] = [[]]
    marks: list[Node] = []
    while factors:
        if factors[0].kind == "mark" and factors[0].text in INFIX_MARKS:
            marks.append(factors[0])
            runs.append([])
            factors = factors[1:]
        else:
            term, factors = _operand(state, factors, atom)
            runs[-1].append(term)
    if not all(runs):
        raise Unreadable("an operator lacks an operand", marks[0].span)
    if state.plan.infer and "\\cdot / \\cdot" in " ".join(mark.text for mark in marks):
        state.doubts.append("a stroke between two products is taken to divide by one factor")
    value = _folded(state, runs[0])
    for mark, run in zip(marks, runs[1:], strict=True):
        value = _combined(state, value, mark, run)
    return value


def _is_bare_negative_power(factor: Node) -> bool:
    signed = factor.children[0] if factor.kind == "signed" else EMPTY
    return any(each.kind == "script" and core(each).kind == "number" for each in parts(signed, "product"))


def _is_mixed_number(whole: Node, part: Node) -> bool:
    return part.kind == "frac" and all(node.text.isdigit() for node in (whole, *part.children))


def _operand(state: State, factors: Factors, atom: Reader) -> tuple[Term, Factors]:
    factors = respelled(state, factors)
    head, rest = factors[0], factors[1:]
    base = core(head)
    if call := composed(state, factors):
        return call
    if change := differential_of(state, factors, lambda operand: _operand(state, operand, atom)):
        return change
    if base.kind == "name":
        return named(state, factors)
    if means_derivative(state, head):
        return read_derivative(state, factors)
    if is_mark(base, "\\int"):
        return integral(state, head, rest)
    if is_mark(base, "\\lim"):
        return limit(state, head, rest), ()
    if is_mark(head, "\\max", "\\min") and rest and is_group(core(rest[0]), "()", "{}", "[]"):
        return rewrapped(state, _extreme(state, head, core(rest[0])), rest[0]), rest[1:]
    if is_mark(base, *BIG_OPERATORS):
        return big_operator(state, head, rest)
    if head.kind == "script" and base.text in ("0", "1") and core(head.children[1]).kind == "name":
        bold = replace(base, kind="name", text=f"\\mathbf{{{base.text}}}")
        return named(state, (replace(head, children=(bold, *head.children[1:])), *rest))
    return base.kind == "number" and indicator(state, head, rest) or (atom(state, head), rest)


def _extreme(state: State, head: Node, bracket: Node) -> Term:
    written, span = items(bracket.children[0]), (head.span[0], bracket.span[1])
    kind: Literal["max", "min"] = "max" if head.text == "\\max" else "min"
    if any(is_mark(node, "\\dots") for node in written):
        return dotted(
            state, kind, [None if is_mark(node, "\\dots") else state.term(node) for node in written], span
        )
    terms = [state.term(node) for node in written]
    shape = next((term.shape for term in terms if term.shape != SCALAR), SCALAR)
    if len(terms) > 1:
        spread = [
            term if term.shape != SCALAR or shape == SCALAR else build.filled(term, shape) for term in terms
        ]
        return operation(state, kind, *spread, span=span)
    if shape == SCALAR or shape.columns != ONE:
        raise Unreadable(f"`{head.text}` does not say over what it runs", span)
    row, _ = fresh_indices()
    return Bind(kind, row, entry_of(terms[0], Var(row), ONE), ONE, shape.rows, span=span)


def _dotted_product(state: State, factors: Factors) -> Term:
    span = (factors[0].span[0], factors[-1].span[1])
    written = [factor for factor in factors if not is_mark(factor, "\\cdot", "\\times")]
    terms: list[Term | None] = []
    rest = tuple(written)
    while rest:
        term, rest = (None, rest[1:]) if is_mark(rest[0], "\\dots") else _operand(state, rest, State.term)
        terms.append(term)
    if any(term and term.shape != SCALAR for term in terms):
        raise Unreadable("dots are read only in a product of numbers", span)
    return dotted(state, "product", terms, span)


def _span(left: Term, right: Term) -> Span | None:
    return left.span and right.span and (left.span[0], right.span[1])


def times(state: State, left: Term, right: Term) -> Term:
    if state.inferred and left.shape.columns != ONE and right.shape == SCALAR:
        promote(state, right, cautious=True)
    if state.inferred and left.shape == SCALAR and right.shape.rows != ONE:
        _promote_matrix(state, left)
    return operation(state, "mul", left, right, span=_span(left, right))


def _promote_matrix(state: State, left: Term) -> None:
    """A guessed capital just before a vector is a matrix, unless it is a usual letter for a constant."""
    last = left.args[1] if isinstance(left, Op) and left.name == "mul" else left
    name = last.args[0] if isinstance(last, Op) and last.name == "pow" else last
    text = name.symbol.name if isinstance(name, Var) and not name.arguments else ""
    if is_capital(text) and text[0] not in "CLNMT":
        promote(state, last, to_fit=True)


def _folded(state: State, run: Run, value: Term | None = None) -> Term:
    """Multiply from the left, except where only a later row times a column, taken first, makes sense."""
    position = 0
    while position < len(run):
        factor, position = run[position], position + 1
        if value is None:
            value = factor
            continue
        try:
            value = times(state, value, factor)
        except Clash:
            if factor.shape.rows != ONE:
                raise
            stop = next(
                (
                    k + 1
                    for k in range(position, len(run))
                    if run[k].shape.rows != ONE == run[k].shape.columns
                ),
                0,
            )
            if not stop:
                raise
            value, position = times(state, value, _folded(state, run[position:stop], factor)), stop
    assert value is not None
    return value


def _combined(state: State, left: Term, mark: Node, run: Run) -> Term:
    if mark.text == "/":
        return _quotient(state, left, mark, run)
    if mark.text in ("\\odot", "\\circ"):
        right = _folded(state, run)
        if mark.text == "\\circ" and SCALAR in (left.shape, right.shape):
            raise Unreadable("a composition is not read", mark.span)
        return operation(state, "hadamard", left, right, span=_span(left, right))
    if mark.text == "\\otimes":
        return tensor_product(state, left, _folded(state, run), mark.span)
    if mark.text == "\\bmod":
        return _remainder(state, left, _folded(state, run))
    if mark.text not in ("\\cdot", "\\times", "*"):
        raise Unreadable(f"`{mark.text}` is not read", mark.span)
    if mark.text != "\\cdot" and left.shape != SCALAR and left.shape == _folded(state, run).shape:
        raise Unreadable(f"`{mark.text}` between vectors or matrices has no one meaning", mark.span)
    for vector, other in ((left, run[0]), (run[0], left)) if state.inferred and len(run) == 1 else ():
        if vector.shape.rows != ONE == vector.shape.columns and other.shape == SCALAR:
            promote(state, other, cautious=True, only=state.plan.guessable)
    if left.shape != SCALAR and left.shape.columns == ONE:
        for stop in range(1, len(run) + 1):
            right = _folded(state, run[:stop])
            if right.shape.rows != ONE and right.shape.columns == ONE:
                return _folded(
                    state, run[stop:], operation(state, "dot", left, right, span=_span(left, right))
                )
    return _folded(state, run, left)


def _remainder(state: State, value: Term, modulus: Term) -> Term:
    whole = build.op("mul", modulus, build.op("floor", operation(state, "div", value, modulus)))
    return operation(state, "add", value, build.op("neg", whole), span=_span(value, modulus))


def _quotient(state: State, left: Term, mark: Node, run: Run) -> Term:
    """In `a/bc` the `c` may be under the stroke or beside the fraction."""
    count = next(
        (k for k, term in enumerate(run) if term.shape != SCALAR or k and isinstance(term, Bind)), len(run)
    )
    if run[0].shape != SCALAR:
        count = len(run)
    elif count > 1:
        is_coefficient = isinstance(left, Num) and isinstance(run[0], Num) and _is_fenced(run[1])
        under, beside = "a division by all that follows", "a division by the next factor only"
        count = 1 if is_coefficient or state.choose(mark.span, under, beside) else count
    if count < len(run) and not isinstance(left, Num) and _is_a_form(run[count:]):
        state.doubts.append("the inner product after a stroke is taken to stand beside the fraction")
    bottom = _folded(state, run[:count])
    return _folded(state, run[count:], operation(state, "div", left, bottom, span=_span(left, bottom)))


def _is_a_form(run: Run) -> bool:
    """Does it lead from a row to a column, and so give a number that may be a divisor?"""
    wide = [term.shape for term in run if term.shape != SCALAR]
    return bool(wide) and wide[0].rows == wide[-1].columns == ONE


def _is_fenced(term: Term) -> bool:
    base = term.args[0] if isinstance(term, Op) and term.name == "pow" else term
    return isinstance(base, Op) and base.name in ("norm", "log", "trace")
