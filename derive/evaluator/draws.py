"""Draw values that meet a symbol's declaration."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import cycle, islice, product
from random import Random
from typing import Any

from flint import fmpq

from derive.evaluator.domains import admits, contains, end_value
from derive.evaluator.functions import polynomial
from derive.evaluator.machine import Machine
from derive.evaluator.matrices import (
    Value,
    add,
    as_matrix,
    multiply,
    shaped,
)
from derive.evaluator.objects import Distribution, Family, Member
from derive.evaluator.patterns import orthonormal, patterned, rotation, square
from derive.evaluator.plans import SHARES, Pattern, Plan
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar, Unknown, count, rational
from derive.evaluator.spans import integer_ends
from derive.terms import REALS, SCALAR, Domain, Symbol

MAX_OUTCOMES = 256
LARGE = 400  # a matrix with more entries repeats a few numbers


@dataclass(frozen=True, slots=True)
class Hints:
    """What the formulas say about which values are worth drawing."""

    sizes: dict[Symbol, int]  # the symbols that fix a shape or a range, each with its least value
    independent: dict[Symbol, frozenset[Symbol]]  # each with those that are named beside it
    properties: dict[Symbol, frozenset[str]]
    constrained: frozenset[Symbol]  # the symbols of which something is asked for all real values
    assumed: frozenset[Symbol]  # those of which anything is asked
    constants: Callable[[], list[fmpq]]


class Drawer:
    """Draws by one plan. `machine` holds the values that declarations may mention."""

    def __init__(self, plan: Plan, hints: Hints, rng: Random, die: tuple[fmpq, ...]) -> None:
        self.plan, self.hints, self.rng, self.die = plan, hints, rng, die
        self.numbers = plan.numbers + tuple(hints.constants()) * 2 if plan.notable else plan.numbers
        self.outcomes = 1
        self.reach = 0  # how far beyond the plan integers go, once small ones have failed

    def draw(self, machine: Machine, symbol: Symbol, pattern: Pattern | None = None) -> Any:
        """A value that the declaration certainly admits."""
        if pattern is None:
            special = self.plan.special and self.rng.random() < self.plan.special
            pattern = self.rng.choice(self.plan.patterns) if special else "free"
            if symbol.random and symbol.ranges and self.rng.random() < 0.6:
                pattern = "alike"
            if symbol.arguments and symbol in self.hints.constrained:
                pattern = self.rng.choice(("sparse", "sparse", "definite", "free", pattern))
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
            members = patterned(self.rng, members, pattern, axes[-1])
        elif members and pattern == "unit" and not (symbol.random or symbol.arguments):
            members = orthonormal(self.rng, members)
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
            return polynomial(self, machine, symbol, pattern)
        if not symbol.random:
            return self._value(machine, symbol, pattern)
        stride, length = 1, max(self.outcomes, len(self.die))
        if symbol in self.hints.independent:
            stride, length = self._throw(machine, symbol), len(self.die)
        self.outcomes = max(self.outcomes, stride * length)
        if self.outcomes > MAX_OUTCOMES:
            raise Unknown("there are too many outcomes")
        values = [
            self._value(machine, symbol, "free" if pattern == "alike" else pattern) for _ in range(length)
        ]
        # A mean of zero meets many hypotheses, but hides every slip in a term that it multiplies.
        may_centre = symbol.domain == REALS and (symbol in self.hints.assumed or self.plan.special)
        if length == len(self.die) and may_centre and self.rng.random() < 0.5:
            mean = reduce(add, map(multiply, values, self.die))
            values = [add(value, multiply(mean, -UNIT)) for value in values]
        return Distribution(stride, values[:1] * length if pattern == "constant" else values)

    def _throw(self, machine: Machine, symbol: Symbol) -> int:
        """A new throw, or at times that of a variable from which this one need not be independent."""
        drawn = {one: whole for one, whole in machine.values.items() if type(whole) is Distribution}
        taken = [drawn[one].stride for one in drawn if one in self.hints.independent[symbol]]
        shared = [
            drawn[one].stride
            for one in drawn
            if one in self.hints.independent and drawn[one].stride not in taken
        ]
        return (
            self.rng.choice(shared)
            if shared and not symbol.ranges and self.rng.random() < 0.5
            else self.outcomes
        )

    def _value(self, machine: Machine, symbol: Symbol, pattern: Pattern) -> Value:
        rows, columns = machine.size(symbol.shape)
        entries = [self.number(machine, symbol.domain) for _ in range(min(rows * columns, LARGE))]
        if rows * columns > LARGE:
            entries, pattern = (
                list(islice(cycle(entries), rows * columns)),
                "constant" if symbol.properties else "free",
            )
        properties = symbol.properties | self.hints.properties.get(symbol, frozenset())
        if rows == columns and (properties or (rows > 1 and pattern in ("definite", "symmetric"))):
            return square(self.rng, shaped(rows, columns, entries), properties or {pattern}, pattern)
        if pattern == "unit" and rows > 1 and columns > 1:
            basis = as_matrix(rotation(self.rng, max(rows, columns)))
            return shaped(rows, columns, [x for i in range(rows) for x in basis.row(i)[:columns]])
        if pattern == "free" or (symbol.ranges and len(entries) == 1 and pattern != "zero"):
            return shaped(rows, columns, entries)
        return shaped(
            rows, columns, patterned(self.rng, entries, pattern, range(columns if columns > 1 else rows))
        )


def _like(member: Member, model: Member) -> Member:
    """The model again. A random variable copies its distribution, and keeps its own throws."""
    return Distribution(member.stride, model.values) if type(member) is Distribution else model
