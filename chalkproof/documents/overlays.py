"""Beamer's overlay specifications, such as `<2->`."""

import re

from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, text_of

_SPECIFICATION = re.compile(r"(?:[a-z]+[:@]|handout|article|trans|beamer|presentation|[\d\s,|+.()*-])+")
_CHANGES = re.compile(r"\\(only|alt|temporal|uncover|visible|onslide\*?)\s*<([^>]*)>")
_PRINTED_ONLY = re.compile(r"\s*(?:handout|trans|article)(?::[^|]*)?")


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


def numbered(formula: list[Token]) -> list[Token]:
    """With each `+` of a specification replaced by the slide that it stands for."""
    found, slide = list(formula), 0
    for at, token in enumerate(formula[:-2]):
        if token.text == "<" and formula[at + 1].text == "+" and formula[at + 2].text in ("-", ">"):
            slide += 1
            found[at + 1] = found[at + 1]._replace(text=str(slide), made=True)
    return found


def final_slide(formula: list[Token]) -> int:
    """The last slide on which the formula changes. Earlier slides show only a part or a draft of it."""
    changes, additions, has_only_drafts = [1], [], True
    for command, specification in _CHANGES.findall(text_of(formula)):
        for first, last in _ranges(specification):
            if command in ("only", "onslide*", "temporal") or command == "alt" and last is None:
                changes.append(last or first)
                has_only_drafts &= first <= 1 or last is None
            elif last is None:
                additions.append(first)
            elif command == "alt":  # Its second form is for the slides after these, if there are none before.
                changes.append(last + (first <= 1))
    return max(changes + additions * has_only_drafts)


def shows(specification: str | None, slide: int) -> bool:
    if specification and _PRINTED_ONLY.fullmatch(specification):
        return False
    ranges = _ranges(specification or "")
    return not ranges or any(first <= slide <= (slide if last is None else last) for first, last in ranges)
