"""The perceptron of `numeric`, run against the formulas of the notes."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import sympy as sp
from hypothesis import assume
from numpy.typing import ArrayLike

import numeric
from chalkproof import Certificate, Note, assert_at_most, assert_close, cross_check, exact, instances
from chalkproof.strategies import Separable, matrices, numbers, separable
from numeric.arrays import Array
from proofs.inputs import Data

RATES = numbers(0.25, 2)
SQUARE = [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]


class Run(NamedTuple):
    """Signed patterns, the row behind each update, and the weights from the start to the last update."""

    Z: Array
    rows: list[int]
    W: Array


def train(data: Separable, eta: float, max_epochs: int = 10) -> Run:
    updates = numeric.perceptron_updates(data.X, data.y, eta, max_epochs)
    weights = [np.zeros_like(data.w), *(update.w for update in updates)]
    return Run(data.y[:, None] * data.X, [update.row for update in updates], np.array(weights))


def radius(Z: Array) -> float:
    return float(np.linalg.norm(Z, axis=1).max())


def exact_separator(X: ArrayLike, y: ArrayLike) -> tuple[Fraction, ...]:
    found = numeric.separability(X, y)
    assert isinstance(found, numeric.Separator), "no plane separates these data"
    return found.w


def widest_separator(X: Array, y: Array) -> Array:
    return np.array(exact_separator(X, y), dtype=float)


@exact("and-xor")
def and_has_a_separator(note: Note) -> Certificate:
    """With a constant first component for the bias, AND is separable."""
    labels = [-1, -1, -1, 1]
    w = exact_separator(SQUARE, labels)
    scores = labels * (np.array(SQUARE) @ np.array(w))
    return Certificate(min(scores) > 0, "Every signed score is positive.", w=w, scores=scores)


@exact("and-xor")
def xor_has_an_obstruction(note: Note) -> Certificate:
    """With a constant first component for the bias, XOR is not separable."""
    labels = [-1, 1, 1, -1]
    found = numeric.separability(SQUARE, labels)
    assert isinstance(found, numeric.Obstruction), "a plane separates these data"
    weights = np.array(found.weights)
    mean = weights * labels @ np.array(SQUARE)
    because = "A weighted mean of the signed patterns is 0, so their scores cannot all be positive."
    return Certificate(min(weights) > 0 and not any(mean), because, weights=weights, mean=mean)


@instances("independent-separable", part="Every labelling is separable just when the inputs are independent.")
def all_labellings_against_the_rank(note: Note) -> Iterator[Certificate]:
    """Each labelling is decided exactly, and the rank is computed in integers."""
    rng = np.random.default_rng(0)
    for P, N in product(range(1, 5), range(2, 5)):
        X = rng.integers(-1, 2, size=(P, N))
        rank, count = sp.Matrix(X).rank(), len(numeric.separable_labellings(X))
        because = "All labellings are separable if the rank is $P$, and only then."
        yield Certificate((count == 2**P) == (rank == P), because, P=P, N=N, rank=rank, separable=count)


@exact("erratum-dependent-inputs", erratum=True)
def dependent_inputs_are_not_separable(note: Note) -> Certificate:
    """Linearly dependent inputs are not separable."""
    X, y = [[1], [2]], [1, 1]
    dependent = sp.Matrix(X).rank() < len(X)
    because = "The inputs 1 and 2 are dependent. Label both $+1$, and $w$ separates them."
    holds = not (dependent and numeric.is_separable(X, y))
    return Certificate(holds, because, inputs=X, labels=y, w=exact_separator(X, y))


@cross_check("update-gain", data=separable(), eta=RATES, cases=30)
def an_update_gains_what_the_note_says(note: Note, data: Separable, eta: float) -> None:
    """The score of a pattern after the last update of a run, which that pattern caused."""
    Z, rows, W = train(data, eta)
    z = Z[rows[-1]]
    assert_close(W[-1] @ z, note.formula().sides[1](w=W[-2], z=z, eta=eta))


@cross_check("margin-scale", data=separable(), c=numbers(0.25, 4), cases=30)
def the_margin_of_stretched_weights(note: Note, data: Separable, c: float) -> None:
    """`margin` at $c w$ is the note's $D(w)$."""
    claimed = note.formula().right(w=data.w, z=data.y[:, None] * data.X)
    assert_close(numeric.margin(data.X, data.y, c * data.w, 0), claimed)


@cross_check(
    "margin-separable",
    Z=matrices((1, 6), (1, 3)),
    cases=40,
    part="The best margin is attained, and is positive just when the data are separable.",
)
def the_best_margin_decides_separability(note: Note, Z: Array) -> None:
    """No direction beats the widest separator. Where there is none, no direction has a positive margin."""
    y, D = np.ones(len(Z)), note.definition("D")
    rivals = max(D(w=w, z=Z) for w in np.random.default_rng(0).normal(size=(8, Z.shape[1])))
    if numeric.is_separable(Z, y):
        best = D(w=widest_separator(Z, y), z=Z)
        assert best > 0
        assert_at_most(rivals, best)
    else:
        assert_at_most(rivals, 0)


@cross_check("weight-expansion", data=separable(), eta=RATES, cases=30)
def the_weights_are_the_counted_sum(note: Note, data: Separable, eta: float) -> None:
    """The weights that `perceptron` returns, against the sum over the patterns that caused updates."""
    Z, rows, _ = train(data, eta)
    w, updates = numeric.perceptron(data.X, data.y, eta, 10)
    assert_close(w, note.formula().right(z=Z, k=np.add(rows, 1), T=updates, eta=eta))


@cross_check("overlap-growth", data=separable(), eta=RATES, cases=30)
def the_overlap_of_a_run(note: Note, data: Separable, eta: float) -> None:
    """The whole chain, with the weights and the counts of a run."""
    Z, rows, W = train(data, eta)
    note.formula().check(w=W[-1], w_star=data.w, z=Z, M=np.bincount(rows, minlength=len(Z)), eta=eta)


@cross_check("norm-step", data=separable(), eta=RATES, cases=30)
def the_length_that_an_update_adds(note: Note, data: Separable, eta: float) -> None:
    """The last update of a run changes the squared length by the middle of the chain."""
    Z, rows, W = train(data, eta)
    chain, values = note.formula(r"\lVert w + \eta z"), {"w": W[-2], "z": Z[rows[-1]], "eta": eta}
    assert_close(W[-1] @ W[-1] - W[-2] @ W[-2], chain.sides[1](**values))
    chain.check(**values, R=radius(Z))


@cross_check("norm-growth", data=separable(), eta=RATES, cases=30)
def the_length_of_a_run(note: Note, data: Separable, eta: float) -> None:
    """The bound on the length, after the last update of a run."""
    Z, rows, W = train(data, eta)
    note.formula().check(w=W, M=len(rows), R=radius(Z), eta=eta)


@cross_check("mistake-bound", data=separable(), eta=RATES, cases=60)
def updates_stay_below_the_bound(note: Note, data: Separable, eta: float) -> None:
    """Train to the end, and take the widest separator for $w^\\ast$, which gives the tightest bound."""
    w, M = numeric.perceptron(data.X, data.y, eta, 10_000)
    Z = data.y[:, None] * data.X
    values: Data = {"w": w, "w_star": widest_separator(data.X, data.y), "z": Z, "M": M, "R": radius(Z)}
    assume(w.any())
    note.formula(r"1 \ge").check(**values)
    note.formula().check(**values)


@cross_check(
    "perceptron-stops",
    Z=matrices((1, 5), (1, 3), -1, 1),
    cases=60,
    part="The rule stops at a separator if the data are separable, and never stops otherwise.",
)
def the_rule_stops_just_on_separable_data(note: Note, Z: Array) -> None:
    """On separable data it stops within the note's number of passes. On other data it keeps updating."""
    y = np.ones(len(Z))
    if numeric.is_separable(Z, y):
        passes = int(note.formula().right(w_star=widest_separator(Z, y), z=Z, R=radius(Z)))
        w, _ = numeric.perceptron(Z, y, 1, passes)
        assert min(Z @ w) > 0, f"w = {w} does not separate after {passes} passes"
    else:
        assert numeric.perceptron(Z, y, 1, 31)[1] > numeric.perceptron(Z, y, 1, 30)[1]


@cross_check(
    "averaged-weights",
    Z=matrices((1, 6), (1, 3)),
    cases=40,
    part="The averaged perceptron returns this mean.",
)
def the_average_is_the_mean_over_visits(note: Note, Z: Array) -> None:
    """`averaged_perceptron` for three passes, against the note's mean of the weights after each visit."""
    y = np.ones(len(Z))
    W = np.array([visit.w for visit in islice(numeric.perceptron_visits(Z, y, 1), 3 * len(Z))])
    assert_close(numeric.averaged_perceptron(Z, y, 3), note.formula(r"\bar w").right(w=W))


@exact("averaged-weights")
def an_average_can_be_worse_than_the_end(note: Note) -> Certificate:
    """A run can end at a separator while its average is not one."""
    Z = np.array([[-2, -1], [1, 2]])
    W = np.array([visit.w for visit in islice(numeric.perceptron_visits(Z, [1, 1], 1), 4)], dtype=int)
    mean = note.definition(r"\bar w").exact(w=W)
    because = "After two passes both signed patterns score above 0. Under the mean, one does not."
    return Certificate(min(Z @ W[-1]) > 0 >= min(Z @ mean), because, patterns=Z, last=W[-1], mean=mean)
