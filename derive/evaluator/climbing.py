"""Walk from a witness towards a failure of the goal, keeping the hypotheses met."""

from contextlib import suppress

from flint import arb

from derive.evaluator.certainty import certified
from derive.evaluator.machine import Meter
from derive.evaluator.plans import SMALL, Plan
from derive.evaluator.points import NO_VALUE, Point
from derive.evaluator.setting import Setting
from derive.evaluator.trials import Trial
from derive.terms import SCALAR, Op, Term

STEPS = 60


def _room(conclusion: Term, point: Point, meter: Meter) -> float:
    """By how much an inequality of numbers holds, for their size. Other goals give no direction."""
    match conclusion:
        case Op("le" | "lt" | "ge" | "gt", (left, right)) if left.shape == SCALAR:
            with suppress(*NO_VALUE):
                low, high = map(arb, map(point.machine(meter).value, (left, right)))
                room = float((high - low) / (1 + abs(high) + abs(low)))
                return room if conclusion.name in ("le", "lt") else -room
            return 1
    return 0


def climb(setting: Setting, conclusion: Term, start: Point, seed: int, work: int) -> Point | None:
    """A certified point of the setting, whose target is that the conclusion fails."""
    meter = Meter(work)
    trial = Trial(setting, Plan(1, 3, SMALL), seed, meter)
    point = trial.completed(start)
    if point is None or not (movable := setting.movable(point)):
        return None
    room = 1.0
    for _ in range(STEPS):
        if meter.used > meter.limit:
            break
        with suppress(*NO_VALUE):
            meter.spend(30)
            nearby = trial.mender.nudged(point, trial.rng.choice(movable))
            if nearby is None:
                continue
            nearby, failing = trial.mender.mended(nearby, [*setting.helps, *setting.hypotheses], movable, 1)
            if not failing and certified(setting, nearby, meter):
                return nearby
            if not failing and (left := _room(conclusion, nearby, meter)) <= room:
                point, room = nearby, left
    return None
