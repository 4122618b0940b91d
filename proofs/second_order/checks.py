"""Newton, line search and conjugate gradients of `numeric`, against the notes and `derive`."""

from collections.abc import Callable

import numpy as np
import sympy as sp
from hypothesis import assume
from hypothesis import strategies as st

import derive
import numeric
from chalkproof import Certificate, Formula, Note, assert_close, cross_check, derivation, exact
from chalkproof.strategies import numbers, positive_definite, vectors
from numeric.arrays import Array

SIZE = st.shared(st.integers(2, 5), key="N")
HESSIANS, VECTORS = positive_definite(SIZE), vectors(SIZE)

N = sp.Symbol("N", integer=True, positive=True)
HESSIAN = sp.MatrixSymbol("H", N, N)
POINT, START, GRADIENT, TARGET = (sp.MatrixSymbol(name, N, 1) for name in ("w", "w_0", "b", "a"))


def bowl(H: Array, a: Array) -> tuple[Callable[[Array], float], Callable[[Array], Array]]:
    """A convex error that is not quadratic, and its gradient. Its Hessian is H + diag(cosh w)."""
    return (lambda w: float(w @ H @ w / 2 - a @ w + np.cosh(w).sum())), lambda w: H @ w - a + np.sinh(w)


@derivation("newton-step")
def minimum_of_the_model() -> derive.Derivation:
    """The step, computed from the quadratic model alone."""
    offset = POINT - START
    model = (
        sp.Symbol("E_0", real=True) + derive.Dot(GRADIENT, offset) + derive.Dot(offset, HESSIAN * offset) / 2
    )
    return derive.minimiser(model, POINT, assume=[sp.Q.positive_definite(HESSIAN)])


@derivation("newton-one-step")
def step_and_minimum() -> tuple[derive.Derivation, derive.Derivation]:
    """Newton's step from any point of a quadratic, and the minimum of that quadratic, computed separately."""
    error = derive.Dot(POINT, HESSIAN * POINT) / 2 - derive.Dot(TARGET, POINT)
    curved = [sp.Q.positive_definite(HESSIAN)]
    return derive.newton_step(error, POINT, assume=curved), derive.minimiser(error, POINT, assume=curved)


@cross_check("newton-step", H=HESSIANS, a=VECTORS, w0=VECTORS, cases=40)
def a_step_goes_to_the_minimum_of_the_model(note: Note, H: Array, a: Array, w0: Array) -> None:
    """One step of `newton` on a non-quadratic error, against the note's point and the computed one."""
    _, grad = bowl(H, a)
    model = {"H": H + np.diag(np.cosh(w0)), "b": grad(w0), "w_0": w0}
    w = numeric.newton(grad, lambda w: H + np.diag(np.cosh(w)), w0, 1)
    assert_close(w, note.formula(r"\nabla_w Q(w)").sides[-1].right(**model))
    assert_close(w, Formula.from_sympy(minimum_of_the_model().result)(**model))


@cross_check("newton-one-step", H=HESSIANS, a=VECTORS, w0=VECTORS, cases=40)
def one_step_solves_a_quadratic(note: Note, H: Array, a: Array, w0: Array) -> None:
    """One step of `newton`, against the note's point, the computed step and the computed minimum."""
    w = numeric.newton(lambda w: H @ w - a, lambda _: H, w0, 1)
    assert_close(w, note.formula(r"H^{-1} \nabla E(w_0)").right(H=H, a=a))
    for found in step_and_minimum():
        assert_close(w, Formula.from_sympy(found.result)(H=H, a=a, w=w0))


@exact("newton-one-step")
def the_diagonal_form_misses_the_minimum(note: Note) -> Certificate:
    """With only the diagonal of the Hessian, one step need not reach the minimum of a quadratic."""
    H, start = sp.Matrix([[2, 1], [1, 2]]), sp.Matrix([1, 0])
    end = start - sp.diag(*H.diagonal()).inv() * H * start
    return Certificate(any(H * end), "The gradient is not 0 where it lands.", H=H, start=start, end=end)


@cross_check("line-derivative", H=HESSIANS, a=VECTORS, w0=vectors(SIZE, -2, 2), cases=25)
def line_search_ends_where_the_slope_is_zero(note: Note, H: Array, a: Array, w0: Array) -> None:
    """At the step that `line_search` returns, both sides are 0."""
    E, grad = bowl(H, a)
    assume(grad(w0).any())
    d = -grad(w0) / np.linalg.norm(grad(w0))
    for side in note.formula().sides:
        assert_close(side(E=E, w_0=w0, d=d, lambda_=numeric.line_search(E, grad, w0, d)), 0, tolerance=1e-5)


@cross_check("line-orthogonal", H=HESSIANS, a=VECTORS, w0=vectors(SIZE, -2, 2), cases=25)
def successive_directions_are_orthogonal(note: Note, H: Array, a: Array, w0: Array) -> None:
    """The note's product of directions, at the step that `line_search` finds on a non-quadratic error."""
    E, grad = bowl(H, a)
    assume(grad(w0).any())
    note.formula().check(tolerance=1e-3, E=E, w_0=w0, lambda_=numeric.line_search(E, grad, w0, -grad(w0)))


@cross_check("gradient-shift", H=HESSIANS, a=VECTORS, w0=VECTORS, beta=numbers(0, 2), cases=25)
def the_gradient_after_a_mixed_step(note: Note, H: Array, a: Array, w0: Array, beta: float) -> None:
    """After a step of `conjugate_gradient`, mix the directions by any $\\beta$ and search along that."""
    d0, w1 = a - H @ w0, numeric.conjugate_gradient(H, a, w0, 1)
    assume(np.abs(H @ w1 - a).max() > 1e-6)
    values = {"H": H, "a": a, "c": 0, "w_1": w1, "d_0": d0, "beta": beta}
    d = note.definition("d'")(**values)
    length = numeric.line_search(lambda w: float(w @ H @ w / 2 - a @ w), lambda w: H @ w - a, w1, d)
    g2 = note.formula().right(**values, lambda_1=length)
    assert_close(H @ (w1 + length * d) - a, g2)
    assert_close(d @ g2, 0, tolerance=1e-7)


@cross_check("conjugacy", H=HESSIANS, a=VECTORS, w0=VECTORS, cases=40)
def the_second_direction_has_the_notes_beta(note: Note, H: Array, a: Array, w0: Array) -> None:
    """The second step of `conjugate_gradient` is along the direction that the note's $\\beta$ gives."""
    _, w1, w2 = numeric.path(numeric.conjugate_gradient_iterates(H, a, w0), 2)
    assume(np.abs(w2 - w1).max() > 1e-6)
    values = {"H": H, "a": a, "c": 0, "w_1": w1, "d_0": a - H @ w0}
    d = note.definition("d'")(**values, beta=note.formula().sides[-1].right(**values))
    assert_close((w2 - w1) / np.linalg.norm(w2 - w1), d / np.linalg.norm(d), tolerance=1e-6)
    assert_close(values["d_0"] @ (H @ w2 - a), 0, tolerance=1e-7)
