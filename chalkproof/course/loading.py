"""Load a course: its settings, its notes and the evidence in its Python."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chalkproof.course.evidence import Evidence
from chalkproof.course.files import course_root, python_files
from chalkproof.course.note import Notes
from chalkproof.course.python import import_file, origin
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
        """All that the Python files define, each once even if another file imports it."""
        found: dict[object, Evidence | Exercise] = {}
        for path in python_files(self.root, self.settings):
            for item in defined_in(path, self.root):
                found.setdefault(_identity(item), item)
        return list(found.values())


def load_course(folder: Path | None) -> Course:
    """The course in a folder, or with None the built-in one."""
    root = course_root(folder)
    return Course(root, load_settings(root), Notes(root))


def defined_in(path: Path, root: Path) -> list[Evidence | Exercise]:
    values = vars(import_file(path, root)).values()
    return [value for value in values if isinstance(value, Evidence | Exercise)]


def _identity(item: Evidence | Exercise) -> object:
    """A file that is imported both by a sibling and by us runs twice, and makes each object twice."""
    if isinstance(item, Exercise):
        return item.name, *(origin(rule.function) for rule in item.properties)
    return type(item), item.name, item.claim, origin(item.function)
