"""Load the files of a project, and none outside it."""

from collections.abc import Sequence
from os.path import exists, realpath
from pathlib import Path

from chalkproof.documents.model import Document, Message, Place, Source
from chalkproof.errors import UserError

MAX_FILE_BYTES = 5_000_000
MAX_NOTEBOOK_BYTES = 100_000_000  # most of a notebook is the output of its cells
MAX_INCLUDES = 2_000
MAX_INCLUDE_DEPTH = 20


def load_source(path: Path) -> Source:
    limit = MAX_NOTEBOOK_BYTES if path.suffix == ".ipynb" else MAX_FILE_BYTES
    try:
        if path.stat().st_size > limit:
            raise UserError(
                f"larger than the limit of {limit // 1_000_000} MB; split it into smaller files", path
            )
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError("not UTF-8 text; save it as UTF-8", path, line) from None
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", path) from None
    if "\0" in text:
        raise UserError("not UTF-8 text; save it as UTF-8", path, text.count("\n", 0, text.index("\0")) + 1)
    return Source(path, text)


class Project:
    """Finds what a document includes, and records on it each file that was read or looked for."""

    def __init__(self, root: Path, document: Document) -> None:
        self.root, self.document = root.resolve(), document
        self.folders = [document.path.parent]
        self.reading = [document.path.resolve()]
        self.includes = 0

    def holds(self, path: Path) -> bool:
        return Path(realpath(path)).is_relative_to(self.root)

    def find(self, names: list[str], place: Place) -> Path | None:
        """The first file of the project that has one of these names, seen from where TeX or Quarto looks."""
        folders = dict.fromkeys([*self.folders, place.path.parent, self.root])
        candidates = (path for folder in folders for path in _within(folder, names))
        for path in filter(self.holds, candidates):
            if path.is_file():
                return path
            self.document.missing.append(path)
        return None

    def nearest(self, names: Sequence[str]) -> Path | None:
        """The first file with one of these names in the document's folder or one above it."""
        for folder in (each for each in self.reading[0].parents if each.is_relative_to(self.root)):
            for path in _within(folder, names):
                if path.is_file():
                    return path if self.holds(path) else None
                self.document.missing.append(path)
        return None

    def include(self, names: list[str], place: Place, optional: bool = False) -> Source | None:
        """The file that has one of these names, or else None and a message. Call `leave` after reading it."""
        if path := self.find(names, place) or (None if optional else self._elsewhere(names)):
            return self._enter(path, place, optional)
        is_inside = self.holds(place.path.parent / names[0])
        fault = "was not found" if is_inside else f"is outside the project {self.root}"
        return None if optional else self._refuse(f"the included file {names[0]} {fault}", place)

    def _elsewhere(self, names: list[str]) -> Path | None:
        """A build may run in a folder above the file's own, and a full path may be of another machine.

        Such a path must match by at least one folder, since a bare file name may be anyone's.
        """
        moved = (Path(name).parts for name in names if Path(name).is_absolute() and not exists(name))
        tails = [str(Path(*parts[start:])) for parts in moved for start in range(1, len(parts) - 1)]
        return self.nearest(names) or self.nearest(tails)

    def _enter(self, path: Path, place: Place, optional: bool) -> Source | None:
        self.includes += 1
        if path.resolve() in self.reading:
            return None if optional else self._refuse(f"{path.name} includes itself", place)
        if self.includes > MAX_INCLUDES or len(self.reading) > MAX_INCLUDE_DEPTH:
            limits = f"{MAX_INCLUDES:,} in a document, {MAX_INCLUDE_DEPTH} deep"
            return self._refuse(f"{path.name} is past the limit on includes ({limits})", place)
        try:
            source = load_source(_as_shown(path))
        except UserError as error:
            return self._refuse(f"the included file {error}", place)
        self.document.sources.append(source)
        self.reading.append(path.resolve())
        return source

    def leave(self) -> None:
        self.reading.pop()

    def _refuse(self, text: str, place: Place) -> Source | None:
        if (message := Message(text, place)) not in self.document.messages[-1:]:
            self.document.messages.append(message)
        return None


def _within(folder: Path, names: Sequence[str]) -> list[Path]:
    """No file has a longer name, and asking for one is an error."""
    return [folder / name for name in names if len(name.encode()) < 250]


def _as_shown(path: Path) -> Path:
    """The path without `..`, and relative if it was given so and can stay so."""
    resolved, here = path.resolve(), Path.cwd()
    return (
        resolved.relative_to(here) if not path.is_absolute() and resolved.is_relative_to(here) else resolved
    )
