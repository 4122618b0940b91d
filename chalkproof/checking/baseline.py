"""A file of accepted findings, so that CI fails on new ones only.

A finding is known by its file and the author's text. Neither its line nor our message counts, so it stays
accepted when the notes around it change, on another machine and under another version.
"""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from chalkproof.checking.results import Notice, Run, StepResult
from chalkproof.errors import UserError
from chalkproof.stored import BASELINE

Entry = tuple[str, str]


def apply_baseline(run: Run, path: Path) -> Run:
    """The run with the accepted findings silenced. An entry accepts one finding."""
    accepted = _read(path)

    def take(finding: StepResult | Notice) -> bool:
        if not _can_accept(finding):
            return False
        entry = _entry(finding, path)
        accepted[entry] -= 1
        return accepted[entry] >= 0

    files = [
        replace(
            file,
            steps=_regrouped(
                [replace(step, silenced="baseline") if take(step) else step for step in file.steps]
            ),
            notices=tuple(notice for notice in file.notices if not take(notice)),
        )
        for file in run.files
    ]
    return Run(tuple(files))


def _regrouped(steps: list[StepResult]) -> tuple[StepResult, ...]:
    """A new victim of an accepted slip has to be shown for itself."""
    hidden = {step.place for step in steps if step.silenced}
    return tuple(replace(step, same_slip_as=None) if step.same_slip_as in hidden else step for step in steps)


def update_baseline(run: Run, path: Path) -> None:
    """Accept the findings of this run. Entries for other files are kept, for as long as those exist."""
    checked = {_relative(source, path) for file in run.files for source in file.sources}
    folder = path.resolve().parent
    earlier = _read(path).elements() if path.exists() else ()
    entries = [(file, text) for file, text in earlier if file not in checked and (folder / file).exists()]
    findings: list[StepResult | Notice] = [*run.steps, *run.notices]
    entries += [_entry(finding, path) for finding in findings if _can_accept(finding)]
    BASELINE.write(path, findings=[{"path": file, "text": text} for file, text in sorted(entries)])


def _can_accept(finding: StepResult | Notice) -> bool:
    settled = finding.unusable if isinstance(finding, Notice) else finding.silenced
    return finding.severity != "note" and not settled


def _entry(finding: StepResult | Notice, baseline: Path) -> Entry:
    place = finding.place
    text = place.source[place.column - 1 :] if isinstance(finding, Notice) else finding.written
    return _relative(place.path, baseline), " ".join([f"{finding.severity}:", *text.split()])


def _relative(file: str, baseline: Path) -> str:
    return Path(os.path.relpath(Path(file).resolve(), baseline.resolve().parent)).as_posix()


def _read(path: Path) -> Counter[Entry]:
    if not path.exists():
        raise UserError("no such baseline; `--update-baseline` writes it", path)
    return BASELINE.read(
        path, lambda stored: Counter((str(each["path"]), str(each["text"])) for each in stored["findings"])
    )
