"""Give a verdict. The prover and the evaluator share no rule, and `proved` takes the word of both."""

from dataclasses import replace

from derive.analysis import Reduction, has_limit, reduce_limits, without_convergent
from derive.evaluator import Search, search
from derive.latex import latex
from derive.outcome import Counterexample, Outcome
from derive.problem import Problem
from derive.prover import Proof, contradictory, defined_nowhere, prove

NO_WITNESS = "no example that meets the hypotheses was found"
VETOED = Outcome("unchecked", "internal error: the evaluator contradicts a proof; please report this")


def decide(problem: Problem) -> Outcome:
    reduction = reduce_limits(problem) or Reduction(problem)
    found = search(reduction.problem, "quick")
    if reduction.divergent and found.witness:
        return Outcome("refuted", reduction.divergent, reduction.lines, counterexample=Counterexample())
    proof = None
    if found.witness and not found.counterexample:
        proof = prove(reduction.problem)
        proof = proof and replace(proof, needs=without_convergent(reduction.problem, proof.needs))
    if found.witness and not found.counterexample and (proof is None or proof.needs):
        found = search(reduction.problem, "thorough")
    if not found.witness:
        clash = contradictory(reduction.problem)
        return Outcome("unchecked", "the hypotheses contradict each other" if clash else NO_WITNESS)
    if found.counterexample:
        return Outcome(
            "refuted", "false at a counterexample", reduction.lines, counterexample=found.counterexample
        )
    return _unproved(reduction, found) if proof is None else _proved(reduction, proof, found)


def _proved(reduction: Reduction, proof: Proof, found: Search) -> Outcome:
    needs = tuple(dict.fromkeys(map(latex, (*reduction.needs, *proof.needs))))
    used = tuple(dict.fromkeys((*reduction.used, *proof.used)))
    proved = Outcome(
        "proved", "holds for all values and sizes", reduction.lines + proof.lines, used, cases=found.cases
    )
    if not proof.needs and found.undefined:
        return VETOED
    if not needs:
        return proved
    if proof.needs and not found.defined:
        return _unproved(reduction, found)
    return replace(proved, verdict="conditional", reason=f"needs {', '.join(needs)}", needs=needs)


def _unproved(reduction: Reduction, found: Search) -> Outcome:
    if found.cases:
        sizes = f" of sizes {', '.join(map(str, found.sizes))}" if found.sizes else ""
        cases = f"{found.cases} case{'s' * (found.cases != 1)}{sizes}"
        return Outcome("tested", f"no proof was found; it held on {cases}", cases=found.cases)
    if has_limit(reduction.problem.goal):
        return Outcome("unchecked", "the value of a limit, series or integral could not be proved")
    if found.undefined and not found.defined:
        if defined_nowhere(reduction.problem):
            return Outcome("refuted", "a side is defined nowhere", counterexample=found.undefined)
        return Outcome("unchecked", "a side was undefined in every case that was tried")
    return Outcome("unchecked", "no proof was found, and no case could be evaluated")


def provable(problem: Problem) -> bool:
    """Whether the goal holds wherever it is defined. This is the test of a repair."""
    return decide(problem).verdict in ("proved", "conditional")
