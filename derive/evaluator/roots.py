"""Mend a point by finding the root of an equation along a line."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from random import Random

from flint import arb, fmpq

from derive.evaluator.constraints import Constraint, Reader
from derive.evaluator.machine import Meter
from derive.evaluator.objects import cells_of, with_cells
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.scalars import HALF, NOUGHT, Scalar, Unknown, apply, compare, midpoint, rational, sign
from derive.terms import Symbol

STOPS = tuple(map(fmpq, ("1", "1/2", "2", "1/8", "8", "1/100", "40", "0", "-1/8", "-1", "-4", "-40")))
CELLS = 2**64  # a root is enclosed in one of so many parts of its first bracket
BLUR = 2**26  # or in so many parts to each side, if the residual is itself a ball
BISECTIONS, MAX_STEPS = 4, 24


def find_root(point: Point, symbol: Symbol, demand: Demand, rng: Random, meter: Meter) -> Point | None:
    """Scale the symbol, or set one of its cells, to meet the first equation of the demand that fails."""
    whole = point.values[symbol]
    cells = cells_of(symbol, whole)
    if not cells:
        return None
    place = rng.randrange(len(cells)) if len(cells) == 1 or rng.random() < 0.4 else None
    seed = rng.random()

    def moved(s: Scalar) -> dict[Symbol, Scalar]:
        new = [cell * s if place is None else s if i == place else cell for i, cell in enumerate(cells)]
        return {symbol: with_cells(symbol, whole, new)}

    def read(there: Point) -> tuple[list[Constraint], bool]:
        reader = Reader(there.machine(meter), Random(seed))
        return reader.constraints(demand), reader.faithful

    present, _ = read(point)
    wrong = [i for i, (relation, gap) in enumerate(present) if relation == "eq" and not compare("eq", gap)]

    def residual(s: Scalar) -> Scalar:
        constraints, faithful = read(point.changed(moved(s)))
        if len(constraints) != len(present) or not (faithful or type(s) is fmpq):
            raise Unknown("the equation is undefined here")
        return constraints[wrong[0]].gap

    root = _root(residual, enclosing=len(present) == 1) if wrong else None
    return None if root is None else point.changed(moved(root), (demand,) if type(root) is arb else ())


def _root(residual: Callable[[Scalar], Scalar], enclosing: bool) -> Scalar | None:
    """An exact root of a quadratic residual or else, if `enclosing`, a ball around a change of sign."""
    seen: dict[fmpq, Scalar] = {}
    for stop in STOPS:
        try:
            seen[stop] = residual(stop)
            if not sign(seen[stop]):
                return stop
        except NO_VALUE:
            seen.pop(stop, None)
        if len(seen) == 3 and stop in seen and (root := _quadratic_root(seen, residual)) is not None:
            return root
        if len(seen) >= 3 and (not enclosing or len(set(map(sign, seen.values()))) > 1):
            break
    brackets = [(a, b) for a, b in pairwise(sorted(seen)) if sign(seen[a]) != sign(seen[b])]
    if not (brackets and enclosing):
        return None
    low, high = _narrowed(residual, *((stop, seen[stop]) for stop in brackets[-1]))
    simple = rational(Fraction(int(high.p), int(high.q)).limit_denominator(1000))
    if residual(simple) == 0:
        return simple
    # Evaluation on the whole ball fails if there is a jump or a pole in it, so the root is really there.
    ball = arb(low).union(arb(high))
    return ball if compare("eq", residual(ball)) is None else None


def _narrowed(residual: Callable[[Scalar], Scalar], *ends: tuple[fmpq, Scalar]) -> tuple[fmpq, fmpq]:
    """Close in on a change of sign, by a few bisections and then the Illinois form of false position."""
    (start, at_low), (stop, at_high) = ends
    cell = (stop - start) / CELLS
    places, heights, last_moved = [0, CELLS], [arb(at_low), arb(at_high)], None
    for step in range(MAX_STEPS):
        low, high = places
        share = HALF if step < BISECTIONS else midpoint(heights[0] / (heights[0] - heights[1]))
        place = min(max(low + int((share * (high - low)).floor()), low + 1), high - 1)
        height = residual(start + cell * place)
        if not compare("ne", height):
            return _around(residual, start + cell * place, NOUGHT if height == 0 else cell * BLUR)
        moved = int(sign(height) != sign(at_low))
        if moved == last_moved and step >= BISECTIONS:
            heights[1 - moved] /= 2
        places[moved], heights[moved], last_moved = place, arb(height), moved
        if places[1] - places[0] == 1:
            return start + cell * places[0], start + cell * places[1]
    raise Unknown("the change of sign is no simple root")


def _around(residual: Callable[[Scalar], Scalar], place: fmpq, margin: fmpq) -> tuple[fmpq, fmpq]:
    low, high = place - margin, place + margin
    if sign(residual(low)) != -sign(residual(high)):
        raise Unknown("there may be no change of sign")
    return low, high


def _quadratic_root(seen: dict[fmpq, Scalar], residual: Callable[[Scalar], Scalar]) -> fmpq | None:
    (x0, y0), (x1, y1), (x2, y2) = seen.items()
    if not all(type(y) is fmpq for y in seen.values()):
        return None
    slope = (y1 - y0) / (x1 - x0)
    a = ((y2 - y0) / (x2 - x0) - slope) / (x2 - x1)
    b = slope - a * (x0 + x1)
    c = y0 - x0 * (b + a * x0)
    try:
        root = -c / b if a == 0 else (apply("sqrt", b * b - 4 * a * c) * sign(a) - b) / (2 * a)
        return root if type(root) is fmpq and residual(root) == 0 else None
    except ArithmeticError:
        return None
