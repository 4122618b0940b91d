"""Check a course: its steps through the checker and its evidence in workers, gathered into one report."""

import os
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import networkx as nx

from chalkproof.checking.discovery import Stamps, stamp
from chalkproof.checking.results import Run
from chalkproof.checking.run import check_paths
from chalkproof.course.dependencies import files_used
from chalkproof.course.loading import Course
from chalkproof.course.passages import Passage, as_written
from chalkproof.course.results import Result
from chalkproof.course.running import blank_results, run
from chalkproof.errors import UserError, suggestion
from chalkproof.notes.model import Step
from chalkproof.reports.model import Entry, Report, Statement
from chalkproof.reports.outline import outline
from chalkproof.terminal import Progress
from chalkproof.workers import Job, Lost, Task, run_jobs

EVIDENCE_SECONDS = 120
# A course's functions cannot be pickled, so a worker has them by being forked.
_inherited: ContextVar[Course] = ContextVar("course")


@dataclass
class CheckedCourse:
    """`inputs` stamps the files outside the course that the result depends on."""

    report: Report
    claims: list[Entry]
    steps: Run
    inputs: Stamps


def check_course(
    course: Course, command: str, only: list[str], seed: int, use_cache: bool, progress: Progress
) -> CheckedCourse:
    with files_used() as inputs:
        report, entries = outline(course, command)
    for name in only:
        if name not in report.claims:
            raise UserError(
                f"--only {name}: the course has no claim with this id{suggestion(name, report.claims)}"
            )
    claims = [report.claims[name] for name in dict.fromkeys(only or report.claims)]
    wanted = {passage: entry for passage, entry in entries.items() if not only or entry in claims}
    below = {name for claim in only for name in nx.ancestors(report.graph, claim)}
    paths = {passage.notes.document.path for passage in entries if passage in wanted or passage.id in below}
    steps = check_paths(
        # In this order, the checker too gives a file that is included twice to the first that includes it.
        [path for path in course.notes.by_file if path in paths],
        strict=True,
        use_cache=use_cache,
        progress=partial(progress, "Checking the notes"),
    )
    for notice in steps.notices:
        if notice.unusable:
            raise UserError(notice.message, notice.place.path, notice.place.line)
    _attach_steps(wanted, steps)
    _attach_other_steps(report, steps)
    inputs |= {os.path.abspath(source): stamp(source) for file in steps.files for source in file.sources}
    homes = {entry.id: entry for entry in reversed(wanted.values())} | {claim.id: claim for claim in claims}
    for results, used in _run_evidence(course, set(homes), seed, progress):
        inputs = used | inputs
        for result in (result for result in results if result.claim in homes):
            homes[result.claim].results.append(result)
    return CheckedCourse(report, claims, _only_of(claims, steps) if only else steps, inputs)


def _attach_steps(entries: dict[Passage, Entry], steps: Run) -> None:
    results = {
        (Path(file.path).resolve(), step.index): step
        for file in steps.files
        for step in file.steps
        if step.role != "prose"
    }
    for passage, entry in entries.items():
        path = passage.notes.document.path.resolve()
        statements: dict[object, Statement] = {}
        for index, step in passage.steps.items():
            statement = statements.setdefault(step.math, Statement(step.math.latex, step.role == "erratum"))
            statement.steps.append(replace(results[path, index], written=_written(step)))
        entry.statements = list(statements.values())


def _attach_other_steps(report: Report, steps: Run) -> None:
    topics = {topic.path: topic for topic in report.topics}
    for file in steps.files:
        topic = topics[Path(file.path).resolve()]
        by_id = {entry.id: entry for entry in topic.entries}
        for step in (step for step in file.steps if step.role == "prose"):
            topic.other_steps[step.verdict] += 1
            if step.fails:
                by_id.get(step.section, topic.entries[0]).suspects.append(step)


def _written(step: Step) -> str:
    """The checker's own quotation keeps the marks of alignment, which a page could not typeset alone."""
    return as_written(step.math, step.left.span, step.sign.span, step.right.span)


def _only_of(claims: list[Entry], steps: Run) -> Run:
    kept = {step.place for claim in claims for step in claim.steps}
    files = (
        replace(file, steps=tuple(s for s in file.steps if s.place in kept), notices=())
        for file in steps.files
    )
    return Run(tuple(file for file in files if file.steps))


def _run_evidence(
    course: Course, ids: set[str], seed: int, progress: Progress
) -> Iterator[tuple[list[Result], Stamps]]:
    """In the order of the course, whichever worker finishes first."""
    blanks = {k: blank_results(item, course, seed) for k, item in enumerate(course.attached)}
    numbers = [k for k, results in blanks.items() if any(result.claim in ids for result in results)]

    def job(number: int) -> Job:
        [answer] = yield [Task(_run_in_worker, (number, seed), EVIDENCE_SECONDS)]
        if isinstance(answer, Lost):
            return [replace(blank, failure=answer.reason, lost=True) for blank in blanks[number]], {}
        return answer

    _inherited.set(course)
    answers = {}
    for position, answer in run_jobs(map(job, numbers)):
        answers[position] = answer
        progress("Running the cross-checks", len(answers), len(numbers))
    for position in range(len(numbers)):
        if isinstance(answers[position], UserError):
            raise answers[position]
        yield answers[position]


def _run_in_worker(number: int, seed: int) -> tuple[list[Result], Stamps] | UserError:
    course = _inherited.get()
    try:
        with files_used() as used:
            results = run(course.attached[number], course, seed)
    except UserError as error:
        return error
    return results, used
