"""A course's exercises, found without running its other Python."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from chalkproof.cache import key_of
from chalkproof.checking.places import shown
from chalkproof.course.files import notes_files, python_files
from chalkproof.course.loading import attached_in
from chalkproof.errors import UserError, suggestion
from chalkproof.grading.exercise import Exercise
from chalkproof.settings import Settings, load_settings

FILES = "exercises*.py"


@dataclass(frozen=True, slots=True)
class Catalogue:
    """`fingerprint` changes with any note, macro file or Python file of the course."""

    root: Path
    settings: Settings
    exercises: dict[str, Exercise]
    files: dict[str, Path]
    fingerprint: str

    def choose(self, names: list[str]) -> list[Exercise]:
        """The named exercises in the course's order, or all if none is named."""
        for name in names:
            if name not in self.exercises:
                hint = suggestion(name, self.exercises) or f"; there are {', '.join(self.exercises)}"
                raise UserError(f"there is no exercise `{name}`{hint}")
        return [exercise for name, exercise in self.exercises.items() if name in names or not names]


@cache
def load_catalogue(root: Path) -> Catalogue:
    settings = load_settings(root)
    python = python_files(root, settings)
    rank = {topic: position for position, topic in enumerate(settings.topics)}
    exercises: dict[str, Exercise] = {}
    files: dict[str, Path] = {}
    homes = sorted(
        (path for path in python if path.match(FILES)), key=lambda path: rank.get(path.parent.name, len(rank))
    )
    for exercise, path in attached_in(homes, root).items():
        if not isinstance(exercise, Exercise):
            continue
        name = exercise.name
        if name in files:
            raise UserError(f"the exercise {name} is also defined in {shown(files[name])}", shown(path))
        if not exercise.properties:
            raise UserError(f"the exercise {name} has no property, so anything would pass", shown(path))
        exercises[name], files[name] = exercise, path
    if not exercises:
        raise UserError("has no exercise; define them in a file `exercises.py` beside the notes", shown(root))
    contents = (path.read_bytes() for path in [*python, *notes_files(root, settings), *settings.macros])
    return Catalogue(root, settings, exercises, files, key_of(*contents))
