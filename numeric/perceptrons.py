"""The perceptron rule: from w = 0, add ηz whenever w·z ≤ 0, visiting the rows in order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, signed_patterns
from numeric.scalars import positive, whole

BLOCK = 128


class Visit(NamedTuple):
    """`w` is the weight vector after the visit to `row`."""

    row: int
    updated: bool
    w: Array


def perceptron_visits(X: ArrayLike, y: ArrayLike, eta: float) -> Iterator[Visit]:
    """The rule as the lecture states it, pass after pass without end."""
    Z, eta = signed_patterns(X, y), positive("eta", eta)
    w = np.zeros(Z.shape[1])
    while True:
        for row, z in enumerate(Z):
            mistake = bool(w @ z <= 0)
            if mistake:
                w = w + eta * z
            yield Visit(row, mistake, w)


def perceptron_updates(X: ArrayLike, y: ArrayLike, eta: float, max_epochs: int) -> list[Visit]:
    """The visits that were mistakes, up to the first clean pass or the end of `max_epochs` passes."""
    rows = len(signed_patterns(X, y))
    visits = perceptron_visits(X, y, eta)
    updates: list[Visit] = []
    for _ in range(whole("max_epochs", max_epochs)):
        mistakes = [visit for visit in (next(visits) for _ in range(rows)) if visit.updated]
        if not mistakes:
            break
        updates += mistakes
    return updates


def perceptron(X: ArrayLike, y: ArrayLike, eta: float, max_epochs: int) -> tuple[Array, int]:
    """`(w, updates)` of the same run as `perceptron_updates`, found faster.

    `w` stands still between mistakes, so one product scores a whole block of rows. From w = 0 the rate only
    scales `w`, so it is applied once at the end, and a tie on integer data stays an exact tie.
    """
    Z, eta = signed_patterns(X, y), positive("eta", eta)
    w, updates = np.zeros(Z.shape[1]), 0
    for _ in range(whole("max_epochs", max_epochs)):
        mistakes = _one_pass(Z, w)
        if not mistakes:
            break
        updates += mistakes
    return eta * w, updates


def _one_pass(Z: Array, w: Array) -> int:
    """Update `w` in place, and count the mistakes."""
    mistakes, row, rows = 0, 0, len(Z)
    while row < rows:
        first = (Z[row : row + BLOCK].dot(w) <= 0.0).tobytes().find(1)
        if first < 0:
            row += BLOCK
        else:
            w += Z[row + first]
            row += first + 1
            mistakes += 1
    return mistakes


def averaged_perceptron(X: ArrayLike, y: ArrayLike, epochs: int) -> Array:
    """The mean of `w` after each visit of `epochs` passes, at rate 1."""
    count = whole("epochs", epochs, least=1) * len(signed_patterns(X, y))
    visits = perceptron_visits(X, y, 1.0)
    return np.asarray(sum(next(visits).w for _ in range(count))) / count
