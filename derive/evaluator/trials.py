"""One attempt to build a point that meets every demand: draw it, then mend what fails."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from flint import fmpq

from derive.evaluator import moves
from derive.evaluator.domains import admits
from derive.evaluator.draws import Drawer
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.objects import cells_of, map_cells, with_cells
from derive.evaluator.plans import PATTERNS, Plan
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.scalars import HALF
from derive.evaluator.sequences import Rule
from derive.evaluator.setting import Setting
from derive.evaluator.totality import rules_are_total
from derive.terms import Bind, Op, Symbol, Term, Var

DICE = (
    (HALF, HALF),
    (HALF, HALF),
    (fmpq(1, 5), fmpq(4, 5)),
    (fmpq(1, 4), HALF, fmpq(1, 4)),
    (fmpq(1, 6), fmpq(2, 3), fmpq(1, 6)),
)
FEW_UNKNOWNS, SOME_UNKNOWNS, SUBSETS = 9, 6, 3
FACTORS = tuple(map(fmpq, ("1/2", "1/8", "1/64", "0", "4", "32", "-1")))


def _is_tie_worth_settling(demand: Demand) -> bool:
    """Balls tie on every true equation of irrationals, and no exact argument will make that one false."""
    statement = demand.statement
    if not (demand.somewhere and isinstance(statement, Op) and isinstance(statement.args[0], Op)):
        return True
    return statement.args[0].name not in ("eq", "le", "ge")


def holds(demand: Demand, point: Point, machine: Machine) -> bool:
    """Does the demand certainly hold? While the machine is trusting, samples pass for all values."""
    if point.generates(demand):
        return True
    try:
        truth = demand.truth(machine)
        if truth is None and demand not in point.constructed and _is_tie_worth_settling(demand):
            return demand.holds_exactly(machine)
    except NO_VALUE:
        return False
    return truth is True or (truth is None and demand in point.constructed)


def certified(setting: Setting, point: Point, meter: Meter) -> bool:
    """The last word on a point: every declaration and every demand certainly holds, for all values."""
    try:
        machine = point.machine(meter)
        if not all(admits(machine, symbol, point.values[symbol]) is True for symbol in setting.symbols):
            return False
        if not _sizes_fit(setting, point):
            return False
        # A target is cheap and seldom holds, so it goes first.
        last = setting.target
        if last and not holds(last, point, machine):
            return False
        return rules_are_total(machine) and all(
            holds(demand, point, machine) for demand in setting.hypotheses
        )
    except NO_VALUE:
        return False


def _sizes_fit(setting: Setting, point: Point) -> bool:
    sizes = setting.hints.sizes.items()
    return all(point.values[size] >= least for size, least in sizes if type(point.values.get(size)) is fmpq)


def _is_counter(symbol: Symbol) -> bool:
    return symbol.domain.integer and not (symbol.ranges or symbol.arguments or symbol.random)


def _defined_name(statement: Term) -> Symbol | None:
    """The symbol that stands alone on the left of a relation, which is the first to solve for."""
    while isinstance(statement, Bind):
        statement = statement.body
    side = statement.args[0] if isinstance(statement, Op) and statement.args else None
    side = side.args[0] if isinstance(side, Op) and side.name == "entry" else side
    return side.symbol if isinstance(side, Var) else None


class Trial:
    def __init__(self, setting: Setting, plan: Plan, seed: int, meter: Meter) -> None:
        self.setting, self.plan, self.meter, self.rng = setting, plan, meter, Random(seed)
        self.die = self.rng.choice(DICE[:3] if setting.hints.independent and plan.largest > 2 else DICE)
        self.drawer = Drawer(plan, setting.hints, self.rng, len(self.die))

    def run(self, rounds: int) -> Point | None:
        """A point that is certified to meet all demands, or None."""
        try:
            point = self._drawn()
            if point is None:
                return None
            demands = [*self.setting.helps, *self.setting.demands]
            movable = [symbol for symbol in self.setting.symbols if symbol not in self.setting.hints.sizes]
            if self.plan.solver:
                point = self._solved(point, movable)
            point, failing = self.mended(point, demands, movable, rounds)
        except NO_VALUE:
            return None
        met = all(demand in self.setting.helps for demand in failing)
        return point if met and certified(self.setting, point, self.meter) else None

    def _solved(self, point: Point, movable: list[Symbol]) -> Point:
        """Z3 gets all the real symbols if they are few. If not, it gets some, at a point that nearly fits."""
        setting = self.setting
        cells = {
            s: len(cells_of(s, point.values[s])) for s in movable if s.domain.values or not s.domain.integer
        }
        demands, total = [*setting.helps, *setting.demands], sum(cells.values())
        if total <= FEW_UNKNOWNS or self.rng.random() < 0.3:
            solved = moves.solver_model(point, list(cells), demands, self.meter)
            if solved or total <= SOME_UNKNOWNS:
                return solved or point
        point, failing = self.mended(point, [*setting.helps, *setting.hypotheses], movable, 4)
        for _ in range(SUBSETS):
            wanted = self.rng.choice(failing or demands[-1:])
            chosen: list[Symbol] = []
            for symbol in sorted(
                self.rng.sample(list(cells), len(cells)), key=lambda s: s not in wanted.symbols
            ):
                if not chosen or sum(map(cells.__getitem__, [*chosen, symbol])) <= SOME_UNKNOWNS:
                    chosen.append(symbol)
            touched = [demand for demand in demands if self._shapes(point, demand, chosen)]
            if solved := moves.solver_model(point, chosen, touched, self.meter):
                return solved
        return point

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
            point, failing = self.mended(self.extended(Point(die=self.die), early), demands, early, 3)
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
        self.drawer.faces, self.drawer.outcomes = len(point.die), point.outcomes()
        try:
            point = self.extended(point, self.setting.symbols)
        except NO_VALUE:
            return None
        return point if _sizes_fit(self.setting, point) else None

    def extended(self, point: Point, symbols: Sequence[Symbol]) -> Point:
        """The point with a value drawn for each symbol that has none."""
        machine = Machine(dict(point.values), self.meter)
        independent = self.setting.hints.independent
        # Independent variables take their own throws before the others, which may read them all.
        for symbol in sorted(symbols, key=lambda one: one.random + (one.random and one not in independent)):
            if symbol not in machine.values:
                machine.values[symbol] = self.drawer.draw(machine, symbol)
        return Point(machine.values, point.die, point.rules, point.constructed)

    def _failing(self, point: Point, demands: Sequence[Demand]) -> list[Demand]:
        if not demands:
            return []
        machine = point.machine(self.meter)
        machine.trusting = True
        return [demand for demand in demands if not holds(demand, point, machine)]

    def mended(
        self, point: Point, demands: list[Demand], movable: list[Symbol], rounds: int
    ) -> tuple[Point, list[Demand]]:
        """A local search, which returns the best point and the demands that still fail there."""
        failing = self._failing(point, demands)
        for turn in range(rounds + 2 * len(failing) if rounds else 0):
            if not failing:
                break
            self.meter.spend(20)
            demand = failing[0] if turn < len(demands) else self.rng.choice(failing)
            try:
                candidate = self._moved(point, demand, demands, movable, first=turn < len(demands))
                candidate = candidate and self._admitted(point, candidate)
            except NO_VALUE:
                continue
            if candidate:
                changed = {s for s, whole in candidate.values.items() if whole is not point.values[s]}
                touched = [one for one in demands if not changed.isdisjoint(point.inputs(one))]
                now = self._failing(candidate, touched) + [one for one in failing if one not in touched]
                if len(now) <= len(failing) or self.rng.random() < 0.2:
                    point, failing = candidate, now
        return point, failing

    def _moved(
        self, point: Point, demand: Demand, demands: list[Demand], movable: list[Symbol], first: bool
    ) -> Point | None:
        symbols = [symbol for symbol in point.inputs(demand) if symbol in movable]
        if not symbols:
            return None
        self.rng.shuffle(symbols)
        if first:
            named = _defined_name(demand.statement)
            symbols.sort(
                key=lambda symbol: (symbol is not named, symbol.domain.integer, bool(symbol.properties))
            )
        real = [symbol for symbol in symbols if not symbol.domain.values]
        luck = 0 if first else self.rng.random()
        if luck < 0.6:
            groups = [[symbol] for symbol in real[:3]]
            for group in [real[:2], *groups] if luck > 0.45 and len(real) > 1 else groups:
                others = [d for d in demands if d is not demand and self._shapes(point, d, group)]
                if solved := moves.solve_linear(point, group, demand, others, self.rng, self.meter):
                    return solved
        rooting = real and luck < 0.7 and not demand.somewhere and self.rng.random() < 0.7
        if rooting and (rooted := moves.find_root(point, real[0], demand, self.rng, self.meter)):
            return rooted
        return point.changed({symbols[0]: self._varied(point, symbols[0])})

    def _shapes(self, point: Point, demand: Demand, group: list[Symbol]) -> bool:
        return not point.generates(demand) and any(symbol in group for symbol in point.inputs(demand))

    def _varied(self, point: Point, symbol: Symbol) -> Any:
        """The symbol's value scaled, changed in one cell, or drawn again."""
        machine, whole, luck = Machine(point.values, self.meter), point.values[symbol], self.rng.random()
        cells = cells_of(symbol, whole)
        if luck < 0.25 and not (symbol.domain.values or symbol.domain.integer):
            factor = self.rng.choice(FACTORS)
            return map_cells(symbol, whole, lambda cell: cell * factor)
        if luck < 0.45 and len(cells) > 1:
            cells[self.rng.randrange(len(cells))] = self.drawer.number(machine, symbol.domain)
            return with_cells(symbol, whole, cells)
        return self._redrawn(machine, symbol)

    def _redrawn(self, machine: Machine, symbol: Symbol) -> Any:
        if symbol.random:
            whole = machine.values[symbol]
            return map_cells(symbol, whole, lambda _: self.drawer.number(machine, symbol.domain))
        return self.drawer.draw(machine, symbol, self.rng.choice(PATTERNS))

    def _admitted(self, old: Point, new: Point) -> Point | None:
        """The new point, with new values for the symbols whose declarations it no longer meets."""
        changed = [symbol for symbol, whole in new.values.items() if whole is not old.values[symbol]]
        machine = Machine(dict(new.values), self.meter)
        if not all(admits(machine, symbol, new.values[symbol]) is True for symbol in changed):
            return None
        if not _sizes_fit(self.setting, new):
            return None
        for symbol, whole in new.values.items():
            depends = any(other in changed for other in self.setting.mentions[symbol])
            if depends and admits(machine, symbol, whole) is not True:
                machine.values[symbol] = self._redrawn(machine, symbol)
                new = new.changed({symbol: machine.values[symbol]})
        return new
