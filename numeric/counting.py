"""Counting the labellings that a plane through the origin separates, in exact integers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from math import comb, gcd, lcm
from numbers import Rational
from typing import SupportsFloat

from numeric.errors import InputError
from numeric.scalars import finite, whole

Points = Iterable[Iterable[SupportsFloat]]
Vector = tuple[int, ...]

# The work grows like the count that points in general position would have.
LARGEST_COUNT = 10**7


def cover_count(P: int, N: int) -> int:
    """Cover's count for P points in general position in N dimensions."""
    P, N = whole("P", P, least=1), whole("N", N)
    return 2 * sum(comb(P - 1, i) for i in range(min(N, P)))


def count_separable(X: Points) -> int:
    """The exact count for the rows of X, which may be repeated, parallel, dependent or zero.

    Each row x cuts weight space along the plane w·x = 0, and each region between the planes is a labelling.
    """
    points = _integer_rows(X)
    if not all(any(point) for point in points):
        return 0
    planes = _distinct(points)
    rank = _rank(planes)
    if rank == len(planes):
        return 2**rank
    if cover_count(len(planes), rank) > LARGEST_COUNT:
        raise InputError(
            f"{len(planes)} points of rank {rank} are too many to count: "
            f"they may have more than {LARGEST_COUNT:,} separable labellings"
        )
    return _regions(planes)


def in_general_position(X: Points) -> bool:
    """Whether every set of at most N rows is linearly independent."""
    points = _integer_rows(X)
    size = min(len(points), len(points[0]))
    return all(_rank(subset) == size for subset in combinations(points, size))


def _regions(planes: list[Vector]) -> int:
    """A new plane adds a region for each piece into which the earlier planes cut it."""
    if len(planes) <= 1:
        return 2 ** len(planes)
    if len(planes) == 2 or len(planes[0]) == 2:
        return 2 * len(planes)
    return 1 + sum(_regions(_within(plane, planes[:count])) for count, plane in enumerate(planes))


def _within(plane: Vector, others: Sequence[Vector]) -> list[Vector]:
    """Where `others` meet `plane`: solve its equation for one coordinate, and eliminate that from theirs."""
    pivot = next(place for place, entry in enumerate(plane) if entry)
    rest = [place for place in range(len(plane)) if place != pivot]
    return _distinct(
        tuple([plane[pivot] * other[place] - other[pivot] * plane[place] for place in rest])
        for other in others
    )


def _distinct(vectors: Iterable[Vector]) -> list[Vector]:
    """One vector in lowest terms for each direction, leaving out 0."""
    directions: dict[Vector, None] = {}
    for vector in vectors:
        if divisor := gcd(*vector):
            divisor = divisor if vector > (0,) * len(vector) else -divisor
            directions[tuple([entry // divisor for entry in vector])] = None
    return list(directions)


def _rank(vectors: Sequence[Vector]) -> int:
    rank, remaining = 0, _distinct(vectors)
    while remaining:
        rank, remaining = rank + 1, _within(remaining[0], remaining[1:])
    return rank


def _integer_rows(X: Points) -> list[Vector]:
    """Scaling a row changes no count, so clear its denominators."""
    try:
        rows = [[_fraction(entry) for entry in row] for row in X]
    except TypeError:
        raise InputError("X must be a matrix, with a point in each row") from None
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("X must be a matrix with at least one row and one column")
    scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
    return [tuple(int(entry * scale) for entry in row) for row, scale in zip(rows, scales, strict=True)]


def _fraction(entry: SupportsFloat) -> Fraction:
    if isinstance(entry, Rational):
        return Fraction(int(entry.numerator), int(entry.denominator))
    return Fraction(finite("each entry of X", entry))
