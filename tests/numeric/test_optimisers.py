import numpy as np
import pytest
from scipy import optimize
from scipy.sparse.linalg import cg

import numeric


def test_descent_and_momentum_by_hand():
    assert numeric.gradient_descent(lambda w: w, [8], 0.5, 3).tolist() == [1]
    iterates = numeric.momentum_iterates(lambda w: w, [8], 0.5, 0.5)
    assert numeric.path(iterates, 3).ravel().tolist() == [8, 4, 0, -2]


def test_no_step_returns_a_copy_of_the_start():
    w0 = np.ones(2)
    w = numeric.gradient_descent(lambda w: w, w0, 1, 0)
    assert w is not w0
    assert w.tolist() == [1, 1]


def test_newton_agrees_with_scipy_after_each_step():
    for steps in (1, 2, 3):
        expected = optimize.newton(np.sinh, 2.0, np.cosh, maxiter=steps, disp=False)
        assert numeric.newton(np.sinh, lambda w: [np.cosh(w)], [2.0], steps) == pytest.approx([expected])


def test_newton_and_its_diagonal_form_in_very_different_units():
    H = np.diag([1e-20, 1e20])
    for method in (numeric.newton, numeric.diagonal_newton):
        assert method(lambda w: H @ w, lambda w: H, [1, 1], 1) == pytest.approx([0, 0])


@pytest.mark.parametrize("length", [1e-8, 1, 1e8])
def test_line_search_agrees_with_scipy(length):
    def f(w):
        return np.sum(np.exp(w) + w**2)

    w, d = np.array([1.0, 2.0]), np.array([-1.0, -0.5])
    expected = optimize.minimize_scalar(lambda lam: f(w + lam * d)).x
    found = numeric.line_search(f, lambda w: np.exp(w) + 2 * w, w, length * d)
    assert found * length == pytest.approx(expected, rel=1e-6)


def test_conjugate_gradients_agree_with_scipy_and_stay_at_the_minimum(rng):
    A, b, w0 = rng.normal(size=(6, 6)), rng.normal(size=6), rng.normal(size=6)
    H = A @ A.T + np.eye(6)
    for steps in range(1, 6):
        assert numeric.conjugate_gradient(H, b, w0, steps) == pytest.approx(cg(H, b, w0, maxiter=steps)[0])
    for steps in (6, 500):
        assert numeric.conjugate_gradient(H, b, w0, steps) == pytest.approx(np.linalg.solve(H, b))
    assert numeric.conjugate_gradient(np.eye(1), [2], [2], 3).tolist() == [2]


def test_steepest_descent_rests_at_the_minimum(rng):
    H, b = np.array([[3.0, 1.0], [1.0, 2.0]]), rng.normal(size=2)
    iterates = numeric.steepest_descent_iterates(lambda w: w @ H @ w / 2 - b @ w, lambda w: H @ w - b, [4, 4])
    assert numeric.path(iterates, 100)[-1] == pytest.approx(np.linalg.solve(H, b))
