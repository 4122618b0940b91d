"""The linear hard-margin SVM, to rounding error. `programs` has it as the lecture states it.

The widest plane bisects the shortest segment between the hulls of the two classes.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.arrays import Array, array, labelled, require_both_classes
from numeric.errors import NotSeparableError, SolverError
from numeric.hulls import FLOATS, Nearest, exact_nearest_point, nearest_point, support_system
from numeric.scalars import finite

Solution = tuple[Array, float, Array]

# A floating-point solution with a larger KKT residual is recomputed in rationals.
TOLERANCE = 1e-10


def svm(X: ArrayLike, y: ArrayLike) -> Solution:
    """`(w, b, alpha)` with the least ‖w‖ under y (w·x + b) ≥ 1, and w = Σ α y x."""
    X, y = labelled(X, y)
    require_both_classes(y)
    classes = (y > 0).astype(int)
    centre = X.mean(axis=0)
    centred = X - centre
    scale = np.abs(centred).max() or 1.0
    Z = centred * (y / scale)[:, None]
    nearest = nearest_point(Z, classes)
    with np.errstate(all="ignore"):
        w, b, alpha = _refined(Z, y, nearest)
        if _residual(Z, y, w, b, alpha) <= TOLERANCE:
            w, b, alpha = w / scale, float(b - w @ centre / scale), alpha / scale / scale
        else:
            w, b, alpha = _exact(X, y, classes, nearest)
    if not 0 < alpha.max() < np.inf:
        raise SolverError("the multipliers are outside the range of a float: rescale X")
    return w, b, alpha


def support_vectors(alpha: ArrayLike, tolerance: float = 1e-6) -> NDArray[np.intp]:
    """The rows whose multiplier is more than `tolerance` times the largest."""
    alpha = array("alpha", alpha, None)
    return np.flatnonzero(alpha > tolerance * alpha.max())


def kkt_residual(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, alpha: ArrayLike) -> float:
    """The largest violation of a hard-margin optimality condition, each relative to its own scale."""
    X, y = labelled(X, y)
    w, alpha = array("w", w, X.shape[1]), array("alpha", alpha, len(X))
    return _residual(y[:, None] * X, y, w, finite("b", b), alpha) if w.any() and alpha.any() else np.inf


def _residual(Z: Array, y: Array, w: Array, b: float, alpha: Array) -> float:
    slack, total = Z @ w + y * b - 1, np.abs(alpha).sum()
    violations = [
        -slack.min(),
        -alpha.min() / total,
        np.abs(alpha * slack).max() / total,
        abs(alpha @ y) / total,
        np.abs(w - alpha @ Z).max() / np.abs(w).max(),
    ]
    return float(np.max(violations))


def _plane(nearest: Nearest, rows: int) -> tuple[NDArray, float, NDArray]:
    """Scale the segment between the hulls so that its ends score -1 and +1."""
    negative, positive = nearest.levels
    factor = 2 / (negative + positive)
    alpha = np.zeros(rows, dtype=nearest.weights.dtype)
    alpha[nearest.support] = nearest.weights * factor
    return nearest.point * factor, (negative - positive) * factor / 2, alpha


def _refined(Z: Array, y: Array, nearest: Nearest) -> Solution:
    """A narrow margin makes w a small difference of large terms. One correction wins back the lost digits."""
    w, b, alpha = _plane(nearest, len(Z))
    support = nearest.support
    rows, signs = Z[support], y[support]
    system = support_system(rows, np.zeros(len(rows), dtype=int), 1, FLOATS)
    system[-1, :-1] = system[:-1, -1] = signs
    try:
        change = np.linalg.solve(system, np.concatenate((1 - rows @ w - signs * b, [-alpha @ y])))
    except np.linalg.LinAlgError:
        return w, b, alpha
    alpha[support] = np.maximum(alpha[support] + change[:-1], 0)
    return w + change[:-1] @ rows, b + change[-1], alpha


def _exact(X: Array, y: Array, classes: NDArray, guess: Nearest) -> Solution:
    nearest = exact_nearest_point(y[:, None] * X, classes, guess)
    if not nearest.point.any():
        rows = sorted(nearest.support[nearest.weights > 0].tolist())
        raise NotSeparableError(
            f"the data are not linearly separable: the hulls of the two classes meet, as rows {rows} show. "
            "Use soft_margin_svm."
        )
    w, b, alpha = _plane(nearest, len(X))
    try:
        return w.astype(float), float(b), alpha.astype(float)
    except OverflowError:
        raise SolverError("the multipliers are outside the range of a float: rescale X") from None
