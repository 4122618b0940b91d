"""Laws of derivatives, convexity, optima, recurrences and expectation. Each holds wherever it is defined."""

from benchmarks.statements import notation as the
from benchmarks.statements.expressions import Expressions
from benchmarks.statements.notation import (
    EYE,
    Law,
    Writer,
    always,
    bound,
    call,
    covariance,
    det,
    dot,
    exp,
    expect,
    inverse,
    law,
    log,
    m,
    norm,
    over,
    total,
    trace,
    variance,
)
from derive.terms import Bind, BindKind


def derivatives(draw: Expressions) -> list[Law]:
    a, b, f, g, n = the.a, the.b, draw.function(), draw.function(), draw.natural()
    (t,) = the.declare("t")
    member = the.alpha[the.j]
    return [
        law((f(a) * g(a)).by(a), f(a).by(a) * g(a) + f(a) * g(a).by(a)),
        law((f(a) / g(a)).by(a), (f(a).by(a) * g(a) - f(a) * g(a).by(a)) / g(a) ** 2),
        law(the.f(g(a)).by(a), the.f(t).by(t).at(t, g(a)) * g(a).by(a)),
        law(log(f(a)).by(a), f(a).by(a) / f(a)),
        law((a ** (n + 1)).by(a), (n + 1) * a**n),
        law((a**b).by(a), b * a ** (b - 1)),
        law(abs(a).by(a), call("sign", a)),
        law(call("max", 0, a).by(a), call("indicator", a > 0)),
        law(call("arctan", a).by(a), 1 / (1 + a**2)),
        law(the.f(a * b).by(a).by(b), the.f(a * b).by(b).by(a)),
        law(the.f(a).by(a), 0, always(lambda h: the.f(h).equals(b), a)),
        law((a * the.f(a)).by(a), a * the.f(a).by(a), the.f(a).equals(0)),
        law(total(1, m, lambda i: the.beta[i] * the.alpha[i] ** 2).by(member), 2 * the.beta[the.j] * member),
        law(total(0, n, lambda i: the.s[i] ** 2).by(the.s[the.k]), 2 * the.s[the.k], the.k <= n),
        law(over("integral", 0, b, lambda x: 3 * x**2 + a), b**3 + a * b),
        law(over("integral", a, b, exp), exp(b) - exp(a)),
    ]


def gradients(draw: Expressions) -> list[Law]:
    w, A, v, M = the.w, the.A, draw.one(the.u, the.v, the.ONES, the.B * the.u), the.M
    B, place = draw.one(the.B, the.S, the.P, the.Q, the.D, EYE, the.B.T), the.entry
    softmax = total(1, the.N, lambda i: exp(w[i]))
    return [
        law((w.T * B * w).by(w), (B + B.T) * w),
        law((w.T * B * w).by(w).by(w), B + B.T),
        law((norm(B * w - v) ** 2).by(w), 2 * B.T * (B * w - v)),
        law(norm(w).by(w), w / norm(w)),
        law(call("norm1", w).by(w), call("sign", w)),
        law((M * B * w).by(w), M * B),
        law(exp(w).by(w), call("diag", exp(w))),
        law(log(softmax).by(w)[place], exp(w[place]) / softmax),
        law(the.F(B * w).by(w), B.T * the.F(w).by(w).at(w, B * w)),
        law(the.F(w + the.a * v).by(the.a), dot(v, the.F(w).by(w).at(w, w + the.a * v))),
        law(trace(A * B).by(A), B.T),
        law(trace(A.T * B * A).by(A), (B + B.T) * A),
        law(trace(the.S * the.B).by(the.S), the.B.T),
        law((w.T * the.P.T * v).by(the.P), v * w.T),
        law(log(det(A)).by(A), inverse(A).T),
        law((v.T * inverse(A) * w).by(A), -inverse(A).T * v * w.T * inverse(A).T),
        law(the.S * w, v, (w.T * the.S * w / 2 - dot(v, w)).by(w).equals(0)),
    ]


def convexity(draw: Expressions) -> list[Law]:
    u, v, r, C, H, R, L = draw.vector(1), draw.vector(1), the.r, the.C, the.H, the.R, the.L

    def slope(function: Writer, at: Writer) -> Writer:
        (h,) = the.declare("h", the.VECTOR)
        return function(h).by(h).at(h, at)

    return [
        bound(C(u) + dot(slope(C, u), v - u), C(v)),
        bound(C(r * u + (1 - r) * v), r * C(u) + (1 - r) * C(v)),
        bound(0, dot(slope(C, u) - slope(C, v), u - v)),
        bound(C(u), C(v), slope(C, u).equals(0)),
        bound(H(v), H(u) + dot(slope(H, u), v - u) + L / 2 * norm(v - u) ** 2),
        bound(norm(slope(H, u) - slope(H, v)), L * norm(u - v)),
        bound(H(u - the.p * slope(H, u)), H(u), the.p * L <= 2),
        bound(R(u) + dot(slope(R, u), v - u) + the.q / 2 * norm(v - u) ** 2, R(v)),
        bound(the.F(the.w), the.F(u), always(lambda h: the.F(the.w) <= the.F(h), u)),
    ]


def optima(draw: Expressions) -> list[Law]:
    a, b, p, q, S, v = draw.scalar(1), draw.scalar(1), draw.positive(), draw.positive(), the.S, draw.vector(1)
    (x,), (w,) = the.declare("x"), the.declare("o", the.VECTOR)

    def best(kind: BindKind, variable: Writer, value: Writer) -> Writer:
        return Writer(Bind(kind, variable.symbol, value.term))

    return [
        law(best("argmin", x, p * (x - a) ** 2 + q * (x - b) ** 2), (p * a + q * b) / (p + q)),
        law(best("argmax", x, a * x - p * x**2), a / (2 * p)),
        law(best("min", x, p * x**2 + a * x), -(a**2) / (4 * p)),
        law(best("argmin", w, w.T * S * w / 2 - dot(v, w)), inverse(S) * v),
        law(best("argmin", w, norm(w - v) ** 2 + p * norm(w) ** 2), v / (1 + p)),
        bound(1 + a + a**2 / 2 + a**3 / 6, exp(a)),
        bound(exp(-p), 1 - p + p**2 / 2),
        bound(p - p**2 / 2, log(1 + p)),
        bound(1 - a**2 / 2, call("cos", a)),
        bound(call("arctan", p), p),
        bound(exp(the.r * the.a), 1 - the.r + the.r * exp(the.a)),
    ]


def recurrences(draw: Expressions) -> list[Law]:
    s, g, n, k = the.s, the.g, the.n, the.k
    a, b = draw.one(the.a, the.r, the.p, 2, -1, 1 - the.a), draw.one(the.b, 1, the.p, 0)
    laws = [
        law(s[n], a**n * s[0], always(lambda t: s[t + 1].equals(a * s[t]))),
        law(s[n + k], a**k * s[n], always(lambda t: s[t + 1].equals(a * s[t]))),
        law(s[n], s[0] + n * b, always(lambda t: (s[t + 1] - s[t]).equals(b))),
        law(s[n + 1], a**n * s[1], always(lambda t: s[t + 2].equals(a * s[t + 1]))),
        law(s[n], a**n * s[0], always(lambda t: s[t].equals(a * s[t - 1]))),
        law(s[2 * n], s[0], always(lambda t: s[t + 2].equals(s[t]))),
        law(
            s[n],
            total(0, n - 1, lambda i: a ** (n - 1 - i) * g[i]),
            s[0].equals(0),
            always(lambda t: s[t + 1].equals(a * s[t] + g[t])),
        ),
        bound(s[n], a**n * s[0], a >= 0, always(lambda t: s[t + 1] <= a * s[t])),
        bound(
            s[n] + total(0, n - 1, lambda i: g[i] ** 2), s[0], always(lambda t: s[t + 1] <= s[t] - g[t] ** 2)
        ),
        bound(0, s[n], s[0] > 0, always(lambda t: s[t + 1] >= the.r * s[t]), strict=True),
        bound(s[k], s[n], k <= n, always(lambda t: s[t] <= s[t + 1])),
        bound(total(1, n, lambda i: g[i]), n * b, always(lambda t: g[t] <= b)),
        bound(s[n], s[0] + n, n <= k, over("forall", 0, k - 1, lambda t: s[t + 1] <= s[t] + 1)),
    ]
    return [one._replace(induction=n.symbol if draw.rng.random() < 0.7 else None) for one in laws]


def expectations(draw: Expressions) -> list[Law]:
    U, V, a, b = draw.random(), draw.random(), draw.scalar(1), draw.scalar(1)
    X, Y, W, A, vector = the.X, the.Y, the.W, draw.matrix(1), the.V
    apart = call("independent", X, Y)
    return [
        law(expect(a * U + V + b), a * expect(U) + expect(V) + b),
        law(variance(a * U + b), a**2 * (expect(U**2) - expect(U) ** 2)),
        law(variance(U - V), variance(U) + variance(V) - 2 * covariance(U, V)),
        law(expect((U - a) ** 2), variance(U) + (expect(U) - a) ** 2),
        law(expect(U * expect(V)), expect(U * V) - covariance(V, U)),
        law(expect(X**2 * Y), expect(X**2) * expect(Y), apart),
        law(variance(X + a * Y), variance(X) + a**2 * variance(Y), apart),
        law(
            variance(total(1, m, lambda i: W[i])),
            total(1, m, lambda i: variance(W[i])),
            call("independent", W),
        ),
        law(expect(W[1] * W[the.j]), expect(W[1]) * expect(W[the.j]), call("independent", W), the.j >= 2),
        law(variance(A * vector), A * variance(vector) * A.T),
        law(expect(norm(vector) ** 2), trace(variance(vector)) + norm(expect(vector)) ** 2),
        law(expect((X - the.c) ** 2).by(the.c), 2 * (the.c - expect(X))),
        bound(expect(U) ** 2, expect(U**2)),
        bound(covariance(U, V) ** 2, variance(U) * variance(V)),
        bound(expect(U), expect(V), U <= V),
        bound(the.p**2 * expect(call("indicator", the.p <= U)), expect(U**2)),
        bound(exp(expect(U)), expect(exp(U))),
    ]


LAWS = [derivatives, gradients, convexity, optima, recurrences, expectations]
