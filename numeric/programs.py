"""The convex programs of the lectures, written in CVXPY as they are on the board."""

import warnings

import cvxpy as cp
import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import (
    Array,
    array,
    class_indices,
    labelled,
    labels,
    require_both_classes,
    signed_patterns,
    symmetric,
)
from numeric.errors import InputError, SolverError
from numeric.hard_margin import Solution, svm
from numeric.scalars import positive, whole

# A multiplier at a degenerate optimum is only as accurate as the square root of the duality gap.
ACCURACY = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-12}


def separability_program(X: ArrayLike, y: ArrayLike) -> Array | None:
    """Some w with y w·x ≥ 1 in every row, or `None`. `separability` decides the same question exactly."""
    Z = signed_patterns(X, y)
    w = cp.Variable(Z.shape[1])
    problem = cp.Problem(cp.Minimize(0), [Z @ w >= 1])
    problem.solve(solver=cp.SCIPY)
    return _value(w) if problem.status == cp.OPTIMAL else None


def svm_primal(X: ArrayLike, y: ArrayLike) -> Solution:
    """Minimise ½‖w‖² under y (w·x + b) ≥ 1. `alpha` holds the multipliers of the constraints."""
    X, y = _separable(X, y)
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    margins = cp.multiply(y, X @ w + b) >= 1
    _solve(cp.Minimize(cp.sum_squares(w) / 2), [margins])
    return _value(w), float(_value(b)), np.asarray(margins.dual_value)


def svm_dual(X: ArrayLike, y: ArrayLike) -> Solution:
    """Maximise Σα - ½‖Σ α y x‖² under α ≥ 0 and Σ α y = 0."""
    X, y = _separable(X, y)
    alpha, b = _dual(X, y, None)
    return (alpha * y) @ X, b, alpha


def soft_margin_primal(X: ArrayLike, y: ArrayLike, C: float) -> tuple[Array, float, Array]:
    """`(w, b, xi)` with the least ½‖w‖² + C Σξ under y (w·x + b) ≥ 1 - ξ and ξ ≥ 0."""
    X, y = labelled(X, y)
    require_both_classes(y)
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(X))
    _solve(
        cp.Minimize(cp.sum_squares(w) / 2 + positive("C", C) * cp.sum(xi)),
        [cp.multiply(y, X @ w + b) >= 1 - xi, xi >= 0],
    )
    return _value(w), float(_value(b)), _value(xi)


def soft_margin_svm(X: ArrayLike, y: ArrayLike, C: float) -> Solution:
    """`(w, b, alpha)` from the dual, which is the hard-margin one with α ≤ C."""
    X, y = labelled(X, y)
    centre = X.mean(axis=0)
    alpha, b = _dual(X - centre, y, positive("C", C))
    w = (alpha * y) @ (X - centre)
    return w, float(b - w @ centre), alpha


def kernel_svm(K: ArrayLike, y: ArrayLike, C: float) -> tuple[Array, float]:
    """`(alpha, b)` of the soft-margin dual with the Gram matrix K in place of the products x_i·x_j."""
    y = labels(y, len(array("K", K, None, None)))
    return _dual(_features(symmetric("K", K, len(y))), y, positive("C", C))


def multiclass_svm(X: ArrayLike, y: ArrayLike, classes: int, C: float) -> tuple[Array, Array]:
    """`(W, xi)` with the least ½‖W‖² + C Σξ under w_y·x - w_k·x ≥ [k ≠ y] - ξ for every class k."""
    X = array("X", X, None, None)
    y = class_indices(y, len(X), whole("classes", classes, least=2))
    W, xi = cp.Variable((classes, X.shape[1])), cp.Variable(len(X))
    own_score = cp.sum(cp.multiply(W[y], X), axis=1)
    _solve(
        cp.Minimize(cp.sum_squares(W) / 2 + positive("C", C) * cp.sum(xi)),
        [own_score - X @ W[k] >= (y != k).astype(float) - xi for k in range(classes)],
    )
    return _value(W), _value(xi)


def _dual(features: Array, y: Array, C: float | None) -> tuple[Array, float]:
    """`(alpha, b)`. The bias is the multiplier of Σ α y = 0, so it needs no support vector to be picked."""
    require_both_classes(y)
    alpha = cp.Variable(len(y))
    balance = y @ alpha == 0
    _solve(
        cp.Maximize(cp.sum(alpha) - cp.sum_squares((features.T * y) @ alpha) / 2),
        [balance, alpha >= 0] if C is None else [balance, alpha >= 0, alpha <= C],
    )
    return np.clip(_value(alpha), 0, C), float(np.asarray(balance.dual_value))


def _features(K: Array) -> Array:
    """Rows whose inner products are K."""
    values, vectors = np.linalg.eigh(K)
    if values[0] < -1e-9 * np.abs(values).max():
        raise InputError(f"K must be positive semidefinite, but it has the eigenvalue {values[0]:g}")
    return vectors * np.sqrt(np.maximum(values, 0))


def _separable(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    # An interior-point method cannot tell a narrow margin from none. `svm` can, and raises if there is none.
    svm(X, y)
    return labelled(X, y)


def _solve(objective: cp.Minimize | cp.Maximize, constraints: list[cp.Constraint]) -> None:
    problem = cp.Problem(objective, constraints)
    for accuracy in (ACCURACY, {}):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            try:
                problem.solve(solver=cp.CLARABEL, warm_start=False, **accuracy)
            except cp.SolverError:
                continue
        if problem.status == cp.OPTIMAL:
            return
    raise SolverError("the solver did not converge: bring the features, and C, nearer to 1")


def _value(variable: cp.Variable) -> Array:
    return np.asarray(variable.value, dtype=float)
