"""Newton's method, line search and conjugate gradients, for students to write."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, array, assert_at_most, assert_close, number
from chalkproof.strategies import positive_definite, vectors
from proofs.inputs import Array, Data, example, seeded

notes = Notes(__file__)
LIKE_THE_START = array(lambda w0: len(w0))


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
    contract="""Return w after `steps` full, undamped Newton steps from w0. `steps` may be 0. grad and hess take a
    flat array, and the Hessian is positive definite.""",
    inputs=st.builds(lambda bowl, steps: bowl | {"steps": steps}, bowls([0.0, 2.0, 8.0]), st.integers(1, 4)),
    cases=12,
    examples=[
        example(H=[[2]], b=[0], c=0.0, w0=[1], steps=0),
        example(H=[[2]], b=[0], c=0.0, w0=[1], steps=1),
        example(H=[[2]], b=[2], c=0.0, w0=[1], steps=2),
        example(H=[[2, 1], [1, 2]], b=[0, 0], c=0.0, w0=[1, 0], steps=1),
        example(H=[[1]], b=[1e4], c=0.0, w0=[0], steps=1),
        example(H=[[1, 0], [0, 1e-4]], b=[1, 1e-4], c=0.0, w0=[0, 0], steps=1),
        example(H=[[2, 1, 0], [1, 2, 1], [0, 1, 2]], b=[1, 0, 1], c=1.0, w0=[1, 2, 0], steps=2),
        # With H = 0 a step takes w to -w^3, so it overshoots from beyond 1 and is slow near 1.
        *(example(H=[[0]], b=[0], c=1.0, w0=[0.5], steps=steps) for steps in (1, 2, 3)),
        example(H=[[0]], b=[0], c=1.0, w0=[2], steps=1),
        example(H=[[0]], b=[0], c=1.0, w0=[2], steps=2),
        example(H=[[0]], b=[0], c=1.0, w0=[0.999], steps=7),
        example(H=[[0]], b=[0], c=1e-4, w0=[0.5], steps=3),
        example(H=[[1e-4]], b=[0], c=0.0, w0=[2e-5], steps=1),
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


@newton.property("newton-one-step")
def solves_a_quadratic_at_once(H: Array, b: Array, c: float, steps: int, w: Array) -> None:
    """On a quadratic, one step reaches the minimum."""
    if steps and not c:
        assert_close(w, np.linalg.solve(H, b), 1e-7, what="w")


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


def search(line_search: Any, H: Array, b: Array, c: float, q: float, w: Array, d: Array) -> Any:
    def f(v: Array) -> float:
        return v @ H @ v / 2 - b @ v + np.sum(c * np.hypot(1, v) + q * np.power(v, 4))

    def grad(v: Array) -> Array:
        return H @ v - b + c * (v / np.hypot(1, v)) + 4 * q * np.power(v, 3)

    return line_search(f, grad, w, d)


def line_minimum(f: Callable[[Array], float], grad: Callable[[Array], Array], w: Array, d: Array) -> float:
    """Bisection on the slope, between bounds far wider than the contract's."""
    low, high = 1e-8, 1e8
    for _ in range(40):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if grad(w + middle * d) @ d < 0 else (low, middle)
    return float(f"{high:.9g}")


def stands_out(f: Callable[[Array], float], grad: Callable[[Array], Array], w: Array, d: Array) -> bool:
    """Whether the values of f alone locate the minimum, with digits to spare."""
    lam = line_minimum(f, grad, w, d)
    return 1e-4 < lam < 1e4 and f(w + 1.01 * lam * d) - f(w + lam * d) > 1e-6 * (1 + abs(f(w + lam * d)))


@st.composite
def lines(draw: st.DrawFn, least: float, most: float) -> Data:
    """A downhill direction, scaled so that the minimum lies at a lam from `least` to twice `most`."""
    H, b, c, w = draw(bowls([0.0, 2.0, 8.0])).values()
    line = {"H": H, "b": b, "c": c, "q": draw(st.sampled_from([0.0, 0.25])), "w": w}
    d = draw(vectors(len(H), -2, 2, nonzero=True))
    d *= search(lambda f, grad, w, d: -np.sign(grad(w) @ d), **line, d=d)
    assume(search(stands_out, **line, d=d))
    wanted = least * (most / least) ** (draw(st.integers(0, 4)) / 4)
    return line | {"d": d * 2 ** np.floor(np.log2(search(line_minimum, **line, d=d) / wanted))}


line_search = Exercise(
    "line_search(f, grad, w, d)",
    contract="""Return the lam > 0 that minimises f(w + lam * d), to a relative error of 1e-4. f is smooth, of
    moderate size and strictly convex, with positive curvature at the minimum. d points downhill, and lam lies
    between 1e-3 and 1e3. f and grad take a flat array.""",
    inputs=[lines(1.05e-3, 2e-3), lines(0.02, 20), lines(100, 480)],
    cases=9,
    examples=[
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-1]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-3]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[3], d=[-1]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-950]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[0.95], d=[-0.001]),
        example(H=[[1]], b=[0], c=0.0, q=1.0, w=[1], d=[-1.5]),
        example(H=[[1]], b=[0], c=0.0, q=1.0, w=[2], d=[-0.003]),
        example(H=[[0]], b=[0.5], c=1.0, q=0.0, w=[-6], d=[1]),
        example(H=[[0]], b=[0.5], c=1.0, q=0.0, w=[-1], d=[1300]),
        example(H=[[1, 0], [0, 4]], b=[0, 0], c=0.0, q=0.0, w=[1, 1], d=[-1, -2]),
    ],
    call=search,
    returns={"lam": number},
    reference="numeric:line_search",
)


@line_search.fact
def best(H: Array, b: Array, c: float, q: float, w: Array, d: Array) -> float:
    return search(line_minimum, H, b, c, q, w, d)


@line_search.property("line-derivative", weight=3)
def finds_the_minimum(best: float, lam: float) -> None:
    """The slope along the line is d @ grad(w + lam * d), and it is 0 at the minimum."""
    assert_close(lam, best, 1.1e-4 * min(1, best), what="lam")


@line_search.property("line-derivative")
def goes_downhill(H: Array, b: Array, c: float, q: float, w: Array, d: Array, lam: float) -> None:
    """The slope at lam = 0 is negative, so f is lower at the minimum than at w."""
    rise = search(lambda f, grad, w, d: f(w + lam * d) - f(w), H, b, c, q, w, d)
    assert lam > 0 and rise < 0, f"lam is {lam}, which changes f by {rise:+g}"


@line_search.misconception
def fixed_bracket(best: float, lam: float) -> bool:
    """It searches a fixed interval, and the minimum lies beyond its end. Grow the interval first."""
    return best > lam >= 0.99 and abs(lam - round(lam)) < 1e-3 * lam


@line_search.misconception
def backtracks(lam: float) -> bool:
    """It halves lam until f falls enough. That gives a decrease, but not the minimum."""
    return float(np.log2(lam)).is_integer()


@line_search.misconception
def assumes_a_parabola(c: float, q: float, best: float, lam: float) -> bool:
    """It is right only where f is quadratic. One Newton or secant step is not enough: iterate."""
    return bool(c or q) and abs(lam - best) > 1e-3 * best


@line_search.misconception
def absolute_tolerance(best: float, lam: float) -> bool:
    """It is too coarse where lam is small. Stop on a width that is relative to lam."""
    return best < 1 and abs(lam - best) < 1e-3


def krylov_minimum(H: Array, b: Array, w0: Array, steps: int) -> Array:
    """The minimum over w0 plus the span of r, H r, H^2 r, ..., which is where conjugate directions lead."""
    basis, direction = np.zeros((0, len(H))), b - H @ w0
    for _ in range(min(steps, len(H))):
        length = np.linalg.norm(direction)
        for _ in range(2):
            direction = direction - basis @ direction @ basis
        if np.linalg.norm(direction) <= 1e-12 * length:
            break
        basis = np.vstack([basis, direction / np.linalg.norm(direction)])
        direction = H @ basis[-1]
    return w0 + np.linalg.solve(basis @ H @ basis.T, basis @ (b - H @ w0)) @ basis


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
    contract="""Return w, to 1e-6, after `steps` conjugate-gradient steps on w @ H @ w / 2 - b @ w from w0. H is
    symmetric positive definite, N is at most 8, and the condition number is at most 30. `steps` may be 0. Stay
    at the minimum once there; w0 may be it.""",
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
        example(H=[[2, 1], [1, 2]], b=[3, 3], w0=[1.0001, 1], steps=2),
        example(H=[[0.02, 0.01], [0.01, 0.02]], b=[0.01, 0], w0=[0, 0], steps=2),
        *(example(H=np.diag([1, 2, 4]), b=[1, 1, 1], w0=[0, 0, 0], steps=steps) for steps in (2, 3)),
    ],
    returns={"w": LIKE_THE_START},
    reference="numeric:conjugate_gradient",
)
conjugate_gradient.fact(krylov_minimum)


@conjugate_gradient.property("conjugacy", weight=2)
def keeps_earlier_progress(krylov_minimum: Array, w: Array) -> None:
    """A conjugate step spoils no earlier one, so w is the minimum over all the directions so far."""
    assert_close(w, krylov_minimum, 2e-6, what="w")


@conjugate_gradient.property("conjugacy")
def ends_in_n_steps(H: Array, b: Array, steps: int, w: Array) -> None:
    """N conjugate directions span the space, so N steps reach the minimum."""
    if steps >= len(H):
        assert_close(w, np.linalg.solve(H, b), 2e-6, what="w")


@conjugate_gradient.property("line-orthogonal")
def starts_with_a_line_minimum(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """The first step is an exact line search, so later gradients are orthogonal to the first."""
    first = H @ w0 - b
    if steps and first.any():
        overlap = (H @ w - b) @ first / np.linalg.norm(H @ first, 1)
        assert_at_most(abs(overlap), 2e-6 * max(1, np.abs(w).max()), what="the overlap of the two gradients")


@conjugate_gradient.misconception
def divides_by_zero(H: Array, b: Array, krylov_minimum: Array, w: Array) -> bool:
    """At the minimum the residual is 0, and the next step divides 0 by 0. Stop there."""
    return bool(np.isnan(w).any()) and np.allclose(H @ krylov_minimum, b)


@conjugate_gradient.misconception
def steepest_descent(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """This is steepest descent. Add beta times the last direction to the new residual."""
    for _ in range(steps):
        w0 = krylov_minimum(H, b, w0, 1)
    assert_close(w, w0, 2e-6)


@conjugate_gradient.misconception
def solves_directly(H: Array, b: Array, w: Array) -> None:
    """It goes to the minimum whatever `steps` is."""
    assert_close(w, np.linalg.solve(H, b), 2e-6)


@conjugate_gradient.misconception
def assumes_a_zero_start(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """It takes b as the first residual, which is right only for w0 = 0. It is b - H @ w0."""
    assert_close(w, w0 + krylov_minimum(H, b, 0 * w0, steps), 2e-6)


@conjugate_gradient.misconception
def one_step_more(H: Array, b: Array, w0: Array, steps: int, w: Array) -> None:
    """It makes one step too many."""
    assert_close(w, krylov_minimum(H, b, w0, steps + 1), 2e-6)
