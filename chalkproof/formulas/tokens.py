"""Tokens, and how fonts, accents and signs that are typed in pieces come to one spelling."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from chalkproof.formulas import vocabulary as words

LAYOUT = frozenset(("&", "\\\\", "\\quad"))
INFIX_FRACTIONS = {"\\over": "\\frac", "\\choose": "\\binom"}


@dataclass(slots=True)
class Token:
    """`kind` is name, number, text, environment or symbol. `side` says if a bar opens or closes."""

    kind: str
    text: str
    start: int
    end: int
    arguments: tuple[list[Token], ...] = ()
    side: str = ""
    label: str = ""


def raw_spelling(tokens: list[Token]) -> str:
    return " ".join(
        token.text + "".join(f"{{{raw_spelling(argument)}}}" for argument in token.arguments)
        for token in tokens
    )


def typed_greek(character: str) -> str:
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character[0], ""))
    if not found:
        return character
    letter = found[2].lower().replace("lamda", "lambda")
    return "\\" + (letter if found[1] == "SMALL" else letter.capitalize())


def word_of(font: str, word: str) -> tuple[str, str]:
    command = "\\" + word
    if command in words.BIG_OPERATORS and word not in ("sum", "prod", "int") or word == "arg":
        return "symbol", command
    if command in words.FUNCTION_COMMANDS:
        return "name", command
    if word.lower() in words.JOINING_WORDS:
        return "text", word
    return "name", f"{font}{{{word}}}" if len(word) == 1 else f"\\operatorname{{{word}}}"


def in_font(font: str, tokens: list[Token]) -> list[Token]:
    if font not in words.UPRIGHT:
        return [_lettered(font, token) for token in tokens]
    merged: list[Token] = []
    run: list[Token] = []
    for token in [*tokens, Token("end", "", 0, 0)]:
        if token.text.isalnum() and token.kind in ("name", "number") and (run or token.kind == "name"):
            run.append(token)
            continue
        if run:
            kind, text = word_of("\\mathrm", "".join(part.text for part in run))
            merged.append(Token(kind, text, run[0].start, run[-1].end))
        merged.append(token)
        run = []
    return merged[:-1]


def _lettered(font: str, token: Token) -> Token:
    """A font goes inside any accents, so that both orders of the two commands give one name."""
    accents = re.match(r"(?:\\(?:hat|bar|tilde|dot|vec)\{)*", token.text)
    assert accents
    depth = accents.group().count("{")
    core = token.text[accents.end() : len(token.text) - depth]
    if token.kind == "name" and core.startswith("\\mathrm{") and font == "\\mathbf":
        core = core[len("\\mathrm{") : -1]
    is_letter = token.kind == "name" and (len(core) == 1 or core in words.GREEK)
    if not is_letter and (token.kind, token.text) not in (("number", "1"), ("number", "0")):
        return token
    command = "\\boldsymbol" if font == "\\mathbf" and core in words.GREEK else font
    return replace(token, kind="name", text=f"{accents.group()}{command}{{{core}}}{'}' * depth}")


def accented(accent: str, tokens: list[Token]) -> list[Token]:
    if not tokens:
        return []
    first, scripts = tokens[0], tokens[1:]
    if first.kind == "name" and all(token.text == "_" for token in scripts):
        return [replace(first, text=f"{accent}{{{first.text}}}"), *scripts]
    return [Token("name", f"{accent}{{{raw_spelling(tokens)}}}", first.start, tokens[-1].end)]


def infix_fraction(tokens: list[Token]) -> list[Token]:
    for position, token in enumerate(tokens):
        if token.text in INFIX_FRACTIONS:
            halves = (tokens[:position], tokens[position + 1 :])
            return [Token("symbol", INFIX_FRACTIONS[token.text], tokens[0].start, tokens[-1].end, halves)]
    return tokens


PAIRS = {
    ("\\arg", "\\min"): "\\argmin",
    ("\\arg", "\\max"): "\\argmax",
    ("\\not", "="): "\\ne",
    ("\\not", "\\in"): "\\notin",
    (":", "="): ":=",
    ("\\cdot", "\\cdot"): "\\dots",
    (".", "."): "\\dots",
    ("\\dots", "."): "\\dots",
}


def joined_pairs(tokens: list[Token]) -> list[Token]:
    """Join the signs that are typed in two pieces, and a brace with the rows of cases that it opens."""
    joined: list[Token] = []
    for position, token in enumerate(tokens):
        previous = joined[-1].text if joined else ""
        if (previous, token.text) in PAIRS:
            joined[-1] = Token("symbol", PAIRS[previous, token.text], joined[-1].start, token.end)
        elif previous == "|" and token.text in ("+", "-") and _followed_by(tokens, position, ")"):
            joined.append(replace(token, kind="name", text=f"\\operatorname{{{token.text}}}"))  # a class
        elif previous == "\\{" and token.kind == "environment" and not _followed_by(tokens, position, "\\}"):
            joined[-1] = replace(token, text="cases", start=joined[-1].start)
        else:
            joined.append(token)
    return joined


def _followed_by(tokens: list[Token], position: int, text: str) -> bool:
    return position + 1 < len(tokens) and tokens[position + 1].text == text


def with_angle_brackets(tokens: list[Token]) -> list[Token]:
    """In `2<x, y>` the signs are brackets: one comma is between them, and one of them lacks an operand."""
    signs = [at for at, token in enumerate(tokens) if token.text in words.RELATIONS]
    for start, end in pairwise(signs):
        if (tokens[start].text, tokens[end].text) != ("<", ">") or not _is_pair(tokens[start + 1 : end]):
            continue
        before = tokens[start - 1].text if start else "="
        after = tokens[end + 1].text if end + 1 < len(tokens) else "="
        is_bare = before in (*words.RELATIONS, *words.OPENING, "+", "-") or after in (*words.RELATIONS, "^")
        is_scaled = tokens[start - 1].kind == "number" and start > 1 and tokens[start - 2].text in ("+", "-")
        if is_bare or is_scaled and after in ("+", "-"):
            tokens[start].text, tokens[end].text = "\\langle", "\\rangle"
    return tokens


def outside_brackets(tokens: list[Token]) -> list[str]:
    """Their texts, in which a closing bracket stands for all that it closes."""
    depths = accumulate((token.text in words.OPENING) - (token.text in words.CLOSING) for token in tokens)
    return [token.text for token, depth in zip(tokens, depths, strict=True) if depth <= 0]


def _is_pair(tokens: list[Token]) -> bool:
    outside = outside_brackets(tokens)
    if all(token.kind == "number" or token.text in ",+-" for token in tokens):
        return False  # `<1, 2>` is a vector.
    return outside.count(",") == 1 and "," not in (outside[0], outside[-1]) and LAYOUT.isdisjoint(outside)


def with_double_bars(tokens: list[Token]) -> list[Token]:
    merged: list[Token] = []
    for token in tokens:
        if token.text == "|" and merged and merged[-1].text == "|" and merged[-1].side == token.side:
            merged[-1] = replace(merged[-1], text="\\|", end=token.end)
        else:
            merged.append(token)
    return merged


def cut(tokens: list[Token], separator: str) -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the spacing at either end, and the punctuation at the last."""
    start, stop = 0, len(tokens)
    while start < stop and (tokens[stop - 1].text in LAYOUT or tokens[stop - 1].text in (",", ".", ";", "?")):
        stop -= 1
    while start < stop and tokens[start].text in LAYOUT:
        start += 1
    return tokens[start:stop]
