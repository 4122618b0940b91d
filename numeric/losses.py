"""The error functions of regression and classification. None overflows on large scores."""

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, array, class_indices, labelled
from numeric.errors import InputError
from numeric.scalars import finite


def squared_error(y: ArrayLike, t: ArrayLike) -> tuple[float, Array]:
    """½ Σ (y - t)², and its gradient in the outputs y."""
    y = array("y", y, None)
    residual = y - array("t", t, len(y))
    return float(residual @ residual / 2), residual


def sigmoid(a: ArrayLike) -> Array:
    """1 / (1 + exp(-a)), entry by entry."""
    return np.exp(-np.logaddexp(0, -array("a", a, *np.shape(a))))


def binary_cross_entropy(a: ArrayLike, t: ArrayLike) -> tuple[float, Array]:
    """The cross-entropy of `sigmoid(a)` against targets in [0, 1], and its gradient in the scores a."""
    a = array("a", a, None)
    t = array("t", t, len(a))
    if t.min() < 0 or t.max() > 1:
        raise InputError("t must lie between 0 and 1")
    return float(t @ np.logaddexp(0, -a) + (1 - t) @ np.logaddexp(0, a)), sigmoid(a) - t


def softmax(Y: ArrayLike) -> Array:
    """Each row of scores as a distribution."""
    return np.exp(_log_softmax(array("Y", Y, None, None)))


def cross_entropy(Y: ArrayLike, T: ArrayLike) -> tuple[float, Array]:
    """The summed cross-entropy of `softmax(Y)` against the rows of T, and its gradient in Y."""
    Y = array("Y", Y, None, None)
    T = array("T", T, *Y.shape)
    if T.min() < 0 or not np.allclose(T.sum(axis=1), 1):
        raise InputError("each row of T must be one-hot, or another distribution")
    log_p = _log_softmax(Y)
    return float(-np.sum(T * log_p)), np.exp(log_p) - T


def hinge_losses(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> Array:
    """max(0, 1 - y (w·x + b)) for each row."""
    X, y = labelled(X, y)
    return np.maximum(0, 1 - y * (X @ array("w", w, X.shape[1]) + finite("b", b)))


def multiclass_hinge_losses(X: ArrayLike, y: ArrayLike, W: ArrayLike) -> Array:
    """max_k ([k ≠ y] + w_k·x - w_y·x) for each row. W has a row for each class, and y counts from 0."""
    X = array("X", X, None, None)
    W = array("W", W, None, X.shape[1])
    y = class_indices(y, len(X), len(W))
    scores = X @ W.T
    wrong_class = np.arange(len(W)) != y[:, None]
    return np.max(wrong_class + (scores - np.take_along_axis(scores, y[:, None], axis=1)), axis=1)


def _log_softmax(Y: Array) -> Array:
    # A shift of a row changes nothing, and after this one no exponent is positive.
    shifted = Y - Y.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
