from functools import cache

import pytest
import sympy as sp

import derive
from derive import Constraint, Dot, MatrixSum
from derive.symbolic import calculus

N, m = sp.symbols("N m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
w, start, g = (sp.MatrixSymbol(name, N, 1) for name in ("w", "w_0", "g"))
H, X, targets = sp.MatrixSymbol("H", N, N), sp.MatrixSymbol("X", m, N), sp.MatrixSymbol("t", m, 1)
x = derive.Vectors("x", N)
y, alpha, xi, mu = map(sp.IndexedBase, ("y", "alpha", "xi", "mu"))
b, (penalty, C) = sp.Symbol("b", real=True), sp.symbols("lambda C", positive=True)
EACH = (i, 1, m)
MODEL = Dot(g, w - start) + Dot(w - start, H * (w - start)) / 2
SVM_DUAL = (
    sp.Sum(alpha[i], EACH) - sp.Sum(alpha[i] * alpha[j] * y[i] * y[j] * Dot(x[i], x[j]), (j, 1, m), EACH) / 2
)


def same(left, right):
    return (left - right).doit().is_ZeroMatrix


@cache
def hard_margin():
    return derive.lagrange(
        Dot(w, w) / 2, [w, b], [Constraint(y[i] * (Dot(x[i], w) + b) >= 1, alpha[i], EACH)]
    )


def test_the_gradient_depends_on_symmetry():
    assert same(derive.gradient(MODEL, w, assume=sp.Q.symmetric(H)).result, g + H * w - H * start)
    assert same(derive.hessian(MODEL, w).result, H / 2 + H.T / 2)


def test_sympys_own_spelling_of_a_quadratic_form():
    assert same(derive.gradient((w.T * H * w)[0, 0], w).result, H * w + H.T * w)
    assert same(derive.gradient(w.T * w, w).result, 2 * w)


def test_the_stationary_point_needs_an_inverse():
    found = derive.stationary_point(MODEL, w, assume=[sp.Q.symmetric(H)])
    assert same(found.result, start - H**-1 * g)
    assert found.conditions == (sp.Q.invertible(H),)


def test_one_newton_step_reaches_the_minimum_of_a_quadratic():
    curved = [sp.Q.positive_definite(H)]
    step, least = derive.newton_step(MODEL, w, curved), derive.minimiser(MODEL, w, curved)
    assert step.result == least.result
    assert step.conditions == least.conditions == ()


def test_a_saddle_is_not_called_a_minimum():
    with pytest.raises(derive.DerivationError, match="convex.*is false"):
        derive.minimiser(MODEL, w, assume=[sp.Q.symmetric(H)])


def test_newtons_step_on_a_function_that_is_not_quadratic():
    assert sp.simplify(derive.newton_step(sp.exp(b) - 2 * b, b).result - (b - 1 + 2 * sp.exp(-b))) == 0


def test_ridge_regression():
    loss = Dot(X * w - targets, X * w - targets) + penalty * Dot(w, w)
    found = derive.minimiser(loss, w)
    assert same(found.result, sp.Inverse(X.T * X + penalty * sp.Identity(N)) * X.T * targets)


def test_the_mean_minimises_the_squared_error():
    assert derive.minimiser(sp.Sum((y[i] - b) ** 2, EACH), b).result == sp.Sum(y[i], EACH) / m


def test_the_logistic_gradient_keeps_its_sum():
    margin = y[i] * Dot(w, x[i])
    found = derive.gradient(sp.Sum(sp.log(1 + sp.exp(-margin)), EACH), w).result
    expected = -MatrixSum(y[i] / (1 + sp.exp(margin)) * x[i], EACH)
    assert derive.prove(sp.Eq(found, expected, evaluate=False)).verdict == "proved"


def test_the_svm_dual():
    stages = hard_margin()
    weights, balance = stages.stationarity.result
    assert weights.args == (w, MatrixSum(alpha[i] * y[i] * x[i], EACH))
    assert balance == sp.Eq(sp.Sum(alpha[i] * y[i], EACH), 0)
    assert stages.dual.result == SVM_DUAL
    assert stages.dual.conditions == (alpha[i] >= 0, balance)
    assert sp.Eq(alpha[i] * (y[i] * (Dot(x[i], w) + b) - 1), 0) in stages.kkt.result
    assert "KKT conditions" in stages._repr_markdown_()


def test_the_soft_margin_boxes_the_multipliers():
    constraints = [
        Constraint(y[i] * (Dot(x[i], w) + b) >= 1 - xi[i], alpha[i], EACH),
        Constraint(xi[i] >= 0, mu[i], EACH),
    ]
    dual = derive.lagrange(Dot(w, w) / 2 + C * sp.Sum(xi[i], EACH), [w, b, xi[i]], constraints).dual
    assert dual.result == SVM_DUAL
    assert set(dual.conditions) == {alpha[i] >= 0, alpha[i] <= C, sp.Eq(sp.Sum(alpha[i] * y[i], EACH), 0)}


def test_a_vector_equation_has_a_free_multiplier():
    nu = sp.MatrixSymbol("nu", m, 1)
    dual = derive.lagrange(Dot(w, w) / 2, [w], [Constraint(sp.Eq(X * w, targets), nu)]).dual
    expected = -Dot(X.T * nu, X.T * nu) / 2 - Dot(nu, targets)
    assert derive.prove(sp.Eq(dual.result, expected, evaluate=False)).verdict == "proved"
    assert dual.conditions == ()


def test_a_concave_objective_has_no_dual_by_stationarity():
    with pytest.raises(derive.DerivationError, match="convex"):
        derive.lagrange(-(b**2), [b], [Constraint(b <= 1, sp.Symbol("a", real=True))])


def test_a_flipped_sign_in_a_rule_is_caught(monkeypatch):
    def flipped(node, weight):
        left, right = node.args
        yield from ((left, weight * right), (right, -weight * left))

    monkeypatch.setattr(calculus, "RULES", [(Dot, flipped), *calculus.RULES])
    with pytest.raises(derive.DerivationError, match="'differentiate'.*is false"):
        derive.gradient(MODEL, w)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: derive.gradient("w**2", w), "expected a SymPy expression"),
        (lambda: derive.gradient(H * w, w), "expected a scalar function"),
        (lambda: derive.gradient(b**2, 2 * b), "expected a symbol"),
        (lambda: derive.stationary_point(3 * b, b), "no single point"),
        (lambda: Constraint(b < 1, C), "a constraint is"),
        (lambda: Constraint(xi[i] >= 0, C, EACH), "must have the index"),
        (lambda: derive.prove(b + 1), "expected a statement"),
        (lambda: derive.prove((b + 1) ** 2 == b**2 + 2 * b + 1), "already False"),
        (lambda: derive.prove(sp.Eq(sp.zeta(b), 1)), "no counterpart"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(derive.DerivationError, match=message):
        call()


def test_prove_gives_each_verdict():
    assert derive.prove(Dot(w, g) ** 2 <= Dot(w, w) * Dot(g, g)).verdict == "proved"
    assert derive.prove(b**2 >= b, assume=b >= 1).verdict == "proved"
    assert derive.prove(sp.Eq((b**2 - 1) / (b - 1), b + 1)).verdict == "conditional"
    wrong = derive.prove(sp.Eq(sp.Sum(y[i], EACH) ** 2, sp.Sum(y[i] ** 2, EACH)))
    assert wrong.verdict == "refuted"
    assert wrong.counterexample.values["m"] == "2"


def test_the_dual_of_maximum_entropy():
    p, nu = sp.IndexedBase("p", positive=True), sp.Symbol("nu", real=True)
    normalised = Constraint(sp.Eq(sp.Sum(p[i], EACH), 1), nu)
    dual = derive.lagrange(sp.Sum(p[i] * sp.log(p[i]), EACH), [p[i]], [normalised]).dual
    assert dual.result == -m * sp.exp(-nu - 1) - nu


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: derive.minimiser(1 / b**2 + 2 * b, b), "may not be a convex set"),
        (lambda: derive.minimiser(1 / b**2 + 2 * b, b, assume=sp.Ne(b, 0)), "may not be a convex set"),
        (lambda: derive.lagrange(1 / b**2 + 2 * b, [b], [Constraint(b <= 5, C)]), "may not be a convex set"),
        (lambda: derive.minimiser((C + 1) ** 2, C), "-1 > 0, which is false"),
        (lambda: derive.stationary_point(b**2, b, assume=b >= 1), "which is false"),
        (lambda: derive.minimiser((2 * i - 1) ** 2, i), "is an integer"),
        (lambda: derive.lagrange(b**2, [b], [Constraint(b >= 1, C), Constraint(b <= 3, C)]), "of its own"),
        (lambda: derive.lagrange(b**2 + C * b, [b], [Constraint(b >= 1, C)]), "of its own"),
    ],
)
def test_a_flat_point_that_is_no_optimum_is_refused(call, message):
    with pytest.raises(derive.DerivationError, match=message):
        call()


def test_a_minimum_on_a_half_line_says_when_it_lies_there():
    assert derive.minimiser(b - sp.log(b), b).conditions == (b > 0,)
    assert derive.minimiser((C - b) ** 2, C).conditions == (b > 0,)
