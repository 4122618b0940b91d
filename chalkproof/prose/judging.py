"""The verdict on a step that no `Claim` vouches for."""

from dataclasses import replace

from chalkproof.checking.repair.edit import Found
from chalkproof.formulas.errors import Clash
from chalkproof.formulas.reading import Reading
from chalkproof.prose.evidence import BETWEEN, FOLLOWS, NEXT_ROW
from chalkproof.prose.excuses import excuses, stale_facts
from chalkproof.prose.forms import acted_on
from chalkproof.prose.granted import if_a_name_is_idle, if_labels, if_positive, if_scale_is_idle, if_symmetric
from chalkproof.prose.hints import hint_for_failure, hint_for_reading
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.judgement import FindRepair, Judgement
from chalkproof.prose.kinds import BLATANT, Excuse, Kinds, left_by
from chalkproof.prose.malformed import judge_malformed
from chalkproof.prose.misreadings import misreadings
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import is_phrase, mentions
from chalkproof.prose.restating.choosing import restated
from chalkproof.prose.selection import sides
from chalkproof.prose.suspicion import telling_edits
from chalkproof.prose.trying import (
    Decide,
    Tried,
    attempt,
    differing_inside,
    held_fixed,
    holds_as_once_assumed,
    holds_by_one_definition,
    inside_its_operator,
    selections,
    with_integrands_compared,
    with_letters_reused,
    with_needs_met,
)
from derive.latex import latex
from derive.outcome import Outcome

STALE = Excuse("what it rests on may have a new meaning")
# So few points that meet earlier equations are likely to be zeros, at which anything holds.
FEW_CASES = 8


def judge_prose(step: ProseStep, decide: Decide, find_repair: FindRepair) -> Judgement:
    judged = _by_value_or_inside(step, decide, find_repair)
    if judged.outcome.verdict in ("unchecked", "tested"):
        others = (_as_restated(each, decide, find_repair) for each in restated(step))
        judged = next(filter(None, others), judged)
    slip = step.misprint
    if slip is None or judged.evidence or judged.outcome.verdict != "unchecked":
        return judged
    clash = Reading.failed(Clash(slip.reason, slip.place.span), step.reading.scope)
    return Judgement(
        Outcome("refuted", slip.reason), replace(step, reading=clash), slip.evidence, misprint=slip
    )


def _by_value_or_inside(step: ProseStep, decide: Decide, find_repair: FindRepair | None) -> Judgement:
    judged = _by_its_value(step, decide, find_repair)
    inner = inside_its_operator(step) if judged.outcome.verdict in ("unchecked", "tested") else None
    return inner and _by_its_inside(inner, decide, find_repair) or judged


def _as_restated(step: ProseStep, decide: Decide, find_repair: FindRepair) -> Judgement | None:
    """Samples of a restated step say too little of the one that was written."""
    assert step.restatement
    way = step.restatement
    judged = _by_value_or_inside(step, decide, find_repair if way.finds_slips else None)
    if judged.outcome.verdict in ("unchecked", "tested") or judged.evidence and not judged.repair:
        return None
    outcome = judged.outcome if judged.repair else _needing(judged.outcome, way.needs)
    return replace(judged, outcome=outcome, assumed=(*judged.assumed, way.note))


def _needing(outcome: Outcome, more: tuple[str, ...]) -> Outcome:
    needs = tuple(dict.fromkeys((*outcome.needs, *more)))
    return (
        replace(outcome, verdict="conditional", reason=f"needs {', '.join(needs)}", needs=needs)
        if more
        else outcome
    )


def _by_its_value(step: ProseStep, decide: Decide, find_repair: FindRepair | None) -> Judgement:
    """With no way to `find_repair`, only a proof is sought."""
    if len(sides(step)) < 2:
        return Judgement(Outcome("unchecked", step.left.error or step.right.error), step)
    tried: list[Tried] = []
    for selection in selections(step):
        found, outcome = attempt(step, selection, decide)
        if outcome.verdict == "conditional":
            found, outcome = with_needs_met(step, found, outcome, decide)
        if outcome.verdict == "tested" and found.step.context.hypotheses and outcome.cases < FEW_CASES:
            outcome = Outcome("unchecked", "no proof was found, and few examples meet the earlier equations")
        if selection.is_partial and outcome.verdict != "refuted":
            continue  # A matrix whose definition was left out may have been taken for a number.
        if outcome.verdict not in ("refuted", "unchecked"):
            return Judgement(outcome, found.step, assumed=found.assumed)
        tried.append((found, outcome))
    if reused := with_letters_reused(step, tried[0][0], decide):
        if reused[1].verdict != "refuted":
            return Judgement(reused[1], reused[0].step, assumed=reused[0].assumed)
        tried.insert(0, reused)
    if find_repair is None:
        return Judgement(Outcome("unchecked", "no proof was found"), step)
    if malformed := judge_malformed(step, [found for found, _ in tried], find_repair):
        return malformed
    compared = [(found, with_integrands_compared(found.step, outcome, decide)) for found, outcome in tried]
    if any(outcome.verdict == "refuted" for _, outcome in compared):
        return _failed(step, compared, decide, find_repair)
    found, outcome = next((pair for pair in tried if pair[0].step.reading.goals), tried[0])
    return Judgement(outcome, found.step, assumed=found.assumed, hint=hint_for_reading(found, outcome))


def _by_its_inside(step: ProseStep, decide: Decide, find_repair: FindRepair | None) -> Judgement | None:
    """The same relation between the insides proves a step. Only unequal integrands tell against one."""
    assert step.shell
    noun = step.shell.noun
    judged = _by_its_value(
        step, decide, find_repair if noun == "integral" and step.sign.name == "eq" else None
    )
    outcome = judged.outcome
    if judged.repair and outcome.counterexample:
        return replace(judged, outcome=differing_inside(outcome.counterexample))
    if outcome.verdict not in ("proved", "conditional"):
        return None
    needs = (rf"\text{{the {noun} to exist}}",) * (noun != "mean")
    needs += (r"\text{the derivative and the integral to commute}",) * step.shell.was_crossed
    return replace(
        judged, outcome=_needing(outcome, needs), assumed=(*judged.assumed, f"only what is inside the {noun}")
    )


def _failed(step: ProseStep, tried: list[Tried], decide: Decide, find_repair: FindRepair) -> Judgement:
    """Only what cannot be stale may count against a step, once all that bears on it is weighed."""
    failures = [pair for pair in tried if pair[1].verdict == "refuted"]
    current = [pair for pair in failures if not pair[0].may_be_stale]
    in_context = [pair for pair in current if pair[0].is_near and not pair[0].selection.probability_rules]
    fullest, outcome = (in_context or current or failures)[-1]
    general = list(excuses(fullest, outcome.counterexample)) if current else [STALE]
    hopeful = [pair for pair in current if _has_its_premise(pair[0])] if left_by(general) else []
    own = {key for side in sides(fullest.step) for key in mentions(side) if not is_phrase(key)}
    if any(old.key in own for old in fullest.selection.definitions):  # The rules of probability have none.
        hopeful = [pair for pair in hopeful if not pair[0].selection.probability_rules]
    stale = {found: list(stale_facts(found)) for found in (fullest, *(found for found, _ in hopeful))}
    doubts = {found: [*stale[found], *misreadings(found)] for found, _ in hopeful}
    clear = [pair for pair in hopeful if left_by(doubts[pair[0]])]
    standing = [*general, *(doubts[hopeful[0][0]] if hopeful and not clear else ())]
    reason = min(standing, key=lambda excuse: len(excuse.leaves)).reason if standing else ""
    hint = hint_for_failure(fullest)
    for found, failure in _ends(clear):
        kinds = telling_edits(found, fullest, is_settled=len(failures) == len(tried) and not stale[fullest])
        has_facts = found.selection.definitions or found.selection.relations
        inherited = (each for each in stale[fullest] if has_facts and each.binds_other_readings)
        kinds &= left_by([*general, *doubts[found], *inherited])
        symmetric = if_symmetric(found.step)
        granted = filter(None, (symmetric + if_positive(found.step), if_labels(found.step))) if kinds else ()
        if usual := next(
            (facts for facts in granted if not _fails(found.step.assuming(facts), decide)), None
        ):
            reason = "it may be meant for positive numbers, symmetric matrices or labels"
            hint = f"say so, in a sentence such as `Assume ${latex(usual[-1])}$`"
            break
        if kinds and (held := held_fixed(step, found.selection, decide)):
            reason = f"it holds as a partial derivative, with {held} held fixed"
            break
        spares_calls = any(doubt.is_about_calls for doubt in doubts[found])
        repair = _telling_repair(found.step, kinds, decide, find_repair)
        if repair and holds_as_once_assumed(step, found.selection, decide):
            reason = "it holds under an earlier assumption"
            break
        if repair and holds_by_one_definition(step, [each for each, _ in tried], decide):
            reason = "it may rest on definitions that could not be read together"
            break
        if repair and not (spares_calls and _edits_a_call(found.step, repair)):
            return Judgement(failure, found.step, found.step.evidence or BETWEEN, repair, found.assumed)
        kinds &= BLATANT
        if (
            kinds
            and symmetric
            and not spares_calls
            and (repair := find_repair(found.step.assuming(symmetric), kinds))
        ):
            assumed = (*found.assumed, *(f"${latex(fact)}$, for the repair" for fact in symmetric))
            return Judgement(failure, found.step, found.step.evidence or BETWEEN, repair, assumed)
    reason = reason or "no small edit that would show a slip makes it hold"
    unchecked = Outcome("unchecked", f"it does not follow from what was read, but {reason}")
    return Judgement(unchecked, fullest.step, assumed=fullest.assumed, hint=hint)


def _telling_repair(step: ProseStep, kinds: Kinds, decide: Decide, find_repair: FindRepair) -> Found | None:
    repair = find_repair(step, kinds) if kinds else None
    facts = [*if_scale_is_idle(step)] if repair and repair.kind == "scale" else []
    facts += if_a_name_is_idle(step) if repair and repair.span == step.left.span else ()
    return repair if all(_fails(step.assuming(each), decide) for each in facts) else None


def _edits_a_call(step: ProseStep, repair: Found) -> bool:
    return any(
        start < splice.span[1]
        and splice.span[0] < end
        and not (splice.span[0] <= start and end <= splice.span[1])
        for side in sides(step)
        for start, end in acted_on(side)
        for splice in repair.edit.splices
    )


def _ends(failures: list[Tried]) -> list[Tried]:
    """Those with the fewest facts, the most definitions, the most facts and the rules of probability."""
    plain = [pair for pair in failures if not pair[0].selection.probability_rules]
    defined = [pair for pair in plain[1:-1] if pair[0].is_near and not pair[0].selection.relations]
    return plain[:1] + defined[-1:] + plain[1:][-1:] + failures[len(plain) :]


def _fails(step: ProseStep, decide: Decide) -> bool:
    return with_integrands_compared(step, decide(step.problems[0]), decide).verdict == "refuted"


def _has_its_premise(found: Interpretation) -> bool:
    """An equation that is said to follow from another was never meant as an identity."""
    step, selection = found.step, found.selection
    is_there = (
        step.follows in (*selection.relations, *selection.definitions) and step.follows not in found.unread
    )
    return is_there or step.evidence not in (FOLLOWS, NEXT_ROW)
