"""One attempt to build a point that meets every demand: draw it, then mend what fails."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from flint import fmpq

from derive.evaluator.certainty import certified, sizes_fit
from derive.evaluator.draws import Drawer
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.mending import Mender
from derive.evaluator.plans import Plan
from derive.evaluator.points import NO_VALUE, Point
from derive.evaluator.scalars import HALF
from derive.evaluator.sequences import Rule
from derive.evaluator.setting import Setting
from derive.terms import Symbol

DICE = (
    (HALF, HALF),
    (HALF, HALF),
    (fmpq(1, 5), fmpq(4, 5)),
    (fmpq(1, 4), HALF, fmpq(1, 4)),
    (fmpq(1, 6), fmpq(2, 3), fmpq(1, 6)),
)


def _is_counter(symbol: Symbol) -> bool:
    return symbol.domain.integer and not (symbol.ranges or symbol.arguments or symbol.random)


class Trial:
    def __init__(self, setting: Setting, plan: Plan, seed: int, meter: Meter) -> None:
        self.setting, self.plan, self.meter, self.rng = setting, plan, meter, Random(seed)
        self.die = self.rng.choice(DICE[:3] if setting.hints.independent and plan.largest > 2 else DICE)
        self.drawer = Drawer(plan, setting.hints, self.rng, self.die)
        self.mender = Mender(setting, self.drawer, meter)

    def run(self, rounds: int) -> Point | None:
        """A point that is certified to meet all demands, or None."""
        try:
            point = self._drawn()
            if point is None:
                return None
            demands = [*self.setting.helps, *self.setting.demands]
            movable = self.setting.movable(point)
            if self.plan.solver:
                point = self.mender.solved(point, movable)
            point, failing = self.mender.mended(point, demands, movable, rounds)
        except NO_VALUE:
            return None
        met = all(demand in self.setting.helps for demand in failing)
        return point if met and certified(self.setting, point, self.meter) else None

    def _drawn(self) -> Point | None:
        """Sizes and other integers come first, as the rest depends on them."""
        setting, hints = self.setting, self.setting.hints
        early = [
            s for s in setting.symbols if _is_counter(s) or s in hints.sizes or self._bounds_curvature(s)
        ]
        early = [s for s in setting.symbols if s in early or any(s in setting.mentions[one] for one in early)]
        demands = [d for d in (*setting.helps, *setting.hypotheses) if all(s in early for s in d.symbols)]
        for attempt in range(8 if demands else 1):
            self.drawer.reach = attempt
            point, failing = self.mender.mended(self.extended(Point(die=self.die), early), demands, early, 3)
            if not failing:
                break
        else:
            return None
        self.drawer.reach = 0
        point = self.extended(point, setting.symbols)
        return replace(point, rules=self._rules())

    def _rules(self) -> tuple[Rule, ...]:
        wanted = {"none": (), "equations": (False,), "all": (False, True)}[self.plan.rules]
        rules = [rule for rule in self.setting.rules if rule.tight in wanted]
        return tuple(rule.gentle if rule.gentle and self.rng.random() < 0.5 else rule for rule in rules)

    def _bounds_curvature(self, symbol: Symbol) -> bool:
        return any(
            s.smoothness and s.strong_convexity and symbol in self.setting.mentions[s]
            for s in self.setting.symbols
        )

    def completed(self, point: Point) -> Point | None:
        """A witness of other demands, with values for the symbols that only this setting has."""
        if not any(symbol.random for symbol in point.values):
            point = Point(point.values, self.die, point.rules, point.constructed)
        self.drawer.die, self.drawer.outcomes = point.die, point.outcomes()
        try:
            point = self.extended(point, self.setting.symbols)
        except NO_VALUE:
            return None
        return point if sizes_fit(self.setting, point) else None

    def extended(self, point: Point, symbols: Sequence[Symbol]) -> Point:
        """The point with a value drawn for each symbol that has none."""
        machine = Machine(dict(point.values), self.meter)
        independent = self.setting.hints.independent
        # Independent variables take their own throws before the others, which may read them all.
        for symbol in sorted(symbols, key=lambda one: one.random + (one.random and one not in independent)):
            if symbol not in machine.values:
                machine.values[symbol] = self.drawer.draw(machine, symbol)
        return Point(machine.values, point.die, point.rules, point.constructed)
