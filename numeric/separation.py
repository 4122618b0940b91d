"""Margins, and separability by a plane through the origin, with an exact certificate either way."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from numeric.arrays import Array, array, labelled, signed_patterns
from numeric.errors import InputError
from numeric.hulls import careful_nearest, exact_nearest, quick_nearest
from numeric.scalars import finite


@dataclass(frozen=True)
class Separator:
    """Every row has y w·x > 0. No plane through 0 has a wider margin than this one, whose margin is ‖w‖."""

    w: tuple[Fraction, ...]


@dataclass(frozen=True)
class Obstruction:
    """Weights u ≥ 0 with sum 1 and Σ u y x = 0. Then Σ u y w·x = 0 for every w, so some row fails."""

    weights: tuple[Fraction, ...]


def margin(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> float:
    """The least signed distance of a row from the plane w·x + b = 0."""
    X, y = labelled(X, y)
    w = array("w", w, X.shape[1])
    if not w.any():
        raise InputError("w is 0, which defines no plane")
    return float(np.min(y * (X @ w + finite("b", b))) / np.hypot.reduce(w, initial=0.0))


def separability(X: ArrayLike, y: ArrayLike) -> Separator | Obstruction:
    """The point of the hull of the rows y x that is nearest to 0 is a separator, unless it is 0."""
    from numeric.rationals import fractions

    Z = signed_patterns(X, y)
    scaled, one_group = Z / (np.abs(Z).max() or 1), np.ones((len(Z), 1), dtype=int)
    with np.errstate(all="ignore"):
        guess = careful_nearest(scaled, one_group, quick_nearest(scaled, one_group))
    nearest = exact_nearest(Z, one_group, guess)
    point = fractions(nearest.point)
    if any(point):
        return Separator(point)
    weights = dict(zip(nearest.support.tolist(), fractions(nearest.weights), strict=True))
    return Obstruction(tuple(weights.get(row, Fraction(0)) for row in range(len(Z))))


def is_separable(X: ArrayLike, y: ArrayLike) -> bool:
    return isinstance(separability(X, y), Separator)


def separable_labellings(X: ArrayLike) -> list[Array]:
    """Every separable labelling of the rows, found by labelling one more row at a time."""
    X = array("X", X, None, None)
    found: list[list[float]] = [[]]
    for count in range(1, len(X) + 1):
        longer = [[*labelling, label] for labelling in found for label in (-1.0, 1.0)]
        found = [labelling for labelling in longer if is_separable(X[:count], labelling)]
    return [np.array(labelling) for labelling in found]
