"""Find the submissions that the given paths hold, and read one into memory within limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from chalkproof.errors import UserError
from chalkproof.grading.downloads import Source, group_by_student
from chalkproof.grading.results import Student
from chalkproof.terminal import printable

MOST_MEGABYTES = 50
MOST_FILES = 1000
MOST_DEPTH = 20
MOST_NESTED_ZIPS = 2
CODE = (".py", ".ipynb")
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini")
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Unreadable(Exception):
    """A submission's files cannot be used, which costs only that submission."""


@dataclass(frozen=True, slots=True)
class Submission:
    """`sources` holds each file or folder with the name that it has in the submission."""

    path: str
    student: Student
    sources: list[tuple[str, Source]]


def find_submissions(paths: Iterable[Path], ours: list[Path]) -> list[Submission]:
    """Each entry of a folder is one, and so is any other path but a course system's download.

    `ours` are the instructor's files, such as the folder for the output, which may lie among them.
    """
    found = []
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise UserError("no such file or folder", path)
        here = _in_folder(path, ours) if path.is_dir() else _in_download(path) or [_single(path)]
        if not here:
            raise UserError("holds no submission", path)
        found += here
    return found


def as_one(paths: list[Path]) -> Submission:
    """Gradescope gives one student's files in a folder."""
    if len(paths) > 1:
        raise UserError(f"Gradescope takes one submission a run, not {len(paths)}")
    if not paths[0].exists():
        raise UserError("no such file or folder", paths[0])
    return _single(paths[0])


def _single(path: Path) -> Submission:
    name, inside = (path.name, "") if path.is_dir() else (path.stem, path.name)
    return Submission(printable(str(path)), Student(printable(name)), [(inside, path)])


def _in_folder(folder: Path, ours: list[Path]) -> list[Submission]:
    students, others = group_by_student(_entries(folder))
    loose = [path for path in map(Path, map(str, others)) if path.resolve() not in ours]
    return _named(folder, students) + [one for path in loose for one in _in_download(path) or [_single(path)]]


def _in_download(path: Path) -> list[Submission]:
    """Nothing unless it is a zip whose entries are mostly named as a course system does."""
    if not (_is_zip(path.name) and path.is_file()):
        return []
    try:
        students, others = group_by_student(_entries(zipfile.Path(path)))
    except (OSError, *BAD_ZIP):
        return []
    if len(students) <= len(others):
        return []
    return _named(path, students | {Student(entry.name): [(entry.name, entry)] for entry in others})


def _named(parent: Path, students: dict[Student, list[tuple[str, Source]]]) -> list[Submission]:
    return [Submission(printable(str(parent / own[0][1].name)), who, own) for who, own in students.items()]


def _entries(folder: Source) -> list[Source]:
    entries: Iterable[Source] = folder.iterdir()
    return sorted(
        (entry for entry in entries if not LITTER.fullmatch(entry.name)), key=lambda entry: entry.name
    )


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def read_files(submission: Submission) -> dict[str, bytes]:
    """Every file by its path in the submission, with zips unpacked."""
    reader = _Reader()
    try:
        for name, source in submission.sources:
            for inside, file in _walk(PurePosixPath(name), source):
                if isinstance(file, zipfile.Path):
                    _require_bounded(file.root.getinfo(file.at))
                with file.open("rb") as stream:
                    reader.add(inside, stream, MOST_NESTED_ZIPS)
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror or error}") from None
    except BAD_ZIP as error:
        raise Unreadable(f"a zip in it cannot be unpacked: {error}") from None
    if not any(name.lower().endswith(CODE) for name in reader.files):
        raise Unreadable("it holds no .py file and no notebook")
    return reader.files


def _walk(inside: PurePosixPath, source: Source) -> Iterator[tuple[PurePosixPath, Source]]:
    """A link is not followed, since it may point at someone else's work."""
    _require_inside(inside)
    if source.is_file():
        yield inside, source
    elif source.is_dir():
        for entry in _entries(source):
            if not (isinstance(entry, Path) and entry.is_symlink()):
                yield from _walk(inside / entry.name, entry)


class _Reader:
    """Counts bytes as they are unpacked, since a zip may lie about its sizes."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._bytes_left, self._files_left = MOST_MEGABYTES * 2**20, MOST_FILES

    def add(self, name: PurePosixPath, stream: IO[bytes], nesting: int) -> None:
        self._files_left -= 1
        chunks = []
        while self._bytes_left >= 0 and (chunk := stream.read(2**20)):
            chunks.append(chunk)
            self._bytes_left -= len(chunk)
        if self._bytes_left < 0 or self._files_left < 0:
            raise Unreadable(f"it holds more than {MOST_MEGABYTES} MB or {MOST_FILES} files")
        if nesting and _is_zip(name.name):
            self._unpack(name.parent, b"".join(chunks), nesting - 1)
        else:
            self.files[str(name)] = b"".join(chunks)

    def _unpack(self, folder: PurePosixPath, content: bytes, nesting: int) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                name = PurePosixPath(member.filename.replace("\\", "/"))
                _require_inside(name)
                if not member.filename.endswith(("/", "\\")) and not any(map(LITTER.fullmatch, name.parts)):
                    _require_bounded(member)
                    with archive.open(member) as stream:
                        self.add(folder / name, stream, nesting)


def _require_inside(name: PurePosixPath) -> None:
    if name.is_absolute() or ".." in name.parts:
        raise Unreadable(f"its file {printable(str(name))} would lie outside its folder")
    if len(name.parts) > MOST_DEPTH:
        raise Unreadable(f"its folders are nested more than {MOST_DEPTH} deep")


def _require_bounded(member: zipfile.ZipInfo) -> None:
    """`zipfile` unpacks the other methods with no bound on memory."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("a zip in it uses an unusual compression; make it again with the default")
