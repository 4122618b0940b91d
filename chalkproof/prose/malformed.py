"""Steps that have no value as they are written, since shapes clash or dots have no pattern."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkproof.checking.repair.edit import NAMED_FACTORS, Found, edited
from chalkproof.formulas.errors import Clash, Irregular
from chalkproof.prose.excuses import excuses, stale_facts
from chalkproof.prose.forms import has_derivative
from chalkproof.prose.interpreting import Interpretation, interpret
from chalkproof.prose.judgement import FindRepair, Judgement
from chalkproof.prose.kinds import left_by
from chalkproof.prose.layouts import with_left_turned
from chalkproof.prose.misreadings import misreadings
from chalkproof.prose.model import ProseStep
from chalkproof.prose.selection import sides
from chalkproof.prose.shapes import declared_clash, inferred_clash
from derive.outcome import Outcome
from derive.terms import Span

DECLARED_HERE = "the shapes were declared in this section"
PROVED_WHEN_MENDED = "it is proved once its shapes match"
IN_A_PATTERN = frozenset({"sign", "number", "constant", "exponent", "inverse", "power", "index", "transpose"})


def judge_malformed(
    step: ProseStep, readings: list[Interpretation], find_repair: FindRepair
) -> Judgement | None:
    if any(isinstance(found.step.reading.error, Clash) for found in readings):
        return _clashed(step, readings, find_repair)
    return _irregular(readings[0], find_repair)


def _clashed(step: ProseStep, readings: list[Interpretation], find_repair: FindRepair) -> Judgement | None:
    """Declared shapes that clash are evidence enough. Inferred ones also need a repair that is proved.

    No fact that was left unread could make shapes match, so the words around excuse nothing here.
    """
    kinds = ("transpose", "order", *NAMED_FACTORS * has_derivative(sides(step)[0]))
    if declared := declared_clash(step):
        return _suspect(declared, DECLARED_HERE, find_repair(declared.step, kinds))
    clashes = (found for found in readings if inferred_clash(found) and found.is_near)
    clear = (found for found in clashes if not any(misreadings(found)) and not any(stale_facts(found)))
    for clash in (each for found in clear for each in _ways(step, found)):
        repair = find_repair(clash.step, kinds)
        if repair and not _is_misread_when_mended(clash, repair):
            return _suspect(clash, step.evidence or PROVED_WHEN_MENDED, repair)
    return None


def _ways(step: ProseStep, found: Interpretation) -> Iterator[Interpretation]:
    """A side whose shapes clash may have misled the inference, and a gradient may be meant as a row."""
    yield found
    error = found.step.reading.error
    start, end = error and error.span or (-1, -1)
    left, right = sides(step)
    for wrong in (side for side in (left, right) if side.span[0] <= start and end <= side.span[1]):
        as_row = [with_left_turned(step)] * (
            wrong is right and has_derivative(left) and not has_derivative(right)
        )
        others = (interpret(each, replace(found.selection, distrusted=wrong)) for each in (step, *as_row))
        yield from (other for other in others if isinstance(other.step.reading.error, Clash))


def _irregular(found: Interpretation, find_repair: FindRepair) -> Judgement | None:
    """Terms with no pattern are a slip if one edit among them gives a pattern and a proof."""
    step, error = found.step, found.step.reading.error
    if not (isinstance(error, Irregular) and error.span and step.sign.name == "eq"):
        return None
    if any(map(has_derivative, sides(step))):
        return None  # Rising orders of a derivative are no pattern, so the slow search would be in vain.
    kinds = left_by([*excuses(found, None), *stale_facts(found)]) & IN_A_PATTERN
    repair = find_repair(step, kinds) if kinds else None
    return (
        _suspect(found, step.evidence, repair)
        if repair and _is_telling_among(error.span, step, repair)
        else None
    )


def _suspect(found: Interpretation, evidence: str, repair: Found | None) -> Judgement:
    return Judgement(
        Outcome("refuted", str(found.step.reading.error)), found.step, evidence, repair, found.assumed
    )


def _is_telling_among(terms: Span, step: ProseStep, repair: Found) -> bool:
    """An edit of a 0 or a 1 may leave the value as it was."""
    start, end = repair.edit.focus
    is_idle = re.fullmatch(r"[01]|.*\^\{?[01]\}?", step.math.text[start:end]) and repair.kind != "index"
    return terms[0] <= start and end <= terms[1] and not is_idle


def _is_misread_when_mended(clash: Interpretation, repair: Found) -> bool:
    """Some doubts show only in a reading that has a value. No edit of one side mends a clash in the other."""
    error, other = (
        clash.step.reading.error,
        clash.step.left if repair.span == clash.step.right.span else clash.step.right,
    )
    if (
        isinstance(error, Clash)
        and error.span
        and other.span[0] <= error.span[0]
        and error.span[1] <= other.span[1]
    ):
        return True
    mended = clash.step.reread(edited(clash.step.math.text, repair.edit.splices))
    doubts = misreadings(replace(clash, step=replace(clash.step, reading=mended)))
    return not left_by(doubts)
