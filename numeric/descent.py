"""Gradient descent and momentum. Each method is an endless stream of iterates that begins with w0."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, array
from numeric.scalars import finite, positive, whole

Gradient = Callable[[Array], ArrayLike]


def descent_iterates(grad: Gradient, w0: ArrayLike, eta: float) -> Iterator[Array]:
    w, eta = start(w0), positive("eta", eta)
    while True:
        yield w
        w = w - eta * gradient_at(grad, w)


def momentum_iterates(grad: Gradient, w0: ArrayLike, eta: float, alpha: float) -> Iterator[Array]:
    w, eta, alpha = start(w0), positive("eta", eta), finite("alpha", alpha)
    dw = np.zeros_like(w)
    while True:
        yield w
        dw = -eta * gradient_at(grad, w) + alpha * dw
        w = w + dw


def gradient_descent(grad: Gradient, w0: ArrayLike, eta: float, steps: int) -> Array:
    """`w` after `steps` updates w ← w - η grad(w)."""
    return after(descent_iterates(grad, w0, eta), steps)


def momentum(grad: Gradient, w0: ArrayLike, eta: float, alpha: float, steps: int) -> Array:
    """`w` after `steps` updates Δw ← -η grad(w) + α Δw, from Δw = 0."""
    return after(momentum_iterates(grad, w0, eta, alpha), steps)


def path(iterates: Iterator[Array], steps: int) -> Array:
    """The start and the next `steps` iterates, one in each row."""
    return np.array(list(islice(iterates, whole("steps", steps) + 1)))


def after(iterates: Iterator[Array], steps: int) -> Array:
    return next(islice(iterates, whole("steps", steps), None))


def start(w0: ArrayLike) -> Array:
    return array("w0", w0, None).copy()


def gradient_at(grad: Gradient, w: Array) -> Array:
    return array("the gradient", grad(w), len(w))
