import numpy as np
import pytest
from scipy import special
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss

import numeric


def test_softmax_and_sigmoid_agree_with_scipy_on_huge_scores(rng):
    Y = rng.normal(size=(6, 4)) * 10.0 ** np.arange(-1, 5)[:, None]
    assert numeric.softmax(Y) == pytest.approx(special.softmax(Y, axis=1))
    assert numeric.sigmoid(Y) == pytest.approx(special.expit(Y))


def test_cross_entropies_agree_with_scikit_learn(rng):
    Y, classes = rng.normal(size=(6, 3)), np.arange(6) % 3
    expected = log_loss(classes, special.softmax(Y, axis=1), normalize=False)
    assert numeric.cross_entropy(Y, np.eye(3)[classes])[0] == pytest.approx(expected)
    expected = log_loss(classes % 2, special.expit(Y[:, 0]), normalize=False)
    assert numeric.binary_cross_entropy(Y[:, 0], classes % 2)[0] == pytest.approx(expected)


def test_a_confident_mistake_is_not_clipped():
    assert numeric.cross_entropy([[1e4, -1e4]], [[0, 1]])[0] == 2e4


@pytest.mark.parametrize(
    "loss",
    [
        lambda a: numeric.squared_error(a, [0, 1, 0]),
        lambda a: numeric.binary_cross_entropy(a, [0, 1, 0]),
        lambda a: numeric.cross_entropy([a], [[0, 1, 0]]),
    ],
)
def test_gradients_agree_with_finite_differences(rng, loss):
    a = rng.normal(size=3)
    assert np.ravel(loss(a)[1]) == pytest.approx(approx_fprime(a, lambda a: loss(a)[0]), abs=1e-6)
