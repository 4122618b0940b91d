"""Descent and momentum of `numeric`, against the notes and against what `derive` computes."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import sympy as sp
from hypothesis import assume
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
from chalkproof.strategies import matrices, numbers, positive_definite, vectors
from numeric.arrays import Array

SIZE = st.shared(st.integers(1, 4), key="N")
RATES, MOMENTA, TIMES = numbers(0.25, 2), numbers(-0.75, 0.75), st.integers(0, 8)

TIME = sp.Symbol("t", integer=True, nonnegative=True)
ETA, ALPHA, SLOPE = sp.symbols("eta alpha g", real=True)


def ripples(a: Array) -> tuple[Callable[[Array], float], Callable[[Array], Array]]:
    """An error with many minima, and its gradient. Its curvature lies between -1 and 2."""

    def error(w: Array) -> float:
        return float(np.sum((w - a) ** 2 / 4 + 1.5 * np.cos(w)))

    return error, lambda w: (w - a) / 2 - 1.5 * np.sin(w)


def last_step(gradients: Array, eta: float, alpha: float, steps: int) -> Array:
    """The last step of momentum, when it meets these gradients over and over."""
    stream = cycle(gradients)
    iterates = numeric.momentum_iterates(lambda _: next(stream), np.zeros(gradients.shape[1]), eta, alpha)
    return np.diff(numeric.path(iterates, steps), axis=0)[-1]


@cross_check(
    "minimum-stationary",
    H=positive_definite(SIZE),
    a=vectors(SIZE),
    cases=20,
    part="The gradient vanishes at a local minimum.",
)
def a_minimum_found_without_gradients_is_flat(note: Note, H: Array, a: Array) -> None:
    """Powell's method looks only at values of the error. Where it ends, the gradient is 0."""
    from scipy.optimize import minimize

    def E(w: Array) -> float:
        return float(np.sqrt(1 + (w - a) @ H @ (w - a)))

    w = np.zeros_like(a)
    for _ in range(2):  # Its directions can become dependent, and a restart renews them.
        w = minimize(E, w, method="Powell", options={"xtol": 1e-6, "ftol": 1e-13}).x
    assert_close(note.definition("g")(E=E, w=w), 0, tolerance=1e-3)


@cross_check("first-order-decrease", a=vectors(SIZE), w=vectors(SIZE), cases=30)
def a_short_step_follows_the_tangent(note: Note, a: Array, w: Array) -> None:
    """After a very short step of `gradient_descent`, the error has changed as the tangent plane predicts."""
    (E, grad), eta = ripples(a), 1e-5
    predicted = note.formula().sides[1](E=E, w=w, eta=eta)
    reached = E(numeric.gradient_descent(grad, w, eta, 1))
    assert_close((reached - E(w)) / eta, (predicted - E(w)) / eta, tolerance=1e-3)


@cross_check(
    "descent-converges",
    a=vectors(SIZE),
    w=vectors(SIZE),
    eta=numbers(0.25, 0.75),
    cases=30,
    part="The error converges, and the gradient tends to 0.",
)
def descent_falls_and_flattens(note: Note, a: Array, w: Array, eta: float) -> None:
    """With many minima and $L = 2$, a step falls by the promised amount, and a long run goes flat."""
    E, grad = ripples(a)
    W = numeric.path(numeric.descent_iterates(grad, w, eta), 500)
    assert_at_most(E(W[1]), note.formula(r"E(w - \eta g)").right(E=E, w=w, eta=eta, L=2), tolerance=1e-6)
    assert_close(E(W[-1]), E(W[-2]), tolerance=1e-6)
    assert_close(grad(W[-1]), 0, tolerance=1e-3)


@exact("erratum-local-minimum", erratum=True)
def descent_ends_at_a_local_minimum(note: Note) -> Certificate:
    """Gradient descent ends at a local minimum."""
    q = note.definition("q").sympy()
    (u,), eta = q.free_symbols, sp.Rational(1, 10)
    slope, right, left = q.diff(u), sp.Interval.Lopen(0, 1), sp.Interval.open(-1, 0)

    def positive_on(interval: sp.Interval, value: sp.Expr) -> bool:
        return bool(interval.is_subset(sp.solveset(value > 0, u, sp.Reals)))

    tends_to_0 = positive_on(right, slope) and positive_on(right, u - eta * slope)
    lower_nearby = positive_on(left, q.subs(u, 0) - q)
    because = (
        "On $(0, 1]$ the slope is positive and a step stays above 0, so the iterates fall to 0. "
        "But $q$ is lower than $q(0)$ on all of $(-1, 0)$."
    )
    return Certificate(not (tends_to_0 and lower_nearby), because, start=1, rate=eta, limit=0)


@cross_check("well-step", curvatures=vectors(SIZE, -1, 2), w=vectors(SIZE), eta=RATES, t=TIMES, cases=30)
def each_coordinate_is_a_power(note: Note, curvatures: Array, w: Array, eta: float, t: int) -> None:
    """Each coordinate of `gradient_descent` in a well, against the closed form."""
    closed_form = note.formula().right
    claimed = [closed_form(u=[u], lambda_=c, eta=eta, t=t) for u, c in zip(w, curvatures, strict=True)]
    assert_close(numeric.gradient_descent(lambda w: curvatures * w, w, eta, t), claimed)


@cross_check("well-converges", curvature=numbers(-1, 3), eta=RATES, cases=60)
def descent_converges_just_inside_the_range(note: Note, curvature: float, eta: float) -> None:
    """After 200 steps from 1, a coordinate is near 0 if the note's condition holds, and only then."""
    (end,) = numeric.gradient_descent(lambda w: curvature * w, [1], eta, 200)
    assert (abs(end) < 1e-3) == note.formula(r"-1 < 1").right(lambda_=curvature, eta=eta)


@cross_check("well-oscillates", curvature=numbers(-1, 3), eta=RATES, u=numbers(), cases=40)
def a_step_flips_the_sign_just_past_the_edge(note: Note, curvature: float, eta: float, u: float) -> None:
    """A step of `gradient_descent` changes the sign if the note's condition holds, and only then."""
    assume(u != 0)
    (after,) = numeric.gradient_descent(lambda w: curvature * w, [u], eta, 1)
    assert (u * after < 0) == note.formula(r"u \cdot").right(lambda_=curvature, eta=eta)


@derivation("momentum-unroll")
def unrolled() -> derive.Derivation:
    """The sum for one coordinate, computed from the update rule."""
    step, g = sp.IndexedBase(r"\Delta w"), sp.IndexedBase("g")
    return derive.unroll(sp.Eq(step[TIME + 1], -ETA * g[TIME] + ALPHA * step[TIME]), sp.Eq(step[0], 0))


def closed_form_and_limit(sign: int) -> tuple[derive.Derivation, ...]:
    """The unrolled sum when the latest gradient is g, and each is `sign` times the one before."""
    terms = unrolled().result.replace(sp.Indexed, lambda _, time: sign ** (TIME - time) * SLOPE)
    total = derive.closed_form(terms)
    return total, derive.limit(total.result, TIME)


@derivation("momentum-steady")
def steady() -> tuple[derive.Derivation, ...]:
    """The computed sum with a constant gradient $g$, and its limit."""
    return closed_form_and_limit(1)


@derivation("momentum-alternating")
def alternating() -> tuple[derive.Derivation, ...]:
    """The computed sum with gradients that flip, the latest of which is $g$, and its limit."""
    return closed_form_and_limit(-1)


@cross_check("momentum-unroll", G=matrices((1, 8), (1, 3)), eta=RATES, alpha=numbers(-2, 2), cases=50)
def the_step_is_the_discounted_sum(note: Note, G: Array, eta: float, alpha: float) -> None:
    """Feed `momentum` any gradients. Its last step is the note's sum, and the computed one."""
    step, values = last_step(G, eta, alpha, len(G)), {"eta": eta, "alpha": alpha, "t": len(G) - 1}
    assert_close(step, note.formula().right(g=G, **values))
    assert_close(step[0], Formula.from_sympy(unrolled().result)(g=G[:, 0], **values))


@cross_check("momentum-steady", g=vectors((1, 3)), eta=RATES, alpha=MOMENTA, t=TIMES, cases=30)
def steps_on_a_constant_slope(note: Note, g: Array, eta: float, alpha: float, t: int) -> None:
    """An early and a late step of `momentum`, against the note's formulas and the computed ones."""
    early, late = (last_step(g[None], eta, alpha, steps) for steps in (t + 1, 100))
    total, limit = (Formula.from_sympy(found.result) for found in steady())
    values = {"eta": eta, "alpha": alpha, "t": t}
    assert_close(early, note.formula(r"\Delta w_{t+1}").right(g=g, **values))
    assert_close(late, note.formula().right(g=g, **values))
    assert_close(early[0], total(g=g[0], **values))
    assert_close(late[0], limit(g=g[0], **values))


@cross_check("momentum-alternating", g=vectors((1, 3)), eta=RATES, alpha=MOMENTA, t=TIMES, cases=30)
def steps_on_a_flipping_slope(note: Note, g: Array, eta: float, alpha: float, t: int) -> None:
    """An early and a late step of `momentum`, against the note's formulas and the computed ones."""
    G = np.array([g, -g] * 5)
    early, late = (last_step(G, eta, alpha, steps) for steps in (t + 1, 101))
    total, limit = (Formula.from_sympy(found.result) for found in alternating())
    values = {"eta": eta, "alpha": alpha, "t": t}
    assert_close(early, note.formula(r"\Delta w_{t+1}").right(g=G, **values))
    assert_close(late, -eta * note.formula().right(**values) * g)
    assert_close(early[0], total(g=G[t, 0], **values))
    assert_close(late[0], limit(g=g[0], **values))


@cross_check("momentum-rates", eta=RATES, alpha=numbers(0.25, 0.75), cases=20)
def effective_rates_are_the_ends_of_the_chain(note: Note, eta: float, alpha: float) -> None:
    """The size of a late step of `momentum`, on a unit gradient that flips and on one that does not."""
    flipping, constant = (abs(last_step(np.array([[1], [sign]]), eta, alpha, 100)) for sign in (-1, 1))
    assert_close(flipping, note.formula().left(eta=eta, alpha=alpha))
    assert_close(constant, note.formula().right(eta=eta, alpha=alpha))
