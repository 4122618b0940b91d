"""What the perceptron exercises are judged by. None of it uses `numeric`, which it also has to judge."""

from collections import defaultdict

import numpy as np

from proofs.inputs import Array

MOST_ROWS = 4


def visits(Z: Array, passes: int, ties: Array | None = None) -> Array:
    """w / eta after each visit, with the rows in order. `ties` says which rows update on the plane."""
    w, path = np.zeros(Z.shape[1]), []
    for _ in range(passes):
        for row, z in enumerate(Z):
            if w @ z < 0 or (w @ z == 0 and (ties is None or ties[row])):
                w = w + z
            path.append(w)
    return np.array(path)


def every_outcome(Z: Array, passes: int) -> dict[int, Array] | None:
    """For each count of updates, the states that some order of visits ends in.

    A state is the number of updates on each row. None if there are too many orders to try.
    """
    if len(Z) > MOST_ROWS:
        return None
    gram, rows = (Z @ Z.T).tolist(), frozenset(range(len(Z)))

    def visit(counts: tuple[int, ...], row: int) -> tuple[int, ...]:
        score = sum(count * product for count, product in zip(counts, gram[row], strict=True))
        return counts if score > 0 else (*counts[:row], counts[row] + 1, *counts[row + 1 :])

    # A clean pass leaves the state as it is, so stopping there needs no case of its own.
    states = {(0,) * len(Z)}
    for _ in range(passes):
        midway = {(counts, rows) for counts in states}
        for _ in rows:
            midway = {(visit(counts, row), left - {row}) for counts, left in midway for row in left}
        states = {counts for counts, _ in midway}
    ends = defaultdict(list)
    for counts in sorted(states):
        ends[sum(counts)].append(counts)
    return {updates: np.array(found) for updates, found in ends.items()}


def widest_plane(Z: Array) -> Array | None:
    """The shortest w with Z @ w >= 1, or None. It comes from the point of the rows' hull nearest to 0."""
    from scipy.optimize import nnls

    mixture, distance = nnls(np.vstack([Z.T, np.ones(len(Z))]), np.eye(Z.shape[1] + 1)[-1])
    if distance < 1e-7:
        return None
    nearest = mixture @ Z / mixture.sum()
    return nearest / (nearest @ nearest)
