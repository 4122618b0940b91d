"""The perceptron rule and its average, for students to write."""

import numpy as np

from chalkproof import Exercise, Notes, array, assert_at_most, assert_close, integer
from proofs.inputs import Array, example
from proofs.perceptron.oracles import every_outcome, visits, widest_plane
from proofs.perceptron.patterns import Z, in_general_position, on_a_fine_grid, on_a_grid, with_values

notes = Notes(__file__)
WEIGHTS = array(lambda X: X.shape[1])


perceptron = Exercise(
    "perceptron(X, y, eta, max_epochs)",
    contract="""Return (w, updates). X is P x N with a pattern in each row, and y holds -1 and +1. The plane
    passes through the origin. Start at w = 0, and add eta * y * x to w when y * (w @ x) <= 0. A pass visits
    every row once, in any order. Stop after a clean pass or after max_epochs passes. `updates` counts the
    changes to w. No row is zero, and ties occur only on exactly representable data.""",
    inputs=[
        with_values(on_a_grid((2, 4)), eta=[1.0, 0.5, 2.0], max_epochs=[1, 2, 3]),
        with_values(on_a_grid((2, 3)), eta=[1.0, 0.25], max_epochs=[4, 9]),
        with_values(in_general_position((2, 4)), eta=[0.1, 0.3, 1.7], max_epochs=[1, 2, 3]),
        with_values(in_general_position((6, 24)), eta=[0.1, 1.0], max_epochs=[2, 12]),
    ],
    cases=32,
    examples=[
        example(X=[[1]], y=[1], eta=1.0, max_epochs=1),
        example(X=[[2]], y=[-1], eta=0.5, max_epochs=3),
        example(X=[[1], [1]], y=[1, -1], eta=1.0, max_epochs=2),
        example(X=[[1, 0], [0, 1]], y=[1, 1], eta=1.0, max_epochs=1),
        example(X=[[1, 0], [0, 1]], y=[-1, -1], eta=0.5, max_epochs=2),
        example(X=[[1, 1], [1, 1]], y=[1, 1], eta=1.0, max_epochs=1),
        example(X=[[1]] * 4, y=[1, 1, -1, -1], eta=1.0, max_epochs=1),  # Each repeat is a visit.
        example(X=[[1, 0], [2, 1], [1, -1]], y=[1, -1, 1], eta=1.0, max_epochs=20),
        example(X=[[1, 2], [1, 3]], y=[1, -1], eta=1.0, max_epochs=50),
        example(X=[[2**-20, 0], [2**-20, 2**-20]], y=[1, 1], eta=1.0, max_epochs=3),
        example(X=[[1, 0], [1, 1]], y=[1, -1], eta=2.0**-30, max_epochs=6),
        example(X=[[1], [-1]], y=[1, 1], eta=1.0, max_epochs=1001),
        example(X=np.eye(40)[:, ::-1], y=[1, -1] * 20, eta=1.0, max_epochs=50),
        # Nearly every row is right in each pass, but no pass is clean.
        example(X=[[0, 1]] * 126 + [[1, 0]] * 2, y=[1] * 127 + [-1], eta=1.0, max_epochs=8),
    ],
    returns={"w": WEIGHTS, "updates": integer},
    reference="numeric:perceptron",
)
perceptron.fact(Z)


@perceptron.fact
def R(X: Array) -> float:
    return float(np.linalg.norm(X, axis=1).max())


@perceptron.fact
def most_updates(Z: Array, R: float) -> float:
    w_star = widest_plane(Z / R)
    return np.inf if w_star is None else notes["mistake-bound"].formula().right(R=R, w_star=w_star, z=Z)


@perceptron.fact
def outcomes(Z: Array, max_epochs: int) -> dict[int, Array] | None:
    return every_outcome(Z, max_epochs)


def separates(w: Array, Z: Array) -> bool:
    return bool(w.any()) and notes["margin-separable"].formula()(w=w, z=Z)


@perceptron.property("perceptron-stops")
def stops_only_at_a_separator(Z: Array, max_epochs: int, w: Array, updates: int) -> None:
    """The rule stops early only when every y * (w @ x) > 0. Until then each pass makes an update."""
    assert updates <= max_epochs * len(Z), (
        f"{max_epochs} passes make at most {max_epochs * len(Z)} updates, but it counts {updates}"
    )
    assert updates >= max_epochs or separates(w, Z), (
        f"y * (X @ w) is {(Z @ w).tolist()}, so no pass was clean. Then max_epochs = {max_epochs} "
        f"requires at least as many updates, but it counts {updates}"
    )


@perceptron.property("weight-expansion", weight=2)
def sums_the_mistakes(
    Z: Array, R: float, eta: float, outcomes: dict[int, Array] | None, w: Array, updates: int
) -> None:
    """w is eta times the sum of y * x over the mistakes, for some order of visits."""
    if outcomes is None:
        assert_at_most(w / eta, updates * Z.max(axis=0), what="w / eta")
        assert_at_most(-w / eta, -updates * Z.min(axis=0), what="-w / eta")
        return
    counts = " or ".join(map(str, sorted(outcomes)))
    assert updates in outcomes, f"updates is {updates}, but in any order the rule makes {counts}"
    likeliest = outcomes[updates][np.abs(outcomes[updates] @ Z - w / eta).max(axis=1).argmin()]
    nearest = notes["overlap-growth"].formula(r"w = \eta \sum").right(eta=eta, M=likeliest, z=Z)
    assert np.abs(nearest - w).max() <= 1e-9 * eta * R * updates, (
        f"w is {w.tolist()}, which no order of visits gives; the nearest is {nearest.tolist()}"
    )


@perceptron.property("norm-growth")
def grows_slowly(R: float, eta: float, w: Array, updates: int) -> None:
    """After M updates the length of w is at most eta * R * sqrt(M), where R is the longest row."""
    longest = notes["norm-growth"].formula().right(eta=eta, R=R, M=max(updates, 0))
    assert_at_most(np.linalg.norm(w), longest, what="the length of w")


@perceptron.property("mistake-bound")
def obeys_the_mistake_bound(most_updates: float, updates: int) -> None:
    """On data with margin D there are at most R^2 / D^2 updates, and there is always a first."""
    assert updates >= 1, f"at w = 0 every pattern is a mistake, but updates is {updates}"
    assert_at_most(updates, most_updates, what="updates")


@perceptron.misconception
def strict_test(w: Array, updates: int) -> bool:
    """It never leaves w = 0, as happens with `<` for `<=`. There y * (w @ x) is 0, which is a mistake."""
    return updates == 0 and not w.any()


@perceptron.misconception
def zero_is_positive(Z: Array, y: Array, eta: float, max_epochs: int, w: Array) -> None:
    """It takes w @ x = 0 as a prediction of +1. A pattern on the plane is a mistake whatever its label."""
    assert_close(w, eta * visits(Z, max_epochs, ties=y < 0)[-1])


@perceptron.misconception
def miscounts(Z: Array, eta: float, max_epochs: int, w: Array) -> None:
    """w is right, so only the count is off. Count each change to w, over all passes."""
    assert_close(w / eta, visits(Z, max_epochs)[-1])


@perceptron.misconception
def ignores_eta(Z: Array, max_epochs: int, w: Array) -> None:
    """The updates are not multiplied by eta."""
    assert_close(w, visits(Z, max_epochs)[-1])


@perceptron.misconception
def a_pass_too_many(Z: Array, eta: float, max_epochs: int, w: Array) -> None:
    """It makes one pass too many."""
    assert_close(w / eta, visits(Z, max_epochs + 1)[-1])


averaged_perceptron = Exercise(
    "averaged_perceptron(X, y, epochs)",
    contract="""Return the mean of w after each of the epochs * P visits. The rows are visited in order,
    with the perceptron's rule and eta = 1, from w = 0.""",
    inputs=[
        with_values(on_a_grid((1, 5)), epochs=[1, 2, 3, 5]),
        with_values(on_a_fine_grid((2, 16)), epochs=[1, 2, 6]),
    ],
    cases=20,
    examples=[
        example(X=[[1]], y=[1], epochs=1),
        example(X=[[2]], y=[-1], epochs=3),
        example(X=[[1], [1]], y=[1, -1], epochs=1),
        example(X=[[1, 0], [0, 1]], y=[1, 1], epochs=1),
        example(X=[[1, 0], [0, 1]], y=[-1, -1], epochs=3),
        example(X=[[1], [1], [3]], y=[1, 1, -1], epochs=2),
        example(X=[[2**-20, 0], [2**-20, 2**-20]], y=[1, 1], epochs=2),
        example(X=[[1, 2], [1, 3]], y=[1, -1], epochs=520),
    ],
    returns={"mean": WEIGHTS},
    reference="numeric:averaged_perceptron",
)
averaged_perceptron.fact(Z)


@averaged_perceptron.fact
def path(Z: Array, epochs: int) -> Array:
    return visits(Z, epochs)


@averaged_perceptron.fact
def claimed_mean(path: Array) -> Array:
    return notes["averaged-weights"].formula(r"\bar w").right(w=path)


@averaged_perceptron.property("averaged-weights")
def averages_every_visit(claimed_mean: Array, mean: Array) -> None:
    """The result is the mean of w over all visits, whether or not they made an update."""
    assert_close(mean, claimed_mean, what="the mean")


@averaged_perceptron.misconception
def never_moves(mean: Array) -> bool:
    """It never leaves w = 0, as happens with `<` for `<=`."""
    return not mean.any()


@averaged_perceptron.misconception
def last_weights(path: Array, mean: Array) -> None:
    """This is the last w. If you keep a list, append `w.copy()`: `w += ...` also changes what it holds."""
    assert_close(mean, path[-1])


@averaged_perceptron.misconception
def only_after_mistakes(path: Array, mean: Array) -> None:
    """It averages only the weights that follow an update. Every visit counts."""
    assert_close(mean, path[np.diff(path, axis=0, prepend=0).any(axis=1)].mean(axis=0))


@averaged_perceptron.misconception
def before_the_visit(path: Array, mean: Array) -> None:
    """It adds w to the sum before each visit. Add it after."""
    assert_close(mean, path[:-1].sum(axis=0) / len(path))


@averaged_perceptron.misconception
def stops_when_clean(Z: Array, path: Array, mean: Array) -> None:
    """It stops after a clean pass. The later visits change no w, but they still move the mean."""
    last_update = np.flatnonzero(np.diff(path, axis=0, prepend=0).any(axis=1))[-1]
    assert_close(mean, path[: (last_update // len(Z) + 2) * len(Z)].mean(axis=0))


@averaged_perceptron.misconception
def ignores_ties(Z: Array, epochs: int, y: Array, mean: Array) -> bool:
    """A pattern on the plane, with w @ x = 0, does not always cause an update. It should."""
    paths = (visits(Z, epochs, ties) for ties in (y < 0, y > 0, np.arange(len(Z)) == 0))
    return any(np.allclose(mean, path.mean(axis=0), atol=0) for path in paths)


@averaged_perceptron.misconception
def counts_the_start(path: Array, mean: Array) -> None:
    """It divides by one visit too many, as if the start w = 0 were one."""
    assert_close(mean, path.sum(axis=0) / (len(path) + 1))
