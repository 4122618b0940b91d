"""Mend a point by solving the demands that are affine in some of its symbols."""

from collections.abc import Sequence
from itertools import compress
from random import Random

from flint import fmpq

from derive.evaluator.affine import Curved, LinearSystem
from derive.evaluator.constraints import Constraint, Reader
from derive.evaluator.domains import bounds
from derive.evaluator.machine import Meter
from derive.evaluator.objects import Polynomial, cells_of, is_curved, map_cells, members_of, with_cells
from derive.evaluator.points import Demand, Point
from derive.evaluator.quantifiers import is_certain
from derive.evaluator.scalars import NOUGHT, UNIT, Extended, Truth, compare
from derive.evaluator.smt import all_of, implies
from derive.terms import REALS, Op, Symbol, Term
from derive.walk import subterms

MAX_UNKNOWNS = 200
SLACKS = (NOUGHT, NOUGHT, UNIT, UNIT, fmpq(1, 2), fmpq(1, 8), fmpq(1, 100))


def _loose_cells(symbol: Symbol, point: Point) -> list[int]:
    """The positions of the cells that a linear solve may change. Bounded curvature stays as it is."""
    whole = point.values[symbol]
    functions = [member for member in members_of(whole) if type(member) is Polynomial]
    if not functions or not (is_curved(symbol) or symbol.domain != REALS):
        return list(range(len(cells_of(symbol, whole))))
    degrees = [len(monomial) for function in functions for table in function.outputs for monomial in table]
    return [position for position, degree in enumerate(degrees) if degree < 2]


def solve_linear(
    point: Point,
    symbols: Sequence[Symbol],
    failing: Demand,
    others: Sequence[Demand],
    rng: Random,
    meter: Meter,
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
        if reader.faithful and not system.branched and len(met) == len(read) and False not in met:
            settled = None not in met or _follows(point, symbols, demand, met, rng, meter)
            constructed += [demand] * settled
        limits += [constraint for constraint in constraints if constraint.relation != "eq"]
    _meet_inequalities(system, limits, rng)
    solved = {symbol: map_cells(symbol, whole, system.solved) for symbol, whole in unknowns.items()}
    return point.changed(solved, tuple(constructed))


def _follows(
    point: Point, symbols: Sequence[Symbol], demand: Demand, met: list[Truth], rng: Random, meter: Meter
) -> bool:
    """Do the equations that were solved imply those that only tie with them, as repeated ones do?"""
    machine = point.machine(meter)

    def question() -> Truth:
        assert machine.script
        unknown = machine.script.unknown
        machine.values |= {
            symbol: map_cells(symbol, point.values[symbol], lambda _: unknown()) for symbol in symbols
        }
        reader = Reader(machine, rng)
        truths = [compare("eq", gap) for _, gap in reader.constraints(demand)]
        whole = reader.faithful and len(truths) == len(met)
        return whole and implies(all_of(compress(truths, met)), all_of(truths))

    return not (point.rules or _branches(demand.statement)) and is_certain(machine, question)


def _branches(statement: Term) -> bool:
    return any(
        isinstance(part, Op) and part.name in ("or", "not", "implies", "iff") for part in subterms(statement)
    )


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
