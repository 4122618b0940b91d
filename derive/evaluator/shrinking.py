"""Make a point that meets the demands small enough to check by hand."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from flint import fmpq

from derive.evaluator.certainty import certified
from derive.evaluator.domains import end_value
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.matrices import Matrix, shaped
from derive.evaluator.objects import Distribution, Family, cells_of, with_cells
from derive.evaluator.plans import SHRINKING
from derive.evaluator.points import NO_VALUE, Point
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar, Unknown, count, midpoint
from derive.evaluator.setting import Setting
from derive.evaluator.trials import Trial
from derive.terms import Symbol

REDRAWING_WORK = 8_000
SIMPLIFYING_WORK = 25_000
PASSES = 10
SIMPLEST = (NOUGHT, UNIT, -UNIT, fmpq(2), fmpq(1, 2), fmpq(-2))


def _length(x: Scalar) -> int:
    return 2 * int(abs(x.p) + x.q) + (x < 0) if type(x) is fmpq else 10**7


def _weight(point: Point) -> tuple[int, int]:
    """Fewer numbers come first, and then shorter ones. The table of a sequence counts as one."""
    cells = {symbol: cells_of(symbol, whole) for symbol, whole in point.values.items()}
    endless = [
        symbol for symbol in cells if symbol.arguments or any(axis.high is None for axis in symbol.ranges)
    ]
    number = sum(len(each) for symbol, each in cells.items() if symbol not in endless)
    return number, sum(_length(x) for each in cells.values() for x in each)


def _redrawn(setting: Setting, point: Point) -> Point:
    meter = Meter(REDRAWING_WORK)
    for seed, plan in enumerate(SHRINKING):
        if meter.used > meter.limit:
            break
        found = Trial(setting, plan, seed, meter).run(3)
        if found:
            point = min(point, found, key=_weight)
            if plan.largest == 1:
                break
    return point


def _without(value: Any, size: tuple[int, int], place: int) -> Any:
    """A member made to fit a size that is one smaller, by dropping a row or a column."""
    if type(value) is Distribution:
        return replace(value, values=[_without(one, size, place) for one in value.values])
    if type(value) is not Matrix:
        if size != (1, 1):  # as `n - k` does when `k` is lowered
            raise Unknown("a size grew")
        return value
    rows = [i for i in range(value.rows) if i != place or value.rows == size[0]][: size[0]]
    columns = [j for j in range(value.columns) if j != place or value.columns == size[1]][: size[1]]
    if (len(rows), len(columns)) != size:
        raise Unknown("a size grew")
    return shaped(*size, [value.row(i)[j] for i in rows for j in columns])


def _cut(machine: Machine, symbol: Symbol, whole: Any, place: int) -> Any:
    size = machine.size(symbol.shape)
    if type(whole) is not Family:
        return _without(whole, size, place)
    highs = [end_value(machine, axis.high) for axis in symbol.ranges]
    last = tuple(old if high is None else count(high) for old, high in zip(whole.last, highs, strict=True))
    first = tuple(count(machine.value(axis.low)) for axis in symbol.ranges)
    if first != whole.first or any(
        old - new not in (0, 1) for old, new in zip(whole.last, last, strict=True)
    ):
        raise Unknown("a range moved")
    members = {}
    for index in product(*(range(low, high + 1) for low, high in zip(first, last, strict=True))):
        source = tuple(i + (last[k] < whole.last[k] and i - first[k] >= place) for k, i in enumerate(index))
        members[index] = _without(whole.members[source], size, place)
    return replace(whole, last=last, members=members)


def _smaller(setting: Setting, point: Point, size: Symbol, meter: Meter) -> Point:
    """The point with this size lowered for as long as some row, column or member can be left out."""
    users = [symbol for symbol in setting.symbols if size in setting.mentions[symbol]]
    if type(point.values[size]) is not fmpq or any(symbol.arguments for symbol in users):
        return point
    machine = Machine(point.values | {size: point.values[size] - 1}, meter)
    for place in range(min(count(point.values[size]), 8)):
        with suppress(*NO_VALUE):
            cut = {symbol: _cut(machine, symbol, point.values[symbol], place) for symbol in users}
            candidate = point.changed(cut | {size: machine.values[size]})
            if certified(setting, candidate, meter):
                return _smaller(setting, candidate, size, meter)
    return point


def _simpler(x: Scalar) -> list[fmpq]:
    middle: Scalar = midpoint(x)
    rounded = [fmpq((middle * scale).round(), scale) for scale in (1, 2, 10, 100, 10_000)]
    smaller = [
        fmpq((middle / 2).trunc()),
        *(fmpq(middle.trunc() - step) for step in (1, 4, 16) if middle > step),
    ]
    options = dict.fromkeys([*SIMPLEST, *smaller, *rounded])
    return sorted((one for one in options if _length(one) < _length(x)), key=_length)


def _simplified(setting: Setting, point: Point, symbol: Symbol, place: int, meter: Meter) -> Point:
    cells = cells_of(symbol, point.values[symbol])
    for simpler in _simpler(cells[place]):
        meter.spend(10)
        cells[place] = simpler
        candidate = point.changed({symbol: with_cells(symbol, point.values[symbol], cells)})
        if certified(setting, candidate, meter):
            return candidate
    return point


def shrink(setting: Setting, point: Point) -> Point:
    point, meter = _redrawn(setting, point), Meter(SIMPLIFYING_WORK)
    loose = setting.movable(point)
    with suppress(*NO_VALUE):
        for _ in range(PASSES):
            before = point
            for size in setting.hints.sizes:
                point = _smaller(setting, point, size, meter) if size in point.values else point
            for symbol in loose:
                for place in range(len(cells_of(symbol, point.values[symbol]))):
                    point = _simplified(setting, point, symbol, place, meter)
            if point is before:
                break
    return point
