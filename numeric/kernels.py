"""Kernels. Each takes two sets of rows, and returns the matrix of k(a, b)."""

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, array, labels
from numeric.scalars import finite, positive, whole


def linear_kernel(A: ArrayLike, B: ArrayLike) -> Array:
    """a·b."""
    A, B = _two_sets(A, B)
    return A @ B.T


def polynomial_kernel(A: ArrayLike, B: ArrayLike, degree: int, offset: float = 1.0) -> Array:
    """(offset + a·b) to the power `degree`."""
    return (finite("offset", offset) + linear_kernel(A, B)) ** whole("degree", degree)


def gaussian_kernel(A: ArrayLike, B: ArrayLike, sigma: float) -> Array:
    """exp(-‖a - b‖² / 2σ²)."""
    from scipy.spatial.distance import cdist

    return np.exp(-cdist(*_two_sets(A, B), "sqeuclidean") / (2 * positive("sigma", sigma) ** 2))


def kernel_scores(K: ArrayLike, y: ArrayLike, alpha: ArrayLike, b: float) -> Array:
    """Σ α y k(x, x_i) + b. K has a row for each new point x, and a column for each training point."""
    K = array("K", K, None, None)
    return K @ (array("alpha", alpha, K.shape[1]) * labels(y, K.shape[1])) + finite("b", b)


def _two_sets(A: ArrayLike, B: ArrayLike) -> tuple[Array, Array]:
    A = array("A", A, None, None)
    return A, array("B", B, None, A.shape[1])
