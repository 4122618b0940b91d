"""Python operators for terms, and the symbols that the random statements share."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from derive.build import filled, identity, num, op, var
from derive.terms import (
    NATURALS,
    ONE,
    SCALAR,
    SIZES,
    ZERO,
    At,
    Bind,
    BindKind,
    Const,
    Derivative,
    Domain,
    Range,
    Shape,
    Symbol,
    Term,
    Var,
)


class Writer:
    def __init__(self, term: Term) -> None:
        self.term, self.shape = term, term.shape

    def __add__(self, other: Operand) -> Writer:
        return call("add", self, other)

    def __radd__(self, other: Operand) -> Writer:
        return call("add", other, self)

    def __neg__(self) -> Writer:
        return call("neg", self)

    def __sub__(self, other: Operand) -> Writer:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Writer:
        return other + -self

    def __mul__(self, other: Operand) -> Writer:
        return call("mul", self, other)

    def __rmul__(self, other: Operand) -> Writer:
        return call("mul", other, self)

    def __truediv__(self, other: Operand) -> Writer:
        return call("div", self, other)

    def __rtruediv__(self, other: Operand) -> Writer:
        return call("div", other, self)

    def __pow__(self, other: Operand) -> Writer:
        return call("pow", self, other)

    def __rpow__(self, other: Operand) -> Writer:
        return call("pow", other, self)

    def __le__(self, other: Operand) -> Writer:
        return self.relate("le", other)

    def __lt__(self, other: Operand) -> Writer:
        return self.relate("lt", other)

    def __ge__(self, other: Operand) -> Writer:
        return self.relate("ge", other)

    def __gt__(self, other: Operand) -> Writer:
        return self.relate("gt", other)

    def __abs__(self) -> Writer:
        return call("abs", self)

    def __getitem__(self, index: Operand | tuple[Operand, Operand]) -> Writer:
        if isinstance(self.term, Var) and self.term.symbol.ranges and not self.term.indices:
            assert not isinstance(index, tuple)
            return Writer(var(self.symbol, lift(index).term))
        return call("entry", self, *(index if isinstance(index, tuple) else (index, 1)))

    def __call__(self, argument: Operand) -> Writer:
        return Writer(Var(self.symbol, (), (lift(argument).term,)))

    def relate(self, relation: str, other: Operand) -> Writer:
        if isinstance(other, int) and self.shape != SCALAR:
            other = Writer(filled(num(other), self.shape))
        return call(relation, self, other)

    def equals(self, other: Operand) -> Writer:
        return self.relate("eq", other)

    def differs(self, other: Operand) -> Writer:
        return self.relate("ne", other)

    def by(self, variable: Writer) -> Writer:
        assert isinstance(variable.term, Var)
        return Writer(Derivative(self.term, variable.term))

    def at(self, variable: Writer, value: Operand) -> Writer:
        return Writer(At(self.term, variable.symbol, lift(value).term))

    @property
    def T(self) -> Writer:
        return call("transpose", self)

    @property
    def symbol(self) -> Symbol:
        assert isinstance(self.term, Var)
        return self.term.symbol


Operand = Writer | int | Fraction
Body = Callable[[Writer], Operand]


class Law(NamedTuple):
    left: Writer
    right: Writer
    relation: str = "eq"
    hypotheses: tuple[Writer, ...] = ()
    induction: Symbol | None = None


def law(left: Operand, right: Operand, *hypotheses: Writer, relation: str = "eq") -> Law:
    return Law(lift(left), lift(right), relation, hypotheses)


def bound(left: Operand, right: Operand, *hypotheses: Writer, strict: bool = False) -> Law:
    return law(left, right, *hypotheses, relation="lt" if strict else "le")


def lift(operand: Operand) -> Writer:
    if isinstance(operand, Writer):
        return operand
    return Writer(num(operand)) if operand >= 0 else -Writer(num(-operand))


def call(name: str, *operands: Operand) -> Writer:
    return Writer(op(name, *(lift(operand).term for operand in operands)))


def _function(name: str) -> Callable[..., Writer]:
    return lambda *operands: call(name, *operands)


exp, log, sqrt, norm, dot, trace = map(_function, ("exp", "log", "sqrt", "norm", "dot", "trace"))
det, inverse, binomial, maximum, minimum = map(_function, ("det", "inverse", "binomial", "max", "min"))
expect, variance, covariance, indicator = map(_function, ("expect", "variance", "covariance", "indicator"))


def declare(names: str, shape: Shape = SCALAR, *properties: str, **details: object) -> list[Writer]:
    symbols = (Symbol(name, shape, properties=frozenset(properties), **details) for name in names.split())  # type: ignore[arg-type]
    return [Writer(var(symbol)) for symbol in symbols]


INTEGERS, POSITIVE = Domain(integer=True), Domain(low=ZERO, low_open=True)


def over(kind: BindKind, low: Operand, high: Operand, body: Body, where: Body | None = None) -> Writer:
    (index,) = declare("x") if kind == "integral" else declare("i", domain=INTEGERS)
    condition = lift(where(index)).term if where else None
    return Writer(
        Bind(kind, index.symbol, lift(body(index)).term, lift(low).term, lift(high).term, condition)
    )


def total(low: Operand, high: Operand, body: Body, where: Body | None = None) -> Writer:
    return over("sum", low, high, body, where)


def always(body: Body, like: Writer | None = None) -> Writer:
    """For all natural numbers, or for all values of the shape of `like`."""
    (name,) = declare("h", like.shape) if like else declare("t", domain=NATURALS)
    return Writer(Bind("forall", name.symbol, lift(body(name)).term))


a, b, c = declare("a b c")
p, q, L = declare("p q L", domain=POSITIVE)
(r,) = declare("r", domain=Domain(low=ZERO, high=ONE, low_open=True, high_open=True))
(y,) = declare("y", domain=Domain(values=(Fraction(-1), Fraction(1))))
n, k = declare("n k", domain=NATURALS)
(z,) = declare("z", domain=INTEGERS)
N, m = declare("N m", domain=SIZES)
(j,) = declare("j", domain=Domain(integer=True, low=ONE, high=m.term))
(entry,) = declare("l", domain=Domain(integer=True, low=ONE, high=N.term))
VECTOR, SQUARE, MEMBERS = Shape(N.term, ONE), Shape(N.term, N.term), (Range(ONE, m.term),)
u, v, w = declare("u v w", VECTOR)
A, B = declare("A B", SQUARE)
(S,) = declare("S", SQUARE, "symmetric")
(P,) = declare("P", SQUARE, "positive_definite")
(K,) = declare("K", SQUARE, "positive_semidefinite")
(Q,) = declare("Q", SQUARE, "orthogonal")
(D,) = declare("D", SQUARE, "diagonal")
(G,) = declare("G", SQUARE, "invertible")
(M,) = declare("M", Shape(m.term, N.term))
alpha, beta = declare(r"\alpha \beta", ranges=MEMBERS)
(weight,) = declare(r"\omega", ranges=MEMBERS, domain=POSITIVE)
(x,) = declare(r"\xi", VECTOR, ranges=MEMBERS)
s, g = declare("s g", ranges=(Range(ZERO, None),))
(f,) = declare("f", SCALAR, "smooth", arguments=(SCALAR,))
(F,) = declare("F", SCALAR, "smooth", arguments=(VECTOR,))
(C,) = declare("C", SCALAR, "convex", arguments=(VECTOR,))
(H,) = declare("H", SCALAR, "smooth", arguments=(VECTOR,), smoothness=L.term)
(R,) = declare("R", SCALAR, "convex", arguments=(VECTOR,), strong_convexity=q.term)
X, Y, Z = declare("X Y Z", random=True)
(W,) = declare("W", random=True, ranges=MEMBERS)
(V,) = declare("V", VECTOR, random=True)
EYE, ONES, EULER, PI = map(Writer, (identity(N.term), filled(ONE, VECTOR), Const("e"), Const("pi")))
