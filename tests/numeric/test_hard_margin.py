import numpy as np
import pytest
from sklearn.svm import SVC

import numeric


@pytest.mark.parametrize("size", [(20, 2), (200, 10), (8, 30), (600, 40)])
def test_the_plane_agrees_with_scikit_learn(two_classes, size):
    X, y = two_classes(*size, gap=0.2, bias=0.3)
    w, b, alpha = numeric.svm(X, y)
    peer = SVC(kernel="linear", C=1e9, tol=1e-8).fit(X, y)
    assert [*w, b] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-4)
    assert numeric.support_vectors(alpha).tolist() == sorted(peer.support_)
    assert numeric.kkt_residual(X, y, w, b, alpha) < 1e-10


@pytest.mark.parametrize("program", ["svm_primal", "svm_dual"])
def test_the_plane_agrees_with_the_programs_of_the_lecture(two_classes, program):
    X, y = two_classes(30, 3, gap=0.1, bias=0.5)
    for fast, slow in zip(numeric.svm(X, y), getattr(numeric, program)(X, y), strict=True):
        assert fast == pytest.approx(slow, abs=1e-6)


def test_ties_and_repeats_are_solved_or_refused_rightly(rng):
    solved = 0
    for _ in range(400):
        X = rng.integers(-2, 3, size=(rng.integers(2, 12), rng.integers(1, 6))).astype(float)
        y = np.array([1.0, -1.0, *rng.choice([-1, 1], len(X) - 2)])
        if numeric.is_separable(np.column_stack([X, np.ones(len(X))]), y):
            assert numeric.kkt_residual(X, y, *numeric.svm(X, y)) < 1e-10
            solved += 1
        else:
            with pytest.raises(numeric.NotSeparableError):
                numeric.svm(X, y)
    assert 100 < solved < 300


@pytest.mark.parametrize("decades", [3, 8, 30])
def test_columns_of_very_different_sizes(two_classes, rng, decades):
    X, y = two_classes(150, 8, gap=0.05, bias=0.3)
    X *= 10.0 ** rng.uniform(-decades, decades, size=8)
    assert numeric.kkt_residual(X, y, *numeric.svm(X, y)) < 1e-10


def test_a_gap_near_rounding_error_far_from_the_origin():
    X = [[1024, -5], [1024, 7], [1024 + 2.0**-40, 1]]
    w, b, _ = numeric.svm(X, [-1, -1, 1])
    assert (w.tolist(), b) == ([2.0**41, 0], -(2.0**51) - 1)


def test_the_rows_that_prevent_separation_are_named():
    with pytest.raises(numeric.NotSeparableError, match=r"rows \[0, 1, 2\]"):
        numeric.svm([[0, 0], [1, 0], [2, 0], [1, 5]], [1, -1, 1, 1])


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_multipliers_that_no_float_holds_are_refused(size):
    with pytest.raises(numeric.SolverError, match="rescale"):
        numeric.svm([[size], [-size]], [1, -1])


@pytest.mark.parametrize(
    ("w", "b", "alpha"),
    [(2, 0, [1, 1]), (1, 0.5, [0.5, 0.5]), (1, 0, [1, 0]), (1, 0, [1, 1]), (1, 0, [0, 0])],
)
def test_the_residual_sees_each_broken_condition(w, b, alpha):
    assert numeric.kkt_residual([[1], [-1]], [1, -1], [w], b, alpha) > 0.1
