"""Side remarks such as "for all x in R" and "for i = 1, ..., m": the names they bind, and what they ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from chalkproof.formulas.declarations import declared, subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Node, is_mark, names, scripts, spelling, unquantified
from derive.terms import NATURALS, SCALAR, SIZES, Symbol


@dataclass(slots=True)
class Quantified:
    """`names` are bound, in order. Of them `indices` take their range from use, and `untyped` their type."""

    scope: Scope
    names: list[str] = field(default_factory=list)
    indices: set[str] = field(default_factory=set)
    untyped: set[str] = field(default_factory=set)
    conditions: list[Node] = field(default_factory=list)


def quantified(
    remarks: Sequence[Node], scope: Scope, trees: Sequence[Node], infer: bool = False
) -> Quantified:
    found = Quantified(scope)
    if not remarks and scope.indices.keys().isdisjoint(scope.entries):
        return found
    indices = {name for tree in trees for node in tree.walk() for name in _index_names(node)}
    for remark in remarks:
        node = unquantified(remark)
        bound = _bound_by(remark, found.scope, indices, infer)
        is_new = any(name not in found.scope.entries for name in bound) and indices.isdisjoint(bound)
        is_bound = node.kind == "relation" and node.text != "ne"
        if bound and (node.text in ("in", "eq") or is_bound and is_new):
            _declare(found, node, bound, infer)
            continue
        for name in bound:
            _bind(found, name, name in indices)
        if node.kind == "relation" or not bound:
            found.conditions.append(node)
    for name in sorted(indices & scope.indices.keys()):
        entry = found.scope.entries.get(name)
        if entry and isinstance(entry.meaning, Symbol) and min(entry.meaning.domain.values, default=0) < 0:
            _free(found, name)  # the letter of a label, say, that a later family took for its index
    return found


def _bound_by(remark: Node, scope: Scope, indices: set[str], infer: bool) -> list[str]:
    """Without "for all", a remark binds only an index with its range or a new name."""
    node = unquantified(remark)
    written = subjects(node)
    if remark is not node:
        return [spelling(name) for name in (node.children[:1] if node.text == "ne" else written)]
    if any(subject.kind != "name" for subject in written):
        return []
    found = [subject.text for subject in written]
    is_index, is_typed = not indices.isdisjoint(found), node.kind != "relation" or node.text in ("in", "eq")
    is_new = any(name not in scope.entries for name in found) and (is_index or is_typed or not infer)
    return found if is_new or is_index and is_typed else []


def _index_names(node: Node) -> list[str]:
    base, below, above = scripts(node)
    if is_mark(base, "\\nabla", "\\partial"):
        return []
    return names(below) + (names(above) if above.kind == "group" or base.kind == "mark" else [])


def _declare(found: Quantified, node: Node, written: list[str], infer: bool) -> None:
    entries = found.scope.entries
    hidden = replace(found.scope, entries={key: entries[key] for key in entries if key not in written})
    try:
        after, keys = declared(node, hidden, {}, quantifies=not infer)
    except Unreadable:
        if not infer:
            raise
        found.conditions.append(node)
        return
    scope = replace(after, entries={**after.entries, **{key: entries[key] for key in keys if key in entries}})
    for key in keys:
        scope = scope.shadowing(key, after.entries[key])
    found.scope = scope
    found.names += keys


def _may_index(symbol: Symbol) -> bool:
    return symbol.shape == SCALAR and symbol.domain.integer and not symbol.domain.values


def _free(found: Quantified, name: str) -> None:
    entries = found.scope.entries
    found.scope = replace(found.scope, entries={key: entries[key] for key in entries if key != name})
    found.indices.add(name)


def _bind(found: Quantified, name: str, is_index: bool) -> None:
    """A declared name keeps its type, but the index of a family runs over what it indexes."""
    if name in found.names:
        return
    found.names.append(name)
    entry = found.scope.entries.get(name)
    symbol = entry.meaning if entry else None
    is_index = is_index or entry is None and name in found.scope.indices
    is_bounded = isinstance(symbol, Symbol) and _may_index(symbol) and symbol.domain not in (NATURALS, SIZES)
    if is_index and (not is_bounded or name in found.scope.indices):
        _free(found, name)
    elif not isinstance(symbol, Symbol):
        found.scope = found.scope.without(name)
        found.untyped.add(name)
