"""Sort the text of one passage into what its page shows: statement, source, correction and hypotheses."""

import re
from pathlib import Path

from chalkproof.course.passages import Passage
from chalkproof.documents.model import Paragraph
from chalkproof.notes.model import Sentence, Step
from chalkproof.reports.model import Entry

LEAD = re.compile(r"[*_]*(Source|Correction|Slip)[*_]*:[*_]*\s*")


def entry_of(passage: Passage, paragraphs: list[Paragraph], root: Path, page: str, uses: list[str]) -> Entry:
    led: dict[str, list[str]] = {"": [], "Source": [], "Correction": [], "Slip": []}
    for paragraph in paragraphs:
        text = paragraph.markdown
        if lead := LEAD.match(text.lstrip()):
            led[lead[1]].append(text.lstrip()[lead.end() :])
        elif not paragraph.hidden:
            led[""].append(text)
    path = passage.place.path.resolve()
    return Entry(
        passage.id,
        passage.title,
        f"{path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name}:{passage.place.line}",
        level=max(2, passage.sections[0].level) if passage.sections[0].kind == "section" else 3,
        page=page,
        text="\n\n".join(led[""]),
        source="; ".join(" ".join(source.split()).rstrip(".") for source in led["Source"]),
        correction="\n\n".join(led["Correction"]),
        slips=led["Slip"],
        hypotheses=_hypotheses(passage),
        uses=uses,
        unbound=[
            (f"{sentence.markdown} ({why})", sentence.keyword == "Erratum")
            for sentence, why in passage.unbound
        ],
    )


def _hypotheses(passage: Passage) -> list[str]:
    """Each assumption in force, and the sentences that gave a meaning to the names in it and in the steps."""
    needed = {sentence for step in passage.steps.values() for sentence in _sentences_under(step)}
    return [sentence.markdown for _, sentence in passage.notes.sentences if sentence in needed]


def _sentences_under(step: Step) -> list[Sentence]:
    hypotheses, entries = step.context.hypotheses, step.context.scope.entries
    keys = {*step.reading.uses, *(key for hypothesis in hypotheses for key in hypothesis.uses)}
    origins = [hypothesis.sentence for hypothesis in hypotheses]
    for key in reversed(list(entries)):  # A name comes after those that it was built from.
        if key in keys:
            keys |= entries[key].uses
            origins.append(entries[key].origin)  # type: ignore[arg-type]
    return [origin for origin in origins if isinstance(origin, Sentence)]
