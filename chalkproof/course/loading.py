"""Load a course: its settings, its notes and the evidence in its Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chalkproof.course.evidence import Evidence
from chalkproof.course.files import course_root, python_files
from chalkproof.course.note import Notes
from chalkproof.course.user_code import import_file, origin
from chalkproof.grading.exercise import Exercise
from chalkproof.settings import Settings, load_settings


@dataclass(frozen=True)
class Course:
    """Its notes are read, and its Python is imported, on first use."""

    root: Path
    settings: Settings
    notes: Notes

    @property
    def title(self) -> str:
        return self.settings.title or self.root.name

    @cached_property
    def attached(self) -> list[Evidence | Exercise]:
        return list(attached_in(python_files(self.root, self.settings), self.root))


def load_course(folder: Path | None) -> Course:
    """The course in a folder, or with None the built-in one."""
    root = course_root(folder)
    return Course(root, load_settings(root), Notes(root))


def attached_in(paths: Iterable[Path], root: Path) -> dict[Evidence | Exercise, Path]:
    """What the files define, with the first file that has it. Each is listed once, whoever imports it."""
    found: dict[object, tuple[Evidence | Exercise, Path]] = {}
    for path in paths:
        for value in vars(import_file(path, root)).values():
            if isinstance(value, Evidence | Exercise):
                found.setdefault(_identity(value), (value, path))
    return dict(found.values())


def _identity(item: Evidence | Exercise) -> object:
    """A file that is imported both by a sibling and by us runs twice, and makes each object twice."""
    if isinstance(item, Exercise):
        return item.name, *(origin(rule.function) for rule in item.properties)
    return type(item), item.name, item.claim, origin(item.function)
