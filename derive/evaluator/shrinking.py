"""Make a point that meets the demands small enough to check by hand."""

from contextlib import suppress

from flint import fmpq

from derive.evaluator.machine import Meter
from derive.evaluator.objects import cells_of, with_cells
from derive.evaluator.plans import SHRINKING
from derive.evaluator.points import NO_VALUE, Point
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar, midpoint
from derive.evaluator.setting import Setting
from derive.evaluator.trials import Trial, certified
from derive.terms import Symbol

REDRAWING_WORK = 8_000
SIMPLIFYING_WORK = 25_000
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


def _simpler(x: Scalar) -> list[fmpq]:
    middle = midpoint(x)
    rounded = [fmpq((middle * scale).round(), scale) for scale in (1, 2, 10, 100, 10_000)]
    smaller = [fmpq((middle / 2).trunc()), *([middle - 1] if middle > 2 else [])]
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
    loose = [symbol for symbol in setting.symbols if symbol not in setting.hints.sizes]
    places = [(symbol, i) for symbol in loose for i in range(len(cells_of(symbol, point.values[symbol])))]
    with suppress(*NO_VALUE):
        for _ in range(4):
            before = point
            for symbol, place in places:
                point = _simplified(setting, point, symbol, place, meter)
            if point is before:
                break
    return point
