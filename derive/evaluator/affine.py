"""Numbers that are affine in some unknowns, and linear equations among them.

Evaluating a term with such numbers finds its coefficients, and shows that it is affine at all.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from derive.evaluator.scalars import NOUGHT, UNIT, Extended, Scalar, Truth, Unknown, apply, compare


class Affine(Extended):
    """`value` at the present point, plus a weight times the change of each unknown."""

    __slots__ = ("system", "value", "weights")

    def __init__(self, system: LinearSystem, value: Scalar, weights: dict[int, Scalar]) -> None:
        self.system, self.value, self.weights = system, value, weights

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Extended):
            return Affine(self.system, self.value + other, self.weights)
        if type(other) is not Affine:
            return self._beside(other)
        weights = dict(self.weights)
        for unknown, weight in self.system.lift(other).weights.items():
            weights[unknown] = weights.get(unknown, NOUGHT) + weight
            if weights[unknown] == 0:
                del weights[unknown]
        value = self.value + other.value
        return Affine(self.system, value, weights) if weights else value

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, Extended):
            return self._beside(other)
        if other == 0:
            return NOUGHT
        return Affine(self.system, self.value * other, {u: w * other for u, w in self.weights.items()})

    def _beside(self, other: Extended) -> Scalar:
        return NotImplemented if other.encloses else Curved(self.system)

    def test(self, relation: str) -> Truth:
        self.system.branched = True
        return compare(relation, self.value)

    def apply(self, name: str) -> Scalar:
        if name not in ("abs", "sign"):
            return Curved(self.system).apply(name)
        self.system.branched = True
        return apply("sign", self.value) if name == "sign" else -self if compare("lt", self.value) else self


class Curved(Extended):
    """A number that is not affine in the unknowns. It may still drop out, as a value does from a gradient."""

    __slots__ = ("system",)

    def __init__(self, system: LinearSystem) -> None:
        self.system = system

    def __add__(self, other: Scalar) -> Scalar:
        return NotImplemented if isinstance(other, Extended) and other.encloses else self

    def __mul__(self, other: Scalar) -> Scalar:
        return NOUGHT if other == 0 else self + other

    def test(self, relation: str) -> Truth:
        raise Unknown("the term is not affine")

    def apply(self, name: str) -> Scalar:
        self.system.branched = True
        return self


class LinearSystem:
    """Gaussian elimination, one equation at a time. An unknown that is not solved for keeps its value."""

    def __init__(self, pick: Callable[[list[int]], int] = min) -> None:
        self.branched = False  # whether some term is affine, or defined, only near the present point
        self._pick = pick
        self._size = 0
        self._changes: dict[int, Scalar] = {}  # of each pivot, in terms of the unknowns that are still free

    def unknown(self, value: Scalar) -> Affine:
        self._size += 1
        return Affine(self, value, {self._size - 1: UNIT})

    def lift(self, x: Scalar) -> Affine:
        if not isinstance(x, Extended):
            return Affine(self, x, {})
        if type(x) is not Affine or x.system is not self:
            raise Unknown("the term is not affine")
        return x

    def _substituted(self, x: Scalar, changes: dict[int, Scalar]) -> Affine:
        x = self.lift(x)
        total = Affine(self, x.value, {u: w for u, w in x.weights.items() if u not in changes})
        return self.lift(sum((changes[u] * w for u, w in x.weights.items() if u in changes), total))

    def solved(self, x: Scalar) -> Scalar:
        """The value of x at the solution so far."""
        return self._substituted(x, self._changes).value

    def require(self, x: Scalar) -> Truth:
        """Add the equation x = 0. True means that the solution meets it, also if it is only enclosed."""
        x = self._substituted(x, self._changes)
        exact = [u for u, weight in x.weights.items() if type(weight) is fmpq]
        usable = exact or [u for u, weight in x.weights.items() if type(weight) is arb and weight != 0]
        if not usable:
            return None if x.weights else compare("eq", x.value)
        pivot = self._pick(usable)
        rest = Affine(self, x.value, {u: w for u, w in x.weights.items() if u != pivot})
        change = {pivot: rest * (-1 / x.weights[pivot])}
        self._changes = {u: self._substituted(old, change) for u, old in self._changes.items()} | change
        return True
