"""`chalkproof grade` and `chalkproof exercise`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from chalkproof.errors import UserError

Course = Annotated[Path | None, Option(metavar="DIR", help="Use this course's exercises.")]


class Format(StrEnum):
    text = "text"
    json = "json"
    gradescope = "gradescope"


def grade(
    paths: Annotated[list[Path], Argument(help="Submissions, folders of them, or Canvas or Moodle zips.")],
    course: Course = None,
    exercise: Annotated[
        list[str] | None,
        Option("--exercise", "-e", metavar="NAME[=POINTS]", help="Grade only this one. May be repeated."),
    ] = None,
    format: Annotated[Format, Option(help="What to print.")] = Format.text,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write feedback pages and grade sheets.")] = None,
    column: Annotated[
        str, Option(metavar="TITLE", help="The Canvas column, as 'Title (id)'.")
    ] = "chalkproof",
    worksheet: Annotated[Path | None, Option(metavar="CSV", help="A Moodle worksheet to fill in.")] = None,
    seed: Annotated[int, Option(help="Chooses the inputs.")] = 0,
    inputs: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the inputs here, and reuse them.")
    ] = None,
    seconds: Annotated[float | None, Option(min=0.1, help="CPU time per exercise; a tenth per call.")] = None,
    megabytes: Annotated[int | None, Option(min=16, help="Memory per submission.")] = None,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Workers; one per core if unset.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    trust: Annotated[bool, Option("--trust", help="Run the code unconfined.")] = False,
    no_cache: Annotated[bool, Option("--no-cache", help="Grade everything again.")] = False,
) -> int:
    """Property-test student code against the claims of a course."""
    from chalkproof.grading.outputs import formats, sheets, terminal
    from chalkproof.grading.run import Options, Run
    from chalkproof.grading.submissions import as_one, find_submissions

    if worksheet and not out:
        raise UserError("--worksheet needs --out, where the filled-in copy is written")
    sheet = sheets.read_worksheet(worksheet) if worksheet else None
    options = Options(
        course, exercise or [], seed, inputs, seconds, megabytes, jobs, scheduler, trust, no_cache
    )
    ours = [path.resolve() for path in (out, worksheet, inputs) if path]
    submissions = [as_one(paths)] if format is Format.gradescope else find_submissions(paths, ours)
    run = Run(submissions, options, [*paths, *ours])
    with terminal.progress(len(run.submissions)) as advance:
        book = run.grade(advance)
    printers = {
        Format.text: terminal.as_text,
        Format.json: formats.as_json,
        Format.gradescope: formats.gradescope,
    }
    for piece in printers[format](book):
        echo(piece)
    for warning in terminal.warnings(book, sheet):
        echo(f"warning: {warning}", err=True)
    if out:
        from chalkproof.grading.outputs.files import write_all

        write_all(book, out, column, sheet)
        echo(f"Wrote {out / 'index.html'}, with a page for each student and the grade sheets.", err=True)
    return 0 if all(entry.graded.passed for entry in book.entries) else 1


def exercise(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Every exercise if none.")] = None,
    course: Course = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="NAME.py, or solutions.py, if unset.")] = None,
) -> None:
    """Write the starter file with the contracts."""
    from chalkproof.course.files import course_root
    from chalkproof.grading.catalogue import load_catalogue
    from chalkproof.grading.starter import starter_file

    catalogue = load_catalogue(course_root(course))
    chosen = catalogue.choose(names or list(catalogue.settings.exercises))
    path = out or Path(f"{names[0]}.py" if names and len(names) == 1 else "solutions.py")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter_file(chosen))
    except FileExistsError:
        raise UserError(
            "already exists, and may hold your work; move it, or choose another --out", path
        ) from None
    echo(f"Wrote {path}: {', '.join(exercise.name for exercise in chosen)}")
