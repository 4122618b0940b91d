"""TeX's tokens, each with the place that it came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chalkproof.documents.model import Place, Source


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Text whose character `k` stands at `offsets[k]` in a source. One more offset marks its end."""

    text: str
    source: Source
    offsets: Sequence[int]

    @staticmethod
    def of(source: Source) -> Excerpt:
        return Excerpt(source.text, source, range(len(source.text) + 1))

    def place(self, start: int, end: int) -> Place:
        return Place(self.source, self.offsets[start], self.offsets[end])

    def cut(self, start: int, end: int) -> Excerpt:
        return Excerpt(self.text[start:end], self.source, self.offsets[start : end + 1])

    def unescape(self, pattern: re.Pattern[str], meaning: Callable[[re.Match[str]], str]) -> Excerpt:
        """Replace each match, and let all of the replacement stand where the match began."""
        pieces: list[str] = []
        offsets: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            replacement = meaning(match)
            pieces += self.text[done : match.start()], replacement
            offsets += self.offsets[done : match.start()]
            offsets += [self.offsets[match.start()]] * len(replacement)
            done = match.end()
        if not pieces:
            return self
        return Excerpt("".join(pieces) + self.text[done:], self.source, [*offsets, *self.offsets[done:]])


class Token(NamedTuple):
    """A `made` token comes from the body of a macro, and spans the whole call."""

    text: str
    source: Source
    start: int
    end: int
    made: bool = False

    @property
    def place(self) -> Place:
        return Place(self.source, self.start, self.end)

    @property
    def is_literal(self) -> bool:
        """Does each character stand for one of the source?"""
        return not self.made and self.end - self.start == len(self.text)

    def making(self, texts: Iterable[str]) -> list[Token]:
        return [Token(text, self.source, self.start, self.end, True) for text in texts]


_VERBATIM = r"[Vv]erbatim|lstlisting|minted|comment|alltt|filecontents|Sinput|Soutput|python|pycode"
TOKEN = re.compile(
    rf"""[A-Za-z0-9]+
    | \s+
    | \\begin\{{({_VERBATIM})\*?\}}.*?(?:\\end\{{\1\*?\}}|\Z)
    | \\(?:verb\*?|lstinline)([^A-Za-z\s\[{{])[^\n]{{0,500}}?\2
    | \\(?:url|href)\{{[^{{}}\n]{{0,2000}}\}}
    | \\(?:[A-Za-z@]+|.)
    | %[^\n]*(?:\n[ \t]*%[^\n]*)*
    | \#[1-9\#]
    | .""",
    re.VERBOSE | re.DOTALL,
)


def tokenize(excerpt: Excerpt) -> list[Token]:
    """A run of letters and digits is one token, and so are a run of comment lines and a verbatim block."""
    source, offsets = excerpt.source, excerpt.offsets
    return [
        Token(match[0], source, offsets[match.start()], offsets[match.end()])
        for match in TOKEN.finditer(excerpt.text)
    ]


def split(text: str) -> tuple[str, ...]:
    return tuple(match[0] for match in TOKEN.finditer(text))


def is_command(text: str) -> bool:
    return text[0] == "\\" and text[-1].isalpha()


def is_blank(text: str) -> bool:
    return text[0] == "%" or text.isspace()


def is_paragraph_break(text: str) -> bool:
    return text.isspace() and text.count("\n") > 1


def spell(texts: Iterable[str]) -> str:
    """Join tokens, without letting a command run into the letters after it."""
    pieces = [""]
    for text in texts:
        if pieces[-1] and is_command(pieces[-1]) and text[0].isalpha():
            pieces.append(" ")
        if text[0] != "%":
            pieces.append(text)
    return "".join(pieces)


def text_of(tokens: Iterable[Token] | None) -> str:
    return spell(token.text for token in tokens or ()).strip()
