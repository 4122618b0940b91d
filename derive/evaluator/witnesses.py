"""Points that meet a set of hypotheses. Steps with the same hypotheses share them."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache

from derive.evaluator.hopeless import never_has_value
from derive.evaluator.machine import Meter
from derive.evaluator.plans import SCHEDULE, Plan
from derive.evaluator.points import Point, conjuncts
from derive.evaluator.setting import Setting
from derive.evaluator.trials import Trial
from derive.structure import structure
from derive.terms import Symbol, Term
from derive.walk import free_symbols

TRIAL_WORK = 25_000
MAX_TRIALS = 5 * len(SCHEDULE)


class Witnesses:
    """The results of the scheduled trials, made as they are asked for. They depend on nothing else."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        self.setting = Setting(hypotheses)
        self._is_hopeless = any(map(never_has_value, hypotheses))
        self._results: list[tuple[Plan, Point | None, int]] = []

    def within(self, patience: int) -> Iterator[tuple[Plan, Point | None, int]]:
        """Each trial's plan, its point if it found one, and its work, until so much work has found none."""
        if self._is_hopeless:
            return
        futile = 0
        for seed in range(MAX_TRIALS):
            if futile > patience:
                return
            if seed == len(self._results):
                self._results.append(self._trial(seed))
            _, point, work = self._results[seed]
            futile = 0 if point else futile + work
            yield self._results[seed]

    def _trial(self, seed: int) -> tuple[Plan, Point | None, int]:
        plan, meter = SCHEDULE[seed % len(SCHEDULE)], Meter(TRIAL_WORK)
        if plan.solver and any(point for _, point, _ in self._results):
            return plan, None, 0
        if not self.setting.demands:
            return plan, Point(), 100
        if seed in self._failures:
            return plan, None, self._failures[seed]
        point = Trial(self.setting, plan, seed, meter).run(6)
        work = min(meter.used, TRIAL_WORK) + 100
        if point is None:
            self._failures[seed] = work
        return plan, point, work

    @cached_property
    def _failures(self) -> dict[int, int]:
        return _failed_trials(structure(self.setting.terms))

    def exist(self, patience: int) -> bool:
        return any(point for _, point, _ in self.within(patience))


@lru_cache(maxsize=256)
def _failed_trials(hypotheses: Hashable) -> dict[int, int]:
    """The work of each trial that found nothing. It would fail again on the same text in fresh symbols."""
    return {}


@lru_cache(maxsize=64)
def witnesses(hypotheses: tuple[Term, ...]) -> Witnesses:
    return Witnesses(hypotheses)


@lru_cache(maxsize=64)
def _groups(hypotheses: tuple[Term, ...]) -> list[tuple[list[int], set[Symbol]]]:
    """The positions of hypotheses that are linked by shared symbols, with those symbols."""
    groups: list[tuple[list[int], set[Symbol]]] = []
    for position, hypothesis in enumerate(hypotheses):
        positions, symbols = [position], set(free_symbols(hypothesis))
        for group in [group for group in groups if not symbols.isdisjoint(group[1])]:
            groups.remove(group)
            positions, symbols = positions + group[0], symbols | group[1]
        groups.append((sorted(positions), symbols))
    return groups


def separate(
    hypotheses: Sequence[Term], symbols: Sequence[Symbol]
) -> tuple[tuple[Term, ...], list[Witnesses]]:
    """The hypotheses that bear on the symbols, and the witnesses of each group of the others."""
    parts = tuple(part for hypothesis in hypotheses for part in conjuncts(hypothesis))
    linked, others = [], []
    for positions, own in _groups(parts):
        if own.isdisjoint(symbols):
            others.append(witnesses(tuple(parts[position] for position in positions)))
        else:
            linked += positions
    return tuple(parts[position] for position in sorted(linked)), others
