"""Compare the prover with the evaluator on random statements, with no veto between them."""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from importlib import import_module

from benchmarks.statements import Statement, statement
from chalkproof.workers import Job, Lost, Task, run_jobs
from derive.build import op
from derive.evaluator import Effort, search
from derive.latex import latex
from derive.problem import Fact
from derive.prover import contradictory, defined_nowhere, prove

AGREEMENTS = ("held", "refuted", "undefined somewhere", "vacuous", "out of time")


def compare(seed: int, effort: Effort = "moderate") -> tuple[str, object]:
    """One of `AGREEMENTS`, or else what is wrong, with the point that shows it.

    The prover is asked only where the evaluator has found a point that could contradict it.
    """
    problem, true, _ = statement(seed)
    found = search(problem, effort)
    if not found.witness:
        return "vacuous", None
    if problem.hypotheses and contradictory(problem):
        return "hypotheses that have a witness are called contradictory", None
    if found.counterexample and true:
        return "a counterexample to a law", found.counterexample
    if not (found.counterexample or found.undefined):
        return "held", None
    if found.defined and found.undefined and defined_nowhere(problem):
        return "a goal that has a value is called defined nowhere", None
    agreement = "refuted" if found.counterexample else "undefined somewhere"
    proof = prove(problem)
    if proof is None:
        return agreement, None
    if proof.needs:
        found = search(replace(problem, hypotheses=(*problem.hypotheses, *map(Fact, proof.needs))), effort)
    if found.counterexample:
        return "a proof of a statement that has a counterexample", found.counterexample
    if found.undefined:
        return "a proof whose needs are met where the goal is undefined", found.undefined
    return agreement, None


def written(case: Statement) -> str:
    given = [fact.statement for fact in case.problem.hypotheses]
    return latex(op("implies", op("and", *given), case.problem.goal) if given else case.problem.goal)


def _job(seed: int, effort: Effort, seconds: float) -> Job:
    (result,) = yield [Task(compare, (seed, effort), seconds)]
    if isinstance(result, Lost):
        return "out of time" if "in time" in result.reason else "a crash", result.reason
    return result


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trust", description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="how many statements (default: 100000)")
    parser.add_argument("--start", type=int, default=0, help="the seed of the first one (default: 0)")
    parser.add_argument("--effort", choices=("moderate", "thorough"), default="moderate")
    parser.add_argument("--seconds", type=float, default=0.2, help="processor time for one (default: 0.2)")
    parser.add_argument("--workers", type=int, help="default: one for each core")
    options = parser.parse_args()
    seeds = range(options.start, options.start + options.count)
    import_module("z3")  # once, and not again in each worker that follows one that ran out of time
    tally: Counter[str] = Counter()
    for place, (result, detail) in run_jobs(
        (_job(seed, options.effort, options.seconds) for seed in seeds), options.workers
    ):
        tally[result] += 1
        if result not in AGREEMENTS:
            print(
                f"seed {seeds[place]}: {result}\n  {written(statement(seeds[place]))}\n  {detail}", flush=True
            )
        if tally.total() % 1000 == 0 or tally.total() == options.count:
            print(", ".join(f"{number} {name}" for name, number in tally.most_common()), flush=True)
    return int(any(result not in AGREEMENTS for result in tally))


if __name__ == "__main__":
    sys.exit(main())
