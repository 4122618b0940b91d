"""Edits of a formula's text, and the places in its tree where one can be made."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chalkproof.formulas.syntax import Node, is_mark, parts, scripts
from derive.terms import Span

# A `constant` is a factor that is a number, and a `number` one that is a term. A `stray` name stands for one
# that its side has elsewhere too, and a `symbol` for any other. A lost factor is a `count` if it is a size,
# and a `scale` if it names another number. A `mirror` is the lost transpose of a matrix that has one
# elsewhere. A wrong `direction` is the `relation` that turns an inequality round. A `power` is an
# `exponent` or `inverse` of something that is hardly ever 0 or 1, such as a difference of names. A
# `complement` is `p` for `1 - p`, and in an `exchange` two names or factors have changed places.
Kind = Literal[
    "sign", "constant", "factor", "exponent", "inverse", "transpose", "order", "index", "limit", "number",
    "symbol", "stray", "dropped", "extra", "function", "absolute", "brackets", "result", "relation",
    "signs", "subscript", "variant", "covariance", "cross", "count", "mirror", "scale",
    "direction", "optimiser", "power", "complement", "exchange", "hypothesis",
]  # fmt: skip
NAMED_FACTORS = ("factor", "scale", "count")
Role = Literal["value", "exponent", "index", "limit"]
# New text, or the span of old text to keep. What is kept can be shown in the author's own macros.
Piece = str | Span

WITH_LIMITS = ("\\sum", "\\prod", "\\int")
ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
LONGEST_COMMAND = 40
TAKES_ARGUMENTS = ("script", "frac", "binomial", "root")


class Splice(NamedTuple):
    span: Span
    pieces: tuple[Piece, ...]


@dataclass(frozen=True, slots=True)
class Edit:
    """`focus` is what to underline. The lower the `cost`, the likelier the slip that the edit undoes."""

    kind: Kind
    description: str
    cost: float
    focus: Span
    splices: tuple[Splice, ...]
    is_off_by_one: bool = False

    @property
    def is_of_the_sign(self) -> bool:
        """Does it change the relation, and neither side?"""
        return self.kind in ("relation", "direction")


@dataclass(frozen=True, slots=True)
class Found:
    """A proved repair. `span` is the side or the body that `edit` changes, in the step or in `definition`.

    For a missing hypothesis the edit is empty, and `sentence` is what to add.
    """

    edit: Edit
    span: Span
    definition: str = ""
    sentence: str = ""

    @property
    def kind(self) -> str:
        return self.edit.kind


def spliced(span: Span, splices: Sequence[Splice]) -> list[Piece]:
    """What a span becomes with the splices that fall inside it."""
    pieces: list[Piece] = []
    done, end = span
    for (start, stop), new in sorted(splices, key=lambda splice: splice.span):
        if done <= start and stop <= end:
            pieces += [(done, start), *new]
            done = stop
    merged: list[Piece] = []
    for piece in (*pieces, (done, end)):
        if (
            isinstance(piece, tuple)
            and merged
            and isinstance(merged[-1], tuple)
            and merged[-1][1] == piece[0]
        ):
            merged[-1] = (merged[-1][0], piece[1])
        elif piece and (isinstance(piece, str) or piece[0] < piece[1]):
            merged.append(piece)
    return merged


def edited(text: str, splices: Sequence[Splice], span: Span | None = None) -> str:
    pieces = spliced(span or (0, len(text)), splices)
    return concatenated([piece if isinstance(piece, str) else text[slice(*piece)] for piece in pieces])


def concatenated(texts: Sequence[str]) -> str:
    r"""Join LaTeX, with a space where a letter would otherwise lengthen a command: `\top x`."""
    result = ""
    for text in texts:
        if text[:1].isalpha() and ENDS_IN_COMMAND.search(result[-LONGEST_COMMAND:]):
            result += " "
        result += text
    return result


@dataclass(frozen=True, slots=True)
class Site:
    """A node where it stands. `bare` marks an argument without braces, such as the 2 of `x^2`."""

    node: Node
    parent: Site | None
    role: Role
    bare: bool = False

    def under(self, *kinds: str) -> bool:
        return self.parent is not None and self.parent.node.kind in kinds

    @property
    def is_base(self) -> bool:
        return self.parent is not None and self.under("script") and self.parent.node.children[0] is self.node

    @property
    def is_whole(self) -> bool:
        """Is it all that a side, a bracket or an argument holds?"""
        inside = self.under("sum", "signed", "product", "factorial") or self.is_base
        return not inside and self.node.kind not in ("list", "relation", "logic", "mark")

    @property
    def is_term(self) -> bool:
        """Is it a term, without its sign?"""
        return self.node.kind not in ("sum", "signed") and (self.is_whole or self.under("sum", "signed"))

    @property
    def is_factor(self) -> bool:
        return self.node.kind != "product" and (self.is_term or self.under("product"))

    @property
    def root(self) -> Node:
        return self.parent.root if self.parent else self.node

    def becomes(self, *pieces: Piece) -> Splice:
        single = len(pieces) == 1 and isinstance(pieces[0], str) and len(pieces[0]) == 1
        return Splice(self.node.span, ("{", *pieces, "}") if self.bare and not single else pieces)

    def edit(self, kind: Kind, description: str, cost: float, *pieces: Piece) -> Edit:
        return Edit(kind, description, cost, self.node.span, (self.becomes(*pieces),))


def sites(tree: Node, text: str) -> Iterator[Site]:
    """Every node of a tree in reading order, but for the name to which `|_{x = 1}` gives a value."""
    pending = [Site(tree, None, "value")]
    while pending:
        site = pending.pop()
        yield site
        node = site.node
        for position, child in reversed(list(enumerate(node.children))):
            is_substituted = node.kind == "relation" and position == 0 and site.role == "index"
            if child.kind != "empty" and not is_substituted:
                argument = node.kind in TAKES_ARGUMENTS and (position > 0 or node.kind != "script")
                bare = argument and not text[: child.span[0]].rstrip().endswith(("{", "["))
                pending.append(Site(child, site, _role(site, position), bare))


def _role(parent: Site, position: int) -> Role:
    node = parent.node
    if node.kind != "script" or position == 0:
        return parent.role
    if is_mark(scripts(node)[0], *WITH_LIMITS):
        return "limit"
    base, _, above = node.children
    is_bracketed = parts(above, "product")[0].text == "()" and base.kind == "name" and base.text != "e"
    return "index" if position == 1 or is_bracketed else "exponent"
