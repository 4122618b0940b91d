"""Find a course and its files. Nothing is imported or read here, so a run with nothing to do stays quick."""

from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

from chalkproof.checking.discovery import files_in, is_excluded, is_notes
from chalkproof.errors import UserError
from chalkproof.settings import Settings

NOT_EVIDENCE = ("conftest.py", "setup.py", "test_*.py", "*_test.py")


def course_root(folder: Path | None) -> Path:
    """The folder of a course, or with None that of the built-in one."""
    if folder is None:
        from importlib.metadata import entry_points

        for entry in entry_points(group="chalkproof.courses", name="builtin"):
            if (spec := find_spec(entry.module)) and spec.origin:
                return Path(spec.origin).parent.resolve()
        raise UserError("the built-in course is not installed; name the folder of a course")
    if not folder.is_dir():
        problem = "is a file, but a course is a folder of notes" if folder.exists() else "no such folder"
        raise UserError(problem, folder)
    return folder.resolve()


def notes_files(root: Path, settings: Settings) -> list[Path]:
    """A README tells of the course, and is its notes only if there are no others."""
    notes = [path for path in _included(root, settings) if is_notes(path)]
    return [path for path in notes if not is_readme(path)] or notes


def is_readme(path: Path) -> bool:
    return path.stem.lower() == "readme"


def python_files(root: Path, settings: Settings) -> list[Path]:
    """Those beside notes or at the top of the course. Any other folder may hold the students' code."""
    folders = {root, *(path.parent for path in notes_files(root, settings))}
    beside = (path for path in _included(root, settings) if path.parent in folders)
    return list(filter(may_hold_evidence, beside))


def may_hold_evidence(path: Path) -> bool:
    return path.suffix == ".py" and not any(fnmatch(path.name, pattern) for pattern in NOT_EVIDENCE)


def _included(root: Path, settings: Settings) -> list[Path]:
    return [path for path in files_in(root) if not is_excluded(path, settings)]


def place_in(root: Path, path: Path, line: int | None) -> str:
    """As it is published, with no folder of the author's machine."""
    return f"{path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name}:{line}"
