"""Check files: judge their steps on every core, let proved steps help the others, and gather the results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from chalkproof.cache import open_cache
from chalkproof.checking.discovery import find_notes
from chalkproof.checking.first_pass import check_file
from chalkproof.checking.lemmas import retry_with_lemmas
from chalkproof.checking.places import shown
from chalkproof.checking.plan import Checked, File, Mode
from chalkproof.checking.results import FileResult, Place, Run
from chalkproof.checking.severity import rated
from chalkproof.documents.parents import forget_parents, parent_paths
from chalkproof.workers import run_jobs

Progress = Callable[[int, int], None]


def check_paths(
    paths: Sequence[Path],
    *,
    strict: bool = False,
    use_cache: bool = True,
    proofs: bool = True,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Check files and folders of notes. A claim may cite one in any of them. `progress` counts files."""
    files = [File(path, settings) for path, settings in find_notes(paths).items()]
    return check_files(files, Mode(open_cache("check", use_cache), proofs), strict, jobs, progress)


def check_files(
    files: Sequence[File],
    mode: Mode,
    strict: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Run:
    checked = _without_included(_first_pass(files, mode, jobs, progress))
    retry_with_lemmas(checked, mode, jobs)
    seen: set[tuple[Place, str]] = set()
    return Run(tuple(_result(each, strict or each.outline.file.settings.strict, seen) for each in checked))


def _first_pass(
    files: Sequence[File], mode: Mode, jobs: int | None, progress: Progress | None
) -> list[Checked]:
    """A fragment waits for the file that includes it, after which it seldom needs a check of its own."""
    forget_parents()
    parents = {file: parent_paths(file.path, file.settings.root) for file in files}
    given = {shown(file.path) for file in files}
    finished: dict[File, Checked] = {}
    for wave in ([file for file in files if given.isdisjoint(map(shown, parents[file]))], files):
        covered = {path for checked in finished.values() for path in checked.outline.covers}
        due = [file for file in wave if file not in finished and shown(file.path) not in covered]
        total = len(finished) + len(due)
        for number, checked in run_jobs((check_file(file, parents[file], mode) for file in due), jobs):
            finished[due[number]] = checked
            if progress:
                progress(len(finished), total)
    return [finished[file] for file in files if file in finished]


def _without_included(files: list[Checked]) -> list[Checked]:
    """Drop each file that another includes, since it is read better in its place there."""
    kept = {shown(checked.outline.file.path): checked for checked in files}
    for path in list(kept):
        for included in kept[path].outline.covers if path in kept else ():
            if included != path:
                kept.pop(included, None)
    return list(kept.values())


def _result(checked: Checked, strict: bool, seen: set[tuple[Place, str]]) -> FileResult:
    """`seen` holds what earlier files gave, which may have included the same file."""
    outline = checked.outline
    errors = [replace(notice, severity="error") for notice in outline.unbound]
    notices = [*outline.notices, *(errors if strict else outline.warnings)]
    notices = [notice for notice in notices if (notice.place, notice.message) not in seen]
    steps = [step for step in checked.steps if (step.place, step.written) not in seen]
    seen.update((notice.place, notice.message) for notice in notices)
    seen.update((step.place, step.written) for step in steps)
    order = {source: number for number, source in enumerate(outline.sources)}
    steps.sort(key=lambda step: (order[step.place.path], step.place.line, step.place.column))
    return FileResult(shown(outline.file.path), rated(steps, strict), tuple(notices), outline.sources)
