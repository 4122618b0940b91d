"""Side remarks such as "for all x in R" and "for i = 1, ..., m": the names they bind, and what they ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from chalkproof.formulas.declarations import declared, subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Node, is_mark, names, scripts, spelling
from derive.terms import NATURALS, REALS, SCALAR, Symbol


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
    in_scripts = {name for tree in trees for node in tree.walk() for name in _index_names(node)}
    for remark in remarks:
        is_forall = remark.kind == "forall"
        node = remark.children[0] if is_forall else remark
        written = [spelling(subject) for subject in subjects(node)]
        if node.text == "ne" and is_forall and node.children[0].kind == "name":
            written = [node.children[0].text]
        is_typed = node.kind == "relation" and node.text in ("in", "eq")
        is_new = any(name not in found.scope.entries for name in written) and all(
            s.kind == "name" for s in subjects(node)
        )
        is_index = any(name in in_scripts for name in written)
        if infer and not is_forall and not is_index and node.kind == "relation" and not is_typed or not written or not (is_forall or is_new or is_index and (is_typed or node.kind != "relation")):
            found.conditions.append(node)
        elif (
            is_typed
            or is_new
            and not is_index
            and node.text not in ("", "ne", ",")
            and node.kind == "relation"
        ):
            try:
                _declare(found, node, written)
            except Unreadable:
                if not infer:
                    raise
                found.conditions.append(node)
        else:
            for name in written:
                _bind(found, name, name in in_scripts)
            found.conditions += [node] if node.kind == "relation" else []
    return found


def _index_names(node: Node) -> list[str]:
    base, below, above = scripts(node)
    if is_mark(base, "\\nabla", "\\partial"):
        return []
    return names(below) + (names(above) if above.kind == "group" or base.kind == "mark" else [])


def _declare(found: Quantified, node: Node, written: list[str]) -> None:
    if any(subject.kind != "name" for subject in subjects(node)) and node.text == "eq":
        raise Unreadable("a quantifier binds plain names only", node.span)
    entries = found.scope.entries
    hidden = replace(
        found.scope, entries={key: entry for key, entry in entries.items() if key not in written}
    )
    after, keys = declared(node, hidden, {})
    restored = {key: entries[key] for key in keys if key in entries}
    scope = replace(after, entries={**after.entries, **restored})
    for key in keys:
        scope = scope.shadowing(key, after.entries[key])
    found.scope = scope
    found.names += keys


def _bind(found: Quantified, name: str, is_index: bool) -> None:
    entry = found.scope.entries.get(name)
    symbol = entry.meaning if entry else None
    if name in found.names:
        return
    found.names.append(name)
    is_index = is_index or entry is None and name in found.scope.indices
    is_open = isinstance(symbol, Symbol) and symbol.shape == SCALAR and symbol.domain in (NATURALS, REALS)
    if is_index and (entry is None or is_open and len(found.scope.dependents([name])) == 1):
        found.scope = found.scope.without(name)
        found.indices.add(name)
    elif not isinstance(symbol, Symbol):
        found.scope = found.scope.without(name)
        found.untyped.add(name)
