"""Our JSON, and Gradescope's `results.json`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from chalkproof.grading.outputs.feedback import explanation
from chalkproof.grading.results import Entry, ExerciseResult, Gradebook
from chalkproof.stored import GRADES


def as_json(book: Gradebook) -> Iterator[str]:
    """One object, with a submission on each line so that it need not be held whole."""
    yield f'{{"version": {GRADES.version}, "seed": {book.seed}, "possible": {book.possible}, "submissions": ['
    for number, entry in enumerate(book.entries, 1):
        yield json.dumps(_submission(entry, book)) + "," * (number < len(book.entries))
    yield "]}"


def _submission(entry: Entry, book: Gradebook) -> dict[str, Any]:
    return {
        "path": entry.path,
        "student": asdict(entry.student),
        "score": book.total(entry.graded),
        "notes": entry.graded.notes,
        "exercises": [_exercise(result, book) for result in entry.graded.exercises],
    }


def _exercise(result: ExerciseResult, book: Gradebook) -> dict[str, Any]:
    return asdict(result) | {
        "score": book.score(result),
        "points": book.points[result.name],
        "page": result.claim and book.page_of(result.claim),
        "broken": [{"property": name, "claim": claim} for name, claim in result.broken],
    }


def gradescope(book: Gradebook) -> Iterator[str]:
    [entry] = book.entries
    tests = [
        {
            "name": result.name,
            "score": book.score(result),
            "max_score": book.points[result.name],
            "status": "passed" if result.status == "passed" else "failed",
            "output": f"{result.status}\n{explanation(result, book)}".strip(),
            "output_format": "text",
            "visibility": "visible",
        }
        for result in entry.graded.exercises
    ]
    yield json.dumps(
        {"output": "\n".join(entry.graded.notes), "output_format": "text", "tests": tests}, indent=1
    )
