"""Cover's formula, derived from its recursion and compared with exact counts."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import sympy as sp
from hypothesis import strategies as st

import derive
import numeric
from chalkproof import Certificate, Formula, Note, cross_check, derivation, exact, instances
from chalkproof.strategies import general_position
from numeric.arrays import Array
from proofs.perceptron.checks import exact_separator

P, N = sp.symbols("P N", integer=True, positive=True)


def curve_points(count: int, dimension: int) -> list[list[int]]:
    """Points (1, t, t², ...). Their determinants are Vandermonde's, so they are in general position."""
    return [[t**power for power in range(dimension)] for t in range(count)]


@derivation("cover-formula")
def closed_form() -> derive.Derivation:
    """The closed form, computed from the recursion and its base cases alone."""
    C = sp.Function("C")
    recursion = sp.Eq(C(P + 1, N), C(P, N) + C(P, N - 1))
    return derive.solve_pascal(recursion, [sp.Eq(C(1, N), 2), sp.Eq(C(P, 0), 0)])


@derivation("cover-small")
def few_points() -> derive.Derivation:
    """The computed closed form, with no more points than dimensions."""
    return derive.closed_form(closed_form().result, assume=[P <= N])


@derivation("cover-half")
def fraction_at_capacity() -> derive.Derivation:
    """The computed closed form at $P = 2N$, as a fraction of all labellings."""
    return derive.closed_form(closed_form().result.subs(P, 2 * N) / 2 ** (2 * N))


@instances("cover-recursion", part="The counts of the two kinds of labelling are as assumed.")
def both_kinds_of_labelling(note: Note) -> Iterator[Certificate]:
    """List the separable labellings with and without the last point, and see which extend in two ways."""
    for p, n in [(1, 2), (2, 2), (4, 2), (3, 3), (4, 3), (5, 3), (5, 4)]:
        X = curve_points(p + 1, n)
        old = [tuple(y) for y in numeric.separable_labellings(X[:p])]
        extended = [tuple(y[:p]) for y in numeric.separable_labellings(X)]
        A, B = (sum(extended.count(y) == ways for y in old) for ways in (2, 1))
        C = [[0] * (n + 1)] + [
            [0] + [numeric.count_separable(curve_points(rows, columns)) for columns in range(1, n + 1)]
            for rows in range(1, p + 2)
        ]
        holds = C[p][n - 1 :] == [A, A + B] and note.formula()(A=A, B=B, C=C, P=p, N=n)
        yield Certificate(holds, "The assumed counts are right.", P=p, N=n, A=A, B=B, extended=len(extended))


@instances("cover-formula")
def exact_counts(note: Note) -> Iterator[Certificate]:
    """Count the separable labellings of points in general position, in integers."""
    for p, n in [(1, 1), (3, 2), (4, 3), (6, 3), (9, 2), (8, 4), (10, 5), (14, 4)]:
        count, claimed = numeric.count_separable(curve_points(p, n)), note.formula().right.exact(P=p, N=n)
        yield Certificate(count == claimed, "The count is the formula's.", P=p, N=n, count=count)


@cross_check("cover-formula", X=general_position(), cases=50)
def counts_on_random_points(note: Note, X: Array) -> None:
    """The count for random points equals the note's formula, the computed one and `cover_count`."""
    p, n = X.shape
    count = numeric.count_separable(X)
    assert count == note.formula().right.exact(P=p, N=n)
    assert count == Formula.from_sympy(closed_form().result).exact(P=p, N=n)
    assert count == numeric.cover_count(p, n)


@cross_check("cover-small", p=st.integers(1, 30), spare=st.integers(0, 5), cases=30)
def few_points_take_every_labelling(note: Note, p: int, spare: int) -> None:
    """`cover_count` against the note's value and the computed one."""
    count = numeric.cover_count(p, p + spare)
    assert count == note.formula().right.exact(P=p) == Formula.from_sympy(few_points().result).exact(P=p)


@cross_check("cover-half", n=st.integers(1, 60), cases=30)
def half_of_the_labellings(note: Note, n: int) -> None:
    """`cover_count` against the note's value and the computed fraction."""
    count = numeric.cover_count(2 * n, n)
    assert count == note.formula().right.exact(N=n) == fraction_at_capacity().result * 2 ** (2 * n)


@exact("erratum-general-position", erratum=True)
def smaller_sets_suffice(note: Note) -> Certificate:
    """Cover's formula counts the labellings whenever every set of fewer than $N$ points is independent."""
    X = [[1, 0], [2, 0]]
    qualifies = all(numeric.in_general_position(subset) for subset in combinations(X, 1))
    count, formula = numeric.count_separable(X), note["cover-formula"].formula().right.exact(P=2, N=2)
    because = "Each point alone is independent, but only the labellings that agree are separable."
    return Certificate(not qualifies or count == formula, because, points=X, count=count, formula=formula)


@exact("erratum-separable-position", erratum=True)
def separable_points_are_in_general_position(note: Note) -> Certificate:
    """Separable points are in general position."""
    X, y = np.array([[1, 0, 0], [2, 0, 0]]), [1, 1]
    holds = not numeric.is_separable(X, y) or numeric.in_general_position(X)
    because = "These two points of a three-dimensional space are dependent, and $w$ separates them."
    return Certificate(holds, because, points=X, labels=y, w=exact_separator(X, y))
