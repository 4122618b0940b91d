"""Softmax and cross-entropy, for students to write."""

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, array, assert_at_most, assert_close, number
from chalkproof.strategies import matrices
from proofs.inputs import Array, Data, example, seeded

notes = Notes(__file__)
LIKE_THE_SCORES = array(lambda Y: Y.shape)
EDGES: list[list[list[float]]] = [
    [[0]],
    [[0, 1]],
    [[1, 1, 0]],
    [[0], [1]],
    [[0, 1], [0, 3]],
    [[1000, 1001]],
    [[-1000, -1001]],
    [[0, 20]],
    [[0, 40]],
    [[709, 709, 709]],  # Each exp is finite, but their sum is not.
    [[-740, -741]],  # Here and in the next, an exp is not yet 0 but has lost most of its digits.
    [[0, 740]],
    [[-1e4, 1e4]],
    [[-1e4, 0, 1]],
    [[-1e4, 9999, 1e4]],
    [[-1e4, -1e4, 1e4]],
    [[0, 1], [1e4, 9998], [-1e4, -9999]],
]


@st.composite
def far_scores(draw: st.DrawFn) -> Array:
    """Each row has a spread and a level of its own."""
    random, classes = draw(seeded), draw(st.integers(2, 12))
    row = st.tuples(st.sampled_from([0, 720, -9600, 9600]), st.sampled_from([1, 5, 400]))
    rows = draw(st.lists(row, min_size=1, max_size=12))
    scores = [level + spread * random.uniform(-1, 1, classes) for level, spread in rows]
    return np.round(scores, draw(st.integers(0, 2))) + 0.0


SCORES = [matrices((1, 4), (1, 4)), far_scores()]

softmax = Exercise(
    "softmax(Y)",
    contract="Return the row-wise softmax of a matrix of scores, which reach -1e4 and +1e4.",
    inputs=[st.fixed_dictionaries({"Y": scores}) for scores in SCORES],
    cases=14,
    examples=[example(Y=Y) for Y in EDGES],
    returns={"probabilities": LIKE_THE_SCORES},
    reference="numeric:softmax",
)


@softmax.fact
def p(Y: Array) -> Array:
    shifted = notes["softmax-distribution"].formula().left
    return np.array([shifted(y=y, c=y.max()) for y in Y])


@softmax.property("softmax-distribution")
def rows_are_distributions(probabilities: Array) -> None:
    """No entry is negative, and each row sums to 1."""
    assert probabilities.min() >= 0, f"it holds {probabilities.min()}, which is no probability"
    total = notes["softmax-distribution"].formula(r"\sum_{k=1}^K p_k").right()
    assert_close(probabilities.sum(axis=1), np.full(len(probabilities), total), what="the sum of each row")


@softmax.property("softmax-distribution", weight=2)
def equals_the_formula(p: Array, probabilities: Array) -> None:
    """Entry k of a row is exp(y_k) over the sum of exp(y_j)."""
    assert_close(probabilities, p, what="the softmax")


@softmax.misconception
def overflow(Y: Array, probabilities: Array) -> bool:
    """exp overflows or underflows on large scores. Subtract each row's own maximum first."""
    unshifted = np.exp(Y) / np.exp(Y).sum(axis=1, keepdims=True)
    spoilt = not np.isfinite(probabilities).all() or np.allclose(probabilities, unshifted)
    return bool(np.abs(Y).max() > 700 and spoilt)


@softmax.misconception
def wrong_axis(Y: Array, probabilities: Array) -> None:
    """It normalises the columns. Each row is one distribution: use axis=1."""
    assert_close(probabilities, p(Y.T).T)


@softmax.misconception
def whole_matrix(Y: Array, probabilities: Array) -> None:
    """It normalises the whole matrix. Each row is one distribution: use axis=1 with keepdims=True."""
    assert_close(probabilities.ravel(), p(Y.reshape(1, -1)))


@st.composite
def with_targets(draw: st.DrawFn, scores: st.SearchStrategy[Array]) -> Data:
    Y = draw(scores)
    classes = draw(st.lists(st.integers(0, Y.shape[1] - 1), min_size=len(Y), max_size=len(Y)))
    return {"Y": Y, "T": np.eye(Y.shape[1])[classes]}


cross_entropy = Exercise(
    "cross_entropy(Y, T)",
    contract="""Return (loss, gradient): the summed cross-entropy of softmax(Y) against the one-hot rows of
    T, and its gradient in Y. Scores reach -1e4 and +1e4. Use the natural log, and no clipping.""",
    inputs=[with_targets(scores) for scores in SCORES],
    cases=12,
    examples=[example(Y=Y, T=np.eye(len(Y[0]))[[k] * len(Y)]) for Y in EDGES for k in (0, -1)],
    returns={"loss": number, "gradient": LIKE_THE_SCORES},
    reference="numeric:cross_entropy",
)
cross_entropy.fact(p)


@cross_entropy.fact
def claimed_loss(Y: Array, T: Array) -> float:
    loss = notes["multiclass-nll"].formula(r"\log \prod").sides[1]
    return sum(loss(y=[y - y.max()], t=[t]) for y, t in zip(Y, T, strict=True))


@cross_entropy.fact
def claimed_gradient(Y: Array, T: Array) -> Array:
    slope = notes["multiclass-nll"].formula(r"\partial z_k").right
    return np.array([slope(z=y - y.max(), u=t) for y, t in zip(Y, T, strict=True)])


@cross_entropy.property("multiclass-nll", weight=2)
def is_the_negative_log_likelihood(claimed_loss: float, loss: float) -> None:
    """The loss is minus the sum of T * log(softmax(Y)) over all rows."""
    assert_close(loss, claimed_loss, what="the loss")


@cross_entropy.property("multiclass-nll")
def is_not_negative(loss: float) -> None:
    """The loss is at least 0, since no probability is above 1."""
    least = notes["multiclass-nll"].formula(r"\log \prod").right()
    assert_at_most(least - loss, 0, what="minus the loss")


@cross_entropy.property("multiclass-nll", weight=2)
def has_its_gradient(claimed_gradient: Array, gradient: Array) -> None:
    """The gradient of that loss in the scores is softmax(Y) - T."""
    assert_close(gradient, claimed_gradient, what="the gradient")


@cross_entropy.misconception
def log_of_zero(Y: Array, claimed_loss: float, loss: float) -> bool:
    """exp overflows, or a probability underflows to 0 before its log is taken. Compute the log directly, as
    the shifted score minus the log of the sum."""
    lost_digits = np.abs(Y).max() > 350 and 1e-9 * max(1, claimed_loss) < abs(loss - claimed_loss) < 1
    return bool((np.abs(Y).max() > 300 and not np.isfinite(loss)) or lost_digits)


@cross_entropy.misconception
def mean_for_sum(Y: Array, claimed_loss: float, loss: float) -> bool:
    """It takes the mean over the rows. The loss is their sum."""
    return len(Y) > 1 and bool(np.isclose(loss * len(Y), claimed_loss))


@cross_entropy.misconception
def downhill(claimed_gradient: Array, gradient: Array) -> None:
    """The gradient has the wrong sign: T - softmax(Y) points downhill."""
    assert_close(gradient, -claimed_gradient)


@cross_entropy.misconception
def clipped(T: Array, p: Array, claimed_loss: float, loss: float) -> bool:
    """The loss is too small where a probability is tiny, as when it is clipped or has an epsilon added."""
    return bool(claimed_loss - loss > 0 and p[T > 0].min() < np.exp(-2) and loss > min(claimed_loss, 10) / 2)
