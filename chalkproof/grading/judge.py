"""Judge a function's replies by an exercise's properties, and explain the simplest failure."""

import pickle
import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from chalkproof.grading import show
from chalkproof.grading.answers import WrongForm, read_results
from chalkproof.grading.calls import Call, Reply
from chalkproof.grading.exercise import Data, Exercise, Property, Rule
from chalkproof.grading.inputs import Case, shrink, size
from chalkproof.grading.results import ExerciseResult, Status

BY_HAND = 14
"""An input of at most this size is not worth shrinking."""
MOST_ACCEPTED = 8
RESULTS_FAULT = (AssertionError, ArithmeticError, LookupError, TypeError, ValueError)
"""The properties ran cleanly on the reference, so these are the result's fault. Any other error is ours."""
CHANGES_ARGUMENTS = (
    "The function works on its caller's array. `a = b` and `np.asarray(b)` make no copy, so `a += ...` "
    "changes `b` too. Start from `b.copy()`."
)
RETURNS_NOTHING = "The function ends without a `return`. Printing a result does not return it."
KEEPS_STATE = (
    "This input passes when it is the first call, so the function keeps something from earlier calls (a "
    "global variable, a mutable default argument), or it is random and only sometimes right."
)


class Runner(Protocol):
    """Somewhere to run a student's functions."""

    def run(self, call: Call, inputs: Sequence[Data]) -> Iterator[Reply]:
        """A reply for each input, up to and including the first that has no value."""

    def restart(self) -> None:
        """Forget the earlier calls."""


@dataclass(slots=True)
class Trial:
    """One call, judged. `broken` holds a message for each property that fails."""

    exercise: Exercise
    case: Case
    reply: Reply
    results: dict[str, Any] = field(default_factory=dict)
    broken: dict[Property, str] = field(default_factory=dict)

    def look_up(self, name: str) -> Any:
        """A result, an input or a fact."""
        for known in (self.results, self.case.data, self.case.facts):
            if name in known:
                return known[name]
        if name not in self.exercise.facts:
            raise NameError(f"`{name}` is no input, result or fact of {self.exercise.name}")
        return self.case.facts.setdefault(name, self.exercise.facts[name](self.look_up))

    def read(self) -> str:
        """Fill in the results, and say what keeps any property from holding for them."""
        if self.reply.status:
            return self.reply.message
        try:
            self.results = read_results(self.exercise.returns, self.reply.value, self.look_up)
        except WrongForm as error:
            return str(error)
        for name, value in self.results.items():
            if not isinstance(value, int) and not np.isfinite(value).all():
                return f"{name} is {reprlib.repr(np.asarray(value).tolist())}, but it must be finite"
        return ""

    def objection(self, rule: Rule, failures: tuple[type[Exception], ...] = (AssertionError,)) -> str:
        """Why a rule does not hold for the results, or nothing if it does."""
        try:
            with np.errstate(all="ignore"):
                holds = rule(self.look_up)
        except failures as error:
            return str(error) or "it does not hold for this input"
        return "" if holds is None or holds else "it does not hold for this input"

    @property
    def kind(self) -> object:
        """Equal for trials that fail in the same way, and None for one that passes."""
        return self.reply.status or next(iter(self.broken), None) or self.reply.changed or None


def examine(exercise: Exercise, case: Case, reply: Reply) -> Trial:
    trial = Trial(exercise, case, reply)
    unreadable = trial.read()
    for rule in exercise.properties:
        if message := unreadable or trial.objection(rule, RESULTS_FAULT):
            trial.broken[rule] = message
    return trial


def _faults(exercise: Exercise, cases: list[Case], replies: Iterator[Reply]) -> Iterator[Trial]:
    for reply, case in zip(replies, cases, strict=False):
        key = pickle.dumps((reply.value, reply.changed, reply.status))
        if key in case.accepted:
            continue
        if (trial := examine(exercise, case, reply)).kind:
            yield trial
        elif len(case.accepted) < MOST_ACCEPTED:
            case.accepted.add(key)


def judge(exercise: Exercise, cases: list[Case], runner: Runner) -> ExerciseResult:
    call = show.call_of(exercise)
    faults = list(_faults(exercise, cases, runner.run(call, [case.data for case in cases])))
    if not faults:
        return ExerciseResult(exercise.name, "passed", 1)
    if faults[-1].reply.library:
        reply = faults[-1].reply
        return ExerciseResult(exercise.name, "error", message=reply.message, library=reply.library)

    def attempt(case: Case) -> Trial:
        [reply] = runner.run(call, [case.data])
        return examine(exercise, case, reply)

    runner.restart()
    shown = faults[0] if faults[0].reply.status == "timeout" else simplest(faults[0], attempt)
    hint = _misconception(shown, faults) if shown else KEEPS_STATE
    return _result(shown or faults[0], faults, call, hint)


def simplest(fault: Trial, attempt: Callable[[Case], Trial]) -> Trial | None:
    """The fault shrunk, or None if it does not happen again."""
    tried = [attempt(fault.case)]
    if not tried[0].kind:
        return None

    def fails(data: Data) -> bool:
        # After one candidate has run out of time, the others might each cost as much.
        if tried[-1].reply.status == "timeout":
            return False
        tried.append(attempt(Case(data)))
        return tried[-1].kind == fault.kind

    if size(fault.case.data)[0] > BY_HAND:
        shrink(fault.exercise, fault.case, fails)
    same = (trial for trial in tried if trial.kind == fault.kind)
    return min(same, key=lambda trial: size(trial.case.data), default=fault)


def _misconception(shown: Trial, faults: list[Trial]) -> str:
    """A known mistake counts only if it accounts for every wrong result."""
    if not shown.broken:
        return CHANGES_ARGUMENTS
    if shown.reply == Reply(None):
        return RETURNS_NOTHING
    wrong = [trial for trial in faults if trial.broken and trial.results]
    for rule in shown.exercise.misconceptions if shown.results else ():
        if not any(trial.objection(rule, RESULTS_FAULT) for trial in [shown, *wrong]):
            return rule.statement
    return ""


def _broken(exercise: Exercise, trials: list[Trial]) -> list[Property]:
    return [rule for rule in exercise.properties if any(rule in trial.broken for trial in trials)]


def _result(shown: Trial, faults: list[Trial], call: Call, hint: str) -> ExerciseResult:
    exercise, reply = shown.exercise, shown.reply
    readable = [trial for trial in faults if trial.results]
    weight = sum(rule.weight for rule in exercise.properties)
    changes = any(trial.reply.changed for trial in faults)
    status: Status = "timeout" if reply.status == "timeout" else "error" if reply.status else "failed"
    first = next(iter(shown.broken), None)
    named = first if shown.results else None
    return ExerciseResult(
        exercise.name,
        status,
        credit=(weight - sum(rule.weight for rule in _broken(exercise, faults))) / (weight + changes),
        message=shown.broken[first] if first else f"it changed its argument {reply.changed}",
        claim=named.claim if named else "",
        statement=named.statement if named else "",
        counterexample=show.arguments(call, shown.case.data),
        returned=show.assignments(shown.results),
        reproduce=show.reproduction(call, shown.case.data, reply.changed),
        misconception=hint,
        broken=tuple((rule.name, rule.claim) for rule in _broken(exercise, readable)),
    )
