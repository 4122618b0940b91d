"""The soft-margin and the kernel SVM, for students to write. Any point that meets KKT is a solution."""

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, array, number
from chalkproof.strategies import matrices
from proofs.inputs import Array, Data, example
from proofs.svm import exercises as hard
from proofs.svm.exercises import TOLERANCE

notes = Notes(__file__)
EDGES = [
    example(X=[[1], [-1]], y=[1, -1], C=10.0),
    example(X=[[3], [1]], y=[1, -1], C=0.25),
    example(X=[[1], [1]], y=[1, -1], C=2.0),
    example(X=[[5], [2], [0]], y=[1, 1, -1], C=4.0),
    example(X=[[0], [1], [2]], y=[1, -1, 1], C=0.5),
    example(X=[[0], [3], [2], [5], [6]], y=[-1, -1, 1, 1, 1], C=3.0),
    example(X=[[0], [0.25]], y=[-1, 1], C=100.0),
    example(X=[[0, 0], [1, 1], [0, 1], [1, 0]], y=[-1, -1, 1, 1], C=10.0),
]


@st.composite
def overlapping(draw: st.DrawFn) -> Data:
    X = draw(matrices((3, 10), (1, 3), -2, 2))
    y = np.array(
        [1.0, -1.0, *draw(st.lists(st.sampled_from([1.0, -1.0]), min_size=len(X) - 2, max_size=len(X) - 2))]
    )
    return {"X": X + y[:, None] / 2, "y": y, "C": draw(st.sampled_from([1.0, 0.125, 5.0]))}


soft_margin_svm = Exercise(
    "soft_margin_svm(X, y, C)",
    contract="""Return (w, b, alpha) for the least w @ w / 2 + C * sum(xi), under y * (X @ w + b) >= 1 - xi
    and xi >= 0. Both classes are present, and C > 0. There is one alpha from 0 to C for each row, in row
    order, and w = (alpha * y) @ X. The KKT conditions must hold to a relative 1e-3. Every alpha may be 0 or
    C, and then any b that meets them will do.""",
    inputs=overlapping(),
    cases=8,
    examples=EDGES,
    returns=hard.PLANE_AND_MULTIPLIERS,
    reference="numeric:soft_margin_svm",
)


def with_kernel(data: Data, kernel: str) -> Data:
    X = data["X"]
    gram = {
        "linear": X @ X.T,
        "quadratic": (1 + X @ X.T / 4) ** 2,
        "Gaussian": np.exp(-np.sum((X[:, None] - X) ** 2, axis=2) / 2),
    }
    return {"K": gram[kernel], "y": data["y"], "C": data["C"]}


kernel_svm = Exercise(
    "kernel_svm(K, y, C)",
    contract="""Return (alpha, b) of the soft-margin SVM whose patterns have the inner products K. K is P x
    P, symmetric and positive semidefinite, and may be singular. The scores are K @ (alpha * y) + b. Both
    classes are present, and C > 0. The KKT conditions must hold to a relative 1e-3. Every alpha may be 0 or
    C, and then any b that meets them will do.""",
    inputs=[st.builds(with_kernel, overlapping(), st.just(kernel)) for kernel in ("quadratic", "Gaussian")],
    cases=8,
    examples=[*(with_kernel(edge, "linear") for edge in EDGES), with_kernel(EDGES[-1], "Gaussian")],
    returns={"alpha": array(lambda y: len(y)), "b": number},
    reference="numeric:kernel_svm",
)


@soft_margin_svm.property("soft-dual")
@kernel_svm.property("soft-dual")
def multipliers_lie_in_the_box(y: Array, C: float, alpha: Array) -> None:
    """Each alpha is from 0 to C, and the sum of alpha * y is 0."""
    hard.multipliers_are_feasible(y, alpha)
    below_the_ceiling = notes["soft-dual"].formula(r"\mu_i \ge").right
    assert below_the_ceiling(alpha=[alpha.max()], C=C * (1 + TOLERANCE), i=1), (
        f"alpha holds {alpha.max():g}, which is above C"
    )


soft_margin_svm.property("soft-dual")(hard.weights_are_a_sum_of_patterns)


def assert_three_kinds(scores: Array, y: Array, C: float, alpha: Array) -> None:
    """Both products of the KKT conditions vanish, with the least slack that each pattern needs."""
    note, margins = notes["soft-kkt"], y * scores
    # Patterns enter only by their scores, so each stands at its score on a line.
    point = {"x": scores[:, None], "w": [1], "b": 0, "y": y, "alpha": alpha, "C": C}
    point["xi"] = note.definition("h")(**point)
    beyond = np.abs(note.formula(r"\alpha_i [y_i").left(**point)) / max(alpha.max(), 1e-12)
    inside = note.formula(r"(C - \alpha_i)").left(**point) / C
    row = (beyond + inside).argmax()
    assert beyond[row] + inside[row] <= TOLERANCE * max(1, np.abs(margins).max()), (
        f"row {row} has y * f(x) = {margins[row]:g}, which needs alpha = {0 if margins[row] > 1 else C:g}, "
        f"but it is {alpha[row]:g}"
    )


@soft_margin_svm.property("soft-kkt", weight=2)
def has_three_kinds_of_point(X: Array, y: Array, C: float, w: Array, b: float, alpha: Array) -> None:
    """A pattern beyond the margin has alpha = 0, and one that violates it has alpha = C."""
    assert_three_kinds(X @ w + b, y, C, alpha)


@kernel_svm.property("kernel-gram", weight=2)
def is_optimal_with_the_kernel(K: Array, y: Array, C: float, alpha: Array, b: float) -> None:
    """K stands for the inner products, so f = K @ (alpha * y) + b meets the soft margin's KKT conditions."""
    assert_three_kinds(K @ (alpha * y) + b, y, C, alpha)


@soft_margin_svm.misconception
@kernel_svm.misconception
def no_upper_bound(C: float, alpha: Array) -> bool:
    """The multipliers are not bounded by C, which is all that makes the margin soft."""
    return bool(alpha.max() > C * (1 + TOLERANCE))


@soft_margin_svm.misconception
@kernel_svm.misconception
def signed_multipliers(y: Array, alpha: Array) -> bool:
    """alpha holds alpha * y, as scikit-learn's `dual_coef_` does. Take the absolute values."""
    return bool(alpha.min() < 0 and (alpha * y).min() >= 0)


@soft_margin_svm.fact
def K(X: Array) -> Array:
    return X @ X.T


@soft_margin_svm.misconception
@kernel_svm.misconception
def bias_from_a_bound_point(K: Array, y: Array, C: float, alpha: Array) -> None:
    """alpha is right, but b is not. Only a pattern with 0 < alpha < C has to lie on the margin; if there is
    none, take a b that keeps every pattern on its side of it."""
    multipliers_lie_in_the_box(y, C, alpha)
    on_margin = y - K @ (alpha * y)
    may_rise = np.where(y > 0, alpha < C * (1 - TOLERANCE), alpha > C * TOLERANCE)
    is_optimal_with_the_kernel(K, y, C, alpha, on_margin[may_rise].max())
