"""Files of notes include each other. Decide where each passage is shown, so that it is shown once."""

from dataclasses import replace
from pathlib import Path

from chalkproof.course.passages import Passage

Files = dict[Path, list[Passage]]


def without_repeats(files: Files) -> Files:
    """An included file is read as part of the first file that includes it, and one of macros is no notes."""
    shown = {path: _files_shown(passages) for path, passages in files.items()}
    macros = _macro_files(files, shown)
    kept = {path: passages for path, passages in files.items() if path not in macros}
    for path in files:
        for included in shown[path] - {path} if path in kept else ():
            kept.pop(included, None)
    earlier: set[Path] = set()
    for path, passages in kept.items():
        if earlier & shown[path]:
            kept[path] = _outside(earlier, passages)
        earlier |= shown[path]
    return kept


def _files_shown(passages: list[Passage]) -> set[Path]:
    """Fewer than were read, since a chapter also reads its parent for the macros."""
    parts = (part for passage in passages for paragraph in passage.paragraphs for part in paragraph.parts)
    places = (*(passage.place for passage in passages), *(part.place for part in parts))
    return {path.resolve() for path in {place.path for place in places}}


def _macro_files(files: Files, shown: dict[Path, set[Path]]) -> set[Path]:
    documents = {path: passages[0].notes.document for path, passages in files.items()}
    read = {source.path for document in documents.values() for source in document.sources[1:]}
    given = {path.resolve() for path in read} & documents.keys()
    return {path for path in given if shown[path] == {path} and not documents[path].formulas}


def _outside(earlier: set[Path], passages: list[Passage]) -> list[Passage]:
    """The first passage stands for the file itself, so it always stays."""
    return [
        replace(
            passage,
            steps={k: step for k, step in passage.steps.items() if step.place.path.resolve() not in earlier},
        )
        for passage in passages
        if passage is passages[0] or passage.place.path.resolve() not in earlier
    ]
