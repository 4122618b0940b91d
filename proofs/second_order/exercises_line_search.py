"""Line search, for students to write."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from chalkproof import Exercise, Notes, assert_close, number
from chalkproof.strategies import vectors
from proofs.inputs import Array, Data, example
from proofs.second_order.exercises import bowls

notes = Notes(__file__)


def search(line_search: Any, H: Array, b: Array, c: float, q: float, w: Array, d: Array) -> Any:
    def f(v: Array) -> Any:
        return v @ H @ v / 2 - b @ v + np.sum(c * np.hypot(1, v) + q * np.power(v, 4))

    def grad(v: Array) -> Array:
        return H @ v - b + c * (v / np.hypot(1, v)) + 4 * q * np.power(v, 3)

    return line_search(f, grad, w, d)


def line_minimum(f: Callable[[Array], float], grad: Callable[[Array], Array], w: Array, d: Array) -> float:
    """For building inputs: bisection on the slope, between bounds far wider than the contract's."""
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
    contract="""Return the lam > 0 that minimises f(w + lam * d), to a relative error of 1e-4. f is smooth,
    of moderate size and strictly convex, with positive curvature at the minimum. d points downhill, and lam
    lies between 1e-3 and 1e3. f and grad take a flat array.""",
    inputs=[lines(1.05e-3, 2e-3), lines(0.02, 20), lines(100, 480)],
    cases=9,
    examples=[
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-1]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-3]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[3], d=[-1]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[1], d=[-950]),
        example(H=[[1]], b=[0], c=0.0, q=0.0, w=[0.99], d=[-0.001]),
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
    from scipy.optimize import brentq

    slope, f = notes["line-derivative"].formula().right, search(lambda f, *_: f, H, b, c, q, w, d)
    root = brentq(lambda power: slope(E=f, w_0=w, d=d, lambda_=10**power), -4, 4, xtol=1e-9)
    return float(f"{10**root:.7g}")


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
