"""Proper integrals: exact for a polynomial, and otherwise enclosed by Arb's rigorous quadrature."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from flint import acb, arb, fmpq, fmpq_mat

from derive.evaluator.domains import end_value
from derive.evaluator.duals import Dual, parts
from derive.evaluator.matrices import Value, add, multiply
from derive.evaluator.scalars import (
    HALF,
    UNIT,
    Extended,
    Scalar,
    Truth,
    Undefined,
    Unknown,
    compare,
    finite,
)
from derive.terms import SCALAR, Apply, Bind, Num, Op, Symbol, Term, Var
from derive.walk import free_symbols

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

MAX_DEGREE = 24
TOLERANCE, SLIVER = 2.0**-40, 2.0**-50
ENTIRE = {"exp": acb.exp, "sin": acb.sin, "cos": acb.cos, "erf": acb.erf, "reciprocal": lambda z: 1 / z}


class Region(Extended):
    """A complex ball around a piece of the path. With `analytic`, a result must be holomorphic on it."""

    __slots__ = ("ball", "analytic")

    def __init__(self, ball: acb, analytic: bool) -> None:
        self.ball, self.analytic = ball, analytic

    def __add__(self, other: Scalar) -> Scalar:
        return NotImplemented if type(other) is Dual else Region(self.ball + _ball(other), self.analytic)

    def __mul__(self, other: Scalar) -> Scalar:
        return NotImplemented if type(other) is Dual else Region(self.ball * _ball(other), self.analytic)

    def test(self, relation: str) -> Truth:
        if not self.ball.real != 0:
            raise Unknown("the integrand may jump here")
        return compare(relation, self.ball.real)

    def apply(self, name: str) -> Scalar:
        z, real = self.ball, self.ball.real
        if name in ENTIRE:
            return Region(ENTIRE[name](z), self.analytic)
        if name in ("sqrt", "log") and real > 0:
            return Region(getattr(z, name)(), self.analytic)
        if name == "arctan" and abs(z.imag) < 1:
            return Region(z.atan(), self.analytic)
        if name == "abs":
            return Region(z.real_abs(analytic=self.analytic), self.analytic)
        if name == "sign":
            return UNIT if self.test("gt") else -UNIT
        if name == "sqrt" and not (self.analytic or real < 0):
            # At an end of the path, where the root starts from zero.
            return Region(acb(arb(0).union(real.upper().sqrt())), False)
        raise Unknown("the integrand may not be analytic here")

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if type(exponent) is fmpq and exponent.q == 2 and exponent > 0:
            return Region(self.apply("sqrt").ball ** int(exponent.p), self.analytic)
        return super().power(base, exponent)


def _ball(x: Scalar) -> acb:
    if type(x) is Region:
        return x.ball
    if isinstance(x, Extended):
        raise Unknown("an integral with unknowns in it")
    return acb(x)


def _degree(term: Term, degrees: dict[Symbol, int]) -> int:
    """A bound on the degree of the term, given those of its symbols. Anything else counts as too high."""
    if not any(symbol in degrees for symbol in free_symbols(term)):
        return 0
    match term:
        case Var(symbol, (), ()):
            return degrees[symbol]
        case Op("add" | "neg" | "transpose" | "matrix", args):
            return max(_degree(arg, degrees) for arg in args)
        case Op("mul" | "dot", args):
            return sum(_degree(arg, degrees) for arg in args)
        case Op("div", (top, bottom)) if _degree(bottom, degrees) == 0:
            return _degree(top, degrees)
        case Op("pow", (base, Num(times))) if times.denominator == 1 and times >= 0:
            return _degree(base, degrees) * max(int(times), 1)
        case Apply(definition, (), arguments):
            inner = dict(
                zip(definition.parameters, (_degree(arg, degrees) for arg in arguments), strict=True)
            )
            return max([_degree(definition.body, degrees | inner), *inner.values()])
    return MAX_DEGREE + 1


@lru_cache
def _rule(degree: int) -> list[tuple[fmpq, fmpq]]:
    """Nodes and weights on [0, 1] that are exact up to the degree."""
    nodes = [fmpq(i + 1, degree + 2) for i in range(degree + 1)]
    powers = fmpq_mat([[node**k for node in nodes] for k in range(degree + 1)])
    weights = powers.solve(fmpq_mat([[fmpq(1, k + 1)] for k in range(degree + 1)]))
    return list(zip(nodes, weights.entries(), strict=True))


def _enclose(integrand: Callable[[Scalar], Scalar]) -> Scalar:
    """The integral over [0, 1]. Under a derivative, the value and the slope are integrated apart."""
    sample = integrand(HALF + fmpq(1, 101))
    if type(sample) is Dual:
        level = sample.level
        value = _enclose(lambda s: parts(integrand(s), level)[0])
        return Dual(level, value, _enclose(lambda s: parts(integrand(s), level)[1]))
    if isinstance(sample, Extended):
        raise Unknown("an integral with unknowns in it")

    def on_region(ball: acb, analytic: bool) -> acb:
        try:
            return _ball(integrand(Region(ball, analytic)))
        except (Undefined, Unknown):
            return acb("nan")

    # Arb would spend all its evaluations on halving the piece next to a singular end.
    if not all(on_region(acb(arb(end).union(arb(abs(end - SLIVER)))), False).is_finite() for end in (0, 1)):
        raise Unknown("the integrand may be singular at an end")
    return finite(acb.integral(on_region, 0, 1, rel_tol=TOLERANCE, abs_tol=TOLERANCE, eval_limit=1500).real)


def integral(machine: Machine, term: Bind) -> Value:
    low, high = end_value(machine, term.low), end_value(machine, term.high)
    if low is None or high is None or term.where or term.symbol.shape != SCALAR:
        raise Unknown("no sample shows the value of an improper integral")
    width = high - low

    def integrand(share: Scalar) -> Value:
        return multiply(machine.value_at(term.body, term.symbol, low + width * share), width)

    degree = _degree(term.body, {term.symbol: 1})
    try:
        if degree <= MAX_DEGREE:
            return reduce(add, (multiply(integrand(node), weight) for node, weight in _rule(degree)))
        if term.body.shape == SCALAR:
            return _enclose(integrand)
    except Undefined as error:
        raise Unknown("the integrand is undefined somewhere") from error
    raise Unknown("an integral of a matrix")
