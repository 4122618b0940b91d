"""Mend a point with a model from Z3."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse

from derive.evaluator.domains import admits
from derive.evaluator.machine import Meter
from derive.evaluator.objects import cells_of, map_cells
from derive.evaluator.points import Demand, Point
from derive.evaluator.scalars import Unknown
from derive.evaluator.smt import Script, all_of
from derive.terms import Symbol

MAX_SOLVER_UNKNOWNS = 20


def solver_model(
    point: Point, symbols: list[Symbol], demands: Sequence[Demand], meter: Meter
) -> Point | None:
    """Ask Z3 for all the cells of these symbols at once. Its answer is only a candidate."""
    script = Script()
    unknowns = {
        symbol: map_cells(symbol, point.values[symbol], lambda _: script.unknown()) for symbol in symbols
    }
    cells = [cell for symbol, whole in unknowns.items() for cell in cells_of(symbol, whole)]
    if not 0 < len(cells) <= MAX_SOLVER_UNKNOWNS:
        return None
    machine = point.changed(unknowns).machine(meter)
    machine.script, machine.trusting = script, True
    truths = [admits(machine, symbol, whole) for symbol, whole in unknowns.items()]
    stated_in_full = []
    for demand in filterfalse(point.generates, demands):
        loose = script.loose + script.guesses
        with suppress(Unknown):
            truths.append(demand.truth(machine) or False)
            if script.loose + script.guesses == loose and not point.rules:
                stated_in_full.append(demand)
    found = script.model(all_of(truths), cells)
    meter.used += script.work
    if found is None:
        return None
    values = iter(found)
    solved = {symbol: map_cells(symbol, whole, lambda _: next(values)) for symbol, whole in unknowns.items()}
    return point.changed(solved, tuple(stated_in_full))
