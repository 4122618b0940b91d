"""A local search that changes a point until it meets its demands."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from derive.evaluator.certainty import holds, sizes_fit
from derive.evaluator.domains import admits
from derive.evaluator.draws import Drawer
from derive.evaluator.linear import solve_linear
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.models import solver_model
from derive.evaluator.objects import cells_of, map_cells, with_cells
from derive.evaluator.plans import PATTERNS
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.roots import find_root
from derive.evaluator.setting import Setting
from derive.terms import SCALAR, Bind, Op, Symbol, Term, Var

FEW_UNKNOWNS, SOME_UNKNOWNS, SUBSETS = 9, 6, 3
LINEAR_TRIES = 4
NUDGES = tuple(map(fmpq, ("1", "1/2", "1/8", "1/32")))
FACTORS = tuple(map(fmpq, ("1/2", "1/8", "1/64", "0", "4", "32", "-1")))


def _defined_name(statement: Term) -> Symbol | None:
    """The symbol that stands alone on a side of a relation, or under a power: the first to solve for."""
    while isinstance(statement, Bind):
        statement = statement.body
    for side in statement.args if isinstance(statement, Op) else ():
        while isinstance(side, Op) and side.name in ("entry", "pow", "expect", "variance"):
            side = side.args[0]
        if isinstance(side, Var):
            return side.symbol
    return None


class Mender:
    def __init__(self, setting: Setting, drawer: Drawer, meter: Meter) -> None:
        self.setting, self.drawer, self.meter, self.rng = setting, drawer, meter, drawer.rng
        self._curved: set[tuple[Demand, tuple[Symbol, ...]]] = set()  # not worth another linear solve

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
            groups: list[tuple[Symbol, ...]] = [(symbol,) for symbol in real]
            groups = [tuple(real[:2]), *groups] if luck > 0.45 and len(real) > 1 else groups
            if solved := self._solved_linearly(point, demand, demands, groups):
                return solved
        continuous = [symbol for symbol in real if not symbol.domain.integer]
        rooting = continuous and luck < 0.7 and not demand.somewhere and self.rng.random() < 0.7
        if rooting and (rooted := find_root(point, continuous[0], demand, self.rng, self.meter)):
            return rooted
        return point.changed({symbols[0]: self._varied(point, symbols[0])})

    def _solved_linearly(
        self, point: Point, demand: Demand, demands: list[Demand], groups: list[tuple[Symbol, ...]]
    ) -> Point | None:
        for group in [group for group in groups if (demand, group) not in self._curved][:LINEAR_TRIES]:
            others = [d for d in demands if d is not demand and self._shapes(point, d, group)]
            if solved := solve_linear(point, group, demand, others, self.rng, self.meter):
                return solved
            self._curved.add((demand, group))
        return None

    def _shapes(self, point: Point, demand: Demand, group: Sequence[Symbol]) -> bool:
        return not point.generates(demand) and any(symbol in group for symbol in point.inputs(demand))

    def nudged(self, point: Point, symbol: Symbol) -> Point | None:
        """The point with a random change to one symbol, which its declaration admits."""
        whole = point.values[symbol]
        cells = cells_of(symbol, whole)
        if cells and not symbol.domain.values and self.rng.random() < 0.6:
            step = self.rng.choice(NUDGES[:1] if symbol.domain.integer else NUDGES)
            cells[self.rng.randrange(len(cells))] += self.rng.choice((step, -step))
            return self._admitted(point, point.changed({symbol: with_cells(symbol, whole, cells)}))
        return self._admitted(point, point.changed({symbol: self._varied(point, symbol)}))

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
        if not sizes_fit(self.setting, new):
            return None
        for symbol, whole in new.values.items():
            causes = [other for other in self.setting.mentions[symbol] if other in changed]
            is_resized = any(other in self.setting.hints.sizes for other in causes) and (
                symbol.shape != SCALAR or bool(symbol.ranges)
            )
            if is_resized or causes and admits(machine, symbol, whole) is not True:
                machine.values[symbol] = self._redrawn(machine, symbol)
                new = new.changed({symbol: machine.values[symbol]})
        return new

    def solved(self, point: Point, movable: list[Symbol]) -> Point:
        """Z3 gets all the real symbols if they are few. If not, it gets some, at a point that nearly fits."""
        setting = self.setting
        cells = {
            s: len(cells_of(s, point.values[s])) for s in movable if s.domain.values or not s.domain.integer
        }
        demands, total = [*setting.helps, *setting.demands], sum(cells.values())
        if total <= FEW_UNKNOWNS or self.rng.random() < 0.3:
            solved = solver_model(point, list(cells), demands, self.meter)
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
            if solved := solver_model(point, chosen, touched, self.meter):
                return solved
        return point
