"""Look for a counterexample to a problem, and for a witness of its hypotheses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from flint import ctx, fmpq

from derive.evaluator.goals import Failure, Finding, describe, failures, is_wholly_defined, judge
from derive.evaluator.machine import Meter
from derive.evaluator.plans import SCHEDULE, SOLVING
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.scalars import PRECISION
from derive.evaluator.setting import Setting
from derive.evaluator.shrinking import shrink
from derive.evaluator.trials import Trial, certified
from derive.evaluator.witnesses import TRIAL_WORK, separate, witnesses
from derive.outcome import Counterexample
from derive.problem import Fact, Problem
from derive.terms import Bind, Op, Term
from derive.walk import free_symbols, subterms

Effort = Literal["quick", "thorough"]

# The cases to test and the work to spend on them, and then the work to aim at a failure.
CASES = {"quick": 3, "thorough": 30}
CASE_WORK = {"quick": 2_000, "thorough": 15_000}
SOLVING_WORK = 60_000
AIMED_WORK = 40_000
SEARCH_FOR_DEFINED_WORK = 60_000
FINAL_WORK = 2_000_000
SIEVE_CASES = 5
PIECEWISE = frozenset(
    {"abs", "sign", "max", "min", "cases", "indicator", "floor", "ceil", "sqrt", "norm", "pow"}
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


def _cases(hypotheses: tuple[Term, ...], goal: Setting) -> Iterator[tuple[Point | None, Finding, int]]:
    """The witnesses, extended to the symbols of the goal, each with what the goal comes to and the work."""
    assert goal.target
    demand = replace(goal.target, somewhere=False)
    for seed, (plan, point, work) in enumerate(witnesses(hypotheses)):
        meter = Meter(TRIAL_WORK)
        point = point and Trial(goal, plan, -seed - 1000, meter).completed(point)
        finding = judge(demand, point.machine(meter)) if point else "unknown"
        yield point, finding, work + min(meter.used, TRIAL_WORK) + 30


def _aimed_points(setting: Setting, failure: Failure, share: int) -> Iterator[Point]:
    """Points that were built to meet the hypotheses and to make the conclusion false."""
    thin = setting.hypotheses or not _is_plain_identity(failure.conclusion)
    rounds = (
        [(2 * SCHEDULE, AIMED_WORK), (3 * SOLVING, SOLVING_WORK)]
        if setting.hypotheses
        else [(SCHEDULE, AIMED_WORK)]
    )
    for plans, work in rounds:
        budget = work // share
        for seed, plan in enumerate(plans, start=len(plans) * 100):
            if budget < 0 or not (thin or plan.notable):
                continue
            meter = Meter(TRIAL_WORK)
            point = Trial(setting, plan, seed, meter).run(4 if thin else 0)
            budget -= min(meter.used, TRIAL_WORK) + 100
            if point:
                yield point


def _is_plain_identity(conclusion: Term) -> bool:
    """An equation without case distinctions that fails anywhere fails at almost every point."""
    if not (isinstance(conclusion, Op) and conclusion.name == "eq"):
        return False
    names = (
        term.kind if isinstance(term, Bind) else getattr(term, "name", "") for term in subterms(conclusion)
    )
    return PIECEWISE.isdisjoint(names)


def _counterexample(setting: Setting, failure: Failure, point: Point) -> Counterexample | None:
    for candidate in (shrink(setting, point), point):
        machine = candidate.machine(Meter(FINAL_WORK))
        if is_wholly_defined(failure.conclusion, machine):
            return describe(candidate, setting.symbols, machine, failure.conclusion)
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


def _refute(hypotheses: tuple[Term, ...], goal: Term) -> Counterexample | None:
    ways = list(failures(goal))
    for failure in ways:
        setting = Setting((*hypotheses, *failure.premises), failure.target)
        for point in _aimed_points(setting, failure, len(ways)):
            if found := _counterexample(setting, failure, point):
                return found
    return None


def _sample(hypotheses: tuple[Term, ...], goal: Term, effort: Effort) -> tuple[Search, bool]:
    """Test the goal on witnesses. Also says whether it failed at one."""
    setting = Setting((), goal)
    result, spent, sizes, seen = Search(), 0, set(), 0
    for point, finding, work in _cases(hypotheses, setting):
        spent += work if result.witness else 0
        if point:
            seen, result = seen + 1, replace(result, witness=True)
        if point and finding == "failed":
            return replace(result, defined=True, counterexample=_refute_at(point, hypotheses, goal)), True
        if point and finding == "held":
            result = replace(result, defined=True, cases=result.cases + 1)
            sizes.update(
                int(point.values[s].p) for s in setting.hints.sizes if type(point.values.get(s)) is fmpq
            )
        if point and finding == "undefined" and not result.undefined:
            result = replace(
                result, undefined=describe(point, list(point.values), point.machine(Meter(FINAL_WORK)))
            )
        hopeful = result.undefined and not result.defined
        if hopeful and spent < SEARCH_FOR_DEFINED_WORK and point and point.values:
            continue
        if point and (seen >= CASES[effort] or not point.values) and not hopeful:
            break
        if spent > (SEARCH_FOR_DEFINED_WORK if hopeful else CASE_WORK[effort]) or (
            point and not point.values
        ):
            break
    return replace(result, sizes=tuple(sorted(sizes))), False


def search(problem: Problem, effort: Effort = "thorough") -> Search:
    """The quick effort tests a few witnesses. The thorough one tests more, and aims at a failure."""
    goal = problem.goal
    with ctx.workprec(PRECISION):
        statements = [fact.statement for fact in problem.hypotheses]
        hypotheses, others = separate(statements, free_symbols(goal))
        if not all(group.exist() for group in others):
            return Search()
        result, failed = _sample(hypotheses, goal, effort)
        if result.witness and not result.counterexample and (failed or effort == "thorough"):
            try:
                found = _refute(hypotheses, goal)
            except NO_VALUE:
                found = None
            result = replace(result, counterexample=found, defined=result.defined or bool(found))
        return result


class Sieve:
    """Tests many candidate goals under the same hypotheses, to find the few that are worth proving."""

    def __init__(self, hypotheses: Sequence[Fact]) -> None:
        self._statements = [fact.statement for fact in hypotheses]

    def passes(self, goal: Term) -> bool:
        """Did the goal hold at some of the first witnesses, and fail at none?"""
        with ctx.workprec(PRECISION):
            setting = Setting((), goal)
            hypotheses, _ = separate(self._statements, setting.symbols)
            held = tried = 0
            for point, finding, _ in _cases(hypotheses, setting):
                held, tried = held + (finding == "held"), tried + bool(point)
                if finding == "failed":
                    return False
                if held >= SIEVE_CASES or tried >= 3 * SIEVE_CASES:
                    break
            return held > 0
