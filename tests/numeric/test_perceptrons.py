import pytest
from sklearn.linear_model import Perceptron, SGDClassifier

import numeric


@pytest.mark.parametrize("gap", [0.3, 0.01, -0.2])
def test_the_fast_perceptron_repeats_the_textbook_run(two_classes, gap):
    X, y = two_classes(700, 5, gap)
    updates = numeric.perceptron_updates(X, y, 0.3, 6)
    w, count = numeric.perceptron(X, y, 0.3, 6)
    assert count == len(updates)
    assert w == pytest.approx(updates[-1].w)


def test_the_perceptron_agrees_with_scikit_learn(two_classes):
    X, y = two_classes(300, 6, 0.02)
    peer = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=5, eta0=0.5).fit(X, y)
    assert numeric.perceptron(X, y, 0.5, 5)[0] == pytest.approx(peer.coef_[0])


def test_the_average_agrees_with_scikit_learn(two_classes):
    X, y = two_classes(60, 3, -0.1)
    rule = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1}
    peer = SGDClassifier(**rule, average=True, fit_intercept=False, shuffle=False, tol=None, max_iter=4)
    assert numeric.averaged_perceptron(X, y, 4) == pytest.approx(peer.fit(X, y).coef_[0])


def test_a_score_of_zero_is_a_mistake():
    w, updates = numeric.perceptron([[1, 0], [0, 1]], [1, -1], 2, 10)
    assert (w.tolist(), updates) == ([2, -2], 2)


def test_no_pass_leaves_the_start():
    w, updates = numeric.perceptron([[1.0]], [1], 1, 0)
    assert (w.tolist(), updates) == ([0], 0)
