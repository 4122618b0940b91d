"""What `--out` holds: a page for the class, one for each student, and the grade sheets."""

import re
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from chalkproof.grading.outputs import feedback, sheets
from chalkproof.grading.results import Gradebook
from chalkproof.reports.output import publish


def write_all(book: Gradebook, folder: Path, column: str, worksheet: sheets.Worksheet | None) -> None:
    """A file that the instructor has edited since is never replaced."""
    files = _pages(book) | {"grades.csv": sheets.grades(book)}
    if any(entry.student.system == "canvas" for entry in book.entries):
        files["canvas.csv"] = sheets.canvas(book, column)
    if worksheet:
        files["moodle.csv"] = worksheet.filled(book)
    publish({folder: files})


def _pages(book: Gradebook) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.globals.update(book=book, feedback=feedback)
    templates.filters.update(address=_address, with_code=_with_code, g=lambda number: f"{number:g}")
    named = dict(zip(_page_names(book), book.entries, strict=True))
    student = templates.get_template("student.html")
    pages = {name: student.render(entry=entry).encode() for name, entry in named.items()}
    return pages | {"index.html": templates.get_template("class.html").render(entries=named).encode()}


def _page_names(book: Gradebook) -> list[str]:
    """Distinct even where the file system ignores case."""
    seen: Counter[str] = Counter()
    names = []
    for entry in book.entries:
        slug = (
            "-".join(re.findall(r"[^\W_]+", f"{entry.student.name[:50]} {entry.student.id}")).lower() or "x"
        )
        seen[slug] += 1
        names.append(f"students/{slug}.html" if seen[slug] == 1 else f"students/{slug}_{seen[slug]}.html")
    return names


def _with_code(text: str) -> Markup:
    """Backticks mark code. The text is escaped first."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


def _address(page: str) -> str:
    return page if "://" in page else Path(page).absolute().as_uri()
