"""Beamer's overlay specifications, such as `<2->`."""

import re

from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, text_of

_SPECIFICATION = re.compile(r"(?:[a-z]+[:@]|handout|beamer|presentation|[\d\s,|+.()*-])+")
_ALTERNATIVES = re.compile(r"\\(?:only|alt|temporal)\s*<([^>]*)>")


def take_overlay(stream: Stream) -> str | None:
    """Take the specification that comes next. In `\\pause < 1` nothing does: the sign is a relation."""
    if stream.peek() != "<":
        return None
    ahead = [token.text for token in stream.pending[:-40:-1]]
    if ">" not in ahead or not _SPECIFICATION.fullmatch("".join(ahead[1 : ahead.index(">")])):
        return None
    return text_of(stream.option("<>"))


def _ranges(specification: str) -> list[tuple[int, int | None]]:
    on_screen = re.sub(r"(handout|trans|article):[^|]*", "", specification)
    return [
        (int(first or 1), int(last) if last else None if dash else int(first))
        for first, dash, last in re.findall(r"(?<![\d(])(\d{0,4})\s*(-?)\s*(\d{0,4})(?![\d)])", on_screen)
        if first or last
    ]


def final_slide(formula: list[Token]) -> int:
    """The last slide on which the formula changes. Earlier slides show only a part or a draft of it."""
    specifications = _ALTERNATIVES.findall(text_of(formula))
    return max((last or first for each in specifications for first, last in _ranges(each)), default=1)


def shows(specification: str | None, slide: int) -> bool:
    ranges = _ranges(specification or "")
    return not ranges or any(first <= slide <= (last or slide) for first, last in ranges)
