"""The point nearest to 0 in a convex hull, by Wolfe's method, in floats or in exact rationals.

The rows of Z fall into groups, and the task is to minimise ‖Σ u_i z_i‖ over weights u ≥ 0 that sum to 1 in
each group. One group decides separability through the origin. With a group for each class the minimum is the
gap between their hulls, which is the hard-margin SVM.

`groups` has a row for each row of Z, with a 1 in the column of its group. The three searches are ever slower
and ever more accurate, and each can start from the answer of the one before.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import NDArray

from numeric.arrays import Array

Operation = Callable[[NDArray, NDArray], NDArray]
Projection = tuple[NDArray, NDArray, NDArray]
Guess = tuple[NDArray, NDArray]  # a support and its weights

# Both affect only how good the first guess is, for rows of size about 1.
PENALTY, ROUNDS = 100.0, 20


class Nearest(NamedTuple):
    """`point` is Σ weights·Z[support]. A row of group g has z·point ≥ levels[g], with = on the support."""

    point: NDArray
    weights: NDArray
    levels: NDArray
    support: NDArray


def quick_nearest(Z: Array, groups: NDArray) -> Nearest:
    """Accurate unless the gap is narrow or the columns differ widely in size."""
    return _Search(Z, groups, np.dot, _by_inner_products).run(_least_squares_guess(Z, groups))


def careful_nearest(Z: Array, groups: NDArray, guess: Nearest) -> Nearest:
    """Accurate whatever the size of each column, unless the gap is near rounding error."""
    return _Search(Z, groups, np.dot, _by_columns).run((guess.support, guess.weights))


def exact_nearest(Z: Array, groups: NDArray, guess: Nearest) -> Nearest:
    """In rationals, with no rounding. A right guess leaves a single linear system to solve."""
    from numeric.rationals import exactly, product, solve

    weights, members = exactly(guess.weights), groups[guess.support]
    search = _Search(exactly(Z), groups, product, partial(_by_inner_products, product=product, solve=solve))
    return search.run((guess.support, weights / members.dot(weights.dot(members))))


def _least_squares_guess(Z: Array, groups: NDArray) -> Guess | None:
    """Ask for the totals by a penalty, and let compiled code solve that on a working set of the rows.

    It takes the place of most of the search, whose steps each cost a dozen calls into NumPy.
    """
    from scipy.optimize import nnls

    columns, batch = Z.shape[1], 2 * Z.shape[1] + 20
    wanted = np.concatenate((np.zeros(columns), np.full(groups.shape[1], PENALTY)))
    pulls = PENALTY * groups
    working = np.arange(len(Z))
    if len(Z) > 2 * batch:
        scores = Z.dot(np.ones(len(Z)).dot(Z))
        nearest_of_each = [np.where(group, scores, np.inf).argmin() for group in groups.T]
        working = np.union1d(scores.argpartition(batch)[:batch], nearest_of_each)
    for _ in range(ROUNDS):
        system = np.concatenate((Z[working], pulls[working]), axis=1).T
        try:
            weights = nnls(system, wanted)[0]
        except (RuntimeError, ValueError):
            return None
        residual, used = system.dot(weights) - wanted, weights > 0
        support, weights = working[used], weights[used]
        slack = Z.dot(residual[:columns]) + pulls.dot(residual[columns:])
        slack[working] = 0
        wrong = (slack < 0).nonzero()[0]
        if not len(wrong):
            break
        working = np.concatenate((support, wrong[slack[wrong].argsort()[:batch]]))
    return support, weights


def _by_inner_products(
    rows: NDArray, members: NDArray, product: Operation = np.dot, solve: Operation = np.linalg.solve
) -> Projection:
    """The point, weights and levels that are best on these rows, if weights may be negative."""
    size = len(rows)
    system = np.zeros((size + members.shape[1],) * 2, dtype=rows.dtype)
    system[:size, :size], system[:size, size:], system[size:, :size] = (
        product(rows, rows.T),
        members,
        members.T,
    )
    totals = np.zeros(len(system), dtype=rows.dtype)
    totals[size:] = 1
    solution = solve(system, totals)
    return product(rows.T, solution[:size]), solution[:size], -solution[size:]


def _by_columns(rows: Array, members: NDArray) -> Projection:
    """The same with the point among the unknowns, so that no small column is lost in an inner product."""
    (size, columns), groups = rows.shape, members.shape[1]
    system = np.zeros((columns + size + groups,) * 2)
    point, weights, levels = slice(columns), slice(columns, -groups), slice(-groups, None)
    system[point, point], system[point, weights] = np.eye(columns), -rows.T
    system[weights, point], system[weights, levels] = rows, -members
    system[levels, weights] = members.T
    totals = np.concatenate((np.zeros(columns + size), np.ones(groups)))
    solution = np.linalg.solve(system, totals)
    # Weighing each equation by the size of its terms makes the correction accurate entry by entry.
    sizes = np.abs(system) @ np.abs(solution)
    sizes[sizes < 1e-200] = 1
    solution += np.linalg.solve(system / sizes[:, None], (totals - system @ solution) / sizes)
    return solution[point], solution[weights], solution[levels]


@dataclass(frozen=True)
class _Search:
    Z: NDArray
    groups: NDArray
    product: Operation
    project: Callable[[NDArray, NDArray], Projection]

    def run(self, guess: Guess | None) -> Nearest:
        """Add the row that lies furthest on the near side, until there is none."""
        best, group_of = self.begin(guess), self.groups.argmax(axis=1)
        while True:
            slack = self.product(self.Z, best.point) - best.levels[group_of]
            slack[best.support] = 0
            row = slack.argmin()
            if not slack[row] < 0:
                return best
            # Without rounding, the larger system is regular and its point is nearer.
            try:
                found = self.settle(
                    np.concatenate((best.support, [row])), np.concatenate((best.weights, [0]))
                )
            except LinAlgError:
                return best
            if not found.point.dot(found.point) < best.point.dot(best.point):
                return best
            best = found

    def begin(self, guess: Guess | None) -> Nearest:
        if guess is not None:
            with suppress(LinAlgError):
                return self.settle(*guess)
        first_rows = self.groups.argmax(axis=0)
        return self.settle(first_rows, np.ones(len(first_rows), dtype=self.Z.dtype))

    def settle(self, support: NDArray, weights: NDArray) -> Nearest:
        """Move towards the best weights on `support`, and drop each row whose weight reaches 0 on the way."""
        while True:
            point, target, levels = self.project(self.Z[support], self.groups[support])
            if target.dtype == float and not np.isfinite(target).all():
                raise LinAlgError("the weights overflowed")
            falling = (target < 0).nonzero()[0]
            if not len(falling):
                return Nearest(point, target, levels, support)
            reach = weights[falling] / (weights[falling] - target[falling])
            step = reach.min()
            kept = np.ones(len(support), dtype=bool)
            kept[falling[reach == step]] = False
            support, weights = support[kept], (weights + step * (target - weights))[kept]
