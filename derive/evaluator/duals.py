"""Dual numbers, for derivatives by forward mode. They nest, which gives derivatives of any order."""

from collections.abc import Callable

from derive.evaluator.scalars import (
    HALF,
    NOUGHT,
    UNIT,
    Extended,
    Kink,
    Scalar,
    Truth,
    Unknown,
    apply,
    compare,
    pi,
    power,
    reciprocal,
)
from derive.evaluator.smt import Condition

# The slope of each function, from its argument x and its value y.
SLOPES: dict[str, Callable[[Scalar, Scalar], Scalar]] = {
    "reciprocal": lambda x, y: -y * y,
    "exp": lambda x, y: y,
    "log": lambda x, y: reciprocal(x),
    "sqrt": lambda x, y: HALF * reciprocal(y),
    "abs": lambda x, y: apply("sign", x),
    "sign": lambda x, y: NOUGHT,
    "floor": lambda x, y: NOUGHT,
    "ceil": lambda x, y: NOUGHT,
    "sin": lambda x, y: apply("cos", x),
    "cos": lambda x, y: -apply("sin", x),
    "arctan": lambda x, y: reciprocal(UNIT + x * x),
    "erf": lambda x, y: apply("exp", -x * x) * reciprocal(HALF * apply("sqrt", pi())),
    "gamma": lambda x, y: y * apply("digamma", x),
}


class Dual(Extended):
    """`value + slope * e`. Each enclosing derivative has its own e, and the innermost has the top `level`."""

    __slots__ = ("level", "value", "slope")
    encloses = True

    def __init__(self, level: int, value: Scalar, slope: Scalar) -> None:
        self.level, self.value, self.slope = level, value, slope

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) is not Dual or other.level < self.level:
            return Dual(self.level, self.value + other, self.slope)
        if other.level > self.level:
            return other + self
        return Dual(self.level, self.value + other.value, self.slope + other.slope)

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is not Dual or other.level < self.level:
            return Dual(self.level, self.value * other, self.slope * other)
        if other.level > self.level:
            return other * self
        return Dual(self.level, self.value * other.value, self.value * other.slope + self.slope * other.value)

    def apply(self, name: str) -> Scalar:
        if name not in SLOPES:
            raise Unknown(f"no derivative of {name}")
        value = apply(name, self.value)
        if name in ("sqrt", "abs", "sign"):
            _avoid_zero(self.value)
        if name in ("floor", "ceil"):
            _avoid_zero(self.value - value)
        return Dual(self.level, value, SLOPES[name](self.value, value) * self.slope)

    def test(self, relation: str) -> Truth:
        _avoid_zero(self.value)
        return compare(relation, self.value)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if exponent is self:
            return super().power(base, exponent)
        value = power(self.value, exponent)
        _avoid_zero(self.value)
        return Dual(self.level, value, exponent * power(self.value, exponent - UNIT) * self.slope)


def _avoid_zero(x: Scalar) -> None:
    apart = compare("ne", x)
    if isinstance(apart, Condition):
        apart.script.need(apart)
    elif apart is None:
        raise Unknown("a derivative is taken close to a corner")
    elif not apart:
        raise Kink("a derivative is taken at a corner")


def parts(x: Scalar, level: int) -> tuple[Scalar, Scalar]:
    """The value of x, and its slope at this level."""
    return (x.value, x.slope) if type(x) is Dual and x.level == level else (x, NOUGHT)
