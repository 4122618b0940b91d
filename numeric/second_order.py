"""Methods that use curvature: Newton's, line search and conjugate gradients."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, array, symmetric
from numeric.descent import Gradient, after, gradient_at, start
from numeric.errors import InputError

Objective = Callable[[Array], float]
Hessian = Callable[[Array], ArrayLike]

EPSILON = float(np.finfo(float).eps)
SHORTEST_TRIAL, LONGEST_TRIAL = 2.0**-20, 2.0**100


def newton_iterates(grad: Gradient, hess: Hessian, w0: ArrayLike) -> Iterator[Array]:
    w = start(w0)
    while True:
        yield w
        H = array("the Hessian", hess(w), len(w), len(w))
        if _is_singular(H):
            raise InputError(f"the Hessian is singular at w = {w}, so there is no Newton step")
        w = w - np.linalg.solve(H, gradient_at(grad, w))


def newton(grad: Gradient, hess: Hessian, w0: ArrayLike, steps: int) -> Array:
    """`w` after `steps` full steps w ← w - H⁻¹ grad(w)."""
    return after(newton_iterates(grad, hess, w0), steps)


def diagonal_newton(grad: Gradient, hess: Hessian, w0: ArrayLike, steps: int) -> Array:
    """Newton's method with the entries of the Hessian off its diagonal set to 0."""
    return newton(grad, lambda w: np.diag(np.diag(array("the Hessian", hess(w), len(w), len(w)))), w0, steps)


def line_search(f: Objective, grad: Gradient, w: ArrayLike, d: ArrayLike) -> float:
    """The λ > 0 that minimises a convex f(w + λd): double λ until the slope turns, then find its zero."""
    from scipy.optimize import brentq

    origin = array("w", w, None)
    direction = array("d", d, len(origin))

    def slope(lam: float) -> float:
        return float(direction @ gradient_at(grad, origin + lam * direction))

    if slope(0) >= 0:
        raise InputError(f"d must point downhill, but the slope along it is {slope(0):g}")
    low, high = 0.0, SHORTEST_TRIAL
    while slope(high) < 0:
        if high > LONGEST_TRIAL:
            raise InputError(
                f"f has no minimum along d: it is still falling at {f(origin + high * direction)}"
            )
        low, high = high, 2 * high
    return float(brentq(slope, low, high, xtol=np.finfo(float).tiny, rtol=4 * EPSILON, disp=False))


def steepest_descent_iterates(f: Objective, grad: Gradient, w0: ArrayLike) -> Iterator[Array]:
    """Go to the minimum along the negative gradient, again and again."""
    w = start(w0)
    while True:
        yield w
        d = -gradient_at(grad, w)
        if d @ d > 0:
            w = w + line_search(f, grad, w, d) * d


def conjugate_gradient_iterates(H: ArrayLike, b: ArrayLike, w0: ArrayLike) -> Iterator[Array]:
    """Line minima of ½ wᵀHw - b·w, along directions with d'ᵀHd = 0."""
    w = start(w0)
    H, b = symmetric("H", H, len(w)), array("b", b, len(w))
    if np.linalg.eigvalsh(H)[0] <= 0:
        raise InputError("H must be positive definite, or the quadratic has no single minimum")
    g = H @ w - b
    d, rounding = -g, EPSILON * np.abs(g).max()
    while True:
        yield w
        if np.abs(g).max() > rounding:
            Hd = H @ d
            lam = -(d @ g) / (d @ Hd)
            w, g = w + lam * d, g + lam * Hd
            beta = (g @ Hd) / (d @ Hd)
            d = -g + beta * d


def conjugate_gradient(H: ArrayLike, b: ArrayLike, w0: ArrayLike, steps: int) -> Array:
    """`w` after `steps` steps. It reaches the minimum in at most N, and stays there."""
    return after(conjugate_gradient_iterates(H, b, w0), steps)


def _is_singular(H: Array) -> bool:
    # Rows are scaled first, so that variables in very different units do not look like a lost rank.
    sizes = np.abs(H).max(axis=1, keepdims=True)
    return not sizes.all() or np.linalg.matrix_rank(H / sizes) < len(H)
