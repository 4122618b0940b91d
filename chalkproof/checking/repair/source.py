"""Carry an edit from the expanded formula back to the author's file, keeping the author's macros."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from chalkproof.checking.places import place_of
from chalkproof.checking.repair.edit import LONGEST_COMMAND, Piece, Splice, concatenated, spliced
from chalkproof.checking.results import Change
from chalkproof.documents.model import Math, Place
from derive.terms import Span


@dataclass(frozen=True, slots=True)
class Original:
    """A formula as its author typed it. `abbreviations` maps macros without arguments to their expansions."""

    math: Math
    abbreviations: Mapping[str, str]

    def text(self, span: Span, splices: Sequence[Splice] = ()) -> str:
        """A span with the splices made, on one line."""
        typed = concatenated([self._typed(piece) for piece in spliced(span, splices)])
        return " ".join(typed.split())

    def changes(self, splices: Sequence[Splice]) -> tuple[Change, ...]:
        """The splices as changes to the file, or none if one would cut through the author's markup."""
        changes = []
        for region in self._regions(splices):
            place = self.math.locate(*region)
            new = concatenated([self._in_file(piece) for piece in spliced(region, splices)])
            if _brace_depths(place.text) != _brace_depths(new) or _borders(place.text) != _borders(new):
                return ()
            changes.append(_trimmed(place, new))
        return tuple(changes)

    def _regions(self, splices: Sequence[Splice]) -> list[Span]:
        regions: list[Span] = []
        for start, end in sorted(self._widened(splice.span) for splice in splices):
            if regions and start <= regions[-1][1]:
                regions[-1] = (regions[-1][0], max(end, regions[-1][1]))
            else:
                regions.append((start, end))
        return regions

    def _widened(self, span: Span) -> Span:
        """The span, with the rest of each macro call that it cuts into."""
        math = self.math
        while True:
            place = math.locate(*span)
            inside = [
                position
                for position, (start, end) in enumerate(zip(math.starts, math.ends, strict=True))
                if place.start <= start < end <= place.end and not math.text[position].isspace()
            ]
            wider = (min(span[0], inside[0]), max(span[1], inside[-1] + 1)) if inside else span
            if wider == span:
                return span
            span = wider

    def _as_typed(self, piece: Piece) -> str | None:
        """The text of the file that stands for a piece and nothing else."""
        if isinstance(piece, str) or self._widened(piece) != piece:
            return None
        text = self.math.locate(*piece).text
        return text if _brace_depths(text) == _brace_depths(self.math.text[slice(*piece)]) else None

    def _abbreviated(self, piece: Piece) -> str:
        text = piece if isinstance(piece, str) else self.math.text[slice(*piece)]
        used = self.math.place.text
        for macro, expansion in sorted(self.abbreviations.items(), key=lambda pair: -len(pair[1])):
            if expansion.startswith("\\") and expansion in text and macro in used:
                text = re.sub(re.escape(expansion) + r"(?![a-zA-Z])", macro.replace("\\", "\\\\"), text)
        return text

    def _in_file(self, piece: Piece) -> str:
        if (typed := self._as_typed(piece)) is not None:
            return typed
        text = self._abbreviated(piece)
        return json.dumps(text, ensure_ascii=False)[1:-1] if self._in_notebook else text

    def _typed(self, piece: Piece) -> str:
        typed = None if self._in_notebook else self._as_typed(piece)
        return self._abbreviated(piece) if typed is None or "%" in typed else typed

    @property
    def _in_notebook(self) -> bool:
        return self.math.place.path.suffix.lower() == ".ipynb"


def _brace_depths(text: str) -> tuple[int, int]:
    """How far a text leaves the depth of braces, at its end and at its lowest."""
    steps = [1 if brace == "{" else -1 for brace in re.findall(r"\\.|([{}])", text) if brace]
    return sum(steps), min(accumulate(steps, initial=0))


def _borders(text: str) -> list[str]:
    """What stands between two pieces of a formula."""
    return re.findall(r"\$|\\[])]|\\end\{(?:equation|align|gather|multline|eqnarray)|intertext", text)


def _trimmed(place: Place, new: str) -> Change:
    """The change without the text that stays the same at either end."""
    source, start = place.source.text, max(place.start - LONGEST_COMMAND, 0)
    new = concatenated([source[start : place.start], new, source[place.end : place.end + 1]])
    old = source[start : place.end + 1]
    same = len(os.path.commonprefix([old, new]))
    old, new, start = old[same:], new[same:], start + same
    same = len(os.path.commonprefix([old[::-1], new[::-1]]))
    old, new = old[: len(old) - same], new[: len(new) - same]
    before, after = source[start - 1 : start], source[start + len(old) : start + len(old) + 1]
    if not new and after == " " and before in " ({[$":  # A deletion takes one of its spaces along.
        old += " "
    elif not new and before == " " and after in ")}]$,.\n":
        old, start = f" {old}", start - 1
    return Change(place_of(Place(place.source, start, start + len(old))), old, new)
