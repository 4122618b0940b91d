"""Run one piece of evidence, or one exercise on its reference solution.

An exception is either a slip in the course's Python, which makes the file unusable, or a failure, which is
a mismatch between the note and the code. Both are given with the last line of the course that they passed.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from chalkproof.course.evidence import Computed, CrossCheck, Drawing, Evidence, Exact, Instances
from chalkproof.course.files import place_in
from chalkproof.course.ids import UnknownId
from chalkproof.course.loading import Course
from chalkproof.course.note import Note
from chalkproof.course.results import (
    CheckResult,
    DerivationResult,
    ExactResult,
    FigureResult,
    InstancesResult,
    Result,
)
from chalkproof.course.user_code import course_code, last_frame_in, origin, pytest_failures_as_assertions
from chalkproof.grading.exercise import Exercise

SLIPS = (NameError, ImportError, TypeError, AttributeError, SyntaxError, OSError, UnknownId)


def run(item: Evidence | Exercise, course: Course, seed: int) -> list[Result]:
    if isinstance(item, Exercise):
        return _run_exercise(item, course, seed)
    blank = blank_results(item, course, seed)[0]
    with course_code(course.root, *origin(item.function)):
        note = course.notes[item.claim]
        try:
            with pytest_failures_as_assertions():
                return [KINDS[type(item)][1](item, note, blank, course.root)]
        except SLIPS:
            raise
        except Exception as error:
            return [replace(blank, failure=_describe(error, course.root))]


def blank_results(item: Evidence | Exercise, course: Course, seed: int) -> list[Result]:
    """What is known of each result before the run."""
    if isinstance(item, Exercise):
        return [
            CheckResult(
                f"{item.name}.{rule.name}",
                rule.claim,
                rule.statement,
                _place(rule.function, course),
                seed=seed,
            )
            for rule in item.properties
        ]
    details: dict[str, Any] = {key: getattr(item, key) for key in ("part", "erratum") if hasattr(item, key)}
    if isinstance(item, CrossCheck):
        details["seed"] = seed
    kind = KINDS[type(item)][0]
    return [kind(item.name, item.claim, item.description, _place(item.function, course), **details)]


def _place(function: Callable[..., Any], course: Course) -> str:
    return place_in(course.root, *origin(function))


def _describe(error: Exception, root: Path) -> str:
    frame = last_frame_in(error, root)
    message = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
    if frame is None:
        return message or "an assertion failed"
    where = place_in(root, Path(frame.filename), frame.lineno)
    return f"{message or f'`{frame.line}` failed'} ({where})"


def _run_cross_check(check: CrossCheck, note: Note, blank: CheckResult, root: Path) -> CheckResult:
    from hypothesis.errors import InvalidArgument

    from chalkproof.course.cross_checks import try_cases

    trial = try_cases(check, note, blank.seed)
    if isinstance(trial.error, SLIPS) and not isinstance(trial.error, InvalidArgument):
        raise trial.error
    if trial.error and not trial.failed and not isinstance(trial.error, AssertionError):
        raise TypeError(f"no input could be drawn: {trial.error}").with_traceback(trial.error.__traceback__)
    return replace(
        blank,
        cases=trial.cases,
        sizes=trial.record.describe_sizes(trial.shapes),
        worst_error=None if trial.error else trial.record.worst_error,
        formulas=tuple(trial.record.formulas),
        failure=_describe(trial.error, root) if trial.error else "",
        failing_input=trial.failing_input,
    )


def _run_exact(exact: Exact, note: Note, blank: ExactResult, _: Path) -> ExactResult:
    from chalkproof.course.certificates import settle

    return replace(blank, certificate=settle(exact.function(note)))


def _run_instances(instances: Instances, note: Note, blank: InstancesResult, _: Path) -> InstancesResult:
    from chalkproof.course.certificates import settle

    certificates = tuple(map(settle, instances.function(note)))
    if not certificates:
        raise AssertionError("it gave no instance, so nothing was tested")
    return replace(blank, certificates=certificates)


def _run_derivation(computed: Computed[Any], _: Note, blank: DerivationResult, __: Path) -> DerivationResult:
    found = computed()
    derivations = list(found) if isinstance(found, Iterable) and not hasattr(found, "lines") else [found]
    if not all(hasattr(each, "lines") for each in derivations):
        raise TypeError(
            f"expected a derivation of `derive` or several, but this gave a {type(found).__name__}"
        )
    return replace(blank, derivations=tuple((each.title, each.lines) for each in derivations))


def _run_drawing(drawing: Drawing, note: Note, blank: FigureResult, _: Path) -> FigureResult:
    from chalkproof.course.drawing import draw

    return replace(blank, svg=draw(partial(drawing.function, note)))


KINDS: dict[type[Evidence], tuple[type[Result], Callable[..., Result]]] = {
    CrossCheck: (CheckResult, _run_cross_check),
    Exact: (ExactResult, _run_exact),
    Instances: (InstancesResult, _run_instances),
    Computed: (DerivationResult, _run_derivation),
    Drawing: (FigureResult, _run_drawing),
}


def _run_exercise(exercise: Exercise, course: Course, seed: int) -> list[Result]:
    from chalkproof.course.cross_checks import draws_from_seed_alone
    from chalkproof.grading.inprocess import run_properties
    from chalkproof.grading.inputs import draw_cases

    blanks: list[Any] = blank_results(exercise, course, seed)
    if not blanks:
        return []
    with course_code(course.root, *origin(exercise.properties[0].function)), draws_from_seed_alone():
        runs = list(
            run_properties(exercise, exercise.solution(), draw_cases(exercise, seed), share_facts=False)
        )
    return [
        replace(
            blank,
            cases=ran.cases,
            sizes=ran.record.describe_sizes({}),
            formulas=tuple(ran.record.formulas),
            worst_error=None if ran.message else ran.record.worst_error,
            failure=ran.message,
            failing_input=ran.counterexample,
        )
        for blank, ran in zip(blanks, runs, strict=True)
    ]
