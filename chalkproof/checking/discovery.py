"""From the paths of a call to the files of notes, each with its project's settings, and when they change."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from chalkproof.documents.reading import SUFFIXES
from chalkproof.errors import UserError
from chalkproof.settings import Settings, load_settings
from chalkproof.stored import GRADE_MANIFEST, REPORT_MANIFEST

BUILD_FOLDERS = ("node_modules", "_build", "_site", "_book", "__MACOSX", "__pycache__")
# A folder with one of these is a virtual environment, or our own output.
GENERATED_MARKS = ("pyvenv.cfg", REPORT_MANIFEST, GRADE_MANIFEST)
Stamp = tuple[int, int, int] | None
Stamps = dict[str, Stamp]


def find_notes(paths: Sequence[Path]) -> dict[Path, Settings]:
    """A path that is not a folder is taken as it is, so that reading it can say what is wrong with it."""
    settings_of = cache(load_settings)
    found: dict[Path, tuple[Path, Settings]] = {}
    offered = 0
    for path in paths:
        for file in filter(is_notes, files_in(path)) if path.is_dir() else [path]:
            offered += 1
            settings = settings_of(file.parent, None if file is path else path)
            if not is_excluded(file, settings):
                found.setdefault(file.resolve(), (file, settings))
    if not offered:
        raise UserError(
            f"no notes here; the formats read are {', '.join(SUFFIXES)}", ", ".join(map(str, paths))
        )
    return dict(found.values())


def is_notes(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES


def files_in(top: Path) -> Iterator[Path]:
    """The author's files under a folder: none that is hidden or generated."""
    for folder, folders, names in os.walk(top):
        if folder != str(top) and any(mark in names for mark in GENERATED_MARKS):
            folders.clear()
            continue
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and name not in BUILD_FOLDERS
        )
        yield from (
            file for name in sorted(names) if name[0] != "." and (file := Path(folder, name)).is_file()
        )


def is_excluded(file: Path, settings: Settings) -> bool:
    """A pattern matches the path from the root, one of its folders, or with no slash any name in it."""
    if not settings.exclude:
        return False
    parts = Path(os.path.relpath(file.resolve(), settings.root)).parts
    names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
    patterns = (os.path.normpath(pattern).lstrip("/") for pattern in settings.exclude)
    return any(fnmatch(name, pattern) for pattern in patterns for name in names)


def stamp(path: Path | str) -> Stamp:
    """Changes whenever the file does, even if its time of modification is put back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
