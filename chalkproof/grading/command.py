"""`chalkproof grade` and `chalkproof exercise`."""

from pathlib import Path
from typing import Any

from click import Choice, FloatRange, IntRange, argument, command, echo, option

from chalkproof.cli import JOBS, NO_CACHE, PATH
from chalkproof.errors import UserError
from chalkproof.publishing import require_folder
from chalkproof.terminal import progress_bar

COURSE = option("--course", type=PATH, metavar="DIR", help="Use this course's exercises.")


@command
@argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@COURSE
@option(
    "--exercise",
    "-e",
    "exercises",
    multiple=True,
    metavar="NAME[=POINTS]",
    help="Grade only these exercises.",
)
@option("--format", type=Choice(["text", "json", "gradescope"]), default="text", help="What to print.")
@option("--out", type=PATH, metavar="DIR", help="Write feedback pages and grade sheets.")
@option("--column", default="chalkproof", metavar="TITLE", help="The Canvas column, as 'Title (id)'.")
@option("--worksheet", type=PATH, metavar="CSV", help="A Moodle worksheet to fill in.")
@option("--seed", default=0, help="Chooses the inputs.")
@option("--inputs", type=PATH, metavar="FILE", help="Keep the inputs here, and reuse them.")
@option("--seconds", type=FloatRange(0.1), help="CPU time per exercise; a tenth per call.")
@option("--megabytes", type=IntRange(16), help="Memory per submission.")
@JOBS
@option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@option("--trust", is_flag=True, help="Run the code unconfined.")
@NO_CACHE
def grade(
    paths: tuple[Path, ...],
    format: str,
    out: Path | None,
    column: str,
    worksheet: Path | None,
    **choices: Any,
) -> int:
    """Property-test student code against the claims of a course.

    Each PATH is a submission, a folder of them, or a Canvas or Moodle zip.
    """
    from chalkproof.grading.outputs import formats, sheets, terminal
    from chalkproof.grading.run import Grading, Options
    from chalkproof.grading.submissions import as_one, find_submissions

    if out:
        require_folder(out)
    if worksheet and not out:
        raise UserError("--worksheet needs --out, where the filled-in copy is written")
    sheet = sheets.read_worksheet(worksheet) if worksheet else None
    options = Options(**choices)
    ours = [path.resolve() for path in (out, worksheet, options.inputs) if path]
    submissions = [as_one(list(paths))] if format == "gradescope" else find_submissions(list(paths), ours)
    grading = Grading(submissions, options, [*paths, *ours])
    with progress_bar() as progress:
        book = grading.grade(progress)
    printers = {"text": terminal.as_text, "json": formats.as_json, "gradescope": formats.gradescope}
    for piece in printers[format](book):
        echo(piece)
    for warning in terminal.warnings(book, sheet):
        echo(f"warning: {warning}", err=True)
    if out:
        from chalkproof.grading.outputs.files import write_all

        write_all(book, out, column, sheet)
        echo(f"Wrote {out / 'index.html'}, with a page for each student and the grade sheets.", err=True)
    return 0 if all(entry.graded.passed for entry in book.entries) else 1


@command
@argument("names", nargs=-1, metavar="[NAME]...")
@COURSE
@option("--out", type=PATH, metavar="FILE", help="NAME.py, or solutions.py, if unset.")
def exercise(names: tuple[str, ...], course: Path | None, out: Path | None) -> None:
    """Write the starter file with the contracts.

    With no NAME it holds every exercise.
    """
    from chalkproof.course.files import course_root
    from chalkproof.grading.catalogue import load_catalogue
    from chalkproof.grading.starter import starter_file

    catalogue = load_catalogue(course_root(course))
    chosen = catalogue.choose(list(names or catalogue.settings.exercises))
    path = out or Path(f"{names[0]}.py" if len(names) == 1 else "solutions.py")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter_file(chosen))
    except FileExistsError:
        raise UserError(
            "already exists, and may hold your work; move it, or choose another --out", path
        ) from None
    echo(f"Wrote {path}: {', '.join(exercise.name for exercise in chosen)}")
