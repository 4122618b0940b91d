"""Sort the text of one passage into what its page shows: statement, source, correction and pictures."""

import os
import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from chalkproof.cache import key_of
from chalkproof.course.files import place_in
from chalkproof.course.passages import Passage
from chalkproof.documents.model import Paragraph, Section, slug
from chalkproof.reports.hypotheses import hypotheses_of
from chalkproof.reports.model import Entry

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
IMAGE = re.compile(r"(!\[[^]]*\]\()([^()\s]+)")
LEAD = re.compile(r"[*_]*(Source|Correction|Slip)[*_]*:[*_]*\s*")


def entry_of(passage: Passage, paragraphs: list[Paragraph], root: Path, page: str, uses: list[str]) -> Entry:
    led: dict[str, list[str]] = {"": [], "Source": [], "Correction": [], "Slip": []}
    images: dict[str, bytes] = {}
    for paragraph in paragraphs:
        text = IMAGE.sub(partial(_published, passage.place.path.parent, root, images), paragraph.markdown)
        if lead := LEAD.match(text.lstrip()):
            led[lead[1]].append(text.lstrip()[lead.end() :])
        elif not paragraph.hidden:
            led[""].append(text)
    return Entry(
        passage.id,
        passage.title,
        place_in(root, passage.place.path.resolve(), passage.place.line),
        level=_level(passage.sections[0]),
        page=page,
        text="\n\n".join(led[""]),
        source="; ".join(" ".join(source.split()).rstrip(".") for source in led["Source"]),
        correction="\n\n".join(led["Correction"]),
        slips=led["Slip"],
        hypotheses=hypotheses_of(passage),
        uses=uses,
        images=images,
        unbound=[
            (f"{sentence.markdown} ({why})", sentence.keyword == "Erratum")
            for sentence, why in passage.unbound
        ],
    )


def _published(folder: Path, root: Path, images: dict[str, bytes], image: re.Match[str]) -> str:
    """The link to a picture, which is added to `images`. Only one inside the course is published."""
    path = folder / unquote(image[2])
    if not (path.suffix.lower() in PICTURES and os.path.isfile(path) and path.resolve().is_relative_to(root)):
        return image[0]
    content = path.read_bytes()
    name = f"figures/{slug(path.stem)}-{key_of(content)[:8]}{path.suffix.lower()}"
    images[name] = content
    return image[1] + name


def _level(section: Section) -> int:
    """That of its heading on the topic's page, or 0 if it has none."""
    if not (section.title or section.name):
        return 0
    return max(2, section.level) if section.kind == "section" else 3
