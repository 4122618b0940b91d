"""Decide which part of a name's scripts belongs to the name, which part indexes it, and what is left over."""

from collections.abc import Iterator
from dataclasses import dataclass

from chalkproof.formulas import inference
from chalkproof.formulas.indices import index_lists, is_index_letter
from chalkproof.formulas.scope import Entry, family_key
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_group,
    is_mark,
    items,
    joined,
    names,
    scripted,
    scripts,
    spelling,
)
from derive.terms import ONE, SCALAR, Definition, Shape, Symbol

TRANSPOSES = frozenset(("\\top", "T", "\\mathrm{T}", "\\mathsf{T}", "\\mathbf{T}", "\\mathrm{t}"))


@dataclass(frozen=True, slots=True)
class Found:
    """`below` and `above` still apply to the value: they take an entry, a power or a transpose."""

    key: str
    entry: Entry
    indices: tuple[Node, ...]
    below: Node
    above: Node


def shape_of(meaning: Symbol | Definition) -> Shape:
    return meaning.shape if isinstance(meaning, Symbol) else meaning.body.shape


def transposed_bases(nodes: list[Node]) -> list[Node]:
    return [base for base, _, above in map(scripts, nodes) if spelling(above) in TRANSPOSES]


def is_transpose(state: State, above: Node) -> bool:
    """Before the shape is known. A `T` that has a meaning is a transpose only if a factor follows it."""
    if spelling(above) not in TRANSPOSES:
        return False
    leading = (factor for node in state.plan.nodes if node.kind == "product" for factor in node.children[:-1])
    return not state.knows(spelling(above)) or any(scripts(factor)[2] is above for factor in leading)


def is_function(entry: Entry) -> bool:
    return bool(entry.parameters or isinstance(entry.meaning, Symbol) and entry.meaning.arguments)


def is_label(script: Node) -> bool:
    """Is this superscript part of a name, as in `w^*` or `w^{new}`, rather than an operation?"""
    if spelling(script) in TRANSPOSES:
        return False
    is_word = script.kind == "name" and script.text.startswith(("\\operatorname", "\\text", "\\mathrm"))
    return script.kind == "mark" or is_word or spelling(script) in ("n e w", "o l d", "o p t", "M L", "M A P")


def unfolded(node: Node) -> Node:
    """Part a superscript that holds a label or an index and then an operation, as in `x^{(i) T}`."""
    base, below, above = scripts(node)
    if above.kind != "product":
        return node
    first, rest = above.children[0], joined("product", above.children[1:])
    if is_mark(first, "*", "\\dagger") or is_group(first, "()") and spelling(rest) in TRANSPOSES:
        return Node(
            "script", "", (Node("script", "", (base, below, first), node.span), EMPTY, rest), node.span
        )
    return node


def entry_for(state: State, key: str) -> Entry | None:
    return state.declared(key) or (inference.entry(state, key) if key in state.plan.guesses else None)


def find(state: State, node: Node) -> Found | None:
    base, below, above = scripts(node)
    if node.kind == "name":
        entry = entry_for(state, node.text)
        return Found(node.text, entry, (), EMPTY, EMPTY) if entry else None
    for name in _spellings(state, base.text, below):
        for key, indices, lower, upper in _candidates(state, name, below, above):
            entry = entry_for(state, key)
            if (
                entry
                and _takes(state, entry, base, lower, upper, bool(indices) and below != lower)
                and not _yields(state, key, base)
                and not _is_operation(state, key, lower, above)
            ):
                return Found(key, entry, indices, lower, upper)
    return None


def _yields(state: State, key: str, base: Node) -> bool:
    """With both a family `x_i` and a vector `x` declared, `x_i` is an entry only if a member cannot fit."""
    whole = state.declared(base.text) if key.startswith(base.text + "_#") else None
    if whole is None or shape_of(whole.meaning) == SCALAR:
        return False
    return state.choose(base.span, "a member of the family", "an entry", fallback=True)


def _is_operation(state: State, key: str, below: Node, above: Node) -> bool:
    """With both a family `x^k` and `x` declared, `x^2` may be a power and `x^T` a transpose."""
    whole = state.declared(key.removesuffix("^#")) if key.endswith("^#") else None
    if whole is None:
        return False
    rows, columns = shape_of(whole.meaning)
    if above.text == "T":
        is_open = rows == columns != ONE and below == EMPTY
        return state.choose(above.span, "a member of the family", "a transpose", fallback=not is_open)
    is_power = above.kind == "number" and above.text not in ("0", "1") and (below != EMPTY or rows == columns)
    return is_power and state.choose(above.span, "a member of the family", "a power")


def _spellings(state: State, name: str, below: Node) -> Iterator[str]:
    """An entry of a bold vector or matrix is usually written in plain type. A bound one comes first."""
    bold = list(_bold_spellings(state, name, below))
    yield from (each for each in bold if each in state.local and not state.plan.dotted)
    yield name
    yield from bold


def _bold_spellings(state: State, name: str, below: Node) -> Iterator[str]:
    if below != EMPTY and name and state.plan.has_bold and not inference.is_bold(name):
        letters = [name, name.upper()] if state.plan.infer and index_lists(below, 2, 2) else [name]
        yield from (bold for letter in letters for bold in in_bold(letter))


def in_bold(name: str) -> list[str]:
    """The ways to write it as a vector. The font goes inside an accent."""
    inner = name.rpartition("{")[2].rstrip("}")
    head, _, tail = name.rpartition(inner)
    return [
        f"{head}{font}{{{inner}}}{tail}"
        for font in ("\\mathbf" if len(inner) == 1 else "\\boldsymbol", "\\vec")
    ]


Candidate = tuple[str, tuple[Node, ...], Node, Node]


def _candidates(state: State, name: str, below: Node, above: Node) -> Iterator[Candidate]:
    lower, upper = spelling(below), spelling(above)
    fixed_below, fixed_above = (not _runs(state, script) for script in (below, above))
    if upper and fixed_above:
        if fixed_below:
            yield scripted(name, lower, upper), (), EMPTY, EMPTY
        yield from _subscripted(scripted(name, "", upper), below, (), True, EMPTY)
    is_last = upper == "T" and inference.is_integer(state.declared("T")) and not is_transpose(state, above)
    if upper and (upper not in TRANSPOSES or is_last) and not is_label(above):
        bracketed = is_group(above, "()", "[]")
        indices = items(above.children[0] if bracketed else above)
        if lower and fixed_below:
            yield family_key(scripted(name, lower), 0, len(indices), bracketed), indices, EMPTY, EMPTY
        yield from _subscripted(name, below, indices, bracketed, EMPTY)
    if lower and fixed_below:
        yield scripted(name, lower), (), EMPTY, above
    if not (state.plan.infer and inference.leaves_out(below)):
        yield from _subscripted(name, below, (), True, above)


def _subscripted(
    name: str, below: Node, upper: tuple[Node, ...], bracketed: bool, left: Node
) -> Iterator[Candidate]:
    for count in (3, 2, 1) if below != EMPTY else ():
        for way in index_lists(below, count, count + 2):
            rest = joined("list", way[count:], ",") if way[count:] else EMPTY
            yield family_key(name, count, len(upper), bracketed), (*way[:count], *upper), rest, left
    yield family_key(name, 0, len(upper), bracketed), upper, below, left


def _runs(state: State, script: Node) -> bool:
    """A script with a bound index in it is no part of a name."""
    return any(inference.is_integer(state.local.get(name)) for name in names(script))


def _takes(state: State, entry: Entry, base: Node, below: Node, above: Node, is_further: bool) -> bool:
    """Can these left-over scripts apply to the entry, or do they make another name?

    A subscript `is_further` if it comes after the indices of a family, in the same script.
    """
    shape = shape_of(entry.meaning)
    if above != EMPTY and (is_label(above) or is_group(above, "()") and above.children[0].kind != "sum"):
        is_primed = not spelling(above).strip("'")
        is_transpose = is_primed and state.plan.infer and shape.columns != ONE and is_capital(base.text)
        if not (is_transpose or is_function(entry) and (is_primed or above.kind == "group")):
            return False
    if above.kind == "group" and shape.rows != shape.columns:
        return False
    if below == EMPTY:
        return True
    ways = index_lists(below, 1, 2 if ONE not in shape else 1)
    is_entry = ONE not in shape and bool(ways) and len(ways[0]) == 2 and all(map(is_small_letter, ways[0]))
    if (
        shape == SCALAR
        or not ways
        or not (is_entry and state.plan.infer or all(_may_index(state, node) for node in ways[0]))
    ):
        return False
    if not state.plan.infer or ONE not in shape and len(index_lists(below, 2, 2)) > 0:
        return True
    if ONE not in shape:
        return False
    if inference.is_bold(base.text) and not is_further:
        return state.choose(base.span, "a bold member of a family", "an entry", fallback=True)
    return not state.choose(base.span, "an entry", "a member of a family", fallback=True)


def is_small_letter(node: Node) -> bool:
    return node.kind == "name" and node.text in "abcijklmnpqrs"


def _may_index(state: State, node: Node) -> bool:
    if node.kind == "number":
        return node.text.isdigit() and int(node.text) > 0
    if node.kind == "product" and node.children[0].kind == "name":
        return False
    if node.kind != "name":
        return node.kind != "relation" and (node.kind != "mark" or node.text in (":", "\\cdot", "*"))
    entry = state.declared(node.text)
    if entry is None:
        if is_index_letter(node.text):
            return True
        return node.text in state.plan.only_indices if state.plan.infer else "{" not in node.text
    return inference.is_integer(entry) or is_index_letter(node.text) or _is_discrete(entry)


def _is_discrete(entry: Entry) -> bool:
    return isinstance(entry.meaning, Definition) or bool(entry.meaning.domain.values)
