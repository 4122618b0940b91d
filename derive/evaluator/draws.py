"""Draw values that meet a symbol's declaration."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations_with_replacement, product
from random import Random
from typing import Any

from flint import fmpq

from derive.evaluator.domains import admits, contains, curvature_limits, end_value, may_rise
from derive.evaluator.machine import Machine
from derive.evaluator.matrices import (
    Value,
    add,
    as_matrix,
    diagonal_matrix,
    entries_of,
    identity,
    inner,
    multiply,
    shaped,
    transpose,
)
from derive.evaluator.objects import SYMMETRIC, Distribution, Family, Member, Monomial, Polynomial, is_curved
from derive.evaluator.operations import larger
from derive.evaluator.plans import PATTERNS, Pattern, Plan
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar, Unknown, count, rational
from derive.evaluator.spans import integer_ends
from derive.terms import REALS, SCALAR, Domain, Symbol

MAX_OUTCOMES = 256
SHARES = tuple(
    fmpq(p, q) for p, q in ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 10), (9, 10), (1, 50), (49, 50))
)


@dataclass(frozen=True, slots=True)
class Hints:
    """What the formulas say about which values are worth drawing."""

    sizes: dict[Symbol, int]  # the symbols that fix a shape or a range, each with its least value
    independent: frozenset[Symbol]
    properties: dict[Symbol, frozenset[str]]
    constants: Callable[[], list[fmpq]]


class Drawer:
    """Draws by one plan. `machine` holds the values that declarations may mention."""

    def __init__(self, plan: Plan, hints: Hints, rng: Random, faces: int) -> None:
        self.plan, self.hints, self.rng, self.faces = plan, hints, rng, faces
        self.numbers = plan.numbers + tuple(hints.constants()) * 2 if plan.notable else plan.numbers
        self.outcomes = 1
        self.reach = 0  # how far beyond the plan integers go, once small ones have failed

    def draw(self, machine: Machine, symbol: Symbol, pattern: Pattern | None = None) -> Any:
        """A value that the declaration certainly admits."""
        if pattern is None:
            special = self.plan.special and self.rng.random() < self.plan.special
            pattern = self.rng.choice(PATTERNS) if special else "free"
            if symbol.random and symbol.ranges and self.rng.random() < 0.4:
                pattern = "alike"
        for attempt in (pattern, "free", "free", "unit"):
            outcomes = self.outcomes
            whole = self._whole(machine, symbol, attempt)
            if admits(machine, symbol, whole) is True:
                return whole
            self.outcomes = outcomes
        raise Unknown(f"no value of {symbol.name} was found")

    def number(self, machine: Machine, domain: Domain) -> Scalar:
        if domain is REALS:
            return self.rng.choice(self.numbers)
        if domain.values:
            return rational(self.rng.choice(domain.values))
        if domain.integer:
            return self._integer(machine, domain)
        low, high = end_value(machine, domain.low), end_value(machine, domain.high)
        x = self.rng.choice(self.numbers)
        if low is not None and high is not None:
            if contains(machine, domain, x) and self.rng.random() < 0.7:
                return x
            ends = [fmpq(k) for k, is_open in enumerate((domain.low_open, domain.high_open)) if not is_open]
            return low + (high - low) * self.rng.choice([*SHARES, *ends, *ends])
        if contains(machine, domain, x):
            return x
        gap = abs(x) if x != 0 or not (domain.low_open or domain.high_open) else UNIT
        return low + gap if high is None else high - gap

    def _integer(self, machine: Machine, domain: Domain) -> Scalar:
        low, high = integer_ends(machine, domain)
        x = self.rng.choice(self.numbers)
        if x.q == 1 and (self.plan.notable or x > 7) and contains(machine, domain, x):
            return x
        width = self.plan.largest + 1 + self.reach
        if low is not None and high is not None:
            return fmpq(self.rng.randint(count(low), count(max(low, high))))
        if low is None and high is None:
            return fmpq(self.rng.randint(-width, width))
        step = self.rng.randint(self.plan.smallest - 1 if not self.reach else 0, width)
        return high - step if low is None else low + step

    def _size(self, machine: Machine, symbol: Symbol) -> Scalar:
        low, _ = integer_ends(machine, symbol.domain)
        size = fmpq(
            self.rng.randint(self.plan.smallest if not self.reach else 1, self.plan.largest + self.reach)
        )
        if self.reach and self.plan.notable:
            size = fmpq(self.rng.choice(self.numbers).floor())
        size = max(size, fmpq(self.hints.sizes[symbol]), NOUGHT if low is None else low)
        return size if contains(machine, symbol.domain, size) else self.number(machine, symbol.domain)

    def _whole(self, machine: Machine, symbol: Symbol, pattern: Pattern) -> Any:
        if symbol in self.hints.sizes and not symbol.ranges:
            return self._size(machine, symbol)
        member = partial(self._member, machine, symbol, pattern)
        if not symbol.ranges:
            return member()
        first = tuple(count(machine.value(axis.low)) for axis in symbol.ranges)
        highs = [end_value(machine, axis.high) for axis in symbol.ranges]
        length = self.plan.largest + (self.plan.rules != "none" and len(first) == 1) + self.rng.randint(0, 1)
        last = tuple(
            low + length if high is None else count(high) for low, high in zip(first, highs, strict=True)
        )
        axes = [range(low, high + 1) for low, high in zip(first, last, strict=True)]
        machine.meter.spend(reduce(int.__mul__, (max(axis.stop - axis.start, 0) for axis in axes)))
        indices = list(product(*axes))
        members = [member() for _ in indices]
        if members and pattern in ("constant", "alike", "zero"):
            members = [_like(one, members[0]) for one in members]
        elif members and symbol.shape == SCALAR and not (symbol.random or symbol.arguments):
            members = self._patterned(members, pattern, axes[-1])
        elif members and pattern == "unit" and not (symbol.random or symbol.arguments):
            members = self._orthonormal(members)
        endless = tuple(high is None for high in highs)
        period = 1 if symbol in self.hints.independent or len(first) > 1 else self.plan.period
        if any(endless) and members and (symbol in self.hints.independent or self.rng.random() < 0.3):
            members[-1] = self._settled(machine, symbol, members[-1])
        return Family(first, last, endless, dict(zip(indices, members, strict=True)), period)

    def _settled(self, machine: Machine, symbol: Symbol, member: Member) -> Member:
        """A last member that repeats without harm: it is not random, and is zero if it may be."""
        if symbol.arguments:
            return member
        value = member.values[0] if type(member) is Distribution else member
        zero = multiply(value, NOUGHT)
        value = zero if admits(machine, symbol, zero) is True else value
        return (
            Distribution(member.stride, [value] * len(member.values))
            if type(member) is Distribution
            else value
        )

    def _member(self, machine: Machine, symbol: Symbol, pattern: Pattern) -> Member:
        if symbol.arguments:
            return self._function(machine, symbol, pattern)
        if not symbol.random:
            return self._value(machine, symbol, pattern)
        stride, length = 1, max(self.outcomes, self.faces)
        if symbol in self.hints.independent:
            stride, length = self.outcomes, self.faces
        self.outcomes = stride * length
        if self.outcomes > MAX_OUTCOMES:
            raise Unknown("there are too many outcomes")
        values = [
            self._value(machine, symbol, "free" if pattern == "alike" else pattern) for _ in range(length)
        ]
        return Distribution(stride, values[:1] * length if pattern == "constant" else values)

    def _value(self, machine: Machine, symbol: Symbol, pattern: Pattern) -> Value:
        rows, columns = machine.size(symbol.shape)
        entries = [self.number(machine, symbol.domain) for _ in range(rows * columns)]
        properties = symbol.properties | self.hints.properties.get(symbol, frozenset())
        if rows == columns and (properties or (rows > 1 and pattern in ("definite", "symmetric"))):
            return self._square(shaped(rows, columns, entries), properties or {pattern}, pattern)
        if pattern == "unit" and rows > 1 and columns > 1:
            rotation = as_matrix(self._rotation(max(rows, columns)))
            return shaped(rows, columns, [x for i in range(rows) for x in rotation.row(i)[:columns]])
        if pattern == "free" or (symbol.ranges and len(entries) == 1 and pattern != "zero"):
            return shaped(rows, columns, entries)
        return shaped(
            rows, columns, self._patterned(entries, pattern, range(columns if columns > 1 else rows))
        )

    def _patterned(self, entries: list[Scalar], pattern: Pattern, row: range) -> list[Scalar]:
        if pattern in ("zero", "constant"):
            return [NOUGHT if pattern == "zero" else entries[0]] * len(entries)
        rows = [entries[i : i + len(row)] for i in range(0, len(entries), len(row))]
        if pattern == "unit":
            rows = [as_matrix(self._rotation(len(row))).row(0) for _ in rows]
        elif pattern == "simplex":
            rows = [[abs(x) if x != 0 else UNIT for x in one] for one in rows]
            rows = [[x / sum(one) for x in one] for one in rows]
        elif pattern == "sparse":
            rows = [self.rng.sample([UNIT] + [NOUGHT] * (len(row) - 1), len(row)) for _ in rows]
        return [x for one in rows for x in one]

    def _orthonormal(self, members: list[Value]) -> list[Value]:
        rows, columns, _ = as_matrix(members[0])
        if rows > 1 and columns > 1:
            return members
        rotation = as_matrix(self._rotation(rows * columns))
        return [shaped(rows, columns, rotation.row(i % rotation.rows)) for i in range(len(members))]

    def _rotation(self, size: int) -> Value:
        """A rational orthogonal matrix: a reflection with some of its columns negated."""
        normal = [fmpq(self.rng.randint(-2, 2)) for _ in range(size)]
        length = inner(normal, normal)
        mirror = shaped(
            size, size, [-2 * a * b / length if length else NOUGHT for a in normal for b in normal]
        )
        signs = diagonal_matrix([self.rng.choice((UNIT, -UNIT)) for _ in range(size)])
        return multiply(add(identity(size), mirror), signs)

    def _square(self, value: Value, properties: frozenset[str] | set[str], pattern: Pattern) -> Value:
        size, _, entries = as_matrix(value)
        spectrum = entries[:size] if pattern not in ("zero", "constant") else entries[:1] * size
        positive = bool(properties & {"positive_definite", "positive_semidefinite", "definite"})
        if "orthogonal" in properties:
            if not properties & (SYMMETRIC | {"diagonal"}):
                return self._rotation(size)
            spectrum = [UNIT if x >= 0 else -UNIT for x in spectrum]
        if properties & {"positive_definite", "invertible", "definite"}:
            spectrum = [x if x != 0 else UNIT for x in spectrum]
        elif pattern in ("zero", "sparse"):
            spectrum = [NOUGHT, *spectrum[1:]] if pattern == "sparse" else [NOUGHT] * size
        scales = diagonal_matrix([abs(x) for x in spectrum] if positive else spectrum)
        if "diagonal" in properties or pattern in ("constant", "zero"):
            return scales
        if "orthogonal" in properties or pattern == "unit":
            basis = self._rotation(size)
        elif positive or properties & SYMMETRIC:
            steps = [
                fmpq(self.rng.randint(-1, 2) if j < i else int(i == j))
                for i in range(size)
                for j in range(size)
            ]
            basis = shaped(size, size, steps)
        else:
            return value
        return multiply(multiply(basis, scales), transpose(basis))

    def _function(self, machine: Machine, symbol: Symbol, pattern: Pattern) -> Polynomial:
        inputs = sum(rows * columns for rows, columns in map(machine.size, symbol.arguments))
        rows, columns = machine.size(symbol.shape)
        machine.meter.spend(rows * columns * inputs**2)
        outputs = [self._coefficients(machine, symbol, inputs, pattern) for _ in range(rows * columns)]
        return Polynomial(inputs, rows, columns, outputs)

    def _coefficients(
        self, machine: Machine, symbol: Symbol, inputs: int, pattern: Pattern
    ) -> dict[Monomial, Scalar]:
        number, places = partial(self.number, machine, REALS), range(inputs)
        flat = pattern in ("zero", "constant")
        table: dict[Monomial, Scalar] = {(): self.number(machine, symbol.domain)}
        if symbol.domain != REALS:
            return table | {(i, i): abs(number()) for i in places if may_rise(symbol.domain) and not flat}
        table |= {(i,): NOUGHT if flat else number() for i in places}
        pairs = list(combinations_with_replacement(places, 2))
        if is_curved(symbol) or pattern in ("definite", "unit", "simplex"):
            lows, highs = curvature_limits(machine, symbol)
            hessian = entries_of(self._curvature(machine, inputs, lows or [NOUGHT], highs, flat))
            table |= {(i, j): hessian[i * inputs + j] / (2 if i == j else 1) for i, j in pairs}
            steep = not (highs or flat or self.plan.solver) and self.rng.random() < 0.4
            return table | ({(self.rng.choice(places),) * 4: UNIT} if steep else {})
        if flat or pattern in ("sparse", "symmetric"):
            return table
        table |= {pair: number() for pair in pairs}
        degrees = () if self.plan.solver or pattern == "alike" else (3, 3, 4)[: self.rng.randint(1, 3)]
        return table | {tuple(sorted(self.rng.choices(places, k=degree))): number() for degree in degrees}

    def _curvature(
        self, machine: Machine, size: int, lows: list[Scalar], highs: list[Scalar], flat: bool
    ) -> Value:
        """A symmetric matrix whose eigenvalues are within the limits, and often at them."""
        low = reduce(larger, lows)
        shares = (NOUGHT, UNIT, UNIT, *SHARES[:5])
        spectrum = [
            low + ((highs[0] - low) * self.rng.choice(shares) if highs else abs(self.number(machine, REALS)))
            for _ in range(size)
        ]
        basis = self._rotation(size)
        scales = diagonal_matrix([larger(low, NOUGHT)] * size if flat else spectrum)
        return multiply(multiply(basis, scales), transpose(basis))


def _like(member: Member, model: Member) -> Member:
    """The model again. A random variable copies its distribution, and keeps its own throws."""
    return Distribution(member.stride, model.values) if type(member) is Distribution else model
