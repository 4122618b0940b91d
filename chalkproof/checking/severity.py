"""What a verdict means for the run."""

from dataclasses import replace

from chalkproof.checking.results import Place, Severity, StepResult


def rated(steps: list[StepResult], strict: bool) -> tuple[StepResult, ...]:
    """Give each step its severity, and point each later victim of one slip at the first."""
    first_victims: dict[object, Place] = {}
    results = []
    for step in steps:
        severity = _severity(step, strict)
        step = replace(step, severity=severity, silenced="" if severity == "note" else step.silenced)
        if step.role == "erratum" and step.severity == "error":
            step = replace(step, reason=f"an Erratum should be refuted or conditional: {step.reason}")
        if step.fails and step.culprit:
            first = first_victims.setdefault(_slip(step), step.place)
            step = replace(step, same_slip_as=first if first != step.place else None)
        results.append(step)
    return tuple(results)


def _slip(step: StepResult) -> object:
    """One wrong shape clashes in every later formula of its section, and no edit of theirs mends it.

    A misprint is copied as it stands.
    """
    assert step.culprit
    if step.is_misprint:
        underlined = step.culprit.source[step.culprit.column - 1 :][: step.culprit.width]
        return step.place.path, step.section, step.reason, underlined
    return (step.place.path, step.section) if step.verdict == "suspect" and not step.repair else step.culprit


def _severity(step: StepResult, strict: bool) -> Severity:
    match step.role, step.verdict:
        case "erratum", "refuted" | "conditional":
            return "note"
        case ("erratum", _) | (_, "refuted" | "suspect"):
            return "error"
        case "claim", "unchecked":
            return "error" if strict else "warning"
        case "claim", "conditional":
            return "warning"
    return "note"
