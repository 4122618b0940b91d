"""The job for one file: read it, judge each step alone, and look for the repair of each false claim."""

import os
from dataclasses import replace
from pathlib import Path

from chalkproof.cache import key_of
from chalkproof.checking.places import shown
from chalkproof.checking.plan import Checked, File, Mode, Outline, digest_of_file
from chalkproof.checking.results import Notice, Place, StepResult
from chalkproof.workers import Job, Lost, Task

READ_SECONDS = 60
# Nobody asked for a step outside a Claim, and a course has thousands, so it gets less time.
PROSE_SHARE = 0.25


def check_file(file: File, parents: list[Path], mode: Mode) -> Job:
    """Ends with a `Checked`. `parents` are the files whose macros it inherits."""
    key = key_of("file", os.getcwd(), file, parents, mode.proofs)
    earlier: Checked | None = mode.cache.get(key)
    if earlier and all(digest_of_file(path) == old for path, old in earlier.outline.inputs):
        return earlier
    checked: Checked = yield from _check_afresh(file, mode, is_new=earlier is None)
    if checked.outline.inputs and not any(step.lost for step in checked.steps):
        mode.cache.put(key, checked)
    return checked


def _check_afresh(file: File, mode: Mode, is_new: bool) -> Job:
    from chalkproof.checking import tasks  # A run in which nothing changed imports no mathematics.

    # A new file has much to decide, so an idle worker may read it meanwhile and be ready to help.
    reading = [Task(function, (file,), READ_SECONDS) for function in (tasks.outline, tasks.prepare)]
    outline, *_ = yield reading if is_new else reading[:1]
    if isinstance(outline, Lost):
        outline = Notice(Place(shown(file.path), 1), f"not read: {outline.reason}", "error", unusable=True)
    if isinstance(outline, Notice):
        return Checked(Outline(file, (), notices=(outline,)), [])
    file = outline.file
    setup = loading(file)
    answers = yield [
        Task(tasks.judge, (file, step.index, mode), _seconds(file, step), setup) for step in outline.steps
    ]
    steps = [
        replace(bare, reason=answer.reason, lost=True) if isinstance(answer, Lost) else answer
        for bare, answer in zip(outline.steps, answers, strict=True)
    ]
    refuted = [step for step in steps if step.verdict == "refuted"]
    answers = yield [Task(tasks.repair, (file, step, mode), _seconds(file, step), setup) for step in refuted]
    for step, answer in zip(refuted, answers, strict=True):
        if isinstance(answer, Lost):
            answer = replace(step, hint=f"the search for a repair was cut short: {answer.reason}", lost=True)
        steps[step.index] = answer
    return Checked(outline, [_unless_explained(step, steps) for step in steps])


def _unless_explained(step: StepResult, steps: list[StepResult]) -> StepResult:
    slips = (steps[index] for index in step.rests_on if steps[index].verdict in ("suspect", "refuted"))
    if slip := next(slips, None):
        reason = f"{step.reason}, but has a slip on line {slip.place.line}"
        return replace(step, verdict="unchecked", reason=reason, evidence="", culprit=None)
    return step


def loading(file: File) -> Task:
    """A book may take longer to read than a step may take to decide."""
    from chalkproof.checking import tasks

    return Task(tasks.keep, (file,), READ_SECONDS)


def _seconds(file: File, step: StepResult) -> float:
    return file.settings.step_seconds * (PROSE_SHARE if step.role == "prose" else 1)
