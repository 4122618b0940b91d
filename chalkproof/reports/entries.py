"""Sort the text of one passage into what its page shows: statement, source, correction and hypotheses."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from chalkproof.cache import key_of
from chalkproof.course.passages import Passage
from chalkproof.course.files import place_in
from chalkproof.documents.model import Paragraph, slug
from chalkproof.notes.model import Sentence, Step
from chalkproof.reports.model import Entry

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
IMAGE = re.compile(r"(!\[[^]]*\]\()([^()\s]+)")
LEAD = re.compile(r"[*_]*(Source|Correction|Slip)[*_]*:[*_]*\s*")


def entry_of(passage: Passage, paragraphs: list[Paragraph], root: Path, page: str, uses: list[str]) -> Entry:
    led: dict[str, list[str]] = {"": [], "Source": [], "Correction": [], "Slip": []}
    images: dict[str, bytes] = {}

    def keep_image(image: re.Match[str]) -> str:
        """Only a picture inside the course is published."""
        path = (passage.place.path.parent / unquote(image[2])).resolve()
        if not (path.is_relative_to(root) and path.suffix.lower() in PICTURES and os.path.isfile(path)):
            return image[0]
        content = path.read_bytes()
        name = f"figures/{slug(path.stem)}-{key_of(content)[:8]}{path.suffix.lower()}"
        images[name] = content
        return image[1] + name

    for paragraph in paragraphs:
        text = IMAGE.sub(keep_image, paragraph.markdown)
        if lead := LEAD.match(text.lstrip()):
            led[lead[1]].append(text.lstrip()[lead.end() :])
        elif not paragraph.hidden:
            led[""].append(text)
    return Entry(
        passage.id,
        passage.title,
        place_in(root, passage.place.path.resolve(), passage.place.line),
        level=max(2, passage.sections[0].level) if passage.sections[0].kind == "section" else 3,
        page=page,
        text="\n\n".join(led[""]),
        source="; ".join(" ".join(source.split()).rstrip(".") for source in led["Source"]),
        correction="\n\n".join(led["Correction"]),
        slips=led["Slip"],
        hypotheses=_hypotheses(passage),
        uses=uses,
        images=images,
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
