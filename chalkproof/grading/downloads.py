"""Tell from the names in a Canvas or Moodle download whose each file is."""

import re
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from chalkproof.grading.results import Student
from chalkproof.terminal import printable

Source = Path | zipfile.Path

MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
CANVAS = re.compile(r"(?P<name>[^_]*)(?P<late>_LATE)?_(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)")
CANVAS_ANONYMOUS = re.compile(r"(?P<name>anon)(?P<late>_LATE)?_(?P<id>[^\W_]+)_(?:\d+_)?(?P<file>.+)")
UPLOADED_AGAIN = re.compile(r"-\d+(?=\.\w+$)")


def group_by_student(entries: list[Source]) -> tuple[dict[Student, list[tuple[str, Source]]], list[Source]]:
    """Each student's entries, under the names that the student gave them, and the entries of no student."""
    uploads = [match["upload"] for entry in entries if (match := CANVAS.fullmatch(entry.name))]
    # Canvas numbers every upload, so `hw_2024_1_ann.py` beside `hw_2024_1_bob.py` is not its work.
    from_canvas = len(set(uploads)) == len(uploads)
    students: dict[tuple[str, str, str], Student] = {}
    files: dict[tuple[str, str, str], list[tuple[str, Source]]] = {}
    others = []
    for entry in entries:
        if (owner := _owner(entry.name, from_canvas)) is None:
            others.append(entry)
            continue
        student, name = owner
        key = student.system, student.id, student.name
        students[key] = replace(student, late=student.late or students.get(key, student).late)
        files.setdefault(key, []).append((name, entry))
    return {
        students[key]: _as_first_named(own) if key[0] == "canvas" else own for key, own in files.items()
    }, others


def _as_first_named(files: list[tuple[str, Source]]) -> list[tuple[str, Source]]:
    """Canvas turns a second `helper.py` into `helper-1.py`. But `part-1.py` and `part-2.py` are two files."""
    renamed = [(UPLOADED_AGAIN.sub("", name), source) for name, source in files]
    counts = Counter(name for name, _ in renamed)
    return [new if counts[new[0]] == 1 else old for old, new in zip(files, renamed, strict=True)]


def _owner(name: str, from_canvas: bool) -> tuple[Student, str] | None:
    if match := MOODLE.fullmatch(name):
        return Student(printable(match["name"]), match["id"], "moodle"), match["file"] or ""
    if match := (from_canvas and CANVAS.fullmatch(name)) or CANVAS_ANONYMOUS.fullmatch(name):
        student = Student(printable(match["name"]), match["id"], "canvas", bool(match["late"]))
        return student, match["file"]
    return None
