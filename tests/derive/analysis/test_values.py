"""Each expected value is the textbook's, and is compared with ours at numbers."""

import pytest
import sympy as sp
from sympy import Integral, Limit, Sum, exp, factorial, log, oo, pi, sqrt

import derive

x, y, r, mu = sp.symbols("x y r mu", real=True)
a, b, s = sp.symbols("a b s", positive=True)
n, k = sp.symbols("n k", integer=True, nonnegative=True)
POINT = {
    y: sp.Rational(3, 7),
    r: sp.Rational(-2, 5),
    mu: -2,
    a: sp.Rational(5, 3),
    b: 3,
    s: sp.Rational(7, 4),
    n: 4,
}
NORMAL = exp(-((x - mu) ** 2) / (2 * s**2)) / sqrt(2 * pi * s**2)


def derived(formula):
    if isinstance(formula, Limit):
        return derive.limit(*formula.args[:3], side=formula.args[3].name)
    return derive.closed_form(formula)


def both(body, variable, point):
    return Limit(body, variable, point, "+-")


VALUES = [
    (Limit((3 * n**2 + y * n) / (2 * n**2 + 1), n, oo), sp.Rational(3, 2)),
    (Limit((1 + y / n) ** n, n, oo), exp(y)),
    (Limit((1 - 1 / n) ** n, n, oo), exp(-1)),
    (Limit(n**3 / 2**n, n, oo), 0),
    (Limit(n ** (1 / n), n, oo), 1),
    (Limit((-1) ** n / n, n, oo), 0),
    (Limit(y**n / factorial(n), n, oo), 0),
    (Limit(log(x) / sqrt(x), x, oo), 0),
    (Limit(x**2 * exp(-a * x), x, oo), 0),
    (Limit(1 / (1 + exp(-x)), x, oo), 1),
    (Limit(1 / (1 + exp(-x)), x, -oo), 0),
    (Limit(sp.tanh(x), x, oo), 1),
    (Limit(log(1 + exp(x)) - x, x, oo), 0),
    (Limit(sqrt(x**2 + x) - x, x, oo), sp.S.Half),
    (Limit(x**2 - x, x, oo), oo),
    (Limit(Sum(k, (k, 1, n)) / n**2, n, oo), sp.S.Half),
    (both(x * log(x), x, 0), 0),
    (Limit(x**x, x, 0), 1),
    (Limit(1 / x, x, 0, "-"), -oo),
    (both(sp.sin(x) / x, x, 0), 1),
    (both((1 - sp.cos(x)) / x**2, x, 0), sp.S.Half),
    (both(((y + x) ** 3 - y**3) / x, x, 0), 3 * y**2),
    (both((a**x - 1) / x, x, 0), log(a)),
    (both((log(a + x) - log(a)) / x, x, 0), 1 / a),
    (both((x**2 - 1) / (x - 1), x, 1), 2),
    (both(x * sp.sin(1 / x), x, 0), 0),
    (Sum(sp.S.Half**k, (k, 1, oo)), 1),
    (Sum(exp(-a * k), (k, 0, oo)), 1 / (1 - exp(-a))),
    (Sum(y**k / factorial(k), (k, 0, oo)), exp(y)),
    (Sum(k**2 * a**k * exp(-a) / factorial(k), (k, 0, oo)), a**2 + a),
    (Sum(a**k / factorial(k - 1), (k, 2, oo)), a * (exp(a) - 1)),
    (Sum(1 / (k * (k + 1)), (k, 1, oo)), 1),
    (Sum(1 / k**2, (k, 1, oo)), pi**2 / 6),
    (Sum(1 / k, (k, 1, oo)), oo),
    (Integral(3 * x**2, (x, 0, sqrt(a))), a * sqrt(a)),
    (Integral(sqrt(x), (x, 0, a)), 2 * a * sqrt(a) / 3),
    (Integral(x * y, (x, mu, y)), y * (y**2 - mu**2) / 2),
    (Integral(1 / x, (x, a, b)), log(b / a)),
    (Integral(1 / x, (x, -2, -1)), -log(2)),
    (Integral(log(x), (x, 0, 1)), -1),
    (Integral(1 / sqrt(x), (x, 0, 1)), 2),
    (Integral(1 / x**2, (x, 1, oo)), 1),
    (Integral(1 / x, (x, 0, 1)), oo),
    (Integral(1 / (1 + x**2), (x, -oo, oo)), pi),
    (Integral(sp.sin(x), (x, 0, pi)), 2),
    (Integral(a * exp(-a * x), (x, 0, s)), 1 - exp(-a * s)),
    (Integral(a * x**2 * exp(-a * x), (x, 0, oo)), 2 / a**2),
    (Integral(x**n * exp(-x), (x, 0, oo)), factorial(n)),
    (Integral(x ** (a - 1) * exp(-b * x), (x, 0, oo)), sp.gamma(a) / b**a),
    (Integral(exp(-(x**2)), (x, 0, oo)), sqrt(pi) / 2),
    (Integral(x ** (a - 1) * (1 - x) ** (b - 1), (x, 0, 1)), sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b)),
    (Integral(exp(-abs(x - mu) / b), (x, -oo, oo)), 2 * b),
    (Integral(sp.Max(0, 1 - x), (x, 0, 3)), sp.S.Half),
    (Integral(NORMAL, (x, -oo, oo)), 1),
    (Integral(x**2 * NORMAL, (x, -oo, oo)), mu**2 + s**2),
    (Integral((x - mu) ** 4 * NORMAL, (x, -oo, oo)), 3 * s**4),
    (Integral(exp(y * x) * NORMAL, (x, -oo, oo)), exp(mu * y + s**2 * y**2 / 2)),
    (Integral(-NORMAL * log(NORMAL), (x, -oo, oo)), log(2 * pi * sp.E * s**2) / 2),
    (Integral(x * y, (x, 0, y), (y, 0, 1)), sp.Rational(1, 8)),
]


@pytest.mark.parametrize(("formula", "value"), VALUES, ids=[str(formula) for formula, _ in VALUES])
def test_a_value_that_needs_no_condition(formula, value):
    found = derived(formula)
    assert found.conditions == ()
    assert found.result == value or abs((found.result - value).subs(POINT).evalf()) < 1e-12


@pytest.mark.parametrize(
    ("formula", "value", "conditions"),
    [
        (Sum(r**k, (k, 0, oo)), 1 / (1 - r), [abs(r) < 1]),
        (Sum(k * r**k, (k, 0, oo)), r / (1 - r) ** 2, [abs(r) < 1]),
        (Sum(r**k / k, (k, 1, oo)), -log(1 - r), [r >= -1, r < 1]),
        (Limit(n * r**n, n, oo), 0, [abs(r) < 1]),
        (Limit(r**n, n, oo), 0, [r > -1, r <= 1]),
        (Integral(exp(-y * x), (x, 0, oo)), 1 / y, [y > 0]),
        (Integral(exp(-y * x**2), (x, -oo, oo)), sqrt(pi / y), [y > 0]),
    ],
    ids=str,
)
def test_a_value_with_its_condition_of_convergence(formula, value, conditions):
    found = derived(formula)
    assert list(found.conditions) == conditions
    assert abs((found.result - value).subs(POINT).evalf()) < 1e-12


def test_a_ratio_of_one_does_not_tend_to_zero():
    assert derived(Limit(r**n, n, oo)).result.subs(r, 1) == 1


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (Limit((-1) ** n, n, oo), "oscillate"),
        (both(abs(x) / x, x, 0), "from below"),
        (both(1 / x, x, 0), "from below"),
        (Sum((-2) ** k, (k, 0, oo)), "do not tend to 0"),
        (Integral(x, (x, -oo, oo)), "diverges"),
    ],
    ids=str,
)
def test_no_value_at_all(formula, message):
    with pytest.raises(derive.DerivationError, match=message):
        derived(formula)


@pytest.mark.parametrize(
    "formula",
    [
        Integral(1 / x**2, (x, -1, 1)),  # the antiderivative alone would give -2
        Integral(1 / x, (x, mu, y)),  # the interval may hold the pole
        Integral(exp(y * x), (x, 0, 1)),  # the usual formula fails at y = 0, where the integral is 1
        Integral(sp.sin(x), (x, 0, oo)),
        Limit(sp.sin(x), x, oo),
        Limit(exp(y * x), x, oo),  # the sign of y decides
        Limit(y * x / (y * x + 1), x, oo),  # 1, but 0 at y = 0
        Limit(log(-x) / x, x, oo),  # undefined all the way
        both(y / x**2, x, 0),
        Sum(1 / (k - 3) ** 2, (k, 0, oo)),  # a term divides by 0
    ],
    ids=str,
)
def test_no_value_is_given_where_a_careless_one_would_be_wrong(formula):
    with pytest.raises(derive.DerivationError):
        derived(formula)


def test_a_wrong_antiderivative_is_not_believed(monkeypatch):
    # In place of the cache too, which other tests read and fill.
    monkeypatch.setattr("derive.analysis.antiderivatives._integrated", lambda _, variable: variable**2)
    with pytest.raises(derive.DerivationError):
        derived(Integral(x, (x, 0, 1)))
