"""What a new declaration or definition does to the names that came before it."""

import re
from dataclasses import fields, replace

from chalkproof.formulas.heads import Head
from chalkproof.formulas.lookup import shape_of
from chalkproof.formulas.scope import Entry, Scope
from derive.terms import NATURALS, SCALAR, SIZES, Symbol


def with_declaration(scope: Scope, head: Head, entry: Entry) -> Scope:
    symbol, old = entry.meaning, scope.entries.get(head.key)
    assert isinstance(symbol, Symbol)
    dependents = scope.dependents([head.key]) - {head.key} if old else set()
    if old and _is_restated(old, symbol, bool(dependents)):
        scope = scope.without(
            *(key for key in dependents if not isinstance(scope.entries[key].meaning, Symbol))
        )
        return replace(scope, entries={**scope.entries, head.key: replace(entry, meaning=old.meaning)})
    scope = scope.without(*superseded(scope, head, symbol.shape != SCALAR, entry.origin))
    return scope.adding(head.key, entry)


def _is_restated(old: Entry, new: Symbol, has_dependents: bool) -> bool:
    """Does the symbol live on? A count stays the size of what has it, and a use may precede its `Let`."""
    if not isinstance(symbol := old.meaning, Symbol):
        return False
    if has_dependents and symbol.domain.integer:
        new = replace(new, domain=SIZES) if (symbol.domain, new.domain) == (SIZES, NATURALS) else new
    elif has_dependents and old.origin is not None:
        return False
    return all(getattr(symbol, field.name) == getattr(new, field.name) for field in fields(Symbol))


def superseded(scope: Scope, head: Head, has_entries: bool, origin: object) -> list[str]:
    """The earlier names that now mean a member of this new family, or an entry of this new vector."""
    member = re.escape(head.name) + r"[_^]\{?\(?[\w+\-,]+\)?\}?"

    def is_part(key: str, entry: Entry) -> bool:
        if not key.startswith(head.name) or origin is not None and entry.origin is origin:
            return False
        if head.indices:
            return bool(re.fullmatch(member, key))
        return has_entries and key.startswith(head.name + "_#") and shape_of(entry.meaning) == SCALAR

    return [key for key, entry in scope.entries.items() if is_part(key, entry)]
