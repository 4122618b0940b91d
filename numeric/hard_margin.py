"""The linear hard-margin SVM, to rounding error. `programs` has it as the lecture states it.

The widest plane bisects the shortest segment between the hulls of the two classes.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.arrays import Array, array, labelled, require_both_classes
from numeric.errors import NotSeparableError, SolverError
from numeric.hulls import Nearest, careful_nearest, exact_nearest, quick_nearest
from numeric.scalars import finite

Solution = tuple[Array, float, Array]

# A solution with a larger KKT residual is handed on to the next, more accurate search.
TOLERANCE = 1e-10


def svm(X: ArrayLike, y: ArrayLike) -> Solution:
    """`(w, b, alpha)` with the least ‖w‖ under y (w·x + b) ≥ 1, and w = Σ α y x."""
    X, y = labelled(X, y)
    require_both_classes(y)
    try:
        with np.errstate(all="ignore"):
            w, b, alpha = _widest_plane(X, y)
        if 0 < alpha.max() < np.inf:
            return w, b, alpha
    except OverflowError:
        pass
    raise SolverError("the multipliers are outside the range of a float: rescale X")


def support_vectors(alpha: ArrayLike, tolerance: float = 1e-6) -> NDArray[np.intp]:
    """The rows whose multiplier is more than `tolerance` times the largest."""
    alpha = array("alpha", alpha, None)
    return np.flatnonzero(alpha > tolerance * alpha.max())


def kkt_residual(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, alpha: ArrayLike) -> float:
    """The largest violation of a hard-margin optimality condition, relative to the size of its terms."""
    X, y = labelled(X, y)
    w, alpha = array("w", w, X.shape[1]), array("alpha", alpha, len(X))
    return _residual(X, y, w, finite("b", b), alpha)


def _widest_plane(X: Array, y: Array) -> Solution:
    classes = (y[:, None] == (-1, 1)).astype(int)
    Z = X - X[0]
    scale = max(Z.max(), -Z.min()) or 1.0
    Z *= (y / scale)[:, None]

    def confirmed(nearest: Nearest) -> Solution | None:
        w, b, alpha = _plane(nearest, len(X))
        solution = w / scale, float(b - w @ X[0] / scale), alpha / scale / scale
        return solution if _residual(X, y, *solution) <= TOLERANCE else None

    return (
        confirmed(quick := quick_nearest(Z, classes))
        or confirmed(careful := careful_nearest(Z, classes, quick))
        or _exact_plane(exact_nearest(y[:, None] * X, classes, careful), len(X))
    )


def _exact_plane(nearest: Nearest, rows: int) -> Solution:
    if not nearest.point.any():
        culprits = sorted(nearest.support[nearest.weights > 0].tolist())
        raise NotSeparableError(
            f"the data are not linearly separable, because rows {culprits} are not: use soft_margin_svm"
        )
    return _plane(nearest, rows)


def _plane(nearest: Nearest, rows: int) -> Solution:
    """Scale the segment between the hulls so that its ends score -1 and +1."""
    negative, positive = nearest.levels
    factor = 2 / (negative + positive)
    alpha = np.zeros(rows)
    alpha[nearest.support] = nearest.weights * factor
    return (nearest.point * factor).astype(float), float((negative - positive) * factor / 2), alpha


def _residual(X: Array, y: Array, w: Array, b: float, alpha: Array) -> float:
    used = alpha.nonzero()[0]
    if not len(used):
        return np.inf
    slack, rows, weights = y * (X @ w + b) - 1, y[used, None] * X[used], alpha[used]
    sizes = np.abs(weights)
    terms = np.abs(w) + sizes @ np.abs(rows) + np.finfo(float).tiny
    violations = (
        -slack,
        -weights / sizes.max(),
        sizes * np.abs(slack[used]) / sizes.max(),
        [abs(alpha @ y) / sizes.sum()],
        np.abs(w - weights @ rows) / terms,
    )
    return float(np.concatenate(violations).max())
