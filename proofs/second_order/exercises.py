"""Newton's method, for students to write."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, assert_close
from chalkproof.strategies import positive_definite, vectors
from proofs.inputs import LIKE_THE_START, Array, Data, example

notes = Notes(__file__)


@st.composite
def bowls(draw: st.DrawFn, bends: list[float]) -> Data:
    """A quadratic with c * sqrt(1 + w^2) added, which is convex and far from quadratic."""
    H = draw(positive_definite((1, 5)))
    return {
        "H": H,
        "b": draw(vectors(len(H))),
        "c": draw(st.sampled_from(bends)),
        "w0": draw(vectors(len(H))),
    }


def run_newton(newton: Any, H: Array, b: Array, c: float, w0: Array, steps: int) -> Any:
    def grad(w: Array) -> Array:
        return H @ w - b + c * (w / np.hypot(1, w))

    def hess(w: Array) -> Array:
        return H + c * np.diag(np.hypot(1, w) ** -3)

    return newton(grad, hess, w0, steps)


newton = Exercise(
    "newton(grad, hess, w0, steps)",
    contract="""Return w after `steps` full, undamped Newton steps from w0. `steps` may be 0. grad and hess
    take a flat array, and the Hessian is positive definite.""",
    inputs=st.builds(lambda bowl, steps: bowl | {"steps": steps}, bowls([0.0, 2.0, 8.0]), st.integers(1, 4)),
    cases=12,
    examples=[
        example(H=[[2]], b=[0], c=0.0, w0=[1], steps=0),
        example(H=[[2]], b=[0], c=0.0, w0=[1], steps=1),
        example(H=[[2]], b=[2], c=0.0, w0=[1], steps=2),
        example(H=[[2, 1], [1, 2]], b=[0, 0], c=0.0, w0=[1, 0], steps=1),
        example(H=[[1]], b=[1e4], c=0.0, w0=[0], steps=1),
        example(H=[[1, 0], [0, 1e-4]], b=[1, 1e-4], c=0.0, w0=[0, 0], steps=1),
        example(H=1e-4 * np.eye(3), b=[0, 0, 0], c=0.0, w0=[1, 2, 3], steps=1),
        example(H=[[2, 1, 0], [1, 2, 1], [0, 1, 2]], b=[1, 0, 1], c=1.0, w0=[1, 2, 0], steps=2),
        # With H = 0 a step takes w to -w^3, so it overshoots from beyond 1 and is slow near 1.
        *(example(H=[[0]], b=[0], c=1.0, w0=[0.5], steps=steps) for steps in (1, 2, 3)),
        example(H=[[0]], b=[0], c=1.0, w0=[2], steps=1),
        example(H=[[0]], b=[0], c=1.0, w0=[2], steps=2),
        example(H=[[0]], b=[0], c=1.0, w0=[0.999], steps=7),
        example(H=[[0]], b=[0], c=1e-4, w0=[0.5], steps=3),
        example(H=[[1e-4]], b=[0], c=0.0, w0=[2e-5], steps=1),
        example(H=[[2**-22]], b=[0], c=0.0, w0=[0.01], steps=1),
        example(H=[[1e4, 0], [0, 1e-3]], b=[1, 1], c=0.0, w0=[0, 0], steps=1),
    ],
    call=run_newton,
    returns={"w": LIKE_THE_START},
    reference="numeric:newton",
)
Curvature = Callable[[Array], Array]


@newton.fact
def hessian(H: Array, c: float) -> Curvature:
    return lambda w: H + c * np.diag(np.hypot(1, w) ** -3)


@newton.fact
def newton_end(H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int) -> Array:
    step = notes["newton-step"].definition("v")
    for _ in range(steps):
        w0 = step(w_0=w0, H=hessian(w0), b=H @ w0 - b + c * w0 / np.hypot(1, w0))
    return w0


@newton.property("newton-step", weight=2)
def takes_full_steps(newton_end: Array, w: Array) -> None:
    """Each step goes to the minimum of the quadratic model: w - inverse(hess(w)) @ grad(w)."""
    assert_close(w, newton_end, 1e-7, what="w")


def bottom(H: Array, b: Array) -> Array:
    return notes["newton-one-step"].formula("w_0 - H").right(H=H, a=b)


@newton.property("newton-one-step")
def solves_a_quadratic_at_once(H: Array, b: Array, c: float, steps: int, w: Array) -> None:
    """On a quadratic, one step reaches the minimum."""
    if steps and not c:
        assert_close(w, bottom(H, b), 1e-7, what="w")


@newton.misconception
def a_step_too_many(
    H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int, w: Array
) -> None:
    """It makes one step too many, which a quadratic hides."""
    assert_close(w, newton_end(H, b, c, hessian, w0, steps + 1), 1e-7)


@newton.misconception
def a_step_too_few(H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int, w: Array) -> None:
    """It makes one step too few."""
    assert_close(w, newton_end(H, b, c, hessian, w0, steps - 1), 1e-7)


@newton.misconception
def frozen(H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int, w: Array) -> None:
    """It keeps the Hessian of w0, which is right only for a quadratic."""
    assert_close(w, newton_end(H, b, c, lambda _: hessian(w0), w0, steps), 1e-7)


@newton.misconception
def diagonal(H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int, w: Array) -> None:
    """It divides by the diagonal of the Hessian and ignores the rest."""
    assert_close(w, newton_end(H, b, c, lambda v: np.diag(np.diag(hessian(v))), w0, steps), 1e-7)


@newton.misconception
def no_inverse(H: Array, b: Array, c: float, hessian: Curvature, w0: Array, steps: int, w: Array) -> None:
    """It multiplies by the Hessian. The step needs its inverse: use `np.linalg.solve`."""
    assert_close(w, newton_end(H, b, c, lambda v: np.linalg.inv(hessian(v)), w0, steps), 1e-7)
