"""The hard-margin SVM, for students to write. Any point that meets the KKT conditions is a solution."""

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, array, assert_at_most, assert_close, number
from chalkproof.strategies import separable
from proofs.inputs import Array, Data, example, seeded

notes = Notes(__file__)
TOLERANCE = 5e-3
"""The contract's 1e-3, with room for the different ways in which solvers measure it."""
PLANE_AND_MULTIPLIERS = {"w": array(lambda X: X.shape[1]), "b": number, "alpha": array(lambda y: len(y))}


@st.composite
def clouds(draw: st.DrawFn) -> Data:
    """Two classes of any balance, pushed apart along a normal and moved off the origin."""
    random, P, N = draw(seeded), draw(st.integers(4, 20)), draw(st.integers(1, 6))
    X, normal = random.normal(size=(P, N)), random.normal(size=N)
    y = np.where(X @ normal > np.quantile(X @ normal, random.uniform(0.15, 0.85)), 1.0, -1.0)
    return {
        "X": (X + 0.3 * np.outer(y, normal / np.linalg.norm(normal)) + random.normal(size=N)).round(2),
        "y": y,
    }


svm = Exercise(
    "svm(X, y)",
    contract="""Return (w, b, alpha) of the hard-margin SVM: the least w @ w / 2, with b free. The data are
    separable by a margin of at least 0.02, and hold both classes. There is one alpha >= 0 for each row, in
    row order, and w = (alpha * y) @ X. The KKT conditions must hold to a relative 1e-3.""",
    inputs=[separable((2, 6), (1, 3), bias=True).map(lambda data: {"X": data.X, "y": data.y}), clouds()],
    cases=8,
    examples=[
        example(X=[[1], [-1]], y=[1, -1]),
        example(X=[[1], [2]], y=[1, -1]),
        example(X=[[5], [2], [0]], y=[1, 1, -1]),
        example(X=[[-3], [0], [2], [6]], y=[-1, -1, 1, 1]),
        example(X=[[0], [2], [2]], y=[-1, 1, 1]),
        example(X=[[1, 0, 1], [0, 1, 2]], y=[-1, 1]),
        example(X=[[1, 0], [1, 1], [-1, 0], [-3, 1]], y=[1, 1, -1, -1]),
        example(X=[[0, 0], [3, 0], [0, 1], [3, 3]], y=[-1, 1, 1, 1]),
        # The multipliers are not unique, and those of least norm are not all >= 0.
        example(X=[[1, 0], [1, 1], [1, 4], [-1, 0]], y=[1, 1, 1, -1]),
        example(X=[[1, 0.125], [1, -3], [-1, 0]], y=[1, 1, -1]),  # One multiplier is 4% of the largest.
        # The contract allows no narrower, since at a gap of 0.012 OSQP takes the dual for unbounded.
        example(X=[[0.04], [0], [-0.04]], y=[1, -1, -1]),
        example(X=[[300], [150], [-50]], y=[1, 1, -1]),
    ],
    returns=PLANE_AND_MULTIPLIERS,
    reference="numeric:svm",
)


@svm.property("canonical-form")
def meets_the_constraints(X: Array, y: Array, w: Array, b: float) -> None:
    """Every pattern has y * (w @ x + b) >= 1."""
    margins, least = (side(x=X, y=y, w=w, b=b) for side in notes["weak-duality"].formula(r"f(x_i) \ge").sides)
    assert margins.min() >= least - TOLERANCE, (
        f"y * (X @ w + b) is {margins.round(4).tolist()}, but must be >= {least:g}"
    )


@svm.property("weak-duality")
def multipliers_are_feasible(y: Array, alpha: Array) -> None:
    """The multipliers are feasible for the dual: none is negative, and the sum of alpha * y is 0."""
    note, room = notes["weak-duality"], TOLERANCE * np.abs(alpha).sum()
    has_its_sign = note.formula(r"\alpha_i \ge")(alpha=[alpha.min() + room], i=1)
    assert has_its_sign, f"alpha holds {alpha.min():g}, which is negative"
    total, claimed = (side(alpha=alpha, y=y) for side in note.formula(r"\sum_i \alpha_i y_i =").sides)
    assert_close(total, claimed, room, what="the sum of alpha * y")


@svm.property("dual-objective")
def weights_are_a_sum_of_patterns(X: Array, y: Array, w: Array, alpha: Array) -> None:
    """The gradient of the Lagrangian in w is 0, so w = (alpha * y) @ X."""
    largest_term = max(np.linalg.norm(w), np.abs(alpha[:, None] * X).max())
    claimed = notes["dual-objective"].formula(r"w = \sum").right(x=X, y=y, alpha=alpha)
    assert_close(w, claimed, TOLERANCE * largest_term / max(1, np.abs(claimed).max()), what="w")


@svm.property("kkt-slackness")
def only_the_margin_carries_weight(X: Array, y: Array, w: Array, b: float, alpha: Array) -> None:
    """A pattern with alpha > 0 lies on the margin, where y * (w @ x + b) = 1."""
    product = notes["kkt-slackness"].formula(r"\alpha_i [y_i f(x_i) - 1] =").left
    products = np.abs(product(x=X, y=y, w=w, b=b, alpha=alpha))
    row = products.argmax()
    assert products[row] <= TOLERANCE * np.abs(alpha).sum(), (
        f"row {row} has alpha = {alpha[row]:g}, but y * (w @ x + b) = {y[row] * (X[row] @ w + b):g}"
    )


@svm.property("strong-duality")
def closes_the_gap(X: Array, y: Array, w: Array, b: float, alpha: Array) -> None:
    """The dual objective at alpha equals the primal one, w @ w / 2."""
    gap = notes["strong-duality"].definition("G")(x=X, y=y, w=w, alpha=alpha)
    assert_at_most(abs(gap), TOLERANCE * (3 + abs(b)) * (w @ w), 0, what="the duality gap")


@svm.misconception
def signed_multipliers(X: Array, w: Array, alpha: Array) -> None:
    """alpha holds alpha * y, as scikit-learn's `dual_coef_` does. Take the absolute values."""
    assert alpha.min() < 0
    assert_close(w, alpha @ X, 1e-2)


@svm.misconception
def through_the_origin(y: Array, alpha: Array) -> bool:
    """The dual lacks the constraint that alpha * y sums to 0, which is what leaves b free."""
    return bool(abs(alpha @ y) > TOLERANCE * alpha.sum() > 0)


def bias_for(X: Array, y: Array, w: Array) -> float:
    """The b that completes w to a solution. The assertion fails if there is none."""
    low, high = (X[y < 0] @ w).max(), (X[y > 0] @ w).min()
    assert_close(high - low, 2, 1e-2)
    return -(low + high) / 2


@svm.misconception
def bias_sign(X: Array, y: Array, w: Array, b: float) -> None:
    """w is right, but b has the wrong sign. The plane is w @ x + b = 0."""
    assert_close(b, -bias_for(X, y, w), 1e-2)


@svm.misconception
def bias_from_another_point(X: Array, y: Array, w: Array, b: float) -> bool:
    """w is right, but b comes from patterns that are not support vectors.

    y - w @ x equals b only where alpha > 0.
    """
    return abs(b - bias_for(X, y, w)) > TOLERANCE / 2


@svm.misconception
def soft_margin(X: Array, y: Array, w: Array, b: float, alpha: Array) -> bool:
    """The multipliers stop at a cap, which is a soft margin. A hard margin has no upper bound C."""
    inside = (y * (X @ w + b) < 1 - TOLERANCE) & (alpha > TOLERANCE * alpha.max())
    return bool(inside.sum() > 1 and np.allclose(alpha[inside], alpha.max(), rtol=1e-2))
