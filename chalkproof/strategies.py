"""Hypothesis strategies for the data of a machine-learning course.

They build valid data rather than filter for it, from small multiples of 1/4, so that sums and products are
exact in floating point and a failure shrinks to something that can be worked by hand. A size is a number, a
pair (least, most) or a strategy. Arguments share a size through `st.shared(st.integers(1, 5), key="N")`.
"""

from itertools import combinations
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat
from hypothesis import strategies as st
from numpy.typing import NDArray

Array = NDArray[np.float64]
Size = int | tuple[int, int] | st.SearchStrategy[int]
GRID = 4


class Separable(NamedTuple):
    """Patterns in the rows of `X`, labels `y` of -1 and +1, and a plane with every `y * (X @ w + b) > 0`."""

    X: Array
    y: Array
    w: Array
    b: float


def _sizes(size: Size) -> st.SearchStrategy[int]:
    if isinstance(size, st.SearchStrategy):
        return size
    return st.integers(*size) if isinstance(size, tuple) else st.just(size)


def numbers(low: float = -4, high: float = 4) -> st.SearchStrategy[float]:
    """Multiples of 1/4 from `low` to `high`."""
    return _quarters(low, high).map(lambda k: k / GRID)


def _quarters(low: float, high: float) -> st.SearchStrategy[int]:
    return st.integers(ceil(low * GRID), floor(high * GRID))


def _entries(count: int, low: float, high: float) -> st.SearchStrategy[Array]:
    quarters = st.lists(_quarters(low, high), min_size=count, max_size=count)
    return quarters.map(lambda ks: np.array(ks, float) / GRID)


@st.composite
def vectors(
    draw: st.DrawFn, size: Size = (1, 5), low: float = -4, high: float = 4, nonzero: bool = False
) -> Array:
    """Flat arrays with entries from `low` to `high`."""
    vector = draw(_entries(draw(_sizes(size)), low, high))
    if nonzero and not vector.any():
        vector[0] = high or low
    return vector


@st.composite
def matrices(
    draw: st.DrawFn, rows: Size = (1, 5), columns: Size = (1, 5), low: float = -4, high: float = 4
) -> Array:
    """Matrices with entries from `low` to `high`."""
    shape = draw(_sizes(rows)), draw(_sizes(columns))
    return draw(_entries(shape[0] * shape[1], low, high)).reshape(shape)


@st.composite
def positive_definite(draw: st.DrawFn, size: Size = (1, 5), condition: float = 100) -> Array:
    """Symmetric matrices whose eigenvalues are at least 1, and within a ratio of `condition` (above 1)."""
    n = draw(_sizes(size))
    root = draw(matrices(n, n, -2, 2))
    gram = root @ root.T
    shift = max(1.0, np.ceil(np.linalg.eigvalsh(gram)[-1] / (condition - 1)))
    return gram + shift * np.eye(n)


@st.composite
def separable(
    draw: st.DrawFn, points: Size = (2, 8), dimension: Size = (1, 4), bias: bool = False
) -> Separable:
    """Data that a plane separates. With `bias` both classes are present, and without it `b` is 0."""
    n, count = draw(_sizes(dimension)), draw(_sizes(points))
    if bias and count < 2:
        raise ValueError(f"two classes need at least 2 points, but points allows {count}")
    w = np.ceil(draw(vectors(n, -2, 2)))
    w[0] += not w.any()
    b = draw(numbers(-2, 2)) if bias else 0.0
    X = draw(matrices(count, n))
    y = np.where(X @ w + b >= 0, 1.0, -1.0)
    if bias and (y == y[0]).all():
        y[0] = -y[0]
    # Step each point along the normal until it is clear of the plane, on the side of its label.
    steps = np.ceil(np.maximum(0, 1 / 2 - y * (X @ w + b)) / (w @ w) * GRID) / GRID
    return Separable(X + np.outer(steps * y, w), y, w, b)


@st.composite
def general_position(draw: st.DrawFn, points: Size = (1, 7), dimension: Size = (1, 4)) -> Array:
    """Integer points in the rows of a matrix, of which any `dimension` or fewer are linearly independent."""
    n = draw(_sizes(dimension))
    rows: list[list[int]] = []
    for _ in range(draw(_sizes(points))):
        start = draw(st.lists(st.integers(-4, 4), min_size=n, max_size=n))
        row, t = start, 0
        # A plane meets the curve (t, t², ...) in few points, so walking along it soon leaves them all.
        while not _extends(rows, row):
            t += 1
            row = [entry + t ** (k + 1) for k, entry in enumerate(start)]
        rows.append(row)
    return np.array(rows, dtype=float)


def _extends(rows: list[list[int]], row: list[int]) -> bool:
    others = min(len(rows), len(row) - 1)
    return all(fmpz_mat([*subset, row]).rank() > others for subset in combinations(rows, others))
