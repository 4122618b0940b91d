"""Check files: read each, decide its steps on every core, and then let proved steps help the others."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from chalkproof.cache import Cache, key_of, open_cache
from chalkproof.checking import tasks
from chalkproof.checking.discovery import find_notes
from chalkproof.checking.lemmas import retry_with_lemmas
from chalkproof.checking.places import shown
from chalkproof.checking.plan import Checked, File, Outline, stamp
from chalkproof.checking.results import FileResult, Notice, Place, Run
from chalkproof.checking.severity import rated
from chalkproof.documents.parents import parent_paths
from chalkproof.workers import Job, Lost, Task, run_jobs

READ_SECONDS = 60
# Nobody asked for a step outside a Claim, and a course has thousands, so it gets less time.
PROSE_SHARE = 0.25
Progress = Callable[[int, int], None]


def check_paths(
    paths: Sequence[Path],
    *,
    strict: bool = False,
    use_cache: bool = True,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Check files and folders of notes. A claim may cite one in any of them. `progress` counts files."""
    files = [File(path, settings) for path, settings in find_notes(paths).items()]
    return check_files(files, open_cache("check", use_cache), strict, jobs, progress)


def check_files(
    files: Sequence[File],
    cache: Cache,
    strict: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Run:
    parents = {file: parent_paths(file.path, file.settings.root) for file in files}
    given = {shown(file.path) for file in files}
    finished: dict[File, Checked] = {}
    # A fragment waits for the file that includes it, after which it seldom needs a check of its own.
    for wave in ([file for file in files if given.isdisjoint(map(shown, parents[file]))], files):
        covered = {path for checked in finished.values() for path in checked.outline.covers}
        due = [file for file in wave if file not in finished and shown(file.path) not in covered]
        total = len(finished) + len(due)
        for number, checked in run_jobs((_check_file(file, parents[file], cache) for file in due), jobs):
            finished[due[number]] = checked
            if progress:
                progress(len(finished), total)
    kept = _without_included([finished[file] for file in files if file in finished])
    retry_with_lemmas(kept, cache, jobs)
    seen: set[tuple[Place, str]] = set()
    return Run(
        tuple(_file_result(checked, strict or checked.outline.file.settings.strict, seen) for checked in kept)
    )


def _check_file(file: File, parents: list[Path], cache: Cache) -> Job:
    key = key_of("file", os.getcwd(), file, parents)
    earlier: Checked | None = cache.get(key)
    if earlier and all(stamp(path) == old for path, old in earlier.outline.inputs):
        return earlier
    # With no earlier result there is much to decide, so an idle worker may read the file meanwhile.
    helper = [] if earlier else [Task(tasks.prepare, (file,), READ_SECONDS)]
    outline, *_ = yield [Task(tasks.outline, (file,), READ_SECONDS), *helper]
    if isinstance(outline, Lost):
        outline = Notice(Place(shown(file.path), 1), f"not read: {outline.reason}", "error", unusable=True)
    if isinstance(outline, Notice):
        return Checked(Outline(file, (), notices=(outline,)), [])
    file, seconds = outline.file, file.settings.step_seconds
    answers = yield [
        Task(tasks.judge, (file, step.index, cache), seconds * (PROSE_SHARE if step.role == "prose" else 1))
        for step in outline.steps
    ]
    steps = [
        replace(bare, reason=answer.reason, lost=True) if isinstance(answer, Lost) else answer
        for bare, answer in zip(outline.steps, answers, strict=True)
    ]
    refuted = [step for step in steps if step.verdict == "refuted"]
    answers = yield [Task(tasks.repair, (file, step, cache), seconds) for step in refuted]
    for step, answer in zip(refuted, answers, strict=True):
        lost = isinstance(answer, Lost)
        steps[step.index] = (
            replace(step, hint=f"no repair was found: {answer.reason}", lost=True) if lost else answer
        )
    checked = Checked(outline, steps)
    if not any(step.lost for step in steps):
        cache.put(key, checked)
    return checked


def _without_included(files: list[Checked]) -> list[Checked]:
    """Drop each file that another includes, since it is read better in its place there."""
    kept = {shown(checked.outline.file.path): checked for checked in files}
    for path in list(kept):
        for included in kept[path].outline.covers if path in kept else ():
            if included != path:
                kept.pop(included, None)
    return list(kept.values())


def _file_result(checked: Checked, strict: bool, seen: set[tuple[Place, str]]) -> FileResult:
    """`seen` holds what earlier files gave, which may have included the same file."""
    outline = checked.outline
    unbound = (
        [replace(notice, severity="error") for notice in outline.unbound] if strict else outline.warnings
    )
    notices = [
        notice for notice in (*outline.notices, *unbound) if (notice.place, notice.message) not in seen
    ]
    steps = [step for step in checked.steps if (step.place, step.written) not in seen]
    seen |= {(notice.place, notice.message) for notice in notices} | {
        (step.place, step.written) for step in steps
    }
    order = {source: number for number, source in enumerate(outline.sources)}
    steps.sort(key=lambda step: (order[step.place.path], step.place.line, step.place.column))
    return FileResult(shown(outline.file.path), rated(steps, strict), tuple(notices), outline.sources)
