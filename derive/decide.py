"""Give a verdict. The prover and the evaluator share no rule, and `proved` takes the word of both."""

from dataclasses import replace
from math import inf

from derive.analysis import Reduction, has_limit, reduce_limits, without_convergent
from derive.analysis.differentiability import lacking_derivatives
from derive.analysis.ends import at_closed_ends
from derive.analysis.integrability import uncertain_moments
from derive.analysis.pasting import pasted
from derive.analysis.spectra import has_eigenvalue
from derive.evaluator import Search, equates_optimisers, fine_counterexample, has_easy_witness, search
from derive.latex import latex
from derive.outcome import Counterexample, Outcome
from derive.problem import Fact, Problem
from derive.prover import Proof, contradictory, defined_nowhere, prove_within
from derive.terms import Term, Var
from derive.walk import free_symbols, subterms

# In the work of the prover. On real courses one proof in thirty is not short, and one in 600 is longer still.
SHORT_PROOF, LONG_PROOF = 15_000, 75_000

NO_WITNESS = Outcome("unchecked", "no example that meets the hypotheses was found")
VACUOUS = Outcome("unchecked", "the hypotheses contradict each other")
BEYOND_LIMITS = Outcome(
    "unchecked", "no proof was found, and no case could be evaluated within the limits on numbers and work"
)
AN_OPTIMISER = r"\text{an optimiser to exist}"
NO_EXACT_EIGENVALUES = Outcome("unchecked", "no proof was found, and few examples have exact eigenvalues")
VETOED = Outcome("unchecked", "internal error: the evaluator contradicts a proof; please report this")


def decide(problem: Problem, patient: bool = True) -> Outcome:
    """Unless it is `patient`, it seeks no very long proof, and a hard witness only for a short one.

    Nor does it then ask whether each mean exists.
    """
    reduction = reduce_limits(problem) or Reduction(problem)
    stated, problem = problem, reduction.problem
    if not (patient or has_easy_witness(problem)):
        if not prove_within(problem, SHORT_PROOF)[0]:
            return NO_WITNESS
        if contradictory(problem, SHORT_PROOF):
            return VACUOUS
    found = search(problem, "quick")
    if not found.witness:
        return VACUOUS if patient and contradictory(problem) else NO_WITNESS
    if reduction.divergent:
        return Outcome("refuted", reduction.divergent, reduction.lines, counterexample=Counterexample())
    proof, needs, found = _tried_both_ways(problem, found, inf if patient else LONG_PROOF)
    if patient and proof is None and found.cases and not found.counterexample:
        found = replace(found, counterexample=fine_counterexample(problem))
    if found.counterexample:
        reason = "false at a counterexample"
        return Outcome("refuted", reason, reduction.lines, counterexample=found.counterexample)
    if proof is None or (needs and not _attainable(problem, needs, found)):
        return NO_EXACT_EIGENVALUES if has_eigenvalue(stated.goal) else _unproved(problem, found)
    if patient and needs and (seamless := _proved_in_pieces(stated)):
        return seamless
    if gap := _unfounded(stated.goal, reduction, needs, found):
        return Outcome("unchecked", gap)
    may_be_empty = _compares_optimisers(problem.goal) and (found.undefined or not found.defined)
    if found.undefined and not (needs or may_be_empty):
        return VETOED
    if failure := _failure_at_an_end(stated, reduction.needs):
        return failure
    used = tuple(dict.fromkeys((*reduction.used, *proof.used)))
    reason = "holds for all values and sizes"
    proved = Outcome("proved", reason, lambda: reduction.lines + proof.lines, used, cases=found.cases)
    missing = tuple(dict.fromkeys(map(latex, (*reduction.needs, *needs))))
    if patient:
        missing += tuple(rf"{latex(each)} \text{{ to exist}}" for each in uncertain_moments(stated))
    if missing := missing + (AN_OPTIMISER,) * bool(may_be_empty):
        return replace(proved, verdict="conditional", reason=f"needs {', '.join(missing)}", needs=missing)
    return proved


def _proved_in_pieces(problem: Problem) -> Outcome | None:
    """The prover takes no derivative at a corner, but pieces may meet there without one."""
    reduction = pasted(problem)
    if reduction is None or (outcome := decide(reduction.problem)).verdict != "proved":
        return None
    used = tuple(dict.fromkeys((*reduction.used, *outcome.used)))
    return replace(outcome, lines=lambda: reduction.lines + outcome.proof, used=used)


def _failure_at_an_end(problem: Problem, needs: tuple[Term, ...]) -> Outcome | None:
    """Where all its terms vanish a series needs no condition, and the goal may be false."""
    for symbol, end, there in at_closed_ends(problem, free_symbols(*needs)):
        outcome = decide(there, patient=False)
        if (example := outcome.counterexample) and example.left and example.right:
            return replace(
                outcome, counterexample=replace(example, values={symbol.name: latex(end), **example.values})
            )
    return None


def _tried_both_ways(
    problem: Problem, found: Search, ceiling: float
) -> tuple[Proof | None, tuple[Term, ...], Search]:
    """A proof with its needs, and what was found against the goal.

    The thorough search comes before a long search for a proof, since the prover is slowest on false goals.
    """
    if found.counterexample:
        return None, (), found
    proof, is_finished = prove_within(problem, SHORT_PROOF)
    if not is_finished:
        found = search(problem, "thorough")
        proof = None if found.counterexample else prove_within(problem, ceiling)[0]
    needs = without_convergent(problem, proof.needs) if proof else ()
    if is_finished and (proof is None or needs or _compares_optimisers(problem.goal)):
        found = search(problem, "thorough")
    return proof, needs, found


def _unfounded(goal: Term, reduction: Reduction, needs: tuple[Term, ...], found: Search) -> str:
    """Why a proof does not count: it speaks of a derivative, a limit or an optimiser that may not exist."""
    if lacking := lacking_derivatives(goal):
        return f"it is proved only if {lacking}, which the notes do not say"
    for need in filter(has_limit, needs):
        if reduction.divergent_parts:
            return f"the proof needs a finite value, and ${latex(reduction.divergent_parts[0])}$ has none"
        if not free_symbols(need):
            return f"it is proved only if ${latex(need)}$, which could not be shown"
    reduced = reduction.problem.goal
    if _compares_optimisers(reduced) and not (found.defined or _optimises_unknown_function(reduced)):
        return "both sides have the same optimisers, but no case was found in which there is one"
    return ""


def _compares_optimisers(goal: Term) -> bool:
    return any(map(equates_optimisers, subterms(goal)))


def _optimises_unknown_function(goal: Term) -> bool:
    """Then some choice of that function has an optimiser, although no sample may show it."""
    free = set(free_symbols(goal))
    calls = (term for term in subterms(goal) if isinstance(term, Var) and term.arguments)
    return any(not free.issuperset(free_symbols(*call.arguments)) for call in calls)


def _attainable(problem: Problem, needs: tuple[Term, ...], found: Search) -> bool:
    """Whether the needs can be met. No sample can show that of convergence, so it is left as stated."""
    checkable = tuple(Fact(need) for need in needs if not has_limit(need))
    if not (found.defined or has_limit(problem.goal)):
        return False
    return search(replace(problem, hypotheses=problem.hypotheses + checkable), "quick").witness


def _unproved(problem: Problem, found: Search) -> Outcome:
    if found.cases:
        sizes = f" of sizes {', '.join(map(str, found.sizes))}" if found.sizes else ""
        cases = f"{found.cases} case{'s' * (found.cases != 1)}{sizes}"
        return Outcome("tested", f"no proof was found; it held on {cases}", cases=found.cases)
    if has_limit(problem.goal):
        return Outcome("unchecked", "the value of a limit, series or integral could not be proved")
    if found.undefined and not found.defined:
        if defined_nowhere(problem):
            return Outcome("refuted", "a side is defined nowhere", counterexample=found.undefined)
        return Outcome("unchecked", "a side was undefined in every case that was tried")
    return BEYOND_LIMITS
