"""What every reader produces: a tree of sections, in which each character maps back to the author's file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it is on disk, with `\\n` for every line ending. A notebook's text is its JSON."""

    path: Path
    text: str = field(repr=False)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    @cached_property
    def cell_starts(self) -> list[int]:
        """Where each cell of a notebook names its type. Inside a JSON string the quotes would be escaped."""
        keys = re.finditer(r'"cell_type"\s*:', self.text) if self.path.suffix.lower() == ".ipynb" else ()
        return [key.start() for key in keys]

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


@dataclass(frozen=True, slots=True)
class Place:
    """Offsets into a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def cell(self) -> int:
        """The number of its cell in a notebook, and 0 in any other file."""
        return bisect_right(self.source.cell_starts, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Words:
    """A run of prose. `text` is plain, without emphasis or list markers, and `markdown` renders it."""

    text: str
    markdown: str
    place: Place


@dataclass(frozen=True, slots=True)
class Link:
    """A reference to an id: `[text](#id)`, `[text](other.md#id)`, `[id]`, `\\ref{id}` or `{eq}`id``.

    A bare `[id]` may be mere brackets, so it is a link only if `target` is a known id.
    """

    target: str
    text: str
    place: Place
    bare: bool = False

    @property
    def markdown(self) -> str:
        return f"[{self.target}]" if self.bare else f"[{self.text or self.target}](#{self.target})"


ROW_ENVIRONMENTS = {
    **dict.fromkeys(("align", "alignat", "flalign", "eqnarray", "IEEEeqnarray"), "aligned"),
    **dict.fromkeys(("gather", "multline"), "gathered"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Math:
    """One formula, with macros expanded, and overlays, colours, labels, tags and comments taken out.

    `text` is the inside of the delimiters or of the outermost `environment`, which is named without its star.
    Its character `k` came from `starts[k]` to `ends[k]` in the source: from itself, or from the whole call of
    the macro that made it. A formula with an `error` could not be expanded, and must not be read. Its `doubt`
    is a part that may not belong to it.
    """

    text: str
    display: bool
    place: Place
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)
    environment: str = ""
    labels: tuple[str, ...] = ()
    error: str = ""
    doubt: str = ""

    def locate(self, start: int, end: int) -> Place:
        """Where `text[start:end]` stands in the author's file."""
        starts, ends = self.starts[start : max(end, start + 1)], self.ends[start : max(end, start + 1)]
        return Place(self.place.source, min(starts), max(ends)) if starts else self.place

    @property
    def latex(self) -> str:
        """The formula as KaTeX or MathJax takes it, without delimiters."""
        text = re.sub(r"\n\s*\n", "\n", self.text.strip())
        if self.environment == "eqnarray":
            text = re.sub(r"&([^&\n]{0,24})&", r"&\1", text)
        rows = ROW_ENVIRONMENTS.get(self.environment)
        return f"\\begin{{{rows}}}\n{text}\n\\end{{{rows}}}" if rows else text

    @property
    def markdown(self) -> str:
        return f"\n\n$$\n{self.latex}\n$$\n\n" if self.display else f"${' '.join(self.latex.split())}$"


Part = Words | Link | Math


@dataclass(frozen=True, slots=True, eq=False)
class Paragraph:
    """A paragraph, list item or code block, with its display formulas. A `hidden` one is a comment.

    A comment splits the paragraph around it, and a sentence may go on in the next paragraph.
    """

    parts: tuple[Part, ...]
    hidden: bool = False

    @property
    def markdown(self) -> str:
        return re.sub(r"\s*\n\n(\$\$\n)", r"\n\n\1", "".join(part.markdown for part in self.parts)).strip(
            "\n"
        )

    @property
    def one_line(self) -> str:
        return " ".join(self.markdown.split())


SectionKind = Literal["document", "section", "frame", "theorem", "proof"]


@dataclass(slots=True, eq=False)
class Section:
    """A heading with all below it, or a frame, theorem or proof. A proof follows its theorem as a sibling.

    `title` is Markdown. `level` is the depth of a heading: 1 for `#` and `\\section`, 0 for `\\chapter`.
    `name` is the environment of a theorem, such as `lemma` or `definition`. `heading` is the title as it was
    read, for the formulas in it.
    """

    kind: SectionKind
    title: str
    place: Place
    anchor: str = ""
    level: int = 0
    name: str = ""
    blocks: list[Paragraph | Section] = field(default_factory=list)
    heading: Paragraph = Paragraph(())

    @property
    def id(self) -> str:
        return self.anchor or slug(self.title)

    @property
    def paragraphs(self) -> list[Paragraph]:
        """Its own paragraphs, without those of the sections inside it."""
        return [block for block in self.blocks if isinstance(block, Paragraph)]

    @property
    def links(self) -> list[Link]:
        return [part for paragraph in self.paragraphs for part in paragraph.parts if isinstance(part, Link)]

    @property
    def markdown(self) -> str:
        """Its own visible text, with macros expanded. It may hold the author's raw HTML."""
        return "\n\n".join(paragraph.markdown for paragraph in self.paragraphs if not paragraph.hidden)

    def walk(self) -> Iterator[Paragraph | Section]:
        """Everything inside it, in reading order."""
        for block in self.blocks:
            yield block
            if isinstance(block, Section):
                yield from block.walk()


def slug(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", title.lower())))


@dataclass(frozen=True, slots=True)
class Message:
    """A fault in a file that did not stop the rest of it from being read."""

    text: str
    place: Place


@dataclass(slots=True, eq=False)
class Document:
    """`sources` holds every file that was read, the document's own first, and `missing` those looked for.

    `silences` are the `chalkproof: ignore` comments, each with the formula that holds or else follows it.
    `abbreviations` maps the author's macros without arguments to their expansions.
    """

    root: Section
    sources: list[Source] = field(default_factory=list)
    missing: list[Path] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    silences: list[tuple[Place, Math]] = field(default_factory=list)
    abbreviations: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return self.root.place.path

    @property
    def formulas(self) -> list[Math]:
        """The visible formulas, in reading order."""
        visible = (block for block in self.root.walk() if isinstance(block, Paragraph) and not block.hidden)
        return [part for paragraph in visible for part in paragraph.parts if isinstance(part, Math)]
