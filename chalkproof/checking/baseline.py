"""A file of accepted findings, so that CI fails on new ones only.

A finding is known by its file and its text, and not by its line, so it stays accepted when the notes around
it change.
"""

import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from chalkproof.checking.results import Notice, Run, StepResult
from chalkproof.errors import UserError

VERSION = 1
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
    """Accept the findings of this run. Entries for files that it did not read are kept."""
    checked = {_relative(source, path) for file in run.files for source in file.sources}
    entries = [entry for entry in _read(path).elements() if entry[0] not in checked] if path.exists() else []
    findings: list[StepResult | Notice] = [*run.steps, *run.notices]
    entries += [_entry(finding, path) for finding in findings if _can_accept(finding)]
    listed = [{"path": file, "text": text} for file, text in sorted(entries)]
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(json.dumps({"version": VERSION, "findings": listed}, indent=2) + "\n")
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise UserError(f"cannot write the baseline: {error.strerror}", path) from None


def _can_accept(finding: StepResult | Notice) -> bool:
    settled = finding.unusable if isinstance(finding, Notice) else finding.silenced
    return finding.severity != "note" and not settled


def _entry(finding: StepResult | Notice, baseline: Path) -> Entry:
    text = finding.message if isinstance(finding, Notice) else f"{finding.severity}: {finding.written}"
    return _relative(finding.place.path, baseline), " ".join(text.split())


def _relative(file: str, baseline: Path) -> str:
    return Path(os.path.relpath(Path(file).resolve(), baseline.resolve().parent)).as_posix()


def _read(path: Path) -> Counter[Entry]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            raise UserError(
                f"this baseline has version {stored['version']}, and only {VERSION} is read", path
            )
        return Counter((str(entry["path"]), str(entry["text"])) for entry in stored["findings"])
    except FileNotFoundError:
        raise UserError("no such baseline; `--update-baseline` writes it", path) from None
    except json.JSONDecodeError as error:
        raise UserError(f"the baseline is not valid JSON: {error.msg}", path, error.lineno) from None
    except (KeyError, TypeError, UnicodeDecodeError):
        raise UserError("this is not a baseline that `--update-baseline` wrote", path) from None
