"""Laws of numbers, sums and matrices. Each holds wherever both of its sides are defined."""

from fractions import Fraction

from benchmarks.statements import notation as the
from benchmarks.statements.expressions import Expressions
from benchmarks.statements.notation import (
    EYE,
    Law,
    binomial,
    bound,
    call,
    det,
    dot,
    exp,
    indicator,
    inverse,
    law,
    log,
    m,
    maximum,
    minimum,
    norm,
    over,
    sqrt,
    total,
    trace,
)


def arithmetic(draw: Expressions) -> list[Law]:
    a, b, c, test = draw.scalar(), draw.scalar(), draw.scalar(), draw.condition()
    return [
        law(a * (b + c), a * b + c * a),
        law((a + b) ** 2, a**2 + 2 * a * b + b * b),
        law((a**2 - b**2) / (a - b), a + b),
        law(a / b + c, (a + b * c) / b),
        law(a / (b / c), a * c / b),
        law(a - a + b * 0, 0),
        law(abs(a * b), abs(a) * abs(b)),
        law(call("sign", a) * abs(a), a),
        law(maximum(a, b) + minimum(a, b), a + b),
        law(maximum(c * a, c * b), c * maximum(a, b), c >= 0),
        law(call("cases", test, a, b), b + indicator(test) * (a - b)),
        law(call("floor", a + the.z), the.z - call("ceil", -a)),
        law(call("sin", a) ** 2, 1 - call("cos", -a) ** 2),
        law(a, c / b, (a * b).equals(c)),
        law(a, b, (a * c).equals(b * c), c.differs(0)),
        law(abs(a), abs(b), (a**2).equals(b**2)),
        law(a * c <= b * c, a <= b, c > 0, relation="iff"),
        law(call("and", a < b, a > 0), 1 / b < 1 / a, relation="implies"),
        law((a * b).equals(0), call("or", a.equals(0), b.equals(0)), relation="iff"),
    ]


def powers(draw: Expressions) -> list[Law]:
    a, b, p, q = draw.scalar(), draw.scalar(), draw.positive(), draw.positive()
    i, j = draw.integer(), draw.integer()
    return [
        law(a ** (i + j), a**i * a**j),
        law((a**i) ** j, a ** (i * j)),
        law((a * b) ** i, a**i * b**i),
        law((p**a) ** b, p ** (a * b)),
        law(p**a * q**a, (p * q) ** a),
        law(p**a, exp(a * log(p))),
        law((a**2) ** Fraction(1, 2), abs(a)),
        law(sqrt(a) ** 2, a),
        law(sqrt(a * b), sqrt(a) * sqrt(b)),
        law(sqrt(a**2 * p), abs(a) * sqrt(p)),
        law(exp(a + b), the.EULER**a * exp(b)),
        law(log(a * b), log(a) + log(b)),
        law(log(a / b), log(abs(a)) - log(abs(b))),
        law(log(a**2), 2 * log(abs(a))),
        law(log(a**b), b * log(a)),
        law(exp(log(a)), log(exp(a))),
        law((-1) ** (2 * i + 1), -(the.y ** (2 * j))),
        law(0**the.n, indicator(the.n.equals(0))),
    ]


def inequalities(draw: Expressions) -> list[Law]:
    a, b, c, p = draw.scalar(), draw.scalar(), draw.scalar(), draw.positive()
    u, v, A, f, g = draw.vector(), draw.vector(), draw.matrix(), draw.member(), draw.member()
    count = draw.natural()
    return [
        bound(2 * a * b, p * a**2 + b**2 / p),
        bound(abs(a + b), abs(a) + abs(b)),
        bound(1 + a, exp(a)),
        bound(log(a), a - 1),
        bound(sqrt(a * b), (a + b) / 2, a >= 0, b >= 0),
        bound(a * c, b * c, a <= b, c >= 0),
        bound(a**2, b**2, abs(a) < b, strict=True),
        bound(a**count, b**count, a >= 0, a <= b),
        bound(the.r ** (count + 1), the.r**count, strict=True),
        bound(1 + count * a, (1 + a) ** count, a >= -1),
        bound(a + 1, call("floor", a) + 2, strict=True),
        bound(the.n + 1, the.k, the.n < the.k),
        bound(dot(u, v), norm(u) * norm(v)),
        bound(norm(u + v), norm(u) + norm(v)),
        bound(norm(A * u), norm(A) * norm(u)),
        bound(call("norm_inf", u), call("norm1", u)),
        bound(u[the.entry] ** 2, norm(u) ** 2),
        bound(0, u.T * the.K * u + trace(A.T * A)),
        bound(0, u.T * inverse(the.P) * u, u.differs(0), strict=True),
        bound(0, det(the.P) * trace(the.P), strict=True),
        bound(total(1, m, f) ** 2, m * total(1, m, lambda i: f(i) ** 2)),
        bound(total(1, m, f), total(1, m, g), over("forall", 1, m, lambda i: f(i) < g(i)), strict=True),
        bound(m * over("min", 1, m, f), total(1, m, f)),
        bound(f(the.j), over("max", 1, m, f)),
        bound(over("max", 1, m, lambda i: f(i) + g(i)), over("max", 1, m, f) + over("max", 1, m, g)),
        bound(exp(f(the.j)), total(1, m, lambda i: exp(f(i)))),
        bound(0, total(1, count + 1, lambda i: exp(the.s[i])), strict=True),
    ]


def sums(draw: Expressions) -> list[Law]:
    low, middle, high, shift, n = (*(draw.integer() for _ in range(4)), draw.natural())
    a, f, g, h = draw.scalar(), draw.summand(), draw.summand(), draw.member()
    whole = total(low, high, f)
    return [
        law(total(low, high, lambda i: a * f(i) + g(i)), a * whole + total(low, high, g)),
        law(whole, total(low, middle, f) + total(middle + 1, high, f), low <= middle + 1, middle <= high),
        law(whole, total(low + shift, high + shift, lambda i: f(i - shift))),
        law(whole, total(low, high, lambda i: f(low + high - i))),
        law(whole, f(low) + total(low + 1, high, f), low <= high),
        law(total(0, n, f), total(0, n - 1, f) + f(n)),
        law(total(low, high, lambda i: f(i + 1) - f(i)), f(high + 1) - f(low), low <= high + 1),
        law(total(low, high, lambda i: a), a * maximum(high - low + 1, 0)),
        law(whole * total(0, n, g), total(0, n, lambda j: total(low, high, lambda i: f(i) * g(j)))),
        law(
            total(1, n, lambda i: total(1, i, lambda j: f(i) * g(j))),
            total(1, n, lambda j: total(j, n, lambda i: f(i) * g(j))),
        ),
        law(total(1, n, lambda i: i), n * (n + 1) / 2),
        law(total(0, n - 1, lambda i: a**i), (1 - a**n) / (1 - a)),
        law(total(low, high, lambda i: indicator(i.equals(n)) * f(i)), f(n), low <= n, n <= high),
        law(total(1, m, h, lambda i: i.differs(the.j)), total(1, m, h) - h(the.j)),
        law(log(over("product", low, high, f)), total(low, high, lambda i: log(f(i)))),
        law(over("product", 1, m, lambda i: a * h(i)), a**m * over("product", 1, m, h)),
        law(over("product", low, high, lambda i: exp(f(i))), exp(whole)),
        law(over("product", 1, n, lambda i: i), call("factorial", n)),
        law(over("min", 1, m, lambda i: -the.p * h(i) + a), a - the.p * over("max", 1, m, h)),
    ]


def binomials(draw: Expressions) -> list[Law]:
    n, k, a, b = draw.natural(), draw.integer(), draw.scalar(1), draw.scalar(1)
    return [
        law(binomial(n + 1, k), binomial(n, k) + binomial(n, k - 1)),
        law(binomial(n, k), binomial(n, n - k)),
        law(k * binomial(n, k), n * binomial(n - 1, k - 1)),
        law(binomial(n, k) * call("factorial", k), call("factorial", n) / call("factorial", n - k)),
        law(binomial(n, k), 0, k > n),
        law(call("gamma", n + 2), (n + 1) * call("factorial", n)),
        law(total(0, n, lambda i: binomial(n, i) * a**i * b ** (n - i)), (a + b) ** n),
        law(total(0, k, lambda i: binomial(n, i)), 2**n, k >= n),
        law(total(0, n, lambda i: (-1) ** i * binomial(n, i)), 0, n >= 1),
        law(total(0, n, lambda i: binomial(2 * n + 1, i)), 4**n),
        law(
            total(0, k, lambda i: binomial(n + 1, i)),
            total(0, k, lambda i: binomial(n, i)) + total(0, k - 1, lambda i: binomial(n, i)),
        ),
    ]


def matrices(draw: Expressions) -> list[Law]:
    A, B, u, v, a = draw.matrix(), draw.matrix(), draw.vector(), draw.vector(), draw.scalar(1)
    N, Q, S, place, n = the.N, the.Q, the.S, the.entry, draw.natural()
    return [
        law((A * B).T, B.T * A.T),
        law((A + B) ** 2, A**2 + A * B + B * A + B**2),
        law(inverse(A * B), inverse(B) * inverse(A)),
        law(inverse(a * A.T), inverse(A).T / a),
        law(inverse(A) * A * u, u),
        law(inverse(EYE + A * B) * A, A * inverse(EYE + B * A)),
        law(A ** (n + 1), A * A**n),
        law(trace(A * B * S), trace(S * A * B)),
        law(trace(u * v.T + a * EYE), dot(u, v) + a * N),
        law(det(a * A * B), a**N * det(B.T) * det(A)),
        law(det(inverse(A)), 1 / det(A)),
        law(det(Q) ** 2, 1),
        law(norm(A) ** 2, trace(A.T * A)),
        law(norm(Q * u), norm(-u)),
        law(norm(a * u), abs(a) * norm(u)),
        law(norm(u - v) ** 2, norm(u) ** 2 - 2 * dot(u, v) + v.T * v),
        law(u.T * S * v, v.T * S * u),
        law(dot(A * u, v), dot(u, A.T * v)),
        law((A * u)[place], total(1, N, lambda i: A[place, i] * u[i])),
        law(call("diag", u) * v, call("hadamard", v, u)),
        law(the.D * call("diag", u), call("diag", u) * the.D),
        law(u, inverse(A) * v, (A * u).equals(v)),
        law(u, v, (the.G * u).equals(the.G * v)),
        law(the.A * the.B, (the.B.T * the.A).T, call("symmetric", the.A)),
        law(norm(u + v) ** 2, norm(u) ** 2 + norm(v) ** 2, dot(u, v).equals(0)),
        law(call("symmetric", A), call("symmetric", B.T * A * B), relation="implies"),
        law(call("positive_definite", A), call("invertible", A + B.T * B), relation="implies"),
    ]


LAWS = [arithmetic, powers, inequalities, sums, sums, binomials, matrices]
