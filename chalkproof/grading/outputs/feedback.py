"""What a student is told of one exercise, in the order that every output tells it."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from chalkproof.grading.results import ExerciseResult, Gradebook

WIDTH = 100
LABEL_WIDTH = 12


class Part(NamedTuple):
    label: str
    text: str
    is_code: bool = False
    link: str = ""


def page_pattern(course: Path, site: str) -> str:
    """Where claims' pages are: on the published site, or else where `report` writes them."""
    if site:
        return f"{site.rstrip('/')}/{{}}.html"
    for folder in (Path.cwd(), course, course.parent):
        for pattern in ("reports/html/{}.html", "reports/{}.md"):
            if (folder / "reports/claims.json").exists() and (folder / pattern).parent.is_dir():
                return pattern if folder == Path.cwd() else str(folder / pattern)
    return "reports/{}.md"


def parts(result: ExerciseResult, book: Gradebook) -> list[Part]:
    also = dict.fromkeys(claim for _, claim in result.broken if claim != result.claim)
    found = [
        Part(
            "claim", result.claim and f"{result.claim}: {result.statement}", link=book.page_of(result.claim)
        ),
        Part("run this", result.reproduce, is_code=True),
        Part("returned", result.returned, is_code=True),
        Part("problem", result.message, is_code="\n" in result.message),
        Part("likely cause", result.misconception),
        Part("also breaks", ", ".join(also)),
    ]
    return [part for part in found if part.text]


def explanation(result: ExerciseResult, book: Gradebook) -> str:
    """Plain text, with the labels in a margin."""
    lines = []
    for part in parts(result, book):
        text = (
            part.text
            if part.is_code
            else textwrap.fill(part.text, WIDTH - LABEL_WIDTH, break_on_hyphens=False)
        )
        for number, line in enumerate(f"{text}\n{part.link}".strip("\n").split("\n")):
            lines.append(f"  {'' if number else part.label:>{LABEL_WIDTH}}  {line}".rstrip())
    return "\n".join(lines)


def headline(result: ExerciseResult) -> str:
    """One line that says what went wrong."""
    return f"breaks {result.claim}" if result.claim else result.message.rpartition("\n")[2]


def failed_claims(book: Gradebook) -> list[tuple[str, int]]:
    """Each claim with the number of submissions that break it, most first."""
    broken = (
        dict.fromkeys(claim for result in entry.graded.exercises for _, claim in result.broken)
        for entry in book.entries
    )
    return Counter(claim for claims in broken for claim in claims).most_common()


def misconceptions(book: Gradebook) -> list[tuple[tuple[str, str], int]]:
    """Each (exercise, misconception) with the number of submissions that show it, most first."""
    results = (result for entry in book.entries for result in entry.graded.exercises)
    return Counter(
        (result.name, result.misconception) for result in results if result.misconception
    ).most_common()
