"""Random well-typed expressions over every operation."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from benchmarks.statements import notation as the
from benchmarks.statements.notation import Operand, Writer, call, dot, exp, lift, log, norm, over, sqrt, total
from derive.terms import Apply, Definition

Maker = Callable[[], Operand]
Context = Callable[[Writer], Writer]


class Expressions:
    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def one(self, *options: Operand) -> Writer:
        return lift(self.rng.choice(options))

    def _made(self, *makers: Maker) -> Writer:
        return lift(self.rng.choice(makers)())

    def _is_leaf(self, depth: int) -> bool:
        return depth <= 0 or self.rng.random() < 0.55

    def integer(self) -> Writer:
        n, k = the.n, the.k
        return self.one(0, 1, 2, 3, -1, n, n, k, the.z, the.m, n - 1, n + 1, 2 * n, n - k, n + k, k + 2)

    def natural(self) -> Writer:
        return self.one(0, 1, 2, 3, the.n, the.n, the.k, the.m, the.n + 1, 2 * the.n, the.m - 1)

    def positive(self) -> Writer:
        p, q = the.p, the.q
        return self.one(p, q, the.r, 2, Fraction(1, 2), p + q, p * q, exp(the.a), 1 + the.b**2, the.m, the.PI)

    def scalar(self, depth: int = 2) -> Writer:
        if self._is_leaf(depth):
            a, b, c = the.a, the.b, the.c
            return self.one(a, a, b, b, c, the.p, the.r, the.y, the.n, the.z, 0, 1, 2, -1, Fraction(1, 2))
        s, v, m = (lambda maker=maker: maker(depth - 1) for maker in (self.scalar, self.vector, self.matrix))
        functions = (
            "exp",
            "log",
            "sqrt",
            "abs",
            "abs",
            "sign",
            "sin",
            "cos",
            "arctan",
            "floor",
            "ceil",
            "erf",
        )
        return self._made(
            *[lambda: s() + s(), lambda: s() - s(), lambda: s() * s(), lambda: s() / s()] * 2,
            lambda: s() ** self.one(2, 2, 3, 0, -1, the.n, the.z, Fraction(1, 2), Fraction(1, 3), the.a),
            lambda: call(self.rng.choice(functions), s()),
            lambda: call(self.rng.choice(functions), s()),
            lambda: call(self.rng.choice(("max", "min")), s(), s()),
            lambda: call(self.rng.choice(("factorial", "gamma")), self.integer()),
            lambda: call("binomial", self.integer(), self.integer()),
            lambda: call("indicator", self.condition()),
            lambda: call("cases", self.condition(), s(), s()),
            lambda: dot(v(), v()),
            lambda: call(self.rng.choice(("norm", "norm", "norm1", "norm_inf")), v()),
            lambda: call(self.rng.choice(("trace", "det", "norm")), m()),
            lambda: v()[self.one(1, the.entry, the.k)],
            lambda: self.one(the.f(s()), the.s[self.integer()], the.alpha[the.j], the.EULER),
            lambda: total(1, the.m, self.member()),
            lambda: over(self.rng.choice(("sum", "product")), self.integer(), self.integer(), self.summand()),
            lambda: over(self.rng.choice(("min", "max")), 1, the.m, self.member()),
            lambda: self._named(s(), s()),
        )

    def _named(self, body: Writer, argument: Writer) -> Writer:
        """A definition whose parameter is a declared name, which invites capture."""
        return Writer(Apply(Definition(r"\phi", body.term, (), (the.a.symbol,)), (), (argument.term,)))

    def condition(self) -> Writer:
        relation = self.rng.choice(("lt", "le", "gt", "ge", "eq", "ne"))
        return self.one(the.a, the.b, the.n, the.a * the.b).relate(relation, self.one(0, 1, the.c, the.k))

    def vector(self, depth: int = 2) -> Writer:
        if self._is_leaf(depth):
            return self.one(the.u, the.u, the.v, the.v, the.w, the.ONES, the.x[the.j])
        v, m = lambda: self.vector(depth - 1), lambda: self.matrix(depth - 1)
        return self._made(
            lambda: v() + v(),
            lambda: v() - v(),
            lambda: self.scalar(depth - 1) * v(),
            lambda: m() * v(),
            lambda: m() * v(),
            lambda: call("hadamard", v(), v()),
            lambda: call(self.rng.choice(("exp", "abs")), v()),
            lambda: self.one(call("diagonal_of", m()), call("column", m(), the.entry), call("row", m(), 1).T),
            lambda: total(1, the.m, lambda i: the.alpha[i] * the.x[i]),
        )

    def matrix(self, depth: int = 2) -> Writer:
        if self._is_leaf(depth):
            return self.one(the.A, the.A, the.B, the.B, the.S, the.P, the.K, the.Q, the.D, the.G, the.EYE)
        v, m = lambda: self.vector(depth - 1), lambda: self.matrix(depth - 1)
        return self._made(
            lambda: m() + m(),
            lambda: m() * m(),
            lambda: m().T,
            lambda: call("inverse", m()),
            lambda: m() ** self.one(2, 0, -1, the.n),
            lambda: v() * v().T,
            lambda: call("diag", v()),
            lambda: self.scalar(depth - 1) * m(),
            lambda: the.M.T * the.M,
        )

    def summand(self) -> Context:
        """A formula in an index that may be any integer."""
        e, count = self.scalar(1), self.natural()
        options: list[Context] = [
            *(lambda i: i, lambda i: i**2, lambda i: e, lambda i: e * i, lambda i: e**i, lambda i: 1 / i),
            *(
                lambda i: the.s[i],
                lambda i: e * the.g[i],
                lambda i: the.s[i] ** 2,
                lambda i: the.g[count - i],
            ),
            *(lambda i: call("binomial", count, i), lambda i: (-1) ** i, lambda i: the.f(i)),
            lambda i: call("indicator", i.equals(count)),
        ]
        return self.rng.choice(options)

    def member(self) -> Context:
        """A formula in an index from 1 to m."""
        e, v = self.scalar(1), self.vector(1)
        alpha, beta, weight = the.alpha, the.beta, the.weight
        options: list[Context] = [
            *(lambda i: alpha[i], lambda i: beta[i], lambda i: weight[i], lambda i: alpha[i] * beta[i]),
            *(lambda i: e * alpha[i], lambda i: (beta[i] - e) ** 2, lambda i: dot(the.x[i], v), lambda i: e),
            *(lambda i: exp(alpha[i]), lambda i: abs(alpha[i]), lambda i: (the.M * v)[i], lambda i: i),
        ]
        return self.rng.choice(options)

    def function(self) -> Context:
        """A formula in one real number, to differentiate."""
        e, p = self.one(the.b, the.c, the.n, 2, -1), self.positive()
        options: list[Context] = [
            *(lambda t: t, lambda t: t**2, lambda t: e * t**3, lambda t: exp(e * t), lambda t: log(t), abs),
            *(lambda t: sqrt(t), lambda t: 1 / (1 + exp(-t)), lambda t: call("sin", t), lambda t: the.f(t)),
            *(lambda t: t**e, lambda t: p**t, lambda t: e / t, lambda t: call("max", 0, t), lambda t: e),
        ]
        return self.rng.choice(options)

    def random(self) -> Writer:
        X, Y, Z = the.X, the.Y, the.Z
        return self.one(X, X, Y, Y, Z, X + Y, X * Y, X**2, the.a * X + the.b, the.W[the.j], dot(the.u, the.V))

    def context(self) -> Context:
        e, v = self.scalar(1), self.vector(1)
        options: list[Context] = [
            *(lambda t: t + e, lambda t: e * t, lambda t: t / e, lambda t: e / t, lambda t: t**2, exp, abs),
            *(log, sqrt, the.f, lambda t: norm(t * v), lambda t: call("max", t, e)),
            lambda t: total(1, the.m, lambda i: the.alpha[i] * t),
        ]
        return self.rng.choice(options)

    def rising(self) -> Context:
        e, p = self.scalar(1), self.positive()
        options: list[Context] = [
            lambda t: t + e,
            lambda t: p * t,
            lambda t: t / p,
            exp,
            log,
            sqrt,
            lambda t: t**3,
        ]
        return self.rng.choice(options)

    def side_hypotheses(self) -> list[Writer]:
        """Facts that the law does not need, and that a prover may misuse."""
        a, b, u, v, n = the.a, the.b, the.u, the.v, the.n
        makers: list[Maker] = [
            self.condition,
            lambda: self.scalar(1).equals(self.scalar(1)),
            lambda: self.scalar(1) <= self.scalar(1),
            lambda: self.one(a > 0, a.differs(0), a.equals(b), (a * b).equals(0), (a**2).equals(1), n >= 1),
            lambda: self.one(the.k <= n, the.N.equals(1), the.m >= 2, the.f(a).equals(0), the.s[n].equals(0)),
            lambda: self.one(dot(u, v).equals(0), u.differs(0), u.equals(v), (the.A * u).equals(v)),
            lambda: self.one(call("or", a.equals(0), 1 / a > b), call("implies", a > 0, log(a) <= b)),
            lambda: call(self.rng.choice(("symmetric", "invertible", "positive_definite")), the.A),
            lambda: self.one(total(1, the.m, lambda i: the.alpha[i]).equals(1), the.alpha[the.j] >= 0),
            lambda: self.one(the.expect(the.X).equals(0), the.X >= 0, call("independent", the.X, the.Z)),
        ]
        return [self._made(*makers) for _ in range(self.rng.choice((0, 0, 0, 1, 1, 2)))]
