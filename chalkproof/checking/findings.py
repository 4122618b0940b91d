"""From a step and its verdict to a result that points into the author's file."""

from dataclasses import replace

from chalkproof.checking.places import place_of
from chalkproof.checking.repair.edit import Found
from chalkproof.checking.repair.source import Original
from chalkproof.checking.repair.targets import defining_formula
from chalkproof.checking.results import Repair, StepResult
from chalkproof.documents.model import Document
from chalkproof.formulas.errors import Clash
from chalkproof.notes.model import Step
from derive.latex import latex
from derive.outcome import Outcome


def bare_result(step: Step, index: int, silenced: bool) -> StepResult:
    """All that is known of a step before it is decided."""
    written = step.math.text[step.left.span[0] : step.right.span[1]]
    return StepResult(
        place_of(step.place),
        index,
        step.role,
        "unchecked",
        "",
        written=" ".join(written.split()),
        section=step.section.id,
        silenced="comment" if silenced else "",
    )


def with_outcome(result: StepResult, step: Step, outcome: Outcome) -> StepResult:
    error = step.reading.error
    at_fault = error.span if error and (step.role != "prose" or isinstance(error, Clash)) else None
    return replace(
        result,
        verdict=outcome.verdict,
        reason=outcome.reason,
        reading="  or  ".join(map(latex, step.reading.goals)),
        proof=outcome.proof,
        used=outcome.used,
        needs=outcome.needs,
        cases=outcome.cases,
        counterexample=outcome.counterexample,
        culprit=at_fault and place_of(step.math.locate(*at_fault)),
    )


def with_repair(result: StepResult, step: Step, found: Found, document: Document) -> StepResult:
    if found.sentence:
        return replace(result, repair=Repair(found.edit.description, found.sentence))
    math = (found.definition and defining_formula(step, found.definition)) or step.math
    original, edit = Original(math, document.abbreviations), found.edit
    span = (step.left.span[0], step.right.span[1]) if edit.is_of_the_sign else found.span
    repair = Repair(edit.description, original.text(span, edit.splices), original.changes(edit.splices))
    return replace(result, repair=repair, culprit=place_of(math.locate(*edit.focus)))
