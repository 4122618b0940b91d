"""Full feedback for one submission, and a line for each fault in a class."""

from collections import Counter
from collections.abc import Iterator

from click import style

from chalkproof.grading.outputs.feedback import explanation, failed_claims, headline
from chalkproof.grading.outputs.sheets import Worksheet
from chalkproof.grading.results import Entry, ExerciseResult, Gradebook

COLOURS = {"passed": "green", "missing": "yellow"}


def as_text(book: Gradebook) -> Iterator[str]:
    if len(book.entries) == 1:
        yield from _in_full(book.entries[0], book)
        return
    for entry in book.entries:
        yield _title(entry, book)
        for result in entry.graded.exercises:
            if result.message:
                yield f"  {_status(result)} {result.name}: {headline(result)}"
        if all(map(_is_absent, entry.graded.exercises)):
            yield f"  {next(iter(entry.graded.notes), 'it defines none of the exercises')}"
    passed = sum(entry.graded.passed for entry in book.entries)
    yield style(f"\n{passed} of {len(book.entries)} submissions pass every exercise they define.", bold=True)
    if claims := failed_claims(book)[:5]:
        yield "Most often broken: " + ", ".join(f"{claim} ({count})" for claim, count in claims)


def _in_full(entry: Entry, book: Gradebook) -> Iterator[str]:
    absent = list(filter(_is_absent, entry.graded.exercises))
    for result in entry.graded.exercises:
        if result not in absent:
            yield f"{_status(result)} {result.name}  {book.score(result):g}/{book.points[result.name]:g}"
        if result.message:
            yield explanation(result, book) + "\n"
    if absent:
        yield f"{_status(absent[0])} {', '.join(result.name for result in absent)}"
    yield from (f"{style('note   ', fg='cyan')} {note}" for note in entry.graded.notes)
    yield _title(entry, book)


def _is_absent(result: ExerciseResult) -> bool:
    return result.status == "missing" and not result.message


def _title(entry: Entry, book: Gradebook) -> str:
    total = book.total(entry.graded)
    return style(
        f"{entry.path}: {'not graded' if total is None else f'{total:g}/{book.possible:g}'}", bold=True
    )


def _status(result: ExerciseResult) -> str:
    return style(f"{result.status:7}", fg=COLOURS.get(result.status, "red"), bold=True)


def warnings(book: Gradebook, sheet: Worksheet | None) -> Iterator[str]:
    """What the instructor has to see to."""
    for library, count in Counter(name for entry in book.entries for name in entry.graded.libraries).items():
        need = "submissions need" if count > 1 else "submission needs"
        yield (
            f"`{library}` is not installed here, and {count} {need} it. "
            "The total is left blank. Install it and run again, unless it is a file that was not handed in."
        )
    if sheet:
        unlisted = (entry for entry in book.entries if not sheet.lists(entry.student))
        yield from (f"{entry.path} matches no participant in the worksheet" for entry in unlisted)
