"""The verdict on a step that no `Claim` vouches for: try it with ever more of what came before."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from chalkproof.formulas.errors import Clash
from chalkproof.formulas.syntax import EMPTY, Node
from chalkproof.notes.model import Step
from chalkproof.prose.forms import has_derivative, has_moment, mentions
from chalkproof.prose.hints import NOT_RANDOM, hint_for_failure, hint_for_reading
from chalkproof.prose.interpreting import Interpretation, interpret
from chalkproof.prose.model import ProseStep
from chalkproof.prose.roles import FOLLOWS, NEXT_ROW
from chalkproof.prose.selection import NEAR, Selection, body_of, sides, with_definitions, with_relations
from chalkproof.prose.shapes import declared_clash
from chalkproof.prose.suspicion import BLATANT, excuse, has_strangers, telling_edits, with_usual_assumptions
from derive.outcome import Outcome
from derive.problem import Problem
from derive.terms import ONE, SCALAR, Derivative, Op, Term
from derive.walk import free_symbols, subterms

Repair = TypeVar("Repair")
Decide = Callable[[Problem], Outcome]
FindRepair = Callable[[Step, Collection[str]], Repair | None]
ANYWHERE = 1_000_000


@dataclass(frozen=True, slots=True)
class Judgement(Generic[Repair]):
    """A step is suspect if there is `evidence`, and only then is its outcome `refuted`.

    `step` is the step as it was finally read, `assumed` what was inferred for that, and `hint` the sentence
    that would settle an unchecked one.
    """

    outcome: Outcome
    step: Step
    evidence: str = ""
    repair: Repair | None = None
    assumed: tuple[str, ...] = ()
    hint: str = ""


Tried = tuple[Interpretation, Outcome]


def judge_prose(step: ProseStep, decide: Decide, find_repair: FindRepair[Repair]) -> Judgement[Repair]:
    if len(sides(step)) < 2:
        return Judgement(Outcome("unchecked", step.left.error or step.right.error), step)
    tried: list[Tried] = []
    for selection in _selections(step):
        found, outcome = _try(step, selection, decide)
        if outcome.verdict == "conditional":
            found, outcome = _with_needs_met(step, found, outcome, decide)
        if outcome.verdict not in ("refuted", "unchecked"):
            return Judgement(outcome, found.step, assumed=found.assumed)
        tried.append((found, outcome))
    if _hides_variables(step) and (reused := _with_letters_reused(step, tried[0][0], decide)):
        return Judgement(reused[1], reused[0].step, assumed=reused[0].assumed)
    if any(isinstance(found.step.reading.error, Clash) for found, _ in tried) and (
        clash := declared_clash(step)
    ):
        repair = find_repair(clash.step, ("transpose", "order"))
        refuted = Outcome("refuted", str(clash.step.reading.error))
        return Judgement(
            refuted, clash.step, "the shapes were declared in this section", repair, clash.assumed
        )
    if any(outcome.verdict == "refuted" for _, outcome in tried):
        return _failed(tried, decide, find_repair)
    found, outcome = next((pair for pair in tried if pair[0].step.reading.goals), tried[0])
    return Judgement(outcome, found.step, assumed=found.assumed, hint=hint_for_reading(found, outcome))


def _with_needs_met(step: ProseStep, found: Interpretation, outcome: Outcome, decide: Decide) -> Tried:
    """The text may already give what a conditional step needs, as an inequality or in an assumption."""
    related = with_relations(step, found.selection)
    conditions = tuple(old for old in related.relations if old.tree.text != "eq")
    if found.selection.with_assumptions or not (conditions or step.context.hypotheses):
        return found, outcome
    again = _try(step, replace(related, relations=conditions), decide)
    return again if again[1].verdict == "proved" else (found, outcome)


def _with_letters_reused(step: ProseStep, first: Interpretation, decide: Decide) -> Tried | None:
    """A derivative or mean that holds without the definitions may use their letters for something else."""
    if not first.selection.definitions:
        return None
    found, outcome = _try(step, Selection(), decide)
    if outcome.verdict in ("refuted", "unchecked"):
        return None
    if not all(step.passage.distance(old.passage) for old in first.selection.definitions):
        outcome = Outcome("unchecked", "it holds only if its letters no longer mean what was just defined")
    return found, outcome


def _hides_variables(step: ProseStep) -> bool:
    return any(has_derivative(side) or has_moment(side) for side in sides(step))


def _selections(step: ProseStep) -> Iterator[Selection]:
    """An identity needs no definition. A derivative or a mean does, since a name may hide its variable."""
    near = with_definitions(step, Selection(), NEAR)
    left, right = (set(mentions(side)) for side in sides(step))
    is_needed = any(old.key in left ^ right for old in near.definitions)
    if not near.definitions or not (is_needed or _hides_variables(step)):
        yield Selection()
    ladder = [near] if near.definitions else []
    if any(body_of(old, near) is not old.tree.children[-1] for old in near.definitions):
        latest = with_definitions(step, Selection(latest=True), NEAR)
        is_restated = any(old.tree.children[0] == step.left.tree for old in near.definitions)
        ladder.insert(0 if is_restated else 1, latest)
    yield from ladder
    richest = ladder[-1] if ladder else near
    related = with_relations(step, richest)
    if related.relations or step.context.hypotheses:
        yield (richest := related)
    far = with_definitions(step, richest, ANYWHERE)
    if far != richest:
        yield far


def _try(step: ProseStep, selection: Selection, decide: Decide) -> Tried:
    """Types from another section may be stale, and a gradient may be a row."""
    found = interpret(step, selection)
    if found.step.reading.error and (found.declared or step.context.scope.entries):
        nearer = interpret(step, replace(selection, reach=0))
        found = (
            found if nearer.step.reading.error and not isinstance(found.step.reading.error, Clash) else nearer
        )
    outcome = _decided(found, decide)
    may_be_layout = outcome.verdict == "refuted" or isinstance(found.step.reading.error, Clash)
    if may_be_layout and has_derivative(sides(step)[0]) and not has_derivative(sides(step)[1]):
        turned = interpret(_transposed(step), found.selection)
        if _is_by_vector(turned.step.reading.goals):
            other = _decided(turned, decide)
            if other.verdict != "refuted":
                return turned, replace(
                    other, reason=f"{other.reason}, with the derivative laid out transposed"
                )
            if outcome.verdict != "refuted":
                return replace(turned, step=replace(turned.step, evidence="")), other
    return found, outcome


def _transposed(step: ProseStep) -> ProseStep:
    right = sides(step)[1]
    turned = Node(
        "script", "", (Node("group", "()", (right,), right.span), EMPTY, Node("mark", "\\top")), right.span
    )
    changed = tuple(replace(side, tree=turned) if side is step.right else side for side in step.chain.sides)
    return replace(step, chain=replace(step.chain, sides=changed))


def _is_by_vector(goals: tuple[Term, ...]) -> bool:
    derivatives = [term for term in subterms(*goals) if isinstance(term, Derivative)]
    return any(each.variable.shape != SCALAR and each.variable.shape.columns == ONE for each in derivatives)


def _decided(found: Interpretation, decide: Decide) -> Outcome:
    reading = found.step.reading
    if reading.error is not None:
        return Outcome("unchecked", reading.error.message)
    if not reading.asserts:
        return Outcome("unchecked", "an approximation or a proportionality is read, but not checked")
    if len(reading.goals) > 1:
        return Outcome("unchecked", f"it has two readings: {'; '.join(reading.descriptions)}")
    if any(_is_mean_of_constant(term) for term in subterms(*reading.goals)):
        return Outcome("unchecked", NOT_RANDOM)
    return decide(found.step.problems[0])


def _is_mean_of_constant(term: Term) -> bool:
    is_moment = isinstance(term, Op) and term.name in ("expect", "variance", "covariance")
    symbols = free_symbols(term) if is_moment else []
    return bool(symbols) and not any(symbol.random for symbol in symbols)


def _failed(tried: list[Tried], decide: Decide, find_repair: FindRepair[Repair]) -> Judgement[Repair]:
    """Only what stands near the step may count against it, once all that bears on it is weighed."""
    failures = [pair for pair in tried if pair[1].verdict == "refuted"]
    near = [pair for pair in failures if _is_near(pair[0])]
    found, outcome = (near or failures)[-1]
    reason = excuse(found, outcome.counterexample) if near else "what it rests on may have a new meaning here"
    kinds = () if reason else telling_edits(found)
    if tried[-1][1].verdict != "refuted":
        kinds = tuple(kind for kind in kinds if kind in BLATANT)
    hint = hint_for_failure(found)
    for each, failure in _worth_repairing(near) if kinds else ():
        if repair := find_repair(each.step, kinds):
            if not (usual := with_usual_assumptions(each.step)) or decide(usual).verdict == "refuted":
                return Judgement(failure, each.step, found.step.evidence, repair, each.assumed)
            reason = "it may be meant for positive numbers and symmetric matrices"
            hint = f"say so, in a sentence such as `Assume ${usual.hypotheses[-1].label}$`"
            break
    reason = reason or "no small edit that would show a slip makes it hold"
    unchecked = Outcome("unchecked", f"it does not follow from what was read, but {reason}")
    return Judgement(unchecked, found.step, assumed=found.assumed, hint=hint)


def _worth_repairing(failures: list[Tried]) -> list[Tried]:
    """The reading with the fewest facts and that with the most, of those in which a repair would tell."""
    hopeful = [pair for pair in failures if not has_strangers(pair[0]) and _has_its_premise(pair[0])]
    return hopeful[:1] + hopeful[1:][-1:]


def _has_its_premise(found: Interpretation) -> bool:
    """An equation that is said to follow from another was never meant as an identity."""
    step, selection = found.step, found.selection
    is_there = (
        step.follows in (*selection.relations, *selection.definitions) and step.follows not in found.unread
    )
    return is_there or step.evidence not in (FOLLOWS, NEXT_ROW)


def _is_near(found: Interpretation) -> bool:
    return all(found.step.passage.distance(old.passage) <= NEAR for old in found.selection.definitions)
