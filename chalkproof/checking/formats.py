"""A run for programs to read: JSON, and the workflow commands that annotate a pull request on GitHub."""

from dataclasses import asdict
from typing import Any

from chalkproof.checking.results import VERDICTS, Place, Run, StepResult
from chalkproof.checking.terminal import notes_on, summary
from chalkproof.stored import STEPS

GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
SPECIAL_IN_MESSAGE = "%\r\n"
SPECIAL_IN_PROPERTY = SPECIAL_IN_MESSAGE + ":,"


def as_json(run: Run, verbose: bool = False) -> str:
    """Proofs are included with `verbose`."""
    steps = run.steps
    notices = [
        {**_place(notice.place), "severity": notice.severity, "message": notice.message}
        for notice in run.notices
    ]
    counts = {verdict: sum(step.verdict == verdict for step in steps) for verdict in VERDICTS}
    listed = [_step(step, verbose) for step in steps]
    return STEPS.encode(steps=listed, notices=notices, counts=counts).decode().rstrip()


def _step(step: StepResult, verbose: bool) -> dict[str, Any]:
    example, repair = step.counterexample, step.repair
    return {
        **_place(step.place),
        "verdict": step.verdict,
        "reason": step.reason,
        "counterexample": example and example.values,
        "repair": repair and repair.formula,
        "role": step.role,
        "section": step.section,
        "severity": step.severity,
        "fails": step.fails,
        "silenced": step.silenced or None,
        "written": step.written,
        "read_as": step.reading,
        "assumed": step.assumed,
        "used": step.used,
        "needs": step.needs,
        "cases": step.cases,
        "sides": example and [example.left, example.right],
        "evidence": step.evidence or None,
        "help": step.hint or None,
        "edit": repair and repair.description,
        "changes": [
            {**_place(change.place), "old": change.old, "new": change.new}
            for change in (repair.changes if repair else ())
        ],
        "same_slip_as": step.same_slip_as and _place(step.same_slip_as),
        **({"proof": [asdict(line) for line in step.proof]} if verbose else {}),
    }


def _place(place: Place) -> dict[str, Any]:
    return {"path": place.path, "line": place.line, "column": place.column, "cell": place.cell or None}


def as_annotations(run: Run, verbose: bool = False) -> str:
    """With `verbose` every step gets one, and not only the findings."""
    lines = [
        _annotation(notice.severity, notice.place, "chalkproof", notice.message) for notice in run.notices
    ]
    for step in run.steps:
        if verbose or step.is_finding:
            message = "\n".join([step.reason, *(f"{label}: {text}" for label, text in notes_on(step))])
            title = f"chalkproof: {step.verdict}" + (f", {step.repair.description}" if step.repair else "")
            severity = step.severity if step.is_finding else "note"
            lines.append(_annotation(severity, step.culprit or step.place, title, message))
    return "\n".join([*lines, summary(run)])


def _annotation(severity: str, place: Place, title: str, message: str) -> str:
    end = place.column + place.width
    properties = {
        "file": place.path,
        "line": place.line,
        "col": place.column,
        "endColumn": end,
        "title": title,
    }
    listed = ",".join(
        f"{name}={_escaped(str(value), SPECIAL_IN_PROPERTY)}" for name, value in properties.items()
    )
    return f"::{GITHUB_LEVELS[severity]} {listed}::{_escaped(message, SPECIAL_IN_MESSAGE)}"


def _escaped(text: str, characters: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in characters})
