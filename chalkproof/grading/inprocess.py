"""Run an exercise's properties on a trusted function in this process: a reference, or a student's own."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from chalkproof.course.comparison import Record, recording
from chalkproof.grading import show
from chalkproof.grading.calls import Call, Reply, allow_recursion
from chalkproof.grading.exercise import Data, Exercise, Property
from chalkproof.grading.inputs import Case
from chalkproof.grading.judge import Trial, judge, simplest
from chalkproof.grading.results import ExerciseResult


@dataclass(frozen=True, slots=True)
class PropertyRun:
    """One property as a cross-check of its claim. `message` is empty if it passed."""

    cases: int
    record: Record
    message: str = ""
    counterexample: str = ""


@dataclass(frozen=True, slots=True)
class _Here:
    function: Callable[..., Any]

    def run(self, call: Call, inputs: Sequence[Data]) -> Iterator[Reply]:
        observe = call.bind(self.function)
        try:
            yield from map(observe, inputs)
        except Exception as error:
            yield Reply(status="error", message=_described(error))

    def restart(self) -> None:
        """A function that lives in this process cannot be made to forget."""


def _described(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame for frame in frames[2:] if frame.filename != "<string>" and "-packages" not in frame.filename
    ]
    return "".join(traceback.format_list(own[-3:]) + traceback.format_exception_only(error)).rstrip()


def grade_function(exercise: Exercise, function: Callable[..., Any], cases: list[Case]) -> ExerciseResult:
    """What `grade` would find, without its confinement and limits."""
    allow_recursion()
    return judge(exercise, cases, _Here(function))


def run_properties(
    exercise: Exercise, function: Callable[..., Any], cases: list[Case], share_facts: bool = True
) -> Iterator[PropertyRun]:
    """Each property on every input. An error in a property itself passes through.

    Without `share_facts` each property computes its own, so that its record holds the formulas behind them.
    """
    call = show.call_of(exercise)

    def attempt(case: Case) -> Trial:
        [reply] = _Here(function).run(call, [case.data])
        return Trial(exercise, case, reply)

    trials = [attempt(case) for case in cases]
    for rule in exercise.properties:
        for case in () if share_facts else cases:
            case.facts.clear()
        yield _run(rule, trials, attempt, call)


def _run(rule: Property, trials: list[Trial], attempt: Callable[[Case], Trial], call: Call) -> PropertyRun:
    def judged(trial: Trial) -> Trial:
        changed = trial.reply.changed and f"it changed its argument {trial.reply.changed}"
        message = trial.read() or trial.objection(rule) or changed
        trial.broken = {rule: message} if message else {}
        return trial

    with recording() as record:
        fault = next((trial for trial in map(judged, trials) if trial.broken), None)
    if fault is None:
        return PropertyRun(len(trials), record)
    fault = simplest(fault, lambda case: judged(attempt(case))) or fault
    return PropertyRun(len(trials), record, fault.broken[rule], show.arguments(call, fault.case.data))
