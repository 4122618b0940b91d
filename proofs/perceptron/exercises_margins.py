"""The margin and separability, for students to write."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, assert_close, boolean, number
from chalkproof.strategies import numbers, separable, vectors
from proofs.inputs import Array, Data, example
from proofs.perceptron.exercises import separates
from proofs.perceptron.oracles import widest_plane
from proofs.perceptron.patterns import Z, on_a_fine_grid, on_a_grid

notes = Notes(__file__)


@st.composite
def with_a_plane(draw: st.DrawFn, data: st.SearchStrategy[Data]) -> Data:
    """Half the time the labels agree with the plane, so that the margin is positive."""
    X, y = draw(data).values()
    w, b = draw(vectors(X.shape[1], nonzero=True)), draw(numbers())
    return {"X": X, "y": np.where(X @ w + b < 0, -1.0, 1.0) if draw(st.booleans()) else y, "w": w, "b": b}


margin = Exercise(
    "margin(X, y, w, b)",
    contract="Return the least of y * (X @ w + b) over the length of w, which is not 0. It may be negative.",
    inputs=[with_a_plane(on_a_grid((1, 5), zero_rows=True)), with_a_plane(on_a_fine_grid((1, 12)))],
    cases=20,
    examples=[
        example(X=[[1]], y=[1], w=[2], b=0.0),
        example(X=[[1]], y=[-1], w=[-2], b=1.0),
        example(X=[[1], [3]], y=[1, -1], w=[1], b=0.0),
        example(X=[[3], [1], [2]], y=[-1, -1, -1], w=[1], b=-1.0),
        example(X=[[2], [1]], y=[1, 1], w=[1], b=-1.0),
        example(X=[[1, 1], [-2, 0]], y=[1, -1], w=[3, 4], b=1.0),
        example(X=[[1, 0, 1]], y=[1], w=[1, 2, 2], b=0.5),
        example(X=[[1], [-2]], y=[1, -1], w=[2**-34], b=0.0),
        example(X=[[1e10]], y=[1], w=[3], b=0.0),
        example(X=[[2**-24]], y=[1], w=[1], b=0.0),
    ],
    returns={"least": number},
    reference="numeric:margin",
)


@margin.fact
def distances(X: Array, y: Array, w: Array, b: float) -> Array:
    distance = notes["plane-distance"].formula(r"\lambda =").right
    return y * [distance(x=x, w=w, b=b) for x in X]


@margin.property("plane-distance", weight=2)
def is_the_least_distance(distances: Array, least: float) -> None:
    """The signed distance of x from the plane is (w @ x + b) / |w|. The margin is the least y times it."""
    assert_close(least, distances.min(), what="the margin")


@margin.property("margin-separable")
def is_positive_for_a_separator(distances: Array, least: float) -> None:
    """The margin is positive exactly when the plane classifies every pattern correctly."""
    if abs(distances.min()) > 1e-9:
        assert (least > 0) == (distances.min() > 0), f"the margin is {least}, which has the wrong sign"


@margin.misconception
def functional_margin(distances: Array, w: Array, least: float) -> None:
    """It does not divide by the length of w, so scaling w would change the margin."""
    assert_close(least, distances.min() * np.linalg.norm(w))


@margin.misconception
def squared_length(distances: Array, w: Array, least: float) -> None:
    """It divides by w @ w, the square of the length."""
    assert_close(least, distances.min() / np.linalg.norm(w))


@margin.misconception
def unsigned(distances: Array, least: float) -> None:
    """It takes absolute distances. A pattern on the wrong side makes the margin negative."""
    assert_close(least, np.abs(distances).min())


@margin.misconception
def bias_in_the_length(distances: Array, w: Array, b: float, least: float) -> None:
    """It counts b in the length of the normal. Only w is normal to the plane."""
    assert_close(least, distances.min() * np.sqrt(w @ w / (w @ w + b**2)))


@st.composite
def clear_cut(draw: st.DrawFn, data: st.SearchStrategy[Data]) -> Data:
    """Not separable, or with a margin that the contract allows.

    A solution may run the perceptron to its mistake bound, R^2 / 1e-6 updates, before it says False. So
    the rows are scaled, exactly, to a length R of at most 1/2.
    """
    X, y = draw(data).values()
    while np.linalg.norm(X, axis=1).max() > 1 / 2:
        X = X / 2
    w = widest_plane(Z(X, y))
    assume(len(X) <= 8 if w is None else np.linalg.norm(w) < 500)
    return {"X": X, "y": y}


is_separable = Exercise(
    "is_separable(X, y)",
    contract="""Return whether some w has y * (X @ w) > 0 in every row. Rows may repeat or be zero, and the
    labels may all agree. Entries are of order 1, and a positive margin is at least 1e-3.""",
    inputs=[
        clear_cut(on_a_grid((2, 6), zero_rows=True)),
        clear_cut(separable((3, 8), (2, 4)).map(lambda data: {"X": data.X, "y": data.y})),
        clear_cut(on_a_fine_grid((6, 30))),
    ],
    cases=12,
    examples=[
        example(X=[[1]], y=[-1]),
        example(X=[[0]], y=[1]),
        example(X=[[0.5], [0]], y=[1, -1]),
        example(X=[[0.5], [-0.5]], y=[1, 1]),
        example(X=[[0.25], [0.5]], y=[1, -1]),
        example(X=[[1], [1], [2]], y=[1, 1, 1]),
        example(X=[[0.25, 0.5, 0], [0.25, 0.5, 0]], y=[1, -1]),
        example(X=[[1, 0, 1], [-2, 0, -2], [1, 0, 1]], y=[1, -1, 1]),
        example(X=[[0.5, 0], [-0.5, 0], [0, 0.5]], y=[1, 1, 1]),
        example(X=[[0.25, 0], [0, 0.25], [0.25, 0.25]], y=[1, 1, -1]),
        example(X=[[1, 0, 0], [0, 1, 0]], y=[1, -1]),
        example(X=[[1, 1], [1, 1 + 2**-8]], y=[1, -1]),
        example(X=[[0.5, 2**-8], [-0.5, 2**-8], [0, -0.5]], y=[1, 1, 1]),
        example(X=[[1, 0], [-1, 0.125], [2, 2], [2, 2], [1, 2]], y=[1, 1, 1, 1, 1]),
        example(X=[[1, 0.5], [1, 0.504], [-1, 2], [2, -1], [0.5, 1.5]], y=[1, -1, -1, 1, -1]),
        # Near the least margin: one weight has to reach 900, and almost no direction separates.
        example(X=[[0.25, 0.0011], [0.25, -0.0011]], y=[1, -1]),
        example(X=[[*x, 0.0011 * t] for x in np.eye(3) / 4 for t in (1, -1)], y=[1, -1] * 3),
    ],
    patience=3,
    returns={"answer": boolean},
    reference="numeric:is_separable",
)
is_separable.fact(Z)


@is_separable.fact
def separator(Z: Array) -> Array | None:
    return widest_plane(Z)


@is_separable.property("margin-separable")
def agrees_with_the_best_margin(separator: Array | None, Z: Array, answer: bool) -> None:
    """The data are separable exactly when the largest margin of a plane through the origin is positive."""
    if separator is None or not separates(separator, Z):
        assert not answer, "it says True, but 0 is a weighted mean of the rows y * x, so no w separates them"
    else:
        assert answer, f"it says False, but w = {separator.round(6).tolist()} separates the data"


@is_separable.misconception
def allows_a_bias(Z: Array, y: Array, answer: bool) -> bool:
    """It lets the plane have an offset. Here the plane passes through the origin."""
    return answer and widest_plane(np.column_stack([Z, y])) is not None


@is_separable.misconception
def weak_inequality(answer: bool) -> bool:
    """It accepts too much. Does it ask for y * (X @ w) >= 0, which w = 0 always meets? Ask for >= 1."""
    return answer


@is_separable.misconception
def gives_up(Z: Array, separator: Array, answer: bool) -> bool:
    """It misses separators only where the margin is narrow. A perceptron that runs out of passes, or a single
    fitted plane, proves nothing: solve a linear program."""
    return not answer and bool(np.linalg.norm(separator) * np.abs(Z).max() > 4)


@is_separable.misconception
def positive_weights(Z: Array, answer: bool) -> bool:
    """It fails only where a weight has to be negative. `linprog` keeps its variables >= 0 by default."""
    return not answer and widest_plane(np.vstack([Z, np.eye(Z.shape[1])])) is None
