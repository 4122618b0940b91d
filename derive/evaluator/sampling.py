"""Test a goal on the witnesses of its hypotheses."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from flint import ctx, fmpq

from derive.evaluator.budgets import BUDGETS, FINAL_WORK, Budget
from derive.evaluator.goals import Finding, describe, judge
from derive.evaluator.machine import Meter
from derive.evaluator.points import Point
from derive.evaluator.scalars import PRECISION
from derive.evaluator.setting import Setting
from derive.evaluator.trials import Trial
from derive.evaluator.witnesses import TRIAL_WORK, separate, witnesses
from derive.outcome import Counterexample
from derive.problem import Fact
from derive.terms import Term

SIEVE_CASES = 5


@dataclass(frozen=True, slots=True)
class Search:
    """What was found. Each claim in it is certain.

    `witness` says that a whole point meets the hypotheses, and `defined` that the goal has a truth value at
    one. `undefined` is a witness at which it has none. The goal held on `cases` witnesses, of these `sizes`.
    """

    counterexample: Counterexample | None = None
    witness: bool = False
    defined: bool = False
    undefined: Counterexample | None = None
    cases: int = 0
    sizes: tuple[int, ...] = ()


def _cases(
    hypotheses: tuple[Term, ...], goal: Setting, budget: Budget
) -> Iterator[tuple[Point | None, Finding, int]]:
    """The witnesses, extended to the symbols of the goal, each with what the goal comes to and the work."""
    assert goal.target
    demand = replace(goal.target, somewhere=False)
    drawn = _completions(hypotheses, tuple(goal.symbols), tuple(goal.hints.sizes.items()))
    for seed, (plan, point, work) in enumerate(witnesses(hypotheses).within(budget.finding_a_witness)):
        if point and (plan.notable or seed not in drawn):
            meter = Meter(TRIAL_WORK)
            drawn[seed] = Trial(goal, plan, -seed - 1000, meter).completed(point), meter.used
        point, used = drawn[seed] if point else (None, 0)
        meter = Meter(TRIAL_WORK, used)
        finding = judge(demand, point.machine(meter)) if point else "unknown"
        yield point, finding, work + min(meter.used, TRIAL_WORK) + 30


@lru_cache(maxsize=64)
def _completions(*key: Hashable) -> dict[int, tuple[Point | None, int]]:
    """Goals with the same symbols get the same points, unless a plan draws the constants of the goal."""
    return {}


def _noted(result: Search, point: Point, finding: Finding, setting: Setting) -> Search:
    if finding == "held":
        sizes = {int(size.p) for size in map(point.values.get, setting.hints.sizes) if type(size) is fmpq}
        return Search(
            None, True, True, result.undefined, result.cases + 1, tuple(sorted({*result.sizes, *sizes}))
        )
    if finding == "undefined" and not result.undefined:
        shown = describe(point, list(point.values), point.machine(Meter(FINAL_WORK)))
        return replace(result, witness=True, undefined=shown)
    return replace(result, witness=True, defined=result.defined or finding == "failed")


def sample(hypotheses: tuple[Term, ...], goal: Term, budget: Budget) -> tuple[Search, Point | None]:
    """Test the goal on witnesses, up to the first at which it fails."""
    setting, result, spent, seen = Setting((), goal), Search(), 0, 0
    for point, finding, work in _cases(hypotheses, setting, budget):
        spent += work if result.witness else 0
        if point:
            seen, result = seen + 1, _noted(result, point, finding, setting)
            if finding == "failed" or not point.values:
                return result, point if finding == "failed" else None
        if result.undefined and not result.defined:
            if spent > budget.finding_a_value:
                break
        elif seen >= budget.cases or (spent > budget.testing and seen > 1) or spent > budget.finding_a_value:
            break
    return result, None


class Sieve:
    """Tests many candidate goals under the same hypotheses, to find the few that are worth proving."""

    def __init__(self, hypotheses: Sequence[Fact]) -> None:
        self._statements = [fact.statement for fact in hypotheses]

    def passes(self, goal: Term) -> bool:
        """Did the goal hold at some of the first witnesses, and fail at none?"""
        with ctx.workprec(PRECISION):
            setting = Setting((), goal)
            hypotheses, _ = separate(self._statements, setting.symbols)
            budget, held, tried, spent = BUDGETS["quick"], 0, 0, 0
            for point, finding, work in _cases(hypotheses, setting, budget):
                spent += work if tried else 0
                held, tried = held + (finding == "held"), tried + bool(point)
                if finding == "failed":
                    return False
                if held >= SIEVE_CASES or tried >= 3 * SIEVE_CASES or spent > budget.finding_a_value:
                    break
            return held > 0
