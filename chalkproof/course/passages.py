"""Cut notes into passages: the sections, frames and theorems that can be claims."""

import re
from collections import Counter
from dataclasses import dataclass, field

from chalkproof.documents.model import Link, Math, Paragraph, Place, Section, slug
from chalkproof.formulas.scope import Scope
from chalkproof.notes.model import Notes, Sentence, Step
from derive.terms import Span

ROW_MARKS = re.compile(r"\\\\(\[[^]]*\])?|(?<!\\)&")


@dataclass(eq=False)
class Passage:
    """A section without those inside it, or a theorem with its proof.

    `steps` are by position in the notes, and `unbound` holds each `Claim` that has none, with the reason.
    """

    id: str
    notes: Notes
    sections: list[Section]
    steps: dict[int, Step] = field(default_factory=dict)
    unbound: list[tuple[Sentence, str]] = field(default_factory=list)

    @property
    def states_claim(self) -> bool:
        return bool(self.steps or self.unbound)

    @property
    def title(self) -> str:
        first = self.sections[0]
        return first.title or first.name.capitalize() or self.id

    @property
    def place(self) -> Place:
        return self.sections[0].place

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [paragraph for section in self.sections for paragraph in section.paragraphs]

    @property
    def links(self) -> list[Link]:
        return [link for section in self.sections for link in section.links]

    @property
    def formulas(self) -> list[Math]:
        return [part for paragraph in self.paragraphs for part in paragraph.parts if isinstance(part, Math)]

    @property
    def scopes(self) -> list[Scope]:
        """What the names mean after each of its formulas, or if it has none, after the last one before it."""
        contexts = self.notes.contexts
        before = [
            math
            for math in contexts
            if math.place.source is self.place.source and math.place.end < self.place.start
        ]
        return [contexts[math].scope for math in self.formulas or before[-1:] if math in contexts]


def as_written(math: Math, *spans: Span) -> str:
    """Pieces of a formula on one line, in the author's notation with the macros expanded."""
    text = " ".join(math.text[slice(*span)] for span in spans)
    return " ".join((text if re.search(r"\\begin|\\substack", text) else ROW_MARKS.sub(" ", text)).split())


def passages_of(notes: Notes) -> list[Passage]:
    """In reading order. One with neither anchor nor title is named after its file and kind."""
    passages: list[Passage] = []
    owner: dict[Section, Passage] = {}
    unnamed: Counter[str] = Counter()

    def begin(section: Section) -> Passage:
        name = section.id
        if not name:
            kind = section.name or section.kind
            unnamed[kind] += 1
            name = slug(f"{notes.document.path.stem} {kind} {unnamed[kind]}")
        passages.append(Passage(name, notes, []))
        return passages[-1]

    def visit(section: Section, passage: Passage) -> None:
        passage.sections.append(section)
        owner[section] = proved = passage
        for inner in (block for block in section.blocks if isinstance(block, Section)):
            visit(inner, proved if inner.kind == "proof" else begin(inner))
            proved = owner[inner] if inner.kind == "theorem" else passage

    visit(notes.document.root, begin(notes.document.root))
    for index, step in enumerate(notes.steps):
        owner[step.section].steps[index] = step
    bound = {step.sentence for step in notes.steps}
    for section, sentence in notes.sentences:
        if sentence.keyword in ("Claim", "Erratum") and sentence not in bound:
            reasons = (message.text for message in notes.unbound if message.place == sentence.place)
            owner[section].unbound.append((sentence, next(reasons, "it binds no formula")))
    return passages
