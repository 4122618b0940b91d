import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC, LinearSVC

import numeric


@pytest.mark.parametrize("C", [0.1, 1, 50])
def test_the_soft_margin_agrees_with_scikit_learn_and_with_its_primal(two_classes, C):
    X, y = two_classes(40, 3, gap=-0.3, bias=0.3)
    w, b, _ = numeric.soft_margin_svm(X, y, C)
    peer = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    assert [*w, b] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-3)
    primal_w, _, xi = numeric.soft_margin_primal(X, y, C)
    assert primal_w == pytest.approx(w, abs=1e-6)
    assert xi == pytest.approx(numeric.hinge_losses(X, y, w, b), abs=1e-6)


def test_the_bias_is_optimal_when_every_multiplier_is_at_its_bound():
    X, y = [[10.0], [11.0]], [-1, 1]
    w, b, alpha = numeric.soft_margin_svm(X, y, 0.1)
    assert alpha == pytest.approx([0.1, 0.1])
    assert numeric.hinge_losses(X, y, w, b).sum() == pytest.approx(1.9)


def test_kernels_agree_with_scikit_learn(rng):
    A, B = rng.normal(size=(5, 3)), rng.normal(size=(4, 3))
    assert numeric.gaussian_kernel(A, B, 2) == pytest.approx(rbf_kernel(A, B, gamma=1 / 8))
    assert numeric.polynomial_kernel(A, B, 3) == pytest.approx(polynomial_kernel(A, B, degree=3, gamma=1))


def test_the_kernel_machine_agrees_with_scikit_learn(rng):
    X = rng.normal(size=(40, 2))
    y, K = np.sign(X[:, 0] * X[:, 1]), numeric.gaussian_kernel(X, X, 1)
    peer = SVC(kernel="precomputed", C=5, tol=1e-8).fit(K, y)
    scores = numeric.kernel_scores(K, y, *numeric.kernel_svm(K, y, 5))
    assert scores == pytest.approx(peer.decision_function(K), abs=1e-4)


def test_the_multiclass_machine_agrees_with_scikit_learn(rng):
    y = np.arange(30) % 3
    X = rng.normal(size=(30, 3)) + 2 * np.eye(3)[y]
    W, xi = numeric.multiclass_svm(X, y, 3, 0.5)
    peer = LinearSVC(multi_class="crammer_singer", C=0.5, fit_intercept=False, tol=1e-9, random_state=0)
    np.testing.assert_allclose(W, peer.fit(X, y).coef_, atol=1e-4)
    assert xi == pytest.approx(numeric.multiclass_hinge_losses(X, y, W), abs=1e-6)
