"""For students: the grader's properties on a function of their own, from pytest or a notebook cell."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from chalkproof.course.files import course_root
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.inprocess import grade_function
from chalkproof.grading.inputs import draw_cases
from chalkproof.grading.outputs.feedback import explanation, page_pattern
from chalkproof.grading.results import Gradebook


def check_solution(
    function: Callable[..., Any], name: str = "", *, course: str | Path | None = None, seed: int = 0
) -> None:
    """Raise AssertionError with the feedback unless it passes the exercise of its name, or of `name`."""
    __tracebackhide__ = True
    catalogue = load_catalogue(course_root(Path(course) if course else None))
    [exercise] = catalogue.choose([name or function.__name__])
    result = grade_function(exercise, function, draw_cases(exercise, seed))
    if result.status != "passed":
        book = Gradebook({}, seed, page_pattern(catalogue.root, catalogue.settings.site))
        raise AssertionError(f"{exercise.name}: {result.status}\n{explanation(result, book)}")
    print(f"{exercise.name}: passed")
