"""What the names mean at one place in the notes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from chalkproof.formulas.laws import Distribution
from chalkproof.formulas.substitution import Substitution
from chalkproof.formulas.syntax import Node
from derive.terms import Definition, Range, Symbol, Term


def family_key(name: str, below: int = 0, above: int = 0, bracketed: bool = True) -> str:
    """The key of a family with so many subscript and superscript indices. With none it is the name."""
    return name + "_#" * below + ("^(#)" if bracketed else "^#") * above


@dataclass(frozen=True, slots=True)
class Entry:
    """The meaning of a name, and the keys of the names that it was built from.

    `parameters` holds the keys of a defined function's parameters. `source` is its head and its formula, kept
    so that an undeclared parameter can take the shape of each argument. `guess` says in words what was
    inferred, if the author did not declare the name. `origin` is for the caller: where it was written.
    `law` is the distribution of a random variable, if it has a named one. The `doubts` about a
    definition are doubts about each formula that uses it. `domain` holds the remarks that restrict its
    parameters.
    """

    meaning: Symbol | Definition
    uses: frozenset[str] = frozenset()
    parameters: tuple[str, ...] = ()
    source: tuple[Node, Node] | None = None
    guess: str = ""
    origin: object = None
    law: Distribution | None = None
    doubts: tuple[str, ...] = ()
    domain: tuple[Node, ...] = ()


@dataclass(frozen=True, slots=True)
class Scope:
    """Immutable: each change gives a new scope, so a step can keep its own.

    A key is the `spelling` of a name (`w`, `w_0`, `w^*`) or a `family_key`. `indices` holds the range over
    which each letter last indexed a family. `history` holds the changes of symbols that `amended` made.
    `phrases` holds a tree to read in place of a name and the bracket after it, as a macro would be.
    """

    entries: Mapping[str, Entry] = field(default_factory=dict)
    indices: Mapping[str, Range] = field(default_factory=dict)
    history: tuple[Substitution, ...] = ()
    phrases: Mapping[tuple[Node, Node], Node] = field(default_factory=dict)

    def dependents(self, keys: Iterable[str]) -> set[str]:
        """The keys, and those of all that was built from them."""
        found = set(keys)
        for key, entry in self.entries.items():
            if not found.isdisjoint(entry.uses):
                found.add(key)
        return found

    def without(self, *keys: str) -> Scope:
        gone = self.dependents(keys)
        return replace(self, entries={key: entry for key, entry in self.entries.items() if key not in gone})

    def adding(self, key: str, entry: Entry) -> Scope:
        """Give a name a new meaning, and forget what was built from its old one."""
        base = self.without(key) if key in self.entries else self
        return replace(base, entries={**base.entries, key: entry})

    def changing(self, key: str, **fields: Any) -> Scope:
        """With other fields in one entry, whose meaning stays."""
        return replace(self, entries={**self.entries, key: replace(self.entries[key], **fields)})

    def amended(self, old: Symbol, new: Symbol) -> Scope:
        """Change the declaration of a symbol in all that mentions it, as when it turns out to be a size."""
        change = Substitution({old: new}, redeclare=True)
        return replace(self._changed(change), history=(*self.history, change))

    def shadowing(self, key: str, entry: Entry) -> Scope:
        """Let a quantifier take over a name. Definitions follow it, and declarations keep the old symbol."""
        old, new = self.entries[key].meaning if key in self.entries else None, entry.meaning
        if not isinstance(old, Symbol) or not isinstance(new, Symbol) or old.shape != new.shape:
            return self.adding(key, entry)
        base = self._changed(Substitution({old: new}))
        return replace(base, entries={**base.entries, key: entry})

    def following(self, later: Scope) -> Scope:
        """With the amendments of a scope that grew from this one, but none of its new names."""
        scope = self
        for change in later.history[len(self.history) :]:
            scope = scope._changed(change)
        return replace(scope, history=later.history)

    def carried(self, term: Term, earlier: Scope) -> Term:
        """A term that was read in an earlier scope, in the symbols of this one."""
        for change in self.history[len(earlier.history) :]:
            term = change.term(term)
        return term

    def _changed(self, change: Substitution) -> Scope:
        entries = dict(self.entries)
        replaced = [key for key, entry in entries.items() if entry.meaning in change.values]
        for key in self.dependents(replaced):
            entries[key] = replace(entries[key], meaning=change.meaning(entries[key].meaning))
        indices = {name: change.range(extent) for name, extent in self.indices.items()}
        return replace(self, entries=entries, indices=indices)
