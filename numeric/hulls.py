"""The point nearest to 0 in a convex hull, by Wolfe's method, in floats or in exact rationals.

The rows of Z fall into groups, and the task is to minimise ‖Σ u_i z_i‖ over weights u ≥ 0 that sum to 1 in
each group. One group decides separability through the origin. With a group for each class the minimum is the
gap between their hulls, which is the hard-margin SVM.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Array


class Arithmetic(NamedTuple):
    """`solve` raises `LinAlgError` on a singular matrix."""

    product: Callable[[NDArray, NDArray], NDArray]
    solve: Callable[[NDArray, NDArray], NDArray]


class Nearest(NamedTuple):
    """`point` is Σ weights·Z[support]. Every row of group g has z·point ≥ levels[g], with = on the support."""

    point: NDArray
    support: NDArray
    weights: NDArray
    levels: NDArray


FLOATS = Arithmetic(np.dot, np.linalg.solve)


def nearest_point(Z: Array, groups: NDArray) -> Nearest:
    """In floats, as far as rounding allows. `groups` numbers the group of each row from 0."""
    return _Hulls(Z, groups, FLOATS).search_from_scratch()


def exact_nearest_point(Z: Array, groups: NDArray, guess: Nearest) -> Nearest:
    """In rationals, with no rounding at all. A good `guess` leaves a single linear system to solve."""
    from numeric import rationals

    hulls = _Hulls(rationals.exactly(Z), groups, Arithmetic(rationals.product, rationals.solve))
    weights, members = rationals.exactly(guess.weights), groups[guess.support]
    totals = np.array([weights[members == group].sum() for group in range(hulls.group_count)])
    try:
        return hulls.search(hulls.settle(guess.support, weights / totals[members]))
    except np.linalg.LinAlgError:
        return hulls.search_from_scratch()


def support_system(rows: NDArray, members: NDArray, group_count: int, arithmetic: Arithmetic) -> NDArray:
    """The matrix that takes (weights, -levels) to (z·point - level for each row, each group's total)."""
    size = len(rows)
    system = np.zeros((size + group_count, size + group_count), dtype=rows.dtype)
    system[:size, :size] = arithmetic.product(rows, rows.T)
    places, columns = np.arange(size), size + members
    system[places, columns] = system[columns, places] = 1
    return system


class _Hulls:
    def __init__(self, Z: NDArray, groups: NDArray, arithmetic: Arithmetic) -> None:
        self.Z, self.groups, self.arithmetic = Z, groups, arithmetic
        self.group_count = int(groups.max()) + 1

    def search_from_scratch(self) -> Nearest:
        support = np.array([(self.groups == group).argmax() for group in range(self.group_count)])
        return self.search(self.settle(support, np.ones(len(support), dtype=self.Z.dtype)))

    def search(self, best: Nearest) -> Nearest:
        """Add the row that lies furthest on the near side, for as long as that brings the point nearer."""
        while True:
            slack = self.arithmetic.product(self.Z, best.point) - best.levels[self.groups]
            slack[best.support] = 0
            row = slack.argmin()
            if slack[row] >= 0:
                return best
            # In rationals the larger system is regular and the point gets nearer. In floats, stop when not.
            try:
                found = self.settle(
                    np.concatenate((best.support, [row])), np.concatenate((best.weights, [0]))
                )
            except np.linalg.LinAlgError:
                return best
            if not found.point.dot(found.point) < best.point.dot(best.point):
                return best
            best = found

    def settle(self, support: NDArray, weights: NDArray) -> Nearest:
        """Move towards the best weights on `support`, and drop each row whose weight reaches 0 on the way."""
        while True:
            rows, size = self.Z[support], len(support)
            system = support_system(rows, self.groups[support], self.group_count, self.arithmetic)
            totals = np.zeros(len(system), dtype=rows.dtype)
            totals[size:] = 1
            solution = self.arithmetic.solve(system, totals)
            target = solution[:size]
            if not target.min() < 0:
                return Nearest(self.arithmetic.product(rows.T, target), support, target, -solution[size:])
            falling = np.flatnonzero(target < 0)
            reach = weights[falling] / (weights[falling] - target[falling])
            kept = np.arange(size) != falling[reach.argmin()]
            support, weights = support[kept], (weights + reach.min() * (target - weights))[kept]
