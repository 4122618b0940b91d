"""Grade sheets: our own CSV, one for Canvas to import, and Moodle's worksheet filled in."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from chalkproof.errors import UserError
from chalkproof.grading.outputs.feedback import headline
from chalkproof.grading.results import Entry, Gradebook, Student

DECIMAL = re.compile(r"\d+[.,]\d+")


def grades(book: Gradebook) -> bytes:
    header = ["student", "id", "late", "path", *book.points, "total", "possible"]
    rows = (
        [
            *map(_as_text, (entry.student.name, entry.student.id, "late" * entry.student.late, entry.path)),
            *(None if result.library else book.score(result) for result in entry.graded.exercises),
            book.total(entry.graded),
            book.possible,
        ]
        for entry in book.entries
    )
    return _csv(chain([header], rows))


def canvas(book: Gradebook, column: str) -> bytes:
    """Canvas matches rows on `ID`. An open grade has no row, since a blank would erase an earlier one."""
    rows = [
        [_as_text(entry.student.name), entry.student.id, "", total]
        for entry in book.entries
        if entry.student.system == "canvas" and (total := book.total(entry.graded)) is not None
    ]
    header = ["Student", "ID", "Section", _as_text(column)]
    return _csv([header, ["Points Possible", "", "", book.possible], *rows], "utf-8")


@dataclass(frozen=True, slots=True)
class Worksheet:
    """Moodle's offline grading worksheet. The maximum grade stands in the column after `grade`."""

    header: list[str]
    rows: list[list[str]]
    grade: int
    comments: int | None

    def lists(self, student: Student) -> bool:
        return student.system == "moodle" and any(_participant(row) == student.id for row in self.rows)

    def filled(self, book: Gradebook) -> bytes:
        """Scaled to Moodle's maximum. `Last modified` stays, as Moodle checks it for later edits."""
        rows = [[*map(_as_text, row[: self.grade]), *row[self.grade :]] for row in self.rows]
        by_participant = {_participant(row): row for row in rows}
        for entry in book.entries:
            if entry.student.system == "moodle" and (row := by_participant.get(entry.student.id)):
                self._fill(row, entry, book)
        return _csv([self.header, *rows])

    def _fill(self, row: list[str], entry: Entry, book: Gradebook) -> None:
        if (total := book.total(entry.graded)) is None:
            return
        maximum = row[self.grade + 1]
        grade = f"{total / (book.possible or 1) * float(maximum.replace(',', '.')):.2f}"
        row[self.grade] = grade.replace(".", ",") if "," in maximum else grade
        if self.comments is not None and not row[self.comments]:
            lines = (
                f"{each.name}: {each.status}. {headline(each)}".strip() for each in entry.graded.exercises
            )
            row[self.comments] = "<br>".join(map(html.escape, lines))


def read_worksheet(path: Path) -> Worksheet:
    """Its headers are in the site's language, so the columns are told by what they hold."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = [row for row in csv.reader(file) if any(row)] or [[]]
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(f"is not a UTF-8 CSV file ({error}); use it as Moodle gave it", path) from None
    for line, row in enumerate(rows, 2):
        if len(row) != len(header) or len(row) < 3:
            raise UserError(
                "is not separated by commas into equal rows; use it as Moodle gave it", path, line
            )
    constant = [k for k, cells in enumerate(zip(*rows, strict=True)) if k > 1 and _is_maximum(cells)]
    if not constant:
        raise UserError("has no column of maximum grades; is it a Moodle worksheet graded by points?", path)
    # The column of comments, if there is one, follows "Last modified (grade)".
    has_comments = not header[-1].endswith((")", "）")) and header[-2].endswith((")", "）"))
    return Worksheet(header, rows, constant[-1] - 1, len(header) - 1 if has_comments else None)


def _is_maximum(cells: Sequence[str]) -> bool:
    return len(set(cells)) == 1 and bool(DECIMAL.fullmatch(cells[0]))


def _participant(row: list[str]) -> str:
    return "".join(re.findall(r"\d+", row[0])[-1:])


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. A lone dash is Moodle's blank."""
    return f"'{cell}" if cell != "-" and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _csv(rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding)
