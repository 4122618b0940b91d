"""Notation that needs no declaration: constants, identity matrices, vectors of ones, indicators."""

from dataclasses import replace

from chalkproof.formulas import inference
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index, index_lists, whole_number
from chalkproof.formulas.lookup import TRANSPOSES, is_label
from chalkproof.formulas.relations import proposition
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.scripts import raised, rewrapped
from chalkproof.formulas.shapes import entry_of, fresh_indices, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, items, scripts, spelling
from chalkproof.formulas.vocabulary import BIG_OPERATORS, IDENTITIES, ONES, ZEROS
from derive import build
from derive.terms import INFINITY, ONE, SCALAR, ZERO, Const, Op, Range, Shape, Span, Tabulate, Term, Var

INDICATORS = (*IDENTITIES, *ONES, "1", "\\chi", "\\operatorname{ind}", "\\delta")
CONSTANTS = {"e": Const("e"), "\\mathrm{e}": Const("e"), "\\pi": Const("pi"), "\\infty": INFINITY}


def is_standard_before_bracket(head: Node, bracket: Node) -> bool:
    base, below, above = scripts(head)
    has_arguments = is_group(bracket, "()") and bracket.children[0].kind == "list"
    # With a set below it, as in \mathbb{1}_A(x), the blackboard letter is an indicator function.
    is_function = (
        base.text.startswith("\\mathbb") and below != EMPTY and above == EMPTY and is_group(bracket, "()")
    )
    return (
        base.text in (*IDENTITIES, *ONES)
        and not (has_arguments or is_function)
        or base.text == "e"
        and above != EMPTY
        and below == EMPTY
    )


def indicator(state: State, head: Node, rest: Factors) -> tuple[Term, Factors] | None:
    base, below, above = scripts(head)
    if base.text not in INDICATORS or above != EMPTY:
        return None
    holder, left = (below, rest) if below != EMPTY or not rest else (core(rest[0]), rest[1:])
    condition = holder.children[0] if is_group(holder, "()", "[]", "{}") else holder
    if condition.kind not in ("relation", "logic") or holder is condition and below == EMPTY:
        return None
    statement, span = proposition(state, condition), (head.span[0], holder.span[1])
    value = _mask(state, statement, span) or operation(state, "indicator", statement, span=span)
    return (value if left is rest else rewrapped(state, value, rest[0])), left


def _mask(state: State, statement: Term, span: Span) -> Term | None:
    """The indicator of an inequality of vectors has a 0 or 1 for each entry, unless only a number fits."""
    if not isinstance(statement, Op) or statement.name not in ("lt", "le", "gt", "ge"):
        return None
    shape = statement.args[0].shape
    if shape == SCALAR or state.choose(span, "one for each entry", "one for all entries", fallback=True):
        return None
    if statement.name in ("le", "ge"):
        state.doubts.append("the indicator is taken for each entry, and not for the whole vector")
    row, column = fresh_indices()
    entries = (entry_of(side, Var(row), Var(column)) for side in statement.args)
    return Tabulate(row, column, build.op("indicator", build.op(statement.name, *entries)), shape, span=span)


def standard(state: State, head: Node) -> Term | None:
    base, below, above = scripts(head)
    text, span = base.text, head.span
    value: Term | None = None
    if text in CONSTANTS and below == EMPTY and not is_label(above) and _is_constant(state, head):
        value = replace(CONSTANTS[text], span=base.span)
    elif text in (*IDENTITIES, *ONES, *ZEROS) and not _counts_terms(state, head):
        if text in IDENTITIES and index_lists(below, 2, 2):
            return _kronecker(state, below)
        value = _fitting(state, text, below, base)
    elif text == "\\delta" and index_lists(below, 2, 2) and below.kind != "number":
        value = _kronecker(state, below)
    elif inference.plain(text) == "e" and below != EMPTY and not state.plan.infer:
        size, (row, column) = state.size(base.span), fresh_indices()
        chosen = build.op("eq", Var(row), index(state, below, Range(ONE, size)))
        value = Tabulate(row, column, build.op("indicator", chosen), Shape(size, ONE), span=span)
    return value and raised(state, value, above, span)


def _is_constant(state: State, head: Node) -> bool:
    r"""Beside a family `\pi_k` or `e_i` the bare letter is its vector, except as in `2 \pi` and `e^x`."""
    base, _, above = scripts(head)
    if not state.knows(family_key(base.text, 1)):
        return True
    if base.text == "e":
        looks_constant = above != EMPTY
    else:
        looks_constant = any(
            factor.span == head.span and (node.kind == "root" or before.kind == "number")
            for root in state.plan.roots
            for node in root.walk()
            for before, factor in zip((EMPTY, *node.children), node.children, strict=False)
        )
    if not looks_constant or spelling(above) in TRANSPOSES:
        return False
    return not state.choose(base.span, "the constant", "the vector of a family", fallback=True)


def _counts_terms(state: State, head: Node) -> bool:
    """As the `I` above a sum over `i`."""
    limits = (above for base, _, above in map(scripts, state.plan.nodes) if base.text in BIG_OPERATORS)
    return head.text == "I" and any(limit is head for limit in limits)


def _kronecker(state: State, below: Node) -> Term:
    first, second = (index(state, node, None) for node in index_lists(below, 2, 2)[0])
    return build.op("indicator", build.op("eq", first, second), span=below.span)


def _fitting(state: State, text: str, below: Node, base: Node) -> Term:
    written = [
        part for item in items(below) for part in (item.children[::2] if item.kind == "product" else [item])
    ]
    if len(written) > 2 or below.kind == "product" and spelling(below.children[1]) != "\\times":
        raise Unreadable(f"the size of ${text}$ is not understood", below.span)
    if text in IDENTITIES and (
        spelling(below) in state.local or state.in_expectation and spelling(below) in tuple("1ijABC")
    ):
        raise Unreadable(
            f"${text}_{spelling(below)}$ may be an indicator, and no identity matrix", below.span
        )
    sizes = [whole_number(state, node, size=True) for node in written]
    rows = sizes[0] if sizes else state.size(base.span)
    if text in IDENTITIES:
        return build.identity(rows, base.span)
    columns = sizes[1] if sizes[1:] else ONE if text in ONES else state.size((base.span, "columns"), True)
    return build.filled(ONE if text in ONES else ZERO, Shape(rows, columns), base.span)
