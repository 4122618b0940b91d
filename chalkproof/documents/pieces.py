"""One formula that was typed as two, so that a line may break between them."""

import re
from dataclasses import replace

from chalkproof.documents.model import ROW_ENVIRONMENTS, Math
from chalkproof.formulas.signs import RELATION

MAX_JOINED_LENGTH = 10_000  # characters
_SPACING = r"(?>(?:[\s&~]|\\[,;:! ]|\\q?quad|\\displaystyle|\{\})*)"
_OPERATOR = r"(?:[-+]|\\(?:cdot|times|pm)(?![A-Za-z]))"
_STARTS_OPEN = re.compile(rf"{_SPACING}({_OPERATOR})")
_ENDS_OPEN = re.compile(rf"(?<![\^_]){_OPERATOR}\Z")
# What may stand between the pieces. The last is the end of a line in a notebook.
_NOTHING = re.compile(r'(?>(?:\s|%.*|\\pause|\\allowbreak|\\vspace\*?\{[^{}]*\}|\\n",\s*")*)')
_BORDER = re.compile(r"\s*(?:[|&]|</t[dh]>\s*<t[dh]\b[^<>]*>)\s*")
_ENCLOSED = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]")


def is_cut_by_cells(first: Math, second: Math) -> bool:
    return joined(first, second, _BORDER) is not None


def joined(first: Math, second: Math, between: re.Pattern[str] = _NOTHING) -> Math | None:
    """Both as one, if an operator at the end of the first or the start of the second needs the other."""
    start = _STARTS_OPEN.match(second.text)
    head, tail = first.text.rstrip(), second.text[start.end() if start else 0 :]
    if not (start or _ENDS_OPEN.search(head[-8:])) or not tail.strip() or _STARTS_OPEN.fullmatch(head):
        return None
    if first.error or second.error or first.place.source is not second.place.source:
        return None
    if not between.fullmatch(first.place.source.text, first.place.end, second.place.start):
        return None
    if head.endswith((",", ".", ";")) or len(head) + len(tail) > MAX_JOINED_LENGTH:
        return None
    relates = [bool(RELATION.search(_ENCLOSED.sub("", text))) for text in (head, tail)]
    may_be_sign = start and (start[1] in ("-", "\\pm") or re.match(r"\s*\([-+]", tail))
    if not any(relates) or may_be_sign and relates[1]:
        return None  # It may be a list, or the next equation.
    gap = " \\\\ \\quad " if first.display else " "
    is_aligned = "&" in head + tail and "\\begin" not in head + tail
    rows = "align" if is_aligned or ROW_ENVIRONMENTS.get(first.environment) == "aligned" else "gather"
    return replace(
        first,
        text=head + gap + second.text,
        place=replace(first.place, end=max(first.place.end, second.place.end)),
        starts=[*first.starts[: len(head)], *[second.starts[0]] * len(gap), *second.starts],
        ends=[*first.ends[: len(head)], *[second.starts[0]] * len(gap), *second.ends],
        environment=rows if first.display else "",
        doubt=second.text.strip() if may_be_sign else first.doubt,
        labels=(*first.labels, *second.labels),
    )
