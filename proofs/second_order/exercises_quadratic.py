"""Conjugate gradients on a quadratic, for students to write."""

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, assert_at_most, assert_close
from chalkproof.strategies import positive_definite, vectors
from proofs.inputs import LIKE_THE_START, Array, Data, example, seeded
from proofs.second_order.exercises import bottom

notes = Notes(__file__)


def conjugate_end(H: Array, b: Array, w0: Array, steps: int) -> Array:
    """Mix each direction with the last by the note's beta, and go to the minimum along it."""
    note, w, d = notes["conjugacy"], w0, 0 * w0
    for _ in range(min(steps, len(H))):
        here = {"H": H, "a": b, "c": 0, "w_1": w, "d_0": d}
        d = note.definition("d'")(**here, beta=note.formula().right.right(**here) if d.any() else 0)
        if np.linalg.norm(d) <= 1e-12 * np.linalg.norm(H @ w0 - b):
            break
        w = w + d @ (b - H @ w) / (d @ H @ d) * d
    return w


@st.composite
def small_systems(draw: st.DrawFn) -> Data:
    H = draw(positive_definite((1, 3), condition=25))
    return {"H": H, "b": draw(vectors(len(H))), "w0": draw(vectors(len(H))), "steps": draw(st.integers(1, 4))}


@st.composite
def large_systems(draw: st.DrawFn, N: st.SearchStrategy[int], steps: st.SearchStrategy[int]) -> Data:
    """The eigenvalues are evenly spread. An outlier would make rounding errors grow with each step."""
    random, n = draw(seeded), draw(N)
    rotation = np.linalg.qr(random.normal(size=(n, n)))[0]
    H = rotation * np.linspace(1, draw(st.sampled_from([8, 28])), n) @ rotation.T
    b, w0 = random.normal(scale=2, size=(2, n)).round(1)
    return {"H": ((H + H.T) / 2).round(2), "b": b, "w0": w0, "steps": draw(steps)}


conjugate_gradient = Exercise(
    "conjugate_gradient(H, b, w0, steps)",
    contract="""Return w, to 1e-6, after `steps` conjugate-gradient steps on w @ H @ w / 2 - b @ w from w0.
    H is symmetric positive definite, N is at most 8, and the condition number is at most 30. `steps` may be
    0. Stay at the minimum once there; w0 may be it.""",
    inputs=[
        small_systems(),
        large_systems(st.integers(4, 8), st.integers(2, 6)),
        large_systems(st.just(8), st.integers(7, 12)),
    ],
    cases=15,
    examples=[
        example(H=[[2]], b=[2], w0=[0], steps=0),
        example(H=[[2]], b=[2], w0=[3], steps=1),
        example(H=[[2]], b=[2], w0=[1], steps=1),
        example(H=[[2]], b=[2], w0=[0], steps=3),
        example(H=[[2]], b=[0], w0=[0], steps=2),
        *(example(H=[[1, 0], [0, 3]], b=[1, 1], w0=[0, 0], steps=steps) for steps in (1, 2, 4)),
        example(H=[[2, 1], [1, 2]], b=[0, 0], w0=[1, 0], steps=2),
        example(H=[[2, 1], [1, 2]], b=[3, 3], w0=[1, 1], steps=2),
        example(H=[[2, 1], [1, 2]], b=[30, 30], w0=[10.0001, 10], steps=2),
        example(H=[[1]], b=[1], w0=[1.000008], steps=1),
        example(H=[[0.02, 0.01], [0.01, 0.02]], b=[0.01, 0], w0=[0, 0], steps=2),
        *(example(H=np.diag([1, 2, 4]), b=[1, 1, 1], w0=[0, 0, 0], steps=steps) for steps in (2, 3)),
    ],
    returns={"w": LIKE_THE_START},
    reference="numeric:conjugate_gradient",
)
conjugate_gradient.fact(conjugate_end)
conjugate_gradient.fact(bottom)


@conjugate_gradient.property("conjugacy", weight=2)
def keeps_earlier_progress(conjugate_end: Array, w: Array) -> None:
    """A conjugate step spoils no earlier one, so w is the minimum over all the directions so far."""
    assert_close(w, conjugate_end, 2e-6, what="w")


@conjugate_gradient.property("conjugacy")
def ends_in_n_steps(H: Array, bottom: Array, steps: int, w: Array) -> None:
    """N conjugate directions span the space, so N steps reach the minimum."""
    if steps >= len(H):
        assert_close(w, bottom, 2e-6, what="w")


@conjugate_gradient.property("line-orthogonal")
def starts_with_a_line_minimum(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """The first step is an exact line search, so later gradients are orthogonal to the first."""
    first = H @ w0 - b
    if steps and first.any():
        slope = notes["conjugacy"].formula(r"d_0 \cdot g_1").left(H=H, a=b, c=0, w_1=w, d_0=first)
        overlap = slope / np.linalg.norm(H @ first, 1)
        assert_at_most(abs(overlap), 2e-6 * max(1, np.abs(w).max()), what="the overlap of the two gradients")


@conjugate_gradient.misconception
def divides_by_zero(H: Array, b: Array, conjugate_end: Array, w: Array) -> bool:
    """At the minimum the residual is 0, and the next step divides 0 by 0. Stop there."""
    return bool(np.isnan(w).any()) and np.allclose(H @ conjugate_end, b)


@conjugate_gradient.misconception
def steepest_descent(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """This is steepest descent. Add beta times the last direction to the new residual."""
    for _ in range(steps):
        w0 = conjugate_end(H, b, w0, 1)
    assert_close(w, w0, 2e-6)


@conjugate_gradient.misconception
def solves_directly(bottom: Array, w: Array) -> None:
    """It goes to the minimum whatever `steps` is."""
    assert_close(w, bottom, 2e-6)


@conjugate_gradient.misconception
def assumes_a_zero_start(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """It takes b as the first residual, which is right only for w0 = 0. It is b - H @ w0."""
    assert_close(w, w0 + conjugate_end(H, b, 0 * w0, steps), 2e-6)


@conjugate_gradient.misconception
def one_step_more(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """It makes one step too many."""
    assert_close(w, conjugate_end(H, b, w0, steps + 1), 2e-6)
