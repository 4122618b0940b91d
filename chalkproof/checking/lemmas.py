"""Try the unproved steps of claims again, with the earlier steps and the cited claims that were proved."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from chalkproof.cache import key_of
from chalkproof.checking.first_pass import loading
from chalkproof.checking.plan import Checked, Helper, Mode
from chalkproof.checking.results import StepResult
from chalkproof.workers import Job, Lost, Task, run_jobs

# How far back a step looks for lemmas, which keeps the work for a long file linear.
EARLIER_STEPS = 40


class _Member(NamedTuple):
    """A step of a claim."""

    checked: Checked
    position: int


def retry_with_lemmas(files: list[Checked], mode: Mode, workers: int | None) -> None:
    """Improve the results in place, until no step has a lemma that it was not tried with."""
    members: dict[str, list[_Member]] = defaultdict(list)
    for checked in files:
        for step in checked.steps:
            for section in checked.outline.ids[step.index] if step.role == "claim" else ():
                members[section].append(_Member(checked, step.index))
    tried: set[str] = set()
    while True:
        # Every job of a round sees the other files as they were before it, whichever job ends first.
        jobs = [_retry_file(checked, members, tried, mode) for checked in files]
        improved = [(files[number], steps) for number, steps in run_jobs(jobs, workers) if steps is not None]
        if not improved:
            return
        for checked, steps in improved:
            checked.steps[:] = steps


def _retry_file(checked: Checked, members: dict[str, list[_Member]], tried: set[str], mode: Mode) -> Job:
    file, steps = checked.outline.file, list(checked.steps)
    for position, step in enumerate(checked.steps):
        if step.role == "prose" or step.verdict in ("proved", "refuted"):
            continue
        if unknown := [section for section in checked.outline.cites[position] if section not in members]:
            steps[position] = replace(step, hint=f"[{unknown[0]}] is no claim in the files of this call")
        earlier = steps[max(0, position - EARLIER_STEPS) : position]
        cited = _cited(checked, position, members)
        helpers = (*cited, *(Helper(file, other.index) for other in earlier if other.verdict == "proved"))
        key = key_of("lemmas", file, position, step.place, helpers, mode.proofs)
        if not helpers or key in tried:
            continue
        tried.add(key)
        if (stored := mode.cache.get(key)) is None:
            from chalkproof.checking import tasks  # A run in which nothing changed imports no mathematics.

            stored = yield [
                Task(
                    tasks.judge_with_lemmas,
                    (file, position, helpers, mode),
                    file.settings.step_seconds,
                    loading(file),
                )
            ]
            if isinstance(stored[0], Lost):
                steps[position] = replace(step, lost=True)
                continue
            mode.cache.put(key, stored)
        if stored[0] is not None:
            steps[position] = _with_caveat(
                stored[0], [helper.cited_as for helper in cited if not cited[helper]]
            )
    return steps if steps != checked.steps else None


def _cited(checked: Checked, position: int, members: dict[str, list[_Member]]) -> dict[Helper, bool]:
    """The steps of the cited claims that may be used, and whether each is proved or only tested.

    A tested step that cites something itself is left out, so that no two claims can prove each other.
    """
    usable = {}
    for section in checked.outline.cites[position]:
        own = [member for member in members.get(section, ()) if member.checked is checked]
        for other, index in own or members.get(section, []):
            verdict = other.steps[index].verdict
            before = other is not checked or index < position
            if verdict == "proved" or (verdict == "tested" and before and not other.outline.cites[index]):
                usable[Helper(other.outline.file, index, section)] = verdict == "proved"
    return usable


def _with_caveat(step: StepResult, only_tested: list[str]) -> StepResult:
    relied_on = [
        f"[{section}]"
        for section in dict.fromkeys(only_tested)
        if any(section in label for label in step.used)
    ]
    return (
        replace(step, reason=f"{step.reason}, given {', '.join(relied_on)}, which is only tested")
        if relied_on
        else step
    )
