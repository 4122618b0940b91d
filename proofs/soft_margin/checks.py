"""The CVXPY programs of `numeric`, against the notes and against the dual that `derive` computes."""

from fractions import Fraction
from itertools import product

import numpy as np
import sympy as sp
from hypothesis import strategies as st

import derive
import numeric
from chalkproof import (
    Certificate,
    Formula,
    Note,
    assert_at_most,
    assert_close,
    cross_check,
    derivation,
    exact,
)
from chalkproof.strategies import matrices, numbers, vectors
from numeric.arrays import Array

COUNT, SIZE = st.shared(st.integers(2, 7), key="m"), st.shared(st.integers(1, 3), key="N")
POINTS, COSTS = matrices(COUNT, SIZE, -2, 2), numbers(0.25, 4)
LABELS = vectors(COUNT).map(lambda signs: np.array([1, -1, *np.where(signs[2:] < 0, -1, 1)], dtype=float))

# An interior-point solver stops a little way inside its constraints.
TOLERANCE = 1e-5


@derivation("soft-dual")
def duality() -> derive.Duality:
    """The same computation as for the hard margin, given the slacks and their constraints."""
    (N, m), i = sp.symbols("N m", integer=True, positive=True), sp.Symbol("i", integer=True)
    w, b, C = sp.MatrixSymbol("w", N, 1), sp.Symbol("b", real=True), sp.Symbol("C", positive=True)
    x, (y, xi, alpha, mu) = derive.Vectors("x", N), map(sp.IndexedBase, ("y", "xi", "alpha", "mu"))
    constraints = [
        derive.Constraint(y[i] * (derive.Dot(w, x[i]) + b) >= 1 - xi[i], alpha[i], (i, 1, m)),
        derive.Constraint(xi[i] >= 0, mu[i], (i, 1, m)),
    ]
    return derive.lagrange(derive.Dot(w, w) / 2 + C * sp.Sum(xi[i], (i, 1, m)), [w, b, xi[i]], constraints)


@cross_check("soft-dual", X=POINTS, y=LABELS, C=COSTS, cases=25, part="The two optima are equal.")
def primal_and_dual_programs_meet(note: Note, X: Array, y: Array, C: float) -> None:
    """Solve the two programs separately. The note's $J$ equals its $W$, and the computed one."""
    w, _, xi = numeric.soft_margin_primal(X, y, C)
    dual = {"x": X, "y": y, "alpha": numeric.soft_margin_svm(X, y, C)[2]}
    primal = note.definition("J")(w=w, xi=xi, C=C)
    assert_close(primal, note.definition("W")(**dual), TOLERANCE)
    assert_close(primal, Formula.from_sympy(duality().dual.result)(**dual), TOLERANCE)


@cross_check("hinge-equivalence", X=POINTS, y=LABELS, C=COSTS, cases=25)
def optimal_slacks_are_hinge_losses(note: Note, X: Array, y: Array, C: float) -> None:
    """The slacks that the solver chooses are the note's $h_i$, and they bound the errors."""
    w, b, xi = numeric.soft_margin_primal(X, y, C)
    plane = {"x": X, "y": y, "w": w, "b": b}
    claimed = note.definition("h")(**plane)
    assert_close(xi, claimed, TOLERANCE)
    assert_close(numeric.hinge_losses(X, y, w, b), claimed)
    note.formula().check(tolerance=TOLERANCE, xi=xi, **plane)


@cross_check("soft-kkt", X=POINTS, y=LABELS, C=COSTS, cases=25)
def each_point_is_where_its_multiplier_says(note: Note, X: Array, y: Array, C: float) -> None:
    """Sort the points of a solution by their multipliers, and check the matching conclusion."""
    w, b, alpha = numeric.soft_margin_svm(X, y, C)
    for i, share in enumerate(alpha / C, start=1):
        kind = r"\alpha_i = 0" if share < 1e-4 else r"\alpha_i = C" if share > 1 - 1e-4 else r"0 < \alpha_i"
        note.formula(kind).sides[-1].check(tolerance=1e-3, x=X, y=y, w=w, b=b, i=i)


@cross_check("kernel-gram", X=POINTS, y=LABELS, C=COSTS, u=vectors(SIZE, -2, 2), cases=20)
def a_kernel_gives_what_its_features_give(note: Note, X: Array, y: Array, C: float, u: Array) -> None:
    """`kernel_svm` with the squared inner product, against a linear machine on products of components."""

    def phi(x: Array) -> Array:
        return np.outer(x, x).ravel()

    alpha, b = numeric.kernel_svm(numeric.polynomial_kernel(X, X, 2, offset=0), y, C)
    values = {"phi": phi, "x": X, "y": y, "alpha": alpha, "b": b, "u": u, "D": len(u) ** 2}
    (score,) = numeric.kernel_scores(numeric.polynomial_kernel([u], X, 2, offset=0), y, alpha, b)
    assert_close(score, note.formula().right(**values))
    w, _, _ = numeric.soft_margin_svm([phi(x) for x in X], y, C)
    assert_close(w, note.definition("omega")(**values), 1e-4)


@exact("kernel-examples")
def the_quadratic_kernel_separates_xor(note: Note) -> Certificate:
    """On the corners $(\\pm 1, \\pm 1)$, the kernel $q$ separates XOR."""
    X = [list(corner) for corner in product([-1, 1], repeat=2)]
    y = [-first * second for first, second in X]
    found, _ = numeric.kernel_svm(numeric.polynomial_kernel(X, X, 2), y, 1)
    alpha = [Fraction(value).limit_denominator(100) for value in found]
    K = np.array([[note.definition("q").exact(x=x, z=z) for z in X] for x in X])
    scores = y * (K @ (np.array(alpha) * y))
    because = "With these multipliers and no bias, every signed score is positive."
    return Certificate(min(scores) > 0, because, corners=X, labels=y, alpha=alpha, scores=scores)


@cross_check(
    "kernel-examples",
    X=POINTS,
    sigma=numbers(0.25, 4),
    cases=30,
    part="The Gaussian kernel is positive semidefinite.",
)
def gaussian_tables_have_no_negative_eigenvalue(note: Note, X: Array, sigma: float) -> None:
    """`gaussian_kernel` is the note's $g$, and its table on any points has no negative eigenvalue."""
    K = np.array([[note.definition("g")(x=x, z=z, sigma=sigma) for z in X] for x in X])
    assert_close(numeric.gaussian_kernel(X, X, sigma), K)
    assert_at_most(0, np.linalg.eigvalsh(K))


@cross_check("multiclass-hinge", X=POINTS, classes=st.integers(2, 4), C=COSTS, cases=20)
def optimal_slacks_are_the_notes_loss(note: Note, X: Array, classes: int, C: float) -> None:
    """The slacks of `multiclass_svm` are the note's loss, and bound its errors."""
    labels = np.arange(len(X)) % classes
    W, xi = numeric.multiclass_svm(X, labels, classes, C)
    assert_close(numeric.multiclass_hinge_losses(X, labels, W), xi, TOLERANCE)
    chain = note.formula(r"\ell \ge")
    for x, label, slack in zip(X, labels, xi, strict=True):
        values = {"w": W, "x": x, "y": label + 1, "p": np.argmax(W @ x) + 1}
        assert_close(slack, chain.left(**values), TOLERANCE)
        chain.check(**values)


@cross_check("multiclass-hinge", W=matrices(2, SIZE), x=vectors(SIZE), label=st.integers(0, 1), cases=30)
def two_classes_give_the_hinge_loss(note: Note, W: Array, x: Array, label: int) -> None:
    """`multiclass_hinge_losses` with two classes, against the note's hinge loss of the difference."""
    assert_close(
        numeric.multiclass_hinge_losses([x], [label], W), note.formula().right(w=W, x=x, y=label + 1)
    )
