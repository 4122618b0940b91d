"""What `--out` holds: a page for the class, one for each student, and the grade sheets."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from chalkproof.grading.outputs import feedback, sheets
from chalkproof.grading.results import Gradebook
from chalkproof.publishing import page_name, publish
from chalkproof.stored import GRADE_MANIFEST


def write_all(book: Gradebook, folder: Path, column: str, worksheet: sheets.Worksheet | None) -> None:
    """A file that the instructor has edited since is never replaced."""
    pages = _StudentPages(book)
    files = {"index.html": _render("class.html", book, pages=list(pages)), "grades.csv": sheets.grades(book)}
    if any(entry.student.system == "canvas" for entry in book.entries):
        files["canvas.csv"] = sheets.canvas(book, column)
    if worksheet:
        files["moodle.csv"] = worksheet.filled(book)
    publish(GRADE_MANIFEST, {folder: ChainMap(files, pages)})  # type: ignore[arg-type]


class _StudentPages(Mapping[str, bytes]):
    """Each is rendered when it is asked for, so the class's pages are never in memory together."""

    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._positions = {name: position for position, name in enumerate(_page_names(book))}

    def __getitem__(self, name: str) -> bytes:
        return _render("student.html", self._book, entry=self._book.entries[self._positions[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def _render(template: str, book: Gradebook, **values: object) -> bytes:
    page = BytesIO()
    _templates().get_template(template).stream(values, book=book, feedback=feedback).dump(page, "utf-8")
    return page.getvalue()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(address=_address, with_code=_with_code, g=lambda number: f"{number:g}")
    return templates


def _page_names(book: Gradebook) -> list[str]:
    taken: set[str] = set()
    titles = (f"{entry.student.name[:50]} {entry.student.id}".lower() for entry in book.entries)
    return [f"students/{page_name(title, taken)}.html" for title in titles]


def _with_code(text: str) -> Markup:
    """Backticks mark code. The text is escaped first."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


def _address(page: str) -> str:
    return page if "://" in page else Path(page).absolute().as_uri()
