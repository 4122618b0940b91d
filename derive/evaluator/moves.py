"""Ways to change a point so that it meets a demand: a linear solve, a root along a line, or Z3's model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import filterfalse
from random import Random

from flint import arb, fmpq

from derive.evaluator.affine import Curved, LinearSystem
from derive.evaluator.constraints import Constraint, Reader
from derive.evaluator.domains import admits, bounds
from derive.evaluator.machine import Meter
from derive.evaluator.objects import Polynomial, cells_of, is_curved, map_cells, members_of, with_cells
from derive.evaluator.points import NO_VALUE, Demand, Point
from derive.evaluator.scalars import NOUGHT, UNIT, Extended, Scalar, Unknown, apply, compare, rational, sign
from derive.evaluator.smt import Script, all_of
from derive.terms import REALS, Symbol

MAX_UNKNOWNS = 200
MAX_SOLVER_UNKNOWNS = 20
SLACKS = (NOUGHT, NOUGHT, UNIT, UNIT, fmpq(1, 2), fmpq(1, 8), fmpq(1, 100))
STOPS = tuple(map(fmpq, ("1", "1/2", "2", "1/8", "8", "1/100", "40", "0", "-1/8", "-1", "-4", "-40")))
BISECTIONS = 64


def _loose_cells(symbol: Symbol, point: Point) -> list[int]:
    """The positions of the cells that a linear solve may change. Bounded curvature stays as it is."""
    whole = point.values[symbol]
    functions = [member for member in members_of(whole) if type(member) is Polynomial]
    if not functions or not (is_curved(symbol) or symbol.domain != REALS):
        return list(range(len(cells_of(symbol, whole))))
    degrees = [len(monomial) for function in functions for table in function.outputs for monomial in table]
    return [position for position, degree in enumerate(degrees) if degree < 2]


def solve_linear(
    point: Point, symbols: list[Symbol], failing: Demand, others: Sequence[Demand], rng: Random, meter: Meter
) -> Point | None:
    """Change the symbols to meet the failing demand, and all others that are affine in them."""
    system = LinearSystem(rng.choice)
    unknowns, limits = {}, []
    one_cell = rng.random() < 0.15
    for symbol in symbols:
        cells, loose = cells_of(symbol, point.values[symbol]), _loose_cells(symbol, point)
        if not 0 < len(loose) <= MAX_UNKNOWNS:
            return None
        meter.spend(3 * len(cells))
        ends = [] if symbol.arguments else bounds(point.machine(meter), symbol.domain)
        for position in [rng.choice(loose)] if one_cell else loose:
            cells[position] = system.unknown(cells[position])
            limits += [Constraint(relation, cells[position] - end) for relation, end in ends]
        unknowns[symbol] = with_cells(symbol, point.values[symbol], cells)
    reader = Reader(point.changed(unknowns).machine(meter), rng)
    constructed = []
    for demand in (failing, *others):
        system.branched = False
        read = reader.constraints(demand)
        constraints = [constraint for constraint in read if type(constraint.gap) is not Curved]
        if demand is failing and not any(isinstance(gap, Extended) for _, gap in constraints):
            return None
        meter.spend(4 * len(constraints))
        met = [system.require(gap) for relation, gap in constraints if relation == "eq"]
        if reader.faithful and not system.branched and met == [True] * len(read):
            constructed.append(demand)
        limits += [constraint for constraint in constraints if constraint.relation != "eq"]
    _meet_inequalities(system, limits, rng)
    solved = {symbol: map_cells(symbol, whole, system.solved) for symbol, whole in unknowns.items()}
    return point.changed(solved, tuple(constructed))


def _meet_inequalities(system: LinearSystem, limits: list[Constraint], rng: Random) -> None:
    """Each one that is violated becomes an equation, at its edge or a little inside."""
    slack = rng.choice(SLACKS)
    for _ in range(3):
        rng.shuffle(limits)
        for relation, gap in limits:
            present = system.solved(gap)
            if compare(relation, present) is not True:
                edge = relation in ("le", "ge") and type(present) is fmpq
                inside = slack if edge or slack else rng.choice(SLACKS[2:])
                system.require(gap + inside if relation in ("le", "lt") else gap - inside)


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
        if len(seen) >= 3 and not enclosing:
            return None
    stops = sorted(seen)
    brackets = [(a, b) for a, b in zip(stops, stops[1:], strict=False) if sign(seen[a]) != sign(seen[b])]
    if not (brackets and enclosing):
        return None
    low, high = brackets[-1]
    side = sign(seen[low])
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if sign(residual(middle)) == side else (low, middle)
    simple = rational(Fraction(int(high.p), int(high.q)).limit_denominator(1000))
    if residual(simple) == 0:
        return simple
    # Evaluation on the whole ball fails if there is a jump or a pole in it, so the root is really there.
    ball = arb(low).union(arb(high))
    return ball if compare("eq", residual(ball)) is None else None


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
