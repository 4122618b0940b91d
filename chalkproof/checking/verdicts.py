"""The verdict on a step of a `Claim` or an `Erratum`."""

from collections.abc import Callable
from dataclasses import replace

from chalkproof.formulas.errors import Clash
from chalkproof.notes.model import Step
from chalkproof.prose.glossed import against_the_words
from derive.decide import VACUOUS
from derive.latex import latex
from derive.outcome import Outcome
from derive.problem import Fact, Problem
from derive.terms import Op

NOT_ASSERTED = "an approximation or a proportionality is read, but not checked"


def judge_claim(step: Step, decide: Callable[[Problem], Outcome]) -> Outcome:
    outcome = _as_read(step, decide)
    if outcome.verdict == "refuted" and step.doubts:
        doubts = "; ".join(f'"{doubt}"' for doubt in step.doubts)
        return Outcome("unchecked", f"it fails as read, but may rest on what could not be read: {doubts}")
    return outcome


def _as_read(step: Step, decide: Callable[[Problem], Outcome]) -> Outcome:
    reading = step.reading
    if reading.error is not None:
        return Outcome("refuted" if isinstance(reading.error, Clash) else "unchecked", reading.error.message)
    if not reading.asserts:
        return Outcome("unchecked", NOT_ASSERTED)
    if reason := against_the_words(step):
        return Outcome("unchecked", reason)
    outcomes = [decide(problem) for problem in step.problems]
    if len(outcomes) == 1:
        return within_domains(step, outcomes[0], decide)
    named = zip(reading.descriptions, outcomes, strict=True)
    readings = "; ".join(f"{description} ({outcome.verdict})" for description, outcome in named)
    if all(outcome.verdict == "refuted" for outcome in outcomes):
        return replace(outcomes[0], reason=f"it is false in both of its readings: {readings}")
    return Outcome("unchecked", f"it has two readings: {readings}")


def within_domains(step: Step, outcome: Outcome, decide: Callable[[Problem], Outcome]) -> Outcome:
    """A proof took for granted that each function is called in its domain, which may not be so."""
    demands = step.reading.demands
    if demands and outcome == VACUOUS:
        return Outcome("unchecked", "it calls a function outside the domain that was last defined for it")
    if not demands or outcome.verdict not in ("proved", "conditional"):
        return outcome
    (problem,) = step.problems
    given = [fact for fact in problem.hypotheses if fact.statement not in demands]
    if isinstance(problem.goal, Op) and problem.goal.name == "implies":
        given.append(Fact(problem.goal.args[0]))
    unmet = [each for each in demands if decide(Problem(each, tuple(given))).verdict != "proved"]
    needs = tuple(dict.fromkeys((*outcome.needs, *map(latex, unmet))))
    reason = f"needs {', '.join(needs)}"
    return replace(outcome, verdict="conditional", reason=reason, needs=needs) if unmet else outcome
