"""Compare the prover with the evaluator on random statements, with no veto between them."""

import argparse
import sys
from collections import Counter
from dataclasses import replace

from benchmarks.statements import Statement, statement
from derive.build import op
from derive.evaluator import search
from derive.latex import latex
from derive.problem import Fact
from derive.prover import contradictory, defined_nowhere, prove

AGREEMENTS = ("proved", "conditional", "refuted", "vacuous", "open")


def compare(case: Statement) -> tuple[str, object]:
    """One of `AGREEMENTS`, or else what is wrong, with the point that shows it."""
    problem = case.problem
    proof = prove(problem)
    found = search(problem, "thorough" if proof else "quick")
    if found.counterexample and proof:
        return "a proof of a statement that has a counterexample", found.counterexample
    if found.counterexample and case.true:
        return "a counterexample to a law", found.counterexample
    if proof and found.undefined:
        needs = (Fact(need) for need in proof.needs)
        if point := search(replace(problem, hypotheses=(*problem.hypotheses, *needs))).undefined:
            return "a proof whose needs are met where the goal is undefined", point
    if found.witness and problem.hypotheses and contradictory(problem):
        return "hypotheses that have a witness are called contradictory", None
    if found.defined and found.undefined and defined_nowhere(problem):
        return "a goal that has a value is called defined nowhere", None
    if not found.witness:
        return "vacuous", None
    if proof:
        return "conditional" if proof.needs else "proved", None
    return "refuted" if found.counterexample else "open", None


def written(case: Statement) -> str:
    given = [fact.statement for fact in case.problem.hypotheses]
    return latex(op("implies", op("and", *given), case.problem.goal) if given else case.problem.goal)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trust", description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="how many statements (default: 100000)")
    parser.add_argument("--start", type=int, default=0, help="the seed of the first one (default: 0)")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in range(options.start, options.start + options.count):
        case = statement(seed)
        try:
            result, point = compare(case)
        except Exception as error:  # a crash is a finding too, and must not end a long run
            result, point = "a crash", repr(error)[:300]
        tally[result] += 1
        if result not in AGREEMENTS:
            print(f"seed {seed}: {result}\n  {written(case)}\n  {point}", flush=True)
        if tally.total() % 1000 == 0 or tally.total() == options.count:
            print(", ".join(f"{number} {name}" for name, number in tally.most_common()), flush=True)
    return int(any(result not in AGREEMENTS for result in tally))


if __name__ == "__main__":
    sys.exit(main())
