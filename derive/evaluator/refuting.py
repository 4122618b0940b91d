"""Aim at a failure of a goal, confirm it, and write it as a counterexample."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from derive.evaluator.budgets import FINAL_WORK, Budget
from derive.evaluator.certainty import certified
from derive.evaluator.climbing import climb
from derive.evaluator.goals import Failure, describe, failures, is_wholly_defined
from derive.evaluator.machine import Meter
from derive.evaluator.plans import LARGE_SIZES, SCHEDULE, SOLVING
from derive.evaluator.points import Demand, Point
from derive.evaluator.setting import Setting
from derive.evaluator.shrinking import shrink
from derive.evaluator.trials import Trial
from derive.evaluator.witnesses import TRIAL_WORK, witnesses
from derive.outcome import Counterexample
from derive.terms import Bind, Op, Term
from derive.walk import subterms

CLIMBS = 3
PIECEWISE = frozenset(
    ("abs", "sign", "max", "min", "cases", "indicator", "floor", "ceil", "sqrt", "norm", "pow")
)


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


def _large_points(setting: Setting, failure: Failure, work: int) -> Iterator[Point]:
    is_bound = isinstance(failure.conclusion, Op) and failure.conclusion.name in ("le", "lt", "ge", "gt")
    for plan in LARGE_SIZES if is_bound and setting.hints.sizes else ():
        meter = Meter(TRIAL_WORK)
        point = Trial(setting, plan, 0, meter).run(0) if work > 0 else None
        work -= meter.used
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


def refute_at(point: Point, hypotheses: tuple[Term, ...], goal: Term) -> Counterexample | None:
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


def refute(hypotheses: tuple[Term, ...], goal: Term, budget: Budget) -> Counterexample | None:
    ways = list(failures(goal))
    for failure in ways:
        setting = Setting((*hypotheses, *failure.premises), failure.target)
        aimed = _aimed_points(setting, failure, budget.aiming // len(ways), budget.solving // len(ways))
        climbed = _climbed(setting, failure, hypotheses, budget.climbing // len(ways))
        for point in chain(aimed, climbed, _large_points(setting, failure, budget.climbing // len(ways))):
            if found := _counterexample(setting, failure, point):
                return found
    return None
