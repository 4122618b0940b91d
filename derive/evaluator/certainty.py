"""Whether a point meets its demands. The search may guess as it likes, since all that it finds ends here."""

from flint import fmpq

from derive.evaluator.domains import admits
from derive.evaluator.machine import Machine, Meter
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.setting import Setting
from derive.evaluator.totality import rules_are_total
from derive.terms import Op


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
        if not sizes_fit(setting, point):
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


def sizes_fit(setting: Setting, point: Point) -> bool:
    sizes = setting.hints.sizes.items()
    return all(point.values[size] >= least for size, least in sizes if type(point.values.get(size)) is fmpq)
