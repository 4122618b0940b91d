"""The repairs of a run as a unified diff, for `git apply` or `patch -p1`. No file is written."""

import os
from collections import defaultdict
from difflib import unified_diff
from io import StringIO
from itertools import accumulate
from pathlib import Path

from chalkproof.checking.results import Change, Run

BYTE_ORDER_MARK = "\ufeff"


def as_patch(run: Run) -> bytes:
    """Bytes, because a patch applies only with the file's own line endings."""
    by_path: dict[str, list[Change]] = defaultdict(list)
    for step in run.steps:
        if step.repair and step.is_finding and step.role != "erratum":
            for change in step.repair.changes:
                by_path[change.place.path].append(change)
    patch = "".join(_file_patch(path, changes) for path, changes in by_path.items())
    return patch.encode(errors="surrogateescape")


def _file_patch(path: str, changes: list[Change]) -> str:
    text = Path(path).read_bytes().decode(errors="surrogateescape")
    name = os.path.relpath(path)
    tab = "\t" * (" " in name)  # It tells `patch` where the name ends.
    lines = unified_diff(_lines(text), _lines(changed(text, changes)), f"a/{name}{tab}", f"b/{name}{tab}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def changed(text: str, changes: list[Change]) -> str:
    """Apply the changes from the last to the first, leaving out any that overlaps one already applied."""
    line_starts = [int(text.startswith(BYTE_ORDER_MARK)), *accumulate(map(len, StringIO(text, newline="")))]
    ending = "\r\n" if "\r\n" in text else "\n"
    untouched_until = len(text)
    last_first = sorted(dict.fromkeys(changes), key=lambda change: (-change.place.line, -change.place.column))
    for change in last_first:
        start = line_starts[min(change.place.line, len(line_starts)) - 1] + change.place.column - 1
        old, new = change.old.replace("\n", ending), change.new.replace("\n", ending)
        if text.startswith(old, start, untouched_until):
            text, untouched_until = text[:start] + new + text[start + len(old) :], start
    return text


def _lines(text: str) -> list[str]:
    return StringIO(text, newline="\n").readlines()
