"""Gradient descent and momentum, for students to write."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, assert_at_most, assert_close
from chalkproof.strategies import positive_definite, vectors
from proofs.inputs import LIKE_THE_START, Array, Data, example

notes = Notes(__file__)
Gradient = Callable[[Array], Array]


@st.composite
def valleys(draw: st.DrawFn, most_steps: int, **extra: list[float]) -> Data:
    """A quadratic, with c * log cosh w added to bend it, and a rate at which descent is stable."""
    H = draw(positive_definite((1, 4)))
    b, w0, c = draw(vectors(len(H))), draw(vectors(len(H))), draw(st.sampled_from([0.0, 1.0, 3.0]))
    eta = round(draw(st.sampled_from([1, 0.1, 0.5, 1.7])) / (np.linalg.norm(H, 2) + c), 3)
    others = {name: draw(st.sampled_from(options)) for name, options in extra.items()}
    return {"H": H, "b": b, "c": c, "w0": w0, "eta": eta, "steps": draw(st.integers(1, most_steps)), **others}


def well(curvature: float, w0: float, eta: float, steps: int, slope: float = 0) -> Data:
    return example(H=[[curvature]], b=[0 - slope], c=0.0, w0=[w0], eta=eta, steps=steps)


EDGES = [
    well(1, 1, 0.5, 0),
    well(1, 1, 0.25, 1),
    well(1, 1, 0.25, 2),
    well(1, 1, 0.25, 3),
    well(1, 1, 1.0, 3),  # The gradient is 0 after one step.
    well(1, 0, 0.5, 2),
    well(0, 0, 0.5, 4, slope=1),
    well(1, 1, 4.0, 3),
    well(1, 1, 5.0, 30),
    well(1, 1e7, 0.25, 2),
    well(1, 2.0**-44, 0.25, 3),
    well(2.0**-40, 1, 2.0**38, 3),
    well(1, 1, 2.0**-12, 1024),
    well(1, 1, 0.5, 30),  # The gradient falls to 1e-9 of the first.
    well(1, 1 + 2.0**-20, 2.0**-6, 16, slope=-1),  # Each step is tiny beside w.
    example(H=[[2, 1], [1, 2]], b=[0, 0], c=0.0, w0=[1, 0], eta=0.25, steps=2),
]


def descend(gradient_descent: Any, H: Array, b: Array, c: float, w0: Array, eta: float, steps: int) -> Any:
    def grad(w: Array) -> Array:
        return H @ w - b + c * np.tanh(w)

    return gradient_descent(grad, w0, eta, steps)


gradient_descent = Exercise(
    "gradient_descent(grad, w0, eta, steps)",
    contract="""Return w after exactly `steps` updates from w0, which may be 0, with no early stop and no
    clipping. grad takes and returns a flat array.""",
    inputs=[valleys(4), valleys(30)],
    cases=12,
    examples=EDGES,
    call=descend,
    returns={"w": LIKE_THE_START},
    reference="numeric:gradient_descent",
)


@gradient_descent.fact
def grad(H: Array, b: Array, c: float) -> Gradient:
    return lambda w: H @ w - b + c * np.tanh(w)


def assert_ends_at(w: Array, path: Array) -> None:
    """Rounding errors are relative to the largest w on the way, however small or large that is."""
    assert_close(w, path[-1], 1e-9 * np.abs(path).max() / max(1, np.abs(path[-1]).max()), what="w")


@gradient_descent.fact
def descent_path(grad: Gradient, w0: Array, eta: float, steps: int) -> Array:
    step, path = notes["first-order-decrease"].definition(r"\Delta w"), [w0]
    for _ in range(steps):
        # The tangent plane stands for the error, since it has the same gradient and no rounding error in it.
        path.append(path[-1] + step(E=grad(path[-1]).dot, w=0 * w0, eta=eta))
    return np.array(path)


@gradient_descent.property("first-order-decrease", weight=2)
def steps_against_the_gradient(descent_path: Array, w: Array) -> None:
    """Each of the steps changes w by -eta times the gradient at the current w."""
    assert_ends_at(w, descent_path)


@gradient_descent.fact
def in_a_well(H: Array, b: Array, c: float, w0: Array, eta: float, steps: int) -> Array | None:
    if len(H) > 1 or b.any() or c:
        return None
    return np.array([notes["well-step"].formula().right(eta=eta, lambda_=H[0, 0], t=steps, u=w0)])


@gradient_descent.property("well-step")
def scales_w_in_a_well(in_a_well: Array | None, w0: Array, w: Array) -> None:
    """In a well with curvature lambda, t steps multiply w by (1 - eta * lambda)^t."""
    if in_a_well is not None:
        assert_ends_at(w, np.array([w0, in_a_well]))


@gradient_descent.property("descent-converges")
def never_climbs_at_a_small_rate(H: Array, b: Array, c: float, w0: Array, eta: float, w: Array) -> None:
    """With eta below 2 / L, where L bounds the curvature, the error does not rise."""
    L = np.abs(H).sum(axis=1).max() + c
    if notes["descent-converges"].formula("c > 0")(eta=eta, L=L):
        before, after = (v @ H @ v / 2 - b @ v + c * np.logaddexp(v, -v).sum() for v in (w0, w))
        assert_at_most(after, before, what="the error at w")


def roll(momentum: Any, H: Array, b: Array, c: float, w0: Array, eta: float, alpha: float, steps: int) -> Any:
    def grad(w: Array) -> Array:
        return H @ w - b + c * np.tanh(w)

    return momentum(grad, w0, eta, alpha, steps)


momentum = Exercise(
    "momentum(grad, w0, eta, alpha, steps)",
    contract="""Return w after exactly `steps` updates dw = -eta * grad(w) + alpha * dw, from w0 and dw = 0.
    `steps` may be 0. grad takes and returns a flat array.""",
    inputs=[valleys(4, alpha=[0.5, 0.25, 0.9, 0.0]), valleys(30, alpha=[0.5, 0.9, 0.99])],
    cases=12,
    examples=[
        *(edge | {"alpha": 0.5} for edge in EDGES),
        well(1, 1, 0.25, 2) | {"alpha": 0.0},
        well(0, 0, 0.5, 3, slope=1) | {"alpha": 0.999},
        well(0, 0, 0.5, 150, slope=1) | {"alpha": 0.99},  # The first gradient still counts at the end.
        well(1, 1, 1.5, 4) | {"alpha": 0.5},  # The second update is 0, though w is not at the minimum.
        well(1, 1, 0.75, 4) | {"alpha": 0.25},
    ],
    call=roll,
    returns={"w": LIKE_THE_START},
    reference="numeric:momentum",
)
momentum.fact(grad)


@momentum.fact
def momentum_path(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int) -> Array:
    """The unrolled sum takes time in steps squared, so later steps follow the rule that it unrolls."""
    unrolled, rule = (
        notes["momentum-unroll"].formula(text).right for text in (r"\sum", r"\alpha \Delta w_t")
    )
    path, gradients, step = [w0], [], 0 * w0
    for t in range(steps):
        gradients.append(grad(path[-1]))
        if t < 10:
            step = unrolled(eta=eta, alpha=alpha, t=t, g=gradients)
        else:
            step = rule(eta=eta, alpha=alpha, t=0, g=gradients[-1:], Delta_w=[step])
        path.append(path[-1] + step)
    return np.array(path)


@momentum.property("momentum-unroll", weight=2)
def sums_the_past_gradients(momentum_path: Array, w: Array) -> None:
    """Each update is -eta times the sum of the gradients so far, with alpha^k on the one from k steps ago."""
    assert_ends_at(w, momentum_path)


@momentum.fact
def on_a_slope(H: Array, b: Array, c: float, w0: Array, eta: float, alpha: float, steps: int) -> Array | None:
    if H.any() or c:
        return None
    update = notes["momentum-steady"].formula(r"\Delta w_{t+1} = -\eta \frac").right
    return np.cumsum([w0, *(update(eta=eta, alpha=alpha, t=t, g=-b) for t in range(steps))], axis=0)


@momentum.property("momentum-steady")
def speeds_up_on_a_slope(on_a_slope: Array | None, w: Array) -> None:
    """Under a constant gradient g, update t is -eta * g * (1 - alpha^t) / (1 - alpha)."""
    if on_a_slope is not None:
        assert_ends_at(w, on_a_slope)


def iterates(
    grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, look_ahead: bool = False
) -> Array:
    """w0 and each later w, under a rule that each misconception bends. Descent is the case alpha = 0."""
    path, step = [w0], 0 * w0
    for _ in range(steps):
        step = -eta * grad(path[-1] + look_ahead * alpha * step) + alpha * step
        path.append(path[-1] + step)
    return np.array(path)


@gradient_descent.fact
def alpha() -> float:
    """So that descent shares the misconceptions of momentum."""
    return 0


@gradient_descent.misconception
@momentum.misconception
def a_step_too_many(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It makes one step too many."""
    assert_ends_at(w, iterates(grad, w0, eta, alpha, steps + 1))


@gradient_descent.misconception
@momentum.misconception
def a_step_too_few(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It makes one step too few."""
    assert_ends_at(w, iterates(grad, w0, eta, alpha, steps - 1))


@gradient_descent.misconception
@momentum.misconception
def uphill(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It steps along the gradient, which points uphill."""
    assert_ends_at(w, iterates(grad, w0, -eta, alpha, steps))


@gradient_descent.misconception
@momentum.misconception
def stale_gradient(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It uses the gradient at w0 in every step."""
    assert_ends_at(w, iterates(lambda _: grad(w0), w0, eta, alpha, steps))


@gradient_descent.misconception
@momentum.misconception
def stops_early(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> bool:
    """It stops early. The contract asks for all the steps, however small they are."""
    path = iterates(grad, w0, eta, alpha, steps)
    return bool((np.abs(path - w).max(axis=1) <= 1e-9 * np.abs(path).max()).any())


@momentum.misconception
def on_the_new_gradient(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """The momentum multiplies the new gradient. alpha belongs on the previous update alone."""
    rules = [(eta * alpha, alpha), (eta * (1 + alpha), 0), (eta * alpha, 1)]
    ends = (iterates(grad, w0, rate, memory, steps)[-1] for rate, memory in rules)
    assert any(np.allclose(w, end, rtol=1e-9, atol=0) for end in ends)


@momentum.misconception
def looks_ahead(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It takes the gradient at w + alpha * dw, which is Nesterov's method. Take it at w."""
    assert_ends_at(w, iterates(grad, w0, eta, alpha, steps, look_ahead=True))


@momentum.misconception
def moving_average(grad: Gradient, w0: Array, eta: float, alpha: float, steps: int, w: Array) -> None:
    """It scales the gradient by 1 - alpha, as a moving average does. The lecture's rule does not."""
    assert_ends_at(w, iterates(grad, w0, eta * (1 - alpha), alpha, steps))


@momentum.misconception
def no_memory(grad: Gradient, w0: Array, eta: float, steps: int, w: Array) -> None:
    """This is plain descent: dw is not carried from one step to the next."""
    assert_ends_at(w, iterates(grad, w0, eta, 0, steps))
