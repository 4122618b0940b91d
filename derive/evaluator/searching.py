"""Look for a counterexample to a problem, and for a witness of its hypotheses."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

from flint import ctx, fmpq

from derive.evaluator.certainty import certified
from derive.evaluator.climbing import climb
from derive.evaluator.goals import Failure, Finding, describe, failures, is_wholly_defined, judge
from derive.evaluator.hopeless import never_has_value
from derive.evaluator.machine import Meter
from derive.evaluator.plans import SCHEDULE, SOLVING
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.scalars import PRECISION
from derive.evaluator.setting import Setting
from derive.evaluator.shrinking import shrink
from derive.evaluator.trials import Trial
from derive.evaluator.witnesses import TRIAL_WORK, separate, witnesses
from derive.outcome import Counterexample
from derive.problem import Fact, Problem
from derive.terms import Bind, Op, Term
from derive.walk import free_symbols, subterms

Effort = Literal["quick", "moderate", "thorough"]


class Budget(NamedTuple):
    """The number of cases to test, and the work that each stage of a search may take."""

    cases: int
    testing: int
    finding_a_witness: int
    finding_a_value: int  # of a goal that has been undefined so far
    aiming: int
    solving: int
    climbing: int


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(7, 1_200, 350_000, 60_000, 0, 0, 0),
    "moderate": Budget(14, 3_000, 5_000, 2_000, 2_000, 0, 0),
    "thorough": Budget(30, 15_000, 350_000, 60_000, 30_000, 45_000, 12_000),
}
FINAL_WORK = 2_000_000
SIEVE_CASES, CLIMBS = 5, 3
PIECEWISE = frozenset(
    ("abs", "sign", "max", "min", "cases", "indicator", "floor", "ceil", "sqrt", "norm", "pow")
)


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


def _aimed_points(setting: Setting, failure: Failure, aiming: int, solving: int) -> Iterator[Point]:
    """Points that were built to meet the hypotheses and to make the conclusion false."""
    thin = _is_elusive(setting, failure)
    stages = [(2 * SCHEDULE, aiming), (3 * SOLVING, solving)] if setting.hypotheses else [(SCHEDULE, aiming)]
    for plans, work in stages:
        for seed, plan in enumerate(plans, start=100 * len(plans)):
            if work > 0 and (thin or plan.notable):
                meter = Meter(TRIAL_WORK)
                point = Trial(setting, plan, seed, meter).run(4 if thin else 0)
                work -= min(meter.used, TRIAL_WORK) + 100
                yield from [point] if point else []


def _is_elusive(setting: Setting, failure: Failure) -> bool:
    """Could a failure hide from sampling? Not that of a smooth identity, which fails almost everywhere."""
    conclusion = failure.conclusion
    if setting.hypotheses or not (isinstance(conclusion, Op) and conclusion.name == "eq"):
        return True
    names = (
        term.kind if isinstance(term, Bind) else getattr(term, "name", "") for term in subterms(conclusion)
    )
    return not PIECEWISE.isdisjoint(names)


def _counterexample(setting: Setting, failure: Failure, point: Point) -> Counterexample | None:
    for candidate in (shrink(setting, point), point):
        if is_wholly_defined(failure.conclusion, candidate.machine(Meter(FINAL_WORK))):
            return describe(
                candidate, setting.symbols, candidate.machine(Meter(FINAL_WORK)), failure.conclusion
            )
    return None


def _refute_at(point: Point, hypotheses: tuple[Term, ...], goal: Term) -> Counterexample | None:
    """A goal that came out false is confirmed afresh, and so is every hypothesis."""
    for failure in failures(goal):
        setting = Setting((*hypotheses, *failure.premises), failure.target)
        for seed in range(12):
            meter = Meter(FINAL_WORK)
            adopted = Trial(setting, SCHEDULE[seed % 8], seed, meter).completed(_adopted(point, setting))
            if adopted and certified(setting, adopted, meter):
                return _counterexample(setting, failure, adopted)
            if all(symbol in point.values for symbol in setting.symbols):
                break
    return None


def _adopted(point: Point, setting: Setting) -> Point:
    """The same point, with what is known by construction stated of this setting's demands."""
    known = [demand.statement for demand in point.constructed]
    constructed: list[Demand] = [demand for demand in setting.hypotheses if demand.statement in known]
    return replace(point, constructed=frozenset(constructed))


def _climbed(setting: Setting, failure: Failure, hypotheses: tuple[Term, ...], work: int) -> Iterator[Point]:
    if not work or not _is_elusive(setting, failure):
        return
    starts = (point for _, point, _ in witnesses(hypotheses).within(TRIAL_WORK * 4) if point)
    for seed, start in enumerate(islice(starts, CLIMBS)):
        if point := climb(setting, failure.conclusion, _adopted(start, setting), seed, work // CLIMBS):
            yield point


def _refute(hypotheses: tuple[Term, ...], goal: Term, budget: Budget) -> Counterexample | None:
    ways = list(failures(goal))
    for failure in ways:
        setting = Setting((*hypotheses, *failure.premises), failure.target)
        aimed = _aimed_points(setting, failure, budget.aiming // len(ways), budget.solving // len(ways))
        for point in chain(aimed, _climbed(setting, failure, hypotheses, budget.climbing // len(ways))):
            if found := _counterexample(setting, failure, point):
                return found
    return None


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


def _sample(hypotheses: tuple[Term, ...], goal: Term, budget: Budget) -> tuple[Search, Point | None]:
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


def search(problem: Problem, effort: Effort = "thorough") -> Search:
    """The quick effort only tests a few witnesses. The thorough one tests more, and aims at a failure.

    The moderate one does a little of both, and soon gives up on hard hypotheses. It suits long test runs.
    """
    goal = problem.goal
    budget = BUDGETS["quick" if effort == "thorough" and never_has_value(goal) else effort]
    with ctx.workprec(PRECISION):
        hypotheses, others = separate([fact.statement for fact in problem.hypotheses], free_symbols(goal))
        if not all(group.exist(budget.finding_a_witness) for group in others):
            return Search()
        result, failing = _sample(hypotheses, goal, budget)
        found = None
        with suppress(*NO_VALUE):
            found = failing and _refute_at(failing, hypotheses, goal)
            if not found and (failing or budget.aiming):
                found = (
                    _refute(hypotheses, goal, BUDGETS["thorough"] if failing else budget)
                    if result.witness
                    else None
                )
        return replace(result, counterexample=found, defined=True) if found else result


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
