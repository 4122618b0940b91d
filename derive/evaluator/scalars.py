"""Arithmetic on scalars: exact rationals, balls that enclose a real number, and extended numbers.

A result stays rational wherever it can. A comparison of balls that overlap gives None.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz

from derive.build import COMPARISONS, OPPOSITES

Scalar = Any  # fmpq, arb or Extended
Truth = Any  # True, False, None where balls cannot decide, or a formula for the solver

PRECISION = 160
MAX_EXACT_BITS = 8192  # a longer rational goes on as a ball
TIE_WIDTH = 1e-9  # balls that are wider than this, for their size, say nothing by overlapping
MAX_COUNT = 100_000  # the largest argument of a factorial or a binomial
NOUGHT, UNIT, HALF = fmpq(0), fmpq(1), fmpq(1, 2)

# While this is set, irrational values are named for the solver, so that equal ones are seen to be equal.
IRRATIONALS: ContextVar[Callable[[str, Scalar, arb], Scalar] | None] = ContextVar("irrationals", default=None)


class Undefined(ArithmeticError):
    """The term has no value at this point."""


class OutOfRange(Undefined):
    """An index is outside its range."""


class Kink(Undefined):
    """A derivative passes through a corner. The whole may still be differentiable, as x|x| is."""


class Tie(Undefined):
    """The best is taken at several places."""


class Unknown(ArithmeticError):
    """The evaluator cannot tell what the value is, or whether there is one."""


class Extended:
    """A number that carries more than its value. A subclass gives `+`, `*`, `apply` and `test`."""

    __slots__ = ()
    encloses = False  # whether its parts may be extended numbers of another kind

    def __add__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def __mul__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def apply(self, name: str) -> Scalar:
        """The named function of this number, which may be `reciprocal`."""
        raise NotImplementedError

    def test(self, relation: str) -> Truth:
        """Does this number stand in the relation to zero?"""
        raise NotImplementedError

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        """A power whose base or exponent is this number, and whose exponent is no known integer."""
        try:
            return apply("exp", exponent * apply("log", base))
        except Undefined as error:
            raise Kink from error

    def __radd__(self, other: Scalar) -> Scalar:
        return self + other

    def __rmul__(self, other: Scalar) -> Scalar:
        return self * other

    def __neg__(self) -> Scalar:
        return self * -UNIT

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def midpoint(x: Scalar) -> fmpq:
    if type(x) is fmpq:
        return x
    mantissa, exponent = finite(x).mid().man_exp()
    if abs(exponent) > MAX_EXACT_BITS:
        raise Unknown("a number is too large")
    return mantissa * fmpq(2) ** int(exponent)


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Unknown("a number is too large")
    return ball


def capped(x: Any) -> Any:
    return arb(x) if type(x) is fmpq and x.height_bits() > MAX_EXACT_BITS else x


def compare(relation: str, left: Scalar, right: Scalar = NOUGHT) -> Truth:
    if type(left) is fmpq and type(right) is fmpq:
        return COMPARISONS[relation](left, right)
    if left is right and type(left) is arb:
        return relation in ("eq", "le", "ge")
    gap = left - right
    if isinstance(gap, Extended):
        return gap.test(relation)
    if COMPARISONS[relation](gap, 0):
        return True
    if COMPARISONS[OPPOSITES[relation]](gap, 0):
        return False
    scale = abs(left.mid()) if type(left) is arb else 0
    if not gap.rad() < TIE_WIDTH * (1 + scale):
        raise Unknown("too much precision was lost")
    return None


def certain(truth: Truth) -> bool:
    if truth is True or truth is False:
        return truth
    raise Unknown("a comparison is undecided")


def sign(x: Scalar) -> int:
    return 1 if certain(compare("gt", x)) else -1 if certain(compare("lt", x)) else 0


def whole(x: Scalar) -> int | None:
    """The integer that x is, or None if it is certainly none."""
    if type(x) is arb:
        if not finite(x).contains_integer():
            return None
        x = midpoint(x) if x.is_exact() else x
    if type(x) is not fmpq:
        raise Unknown("a number may be an integer")
    return int(x.p) if x.q == 1 else None


def is_whole(x: Scalar) -> bool:
    return type(x) is fmpq and x.q == 1


def count(x: Scalar) -> int:
    """The integer that x has to be."""
    value = whole(x)
    if value is None:
        raise Undefined("an integer is needed")
    return value


def reciprocal(x: Scalar) -> Scalar:
    if isinstance(x, Extended):
        return x.apply("reciprocal")
    if not certain(compare("ne", x)):
        raise Undefined("division by zero")
    return 1 / x


def _irrational(name: str, x: Scalar, ball: arb) -> Scalar:
    naming = IRRATIONALS.get()
    return naming(name, x, finite(ball)) if naming else finite(ball)


def pi() -> Scalar:
    return _irrational("pi", NOUGHT, arb.pi())


def _exact_root(x: Scalar, order: int) -> fmpq | None:
    if type(x) is not fmpq or order > 64:
        return None
    root = fmpq(x.p.root(order), x.q.root(order))
    return root if root**order == x else None


def _sqrt(x: Scalar) -> Scalar:
    if not certain(compare("ge", x)):
        raise Undefined("the root of a negative number")
    root = _exact_root(x, 2)
    return _irrational("sqrt", x, arb(x).sqrt()) if root is None else root


def _log(x: Scalar) -> Scalar:
    if not certain(compare("gt", x)):
        raise Undefined("the logarithm of a number that is not positive")
    return NOUGHT if x == 1 else _irrational("log", x, arb(x).log())


def _floor(x: Scalar) -> Scalar:
    value = x.floor() if type(x) is fmpq else count(x.floor())
    return fmpq(value)


def _natural(x: Scalar) -> int:
    value = count(x)
    if value < 0:
        raise Undefined("a natural number is needed")
    if value > MAX_COUNT:
        raise Unknown("a number is too large")
    return value


def _factorial(x: Scalar) -> Scalar:
    return capped(fmpq(fmpz.fac_ui(fmpz(_natural(x)))))


def _gamma(x: Scalar) -> Scalar:
    return _factorial(x - 1) if is_whole(x) else _irrational("gamma", x, arb(x).gamma())


def _entire(name: str, method: Callable[[arb], arb], at_zero: fmpq) -> Callable[[Scalar], Scalar]:
    return lambda x: at_zero if x == 0 else _irrational(name, x, method(arb(x)))


FUNCTIONS: dict[str, Callable[[Scalar], Scalar]] = {
    "reciprocal": reciprocal,
    "sqrt": _sqrt,
    "log": _log,
    "abs": abs,
    "sign": lambda x: fmpq(sign(x)),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "factorial": _factorial,
    "gamma": _gamma,
    "digamma": lambda x: finite(arb(x).digamma()),
    "exp": _entire("exp", arb.exp, UNIT),
    "sin": _entire("sin", arb.sin, NOUGHT),
    "cos": _entire("cos", arb.cos, UNIT),
    "arctan": _entire("arctan", arb.atan, NOUGHT),
    "erf": _entire("erf", arb.erf, NOUGHT),
}


def apply(name: str, x: Scalar) -> Scalar:
    return x.apply(name) if isinstance(x, Extended) else FUNCTIONS[name](x)


def binomial(top: Scalar, bottom: Scalar) -> Scalar:
    n, k = _natural(top), count(bottom)
    return capped(fmpq(fmpz.bin_uiui(n, k))) if 0 <= k <= n else NOUGHT


def repeated(times: Callable[[Any, Any], Any], base: Any, exponent: int) -> Any:
    """A positive power, by squaring."""
    if exponent.bit_length() > 64:
        raise Unknown("a number is too large")
    result = base
    for bit in bin(exponent)[3:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, base)
    return result


def integer_power(base: Scalar, exponent: int) -> Scalar:
    if exponent <= 0:
        return integer_power(reciprocal(base), -exponent) if exponent else UNIT
    if type(base) is fmpq and base.height_bits() * exponent <= MAX_EXACT_BITS:
        return base**exponent
    if type(base) is fmpq and base in (0, 1, -1):
        return base ** (2 + exponent % 2)
    return repeated(lambda a, b: capped(a * b), base, exponent)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if isinstance(exponent, Extended):
        return exponent.power(base, exponent)
    if is_whole(exponent):
        return integer_power(base, int(exponent.p))
    if isinstance(base, Extended):
        return base.power(base, exponent)
    side = sign(base)
    if side < 0 or (side == 0 and sign(exponent) <= 0):
        return integer_power(base, count(exponent))
    if side == 0:
        return NOUGHT
    if type(exponent) is fmpq:
        order = int(exponent.q)
        root = _sqrt(base) if order == 2 else _exact_root(base, order)
        if root is not None:
            return integer_power(root, int(exponent.p))
    return apply("exp", exponent * _log(base))
