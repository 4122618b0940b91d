"""Which rows of a display start a statement, and which go on from the row above."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from chalkproof.formulas.layout import OPERATORS, cut_at, introduction, is_relation, is_sign, relates
from chalkproof.formulas.tokens import LAYOUT, Token, trimmed

_NUMBER = r"\((?:[\d.]+[a-z']?|[ivx]+|[a-hA-H]|\*+)\)"
_NUMBER_BEFORE = re.compile(rf"&*(?:\\quad)*{_NUMBER}(?=(?:&|\\quad)*\\quad|&+[^&])")
_NUMBER_AFTER = re.compile(r"(?:(?:\\quad|&&)(?:-|\\dots)+|--+)\([\d.]+\)$")


def statements_of(tokens: list[Token]) -> list[list[Token]]:
    """Group the rows: one that starts with a sign or an operator goes on from the one before."""
    statements: list[list[Token]] = []
    rows, breaks = cut_at(tokens, lambda token: token.text == "\\\\")
    for row, before in zip(rows, [None, *breaks], strict=True):
        shown = trimmed(row := _unnumbered(row))
        if statements and before and _is_range(shown) and _is_indented(statements[-1], row):
            statements[-1] += [replace(before, text=","), *row]
        elif shown and statements and before and _goes_on(statements[-1], row, shown):
            is_repeated = shown[0].text in OPERATORS and shown[0].text == _last_shown(statements[-1]).text
            statements[-1] += [before, *(token for token in row if not (is_repeated and token is shown[0]))]
        elif shown:
            statements.append(row)
    return statements


def _unnumbered(row: list[Token]) -> list[Token]:
    r"""Without a number that is typed by hand, as in `(2) \quad x = y` and `x = y --- (2)`."""
    if not relates(row):
        return row
    if found := _NUMBER_BEFORE.match("".join(token.text for token in row[:16])):
        rest = row[_tokens_in(row, found.end()) :]
        first = trimmed(rest)[0]
        is_apart = rest[0].text == "\\quad" and first.text == "-"
        row = row if is_relation(first) or first.text in OPERATORS and not is_apart else rest
    if row[-1].text == ")" and (found := _NUMBER_AFTER.search("".join(token.text for token in row[-40:]))):
        row = row[: -_tokens_in(row[::-1], len(found[0]))]
    return row


def _tokens_in(tokens: list[Token], characters: int) -> int:
    """How many of the first tokens spell so many characters."""
    return sum(total <= characters for total in accumulate(len(token.text) for token in tokens))


def _last_shown(tokens: list[Token]) -> Token:
    return next(token for token in reversed(tokens) if token.text not in LAYOUT)


def _indent(row: list[Token]) -> list[str]:
    return list(takewhile(LAYOUT.__contains__, (token.text for token in row)))


def _aligned_sign(tokens: list[Token]) -> Token | None:
    """The first relation that stands at a column mark."""
    pairs = (pair for pair in pairwise(tokens) if "&" in (pair[0].text, pair[1].text))
    return next((token for pair in pairs for token in pair if is_relation(token)), None)


def _is_indented(above: list[Token], row: list[Token]) -> bool:
    """Does the row start to the right of where the statement above would put a new left side?"""
    own, first = _indent(row), _indent(above)
    if own.count("\\quad") > first.count("\\quad"):
        return not any(token.kind == "text" for token in above) or bool(_aligned_sign(above))
    return "&" in own and bool(_aligned_sign(above)) and not _aligned_sign(row)


def _is_range(row: list[Token]) -> bool:
    """As `-a < x < a` and `-1 < x` are."""
    sides, signs = cut_at(row, is_relation)
    if (
        not signs
        or row[0].text != "-"
        or signs[0].text == "="
        or [token.kind for token in sides[1]] != ["name"]
    ):
        return False
    return len(signs) > 1 or all(
        token.kind != "name" or token.text in ("\\pi", "\\infty") for token in sides[0]
    )


def _goes_on(above: list[Token], row: list[Token], shown: list[Token]) -> bool:
    last = _last_shown(above)
    if is_sign(shown[0]) or is_sign(last) or last.text in OPERATORS:
        return True
    if shown[0].text in OPERATORS and not relates(above):
        return True
    if shown[0].text == "-" and last.text not in (",", ".", ";") and _is_indented(above, row):
        return True
    if shown[0].text in OPERATORS - {"-"}:
        return bool(_indent(row)) or not (_aligned_sign(row) and _aligned_sign(above))
    if shown[0].kind == "text" or shown[0].text == "\\forall":
        return introduction(shown[0]) in ("forall", "if")
    return not relates(shown) and last.text not in (",", ".", ";")
