"""The notes of a course, as its Python sees them."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from chalkproof.checking.discovery import stamp
from chalkproof.course.files import notes_files
from chalkproof.course.ids import UnknownId, unknown_id
from chalkproof.settings import OWN_FILE, load_settings

if TYPE_CHECKING:
    from chalkproof.course.formula import Formula
    from chalkproof.course.passages import Passage


class Notes:
    """The sections of a file or folder of notes, by id. `Notes(__file__)` gives those beside a Python file.

    An id that is not there is looked for in the rest of the course. Nothing is read until it is asked for.
    """

    def __init__(self, path: str | Path) -> None:
        path = Path(path).resolve()
        self.path = path.parent if path.suffix == ".py" else path
        self._found: dict[str, Note] = {}

    def __getitem__(self, name: str) -> "Note":
        if name not in self._found:
            self._found[name] = Note(self._passage(name), self)
        return self._found[name]

    @cached_property
    def by_file(self) -> "dict[Path, list[Passage]]":
        """A file that another one includes is read as part of that one."""
        from chalkproof.course.includes import without_repeats

        return without_repeats({path: _read(path, stamp(path)) for path in self._files})

    @cached_property
    def _files(self) -> list[Path]:
        return notes_files(self.path, load_settings(self.path)) if self.path.is_dir() else [self.path]

    def _passage(self, name: str) -> "Passage":
        """A claim wins over a section that merely has the same title."""
        seen: dict[str, Passage] = {}
        for passage in self._passages():
            if passage.id == name and (passage.states_claim or passage.sections[0].anchor):
                return passage
            seen.setdefault(passage.id, passage)
        if name in seen:
            return seen[name]
        raise UnknownId(unknown_id(name, seen))

    def _passages(self) -> "Iterator[Passage]":
        for passages in self.by_file.values():
            yield from passages
        root = load_settings(self.path).root
        if root != self.path and (root / OWN_FILE).exists():
            yield from Notes(root)._passages()


@cache
def _read(path: Path, _stamp: object) -> "list[Passage]":
    from chalkproof.course.passages import passages_of
    from chalkproof.documents.reading import read_document
    from chalkproof.notes.reading import read_notes

    settings = load_settings(path)
    return passages_of(read_notes(read_document(path, settings.macros, settings.root)))


class Note:
    """One section of the notes. `note["other-id"]` is another."""

    def __init__(self, passage: "Passage", notes: Notes) -> None:
        self._passage, self._notes = passage, notes
        self._formulas: dict[str, Formula] = {}
        self._definitions: dict[str, Formula] = {}
        self.id, self.title = passage.id, passage.title

    def __getitem__(self, name: str) -> "Note":
        return self._notes[name]

    def __repr__(self) -> str:
        return f"<Note {self.id}>"

    def formula(self, containing: str = "") -> "Formula":
        """The section's last claimed formula, or the one whose LaTeX contains the text, spaces aside."""
        if containing not in self._formulas:
            from chalkproof.course.lookup import find_formula

            self._formulas[containing] = find_formula(self._passage, containing)
        return self._formulas[containing]

    def definition(self, name: str) -> "Formula":
        """The right side of the `Define` of this name that is in force at the end of the section."""
        if name not in self._definitions:
            from chalkproof.course.lookup import find_definition

            self._definitions[name] = find_definition(self._passage, name)
        return self._definitions[name]
