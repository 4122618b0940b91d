"""Assemble the tree of sections while a reader goes through a file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from chalkproof.documents.model import Document, Link, Math, Message, Paragraph, Part, Place, Section, Words
from chalkproof.documents.pieces import is_cut_by_cells, joined
from chalkproof.formulas.signs import COMPARISON

MAX_SECTION_DEPTH = 50
THEOREMS = frozenset(
    (
        *("theorem", "lemma", "proposition", "corollary", "claim", "fact", "definition", "example", "remark"),
        *("exercise", "conjecture", "thm", "lem", "prop", "prp", "cor", "defn", "def", "exm", "exr"),
    )
)
SILENCE = re.compile(r"chalkproof:\s*ignore\b")
_INSTRUCTION = re.compile(r"chalkproof:\s*\w+(?=\s*(-->)?\s*$)")
_KEYWORD = re.compile(r"(Let|Define|Assume|Suppose|Claim|Erratum)\b")
_MATH_OPENER = re.compile(r"\$|\\[\[(]|\\begin\b")


class Outline:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.open = [document.root]
        self.parts: list[Part] = []
        self.hidden = False
        self.silence: Place | None = None

    @property
    def current(self) -> Section:
        return self.open[-1]

    @property
    def is_fresh(self) -> bool:
        """Is nothing to be seen yet in the current section?"""
        return not self.parts and all(
            isinstance(old, Paragraph) and old.hidden for old in self.current.blocks
        )

    def words(self, text: str, markdown: str, place: Place) -> None:
        if self.parts or markdown.strip():
            self.parts.append(Words(re.sub(r"\s+", " ", text), markdown, place))

    def link(self, link: Link) -> None:
        self.parts.append(link)

    def formulas(self, formulas: list[Math]) -> None:
        if formulas and self._continues(formulas[0]):
            formulas = [cast(Math, self.parts.pop()), *formulas[1:]]
        elif formulas:
            formulas = [self._beside_last_cell(formulas[0]), *formulas[1:]]
        self.parts += formulas
        inside = SILENCE.search(formulas[0].place.text) if formulas else None
        if inside:
            self.silence = formulas[0].place
        if self.silence and formulas and not self.hidden and (formulas[0].display or _relates(formulas[0])):
            self.document.silences += [(self.silence, formula) for formula in formulas]
            self.silence = None

    def _continues(self, formula: Math) -> bool:
        """Join a formula to the one before it, if it goes on from that and no words are between."""
        blocks = self.current.blocks
        before = blocks[-1] if blocks and not self.parts and formula.display else None
        is_reopened = isinstance(before, Paragraph) and before.hidden == self.hidden
        parts = list(before.parts) if is_reopened and isinstance(before, Paragraph) else self.parts
        gap = bool(parts) and isinstance(parts[-1], Words) and not parts[-1].markdown.strip()
        old = parts[-1 - gap] if len(parts) > gap else None
        if not isinstance(old, Math) or is_reopened and not old.display or not (new := joined(old, formula)):
            return False
        del blocks[len(blocks) - is_reopened :]
        self.parts = [*parts[: -1 - gap], new]
        self._pass_on_silence(old, new)
        return True

    def _beside_last_cell(self, formula: Math) -> Math:
        """Two cells of a table may hold one formula or two, so each is in doubt for the other."""
        old = self.parts[-2] if self.parts[1:] else None
        if not isinstance(old, Math) or not is_cut_by_cells(old, formula):
            return formula
        new = self.parts[-2] = replace(old, doubt=formula.text.strip())
        self._pass_on_silence(old, new)
        return replace(formula, doubt=old.text.strip())

    def _pass_on_silence(self, old: Math, new: Math) -> None:
        silences = self.document.silences
        silences[-1:] = [(place, new if math is old else math) for place, math in silences[-1:]]

    def label_formula(self, label: str) -> None:
        """Give a label that is written after a formula to that formula."""
        recent = [at for at in range(len(self.parts))[-2:] if isinstance(self.parts[at], Math)]
        if label and recent and isinstance(old := self.parts[recent[-1]], Math):
            new = self.parts[recent[-1]] = replace(old, labels=(*old.labels, label))
            self._pass_on_silence(old, new)

    @contextmanager
    def hiding(self) -> Iterator[None]:
        self.end_paragraph()
        self.hidden = True
        yield
        self.end_paragraph()
        self.hidden = False

    def comment(self, text: str, place: Place) -> None:
        """Note a silence. One that shares its line with the formula before it is about that formula."""
        if not SILENCE.search(text):
            if word := _INSTRUCTION.search(text):
                advice = f"`{word[0]}` is not understood; to silence a finding, write `chalkproof: ignore`"
                self.document.messages.append(Message(advice, place))
            return
        before = [part for part in self.parts[-3:] if isinstance(part, Math)]
        if before and replace(before[-1].place, start=before[-1].place.end).line == place.line:
            self.document.silences.append((place, before[-1]))
        else:
            self.silence = place

    def end_paragraph(self) -> None:
        if self.parts:
            self.current.blocks.append(Paragraph(tuple(_join_words(self.parts)), self.hidden))
            self.parts = []

    def as_heading(self) -> Paragraph:
        """All that was read, as one paragraph."""
        self.end_paragraph()
        visible = (each for each in self.current.paragraphs if not each.hidden)
        return Paragraph(tuple(part for paragraph in visible for part in paragraph.parts))

    def heading(self, section: Section) -> None:
        """Close what the heading ends, and open it."""
        self.end_paragraph()
        while len(self.open) > 1 and (self.current.kind != "section" or self.current.level >= section.level):
            self.open.pop()
        self.begin(section)

    def begin(self, section: Section) -> None:
        self.end_paragraph()
        del self.open[MAX_SECTION_DEPTH:]
        self.current.blocks.append(section)
        self.open.append(section)

    def end(self, section: Section) -> None:
        self.end_paragraph()
        if section in self.open:
            del self.open[self.open.index(section) :]


def _relates(formula: Math) -> bool:
    return bool(COMPARISON.search(formula.text))


def _join_words(parts: list[Part]) -> list[Part]:
    runs: list[list[Words] | Math | Link] = []
    for part in parts:
        if isinstance(part, Words) and runs and isinstance(runs[-1], list):
            runs[-1].append(part)
        else:
            runs.append([part] if isinstance(part, Words) else part)
    return [_as_one(run) if isinstance(run, list) else run for run in runs]


def _as_one(run: list[Words]) -> Words:
    first, last = run[0].place, run[-1].place
    text = re.sub(" +", " ", "".join(words.text for words in run))
    place = replace(first, end=max(first.end, last.end)) if first.source is last.source else first
    return Words(text, "".join(words.markdown for words in run), place)


def keyword_passages(comment: str) -> list[tuple[int, int]]:
    """The parts of a comment that begin with a keyword and go on until its sentences are finished.

    All else in a comment is a private remark or discarded text, and says nothing about the notes.
    """
    passages: list[tuple[int, int]] = []
    last = ""
    for line in re.finditer(r"\S[^\n]*", comment):
        text = line[0].rstrip()
        goes_on = last and (not last.endswith((".", ":")) or last.endswith(":") and _MATH_OPENER.match(text))
        if _KEYWORD.match(text.lstrip("*_")):
            passages.append(line.span())
        elif goes_on and not SILENCE.search(text):
            passages[-1] = (passages[-1][0], line.end())
        else:
            text = ""
        last = text
    return passages
