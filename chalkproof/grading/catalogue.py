"""A course's exercises, found without running its other Python."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from chalkproof.cache import key_of
from chalkproof.course.files import notes_files, python_files
from chalkproof.course.python import import_file
from chalkproof.errors import UserError
from chalkproof.grading.exercise import Exercise
from chalkproof.settings import Settings, load_settings

FILES = "exercises*.py"


@dataclass(frozen=True, slots=True)
class Catalogue:
    """`fingerprint` changes with any note or Python file of the course."""

    root: Path
    settings: Settings
    exercises: dict[str, Exercise]
    files: dict[str, Path]
    fingerprint: str

    def choose(self, names: list[str]) -> list[Exercise]:
        """The named exercises in the course's order, or all if none is named."""
        for name in names:
            if name not in self.exercises:
                close = get_close_matches(name, self.exercises, 1)
                hint = f"did you mean `{close[0]}`?" if close else f"there are {', '.join(self.exercises)}"
                raise UserError(f"there is no exercise `{name}`; {hint}")
        return [exercise for name, exercise in self.exercises.items() if name in names or not names]


@cache
def load_catalogue(root: Path) -> Catalogue:
    settings = load_settings(root)
    python = python_files(root, settings)
    rank = {topic: position for position, topic in enumerate(settings.topics)}
    exercises: dict[str, Exercise] = {}
    files: dict[str, Path] = {}
    for path in sorted(python, key=lambda path: rank.get(path.parent.name, len(rank))):
        for exercise in _defined_in(path, root) if path.match(FILES) else ():
            if exercises.setdefault(exercise.name, exercise) is not exercise:
                raise UserError(
                    f"the exercise {exercise.name} is also defined in {files[exercise.name]}", path
                )
            if not exercise.properties:
                raise UserError(f"the exercise {exercise.name} has no property, so anything would pass", path)
            files.setdefault(exercise.name, path)
    if not exercises:
        raise UserError("has no exercise; define them in a file `exercises.py` beside the notes", root)
    contents = (path.read_bytes() for path in [*python, *notes_files(root, settings)])
    return Catalogue(root, settings, exercises, files, key_of(*contents))


def _defined_in(path: Path, root: Path) -> list[Exercise]:
    return [value for value in vars(import_file(path, root)).values() if isinstance(value, Exercise)]
