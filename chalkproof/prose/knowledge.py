"""What the text has said so far, kept as syntax so that each step can give it types afresh."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from chalkproof.documents.model import Math
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import Node, core, parts
from chalkproof.prose.forms import bound_letters
from chalkproof.prose.names import letters, wholes
from chalkproof.prose.passages import Passage

Kind = Literal["type", "word", "bound", "definition", "premise", "result", "update", "estimate", "unused"]
MAX_REMEMBERED = 120
EXAMPLE_PARAGRAPHS = 3
FEW_WORDS = 30  # characters


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """One thing that the text says.

    | kind | `tree` |
    | --- | --- |
    | `type` | a membership or signature |
    | `word` | what the noun or adjective `word` is said of |
    | `bound` | a name's comparison with a number |
    | `definition` | a name, equal to one or more formulas |
    | `premise` | a relation that is assumed |
    | `result` | a relation that was put forward as a step |
    | `update` | an equation with one name on both sides, which only a formula that solves it may use |
    | `estimate` | the left side of an approximation |
    | `unused` | none: a relation that was not read, or of which no fact is made, as of `x \\perp y` |

    `key` is what it is about: a later one of the same kind, key and word replaces it. `letters` are the
    names that it gives a type to, or else all its names, and `mentions` the keys that it uses. The first
    `stated` formulas of a definition came with it, and the others were derived later. A type
    `is_changed` if its section gave the name another one before, and a definition if the file did. A
    definition `is_one_case` if the one before it in its section has the same names in the same order.
    It `is_reason` if it stands in the margin of a display, where it may be meant for one row.
    """

    kind: Kind
    key: str
    tree: Node
    math: Math
    passage: Passage
    letters: frozenset[str]
    mentions: frozenset[str] = frozenset()
    remarks: tuple[Node, ...] = ()
    word: str = ""
    is_example: bool = False
    is_changed: bool = False
    is_one_case: bool = False
    is_reason: bool = False
    stated: int | None = None

    @property
    def is_relation(self) -> bool:
        return self.kind in ("premise", "result", "update")


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Immutable, oldest first, so that each step keeps what was known at its place.

    `transposed` holds all that has had a transpose sign so far.
    """

    items: tuple[Known, ...] = ()
    transposed: frozenset[str] = frozenset()

    def adding(self, new: Known) -> Knowledge:
        identity = (new.kind, new.key, new.word)
        kept = [old for old in self.items if (old.kind, old.key, old.word) != identity]
        return replace(self, items=(*kept[-MAX_REMEMBERED:], new))

    def forgetting(self, keys: Collection[str], kinds: Iterable[Kind] = ()) -> Knowledge:
        """Forget the definitions of these names, the relations that use them, and these kinds about them."""

        def is_gone(old: Known) -> bool:
            if old.is_relation:
                return not old.mentions.isdisjoint(keys)
            return old.key in keys and old.kind in ("definition", *kinds)

        return replace(self, items=tuple(old for old in self.items if not is_gone(old)))

    def denying(self, keys: Collection[str], words: Collection[str]) -> Knowledge:
        return replace(
            self, items=tuple(old for old in self.items if old.key not in keys or old.word not in words)
        )

    def leaving_case(self, key: str, value: Node) -> Knowledge:
        """Forget what was said of a name since it was given another value."""
        cases = (
            at for at, old in enumerate(self.items) if old.is_example and old.key == key and old.tree != value
        )
        start = next(cases, len(self.items))
        kept = (old for old in self.items[start:] if not (old.is_relation and key in old.mentions))
        return replace(self, items=(*self.items[:start], *kept))

    def definition(self, key: str) -> Known | None:
        return next(
            (old for old in reversed(self.items) if old.key == key and old.kind == "definition"), None
        )

    def sources(self, letter: str, passage: Passage, reach: int) -> set[str]:
        """The free letters of the formulas for a name, in any of its spellings, and of those for these."""
        near = [
            old for old in self.items if old.kind == "definition" and passage.distance(old.passage) <= reach
        ]
        found, pending = set[str](), [letter]
        while pending:
            name = pending.pop()
            for head, body, *_ in (old.tree.children for old in near):
                if plain(core(parts(head, "product")[0]).text) == name:
                    new = letters(body) - bound_letters(body) - letters(*_variables_of(head)) - found
                    found |= new
                    pending += new
        return found

    def phrases_of(self, name: str | None) -> list[Known]:
        """The definitions of `P(x)`, `P(y)` and so on, for the name `P`."""
        defined = (old for old in self.items if name and old.kind == "definition")
        return [old for old in defined if old.key.startswith(f"{name} (")]

    def behind_entries(self, tree: Node) -> list[str]:
        """The keys of the vectors with an entry in the tree that have a formula, and no list of entries."""
        found = filter(None, map(self.definition, wholes(tree)))
        return [
            old.key for old in found if not any(node.kind in ("matrix", "list") for node in old.tree.walk())
        ]

    def has_redefined(self, keys: Iterable[str], passage: Passage) -> bool:
        """Not counting a definition that stands just before, after which no words have room to change it."""
        changed = (old for old in map(self.definition, keys) if old and old.is_changed)
        return any(
            old.passage.region != passage.region or passage.offset - old.passage.offset > FEW_WORDS
            for old in changed
        )

    def relations_at(self, passage: Passage) -> list[Known]:
        """Those still in force: a relation lasts for its section, and the values of an example for less."""
        return [
            old
            for old in self.items
            if old.is_relation
            and old.passage.region == passage.region
            and not (old.is_example and passage.paragraph - old.passage.paragraph > EXAMPLE_PARAGRAPHS)
        ]


def _variables_of(head: Node) -> list[Node]:
    """Its arguments and indices. The weight in `h_w(x)` is neither."""
    name, *arguments = parts(head, "product")
    return [*arguments, *(each for each in name.walk() if is_index_letter(each.text))]
