"""The words around each formula, and how far apart two formulas stand."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from chalkproof.documents.model import Document, Link, Math, Paragraph, Section, Words
from chalkproof.prose.cues import disowning, framing

INLINE, DISPLAY, BREAK = "§", "∎", "¶"
PARAGRAPHS_APART = 15
REACH = 600  # characters that are searched on each side of a formula
NEIGHBOURS_BEFORE, NEIGHBOURS_AFTER = 8, 3
Part = Literal["statement", "proof", ""]
_SENTENCE_END = re.compile(rf"(?<!i\.e)(?<!e\.g)(?<!s\.t)(?<!i\.d)(?<!r\.t)[.?!](?=\s|{BREAK}|$)|{BREAK}")
_ENDS_SENTENCE = re.compile(r"\.(?:\s|\\[,;\\]|\\end\{\w+\*?\})*$")
_FUNCTION = re.compile(r"\s*([fghFJ]|\\(?:ell|phi|varphi|psi))\s*(?:$|\(|:|\\colon)")
_ASSERTING = ("theorem", "lemma", "proposition", "corollary", "claim", "thm", "lem", "prop", "prp", "cor")


@dataclass(frozen=True, slots=True)
class Passage:
    """Words are in lower case, with `§` for an inline formula, `∎` for a display and `¶` for a break.

    `before` and `after` are the rest of the formula's sentence, and `earlier` and `later` reach further, but
    not out of the section. `region` counts the sections and frames so far, and `paragraph` the paragraphs.
    The formula stands at `offset` in the text of its region, and its sentence goes on for `reach` characters.
    `part` says whether it is in the statement of a theorem or in a proof, and `theorems` counts those that
    the region has begun so far. `function` is the one that its sentence names. Its `neighbours` are the
    formulas just before and after it.
    """

    before: str
    after: str
    earlier: str
    later: str
    offset: int
    reach: int
    region: int
    paragraph: int
    part: Part
    theorems: int
    cites: tuple[str, ...]
    function: str = ""
    neighbours: tuple[Math, ...] = field(default=(), compare=False)

    @property
    def is_asserted(self) -> bool:
        """Is it yet to be shown?"""
        return self.part == "statement"

    def distance(self, earlier: "Passage") -> int:
        """In sections and frames, of which a long run of paragraphs counts as one more."""
        return self.region - earlier.region + max(0, self.paragraph - earlier.paragraph) // PARAGRAPHS_APART

    @property
    def lead(self) -> str:
        """The words since the last display."""
        return self.before.rpartition(DISPLAY)[2]

    @property
    def denial(self) -> re.Match[str] | None:
        """Words by which the author says that the formula is wrong, or asks whether it is."""
        return (
            disowning.denial(self.nearby)
            or disowning.HESITATION.search(self.lead[-60:])
            or disowning.QUIZ.search(self.earlier)
        )

    @property
    def nearby(self) -> str:
        """Its sentence, and the one on each side."""
        earlier = _sentences(self.earlier[: len(self.earlier) - len(self.before)])[-1:]
        later = _sentences(self.later[len(self.after) :])[:1]
        return " ".join([*earlier, self.before, INLINE, self.after, *later])


def passages(document: Document) -> dict[Math, Passage]:
    found: dict[Math, Passage] = {}
    paragraphs = 0
    for region, run in enumerate(_regions(document.root)):
        text, marks = _flatten(run)
        named = ((at, _FUNCTION.match(math.text)) for math, at, *_ in marks if text[at + 1 : at + 2] != "-")
        functions = [(at, name[1]) for at, name in named if name]
        formulas = tuple(math for math, *_ in marks)
        for number, (math, at, paragraph, part, theorems, cites) in enumerate(marks):
            earlier, later = text[max(0, at - REACH) : at], text[at + 1 : at + REACH]
            before = _SENTENCE_END.split(earlier.rstrip(f" {BREAK}.") if math.display else earlier)[-1]
            after = _SENTENCE_END.split(later.lstrip(f" {BREAK}") if math.display else later)[0]
            position = (at, later.find(after) + len(after) + 1, region, paragraphs + paragraph)
            function = _function_near(functions, at - len(before), at, at + position[1])
            near = formulas[max(0, number - NEIGHBOURS_BEFORE) : number + 1 + NEIGHBOURS_AFTER]
            others = tuple(each for each in near if each is not math)
            found[math] = Passage(
                before, after, earlier, later, *position, part, theorems, cites, function, others
            )
        paragraphs += len(run)
    return found


def _function_near(functions: list[tuple[int, str]], start: int, at: int, end: int) -> str:
    """The last one that is named between `start` and `at`, or else the first up to `end`."""
    position = bisect_left(functions, (at, ""))
    near = (*functions[max(position - 1, 0) : position], *functions[position : position + 1])
    return next((name for where, name in near if start <= where <= end), "")


@lru_cache(maxsize=16)
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence for sentence in _SENTENCE_END.split(text) if sentence.strip())


def _regions(root: Section) -> list[list[tuple[Section, Paragraph]]]:
    """The paragraphs from each heading or frame to the next. Theorems and proofs stay with their section."""
    regions: list[list[tuple[Section, Paragraph]]] = [[]]
    for section, block in _blocks(root):
        if isinstance(block, Paragraph):
            regions[-1].append((section, block))
        elif block.kind in ("section", "frame"):
            regions.append(
                [(block, block.heading if block.heading.parts else Paragraph((Words("", "", block.place),)))]
            )
    return regions


def _blocks(section: Section) -> Iterator[tuple[Section, Paragraph | Section]]:
    for block in section.blocks:
        yield section, block
        if isinstance(block, Section):
            yield from _blocks(block)


Mark = tuple[Math, int, int, Part, int, tuple[str, ...]]


def _flatten(run: list[tuple[Section, Paragraph]]) -> tuple[str, list[Mark]]:
    pieces: list[str] = []
    marks: list[Mark] = []
    size, theorems, opened = 0, 0, ""
    cites: list[str] = []
    for number, (section, paragraph) in enumerate(run):
        first = paragraph.parts[0]
        if isinstance(first, Words) and (opening := framing.STATEMENT_OR_PROOF.match(first.text.lower())):
            opened = opening[1]
            theorems += opened in _ASSERTING
        elif (
            opened == "proof" and isinstance(first, Words) and framing.AFTER_A_PROOF.match(first.text.lower())
        ):
            opened = ""
        theorems += section.name in _ASSERTING and section is not run[number - 1][0]
        within = _part(section.name) or _part(opened)
        for part in () if paragraph.hidden else paragraph.parts:
            if isinstance(part, Math):
                marks.append((part, size, number, within, theorems, tuple(cites[-8:])))
                cites = [] if part.display else cites
            elif isinstance(part, Link):
                cites.append(part.target)
            pieces.append(_as_text(part))
            size += len(pieces[-1])
        written = (part.text for part in paragraph.parts if not isinstance(part, Link))
        opened = "" if opened == "proof" and any(map(framing.TOMBSTONE.match, written)) else opened
        goes_on = isinstance(last := paragraph.parts[-1], Math) and last.display or paragraph.hidden
        pieces.append(" " if goes_on else BREAK)
        size += 1
    return "".join(pieces), marks


def _part(name: str) -> Part:
    return "statement" if name in _ASSERTING else "proof" if name == "proof" else ""


def _as_text(part: Words | Link | Math) -> str:
    if isinstance(part, Math):
        return (DISPLAY if part.display else INLINE) + (
            ". " if _ENDS_SENTENCE.search(part.text[-60:]) else ""
        )
    return re.sub(f"[{INLINE}{DISPLAY}{BREAK}]", " ", part.text.lower())
