"""The SVM of `numeric`, against the notes and against the dual that `derive` computes."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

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
    instances,
)
from chalkproof.strategies import Separable, numbers, separable, vectors
from numeric.arrays import Array

SIZE = st.shared(st.integers(1, 3), key="N")
DATA = separable(dimension=SIZE, bias=True)


def solved(data: Separable) -> dict[str, Any]:
    """The data and their optimum, under the names of the notes."""
    w, b, alpha = numeric.svm(data.X, data.y)
    return {"x": data.X, "y": data.y, "w": w, "b": b, "alpha": alpha}


def exact_optimum(note: Note, X: list[list[Any]], y: list[int]) -> tuple[bool, dict[str, Any]]:
    """Round the solver's answer to fractions. It is optimal if it is feasible and has no gap, exactly."""
    rational = np.vectorize(lambda value: Fraction(value).limit_denominator(10_000))
    w, b, alpha = (rational(part).tolist() for part in numeric.svm(X, y))
    feasible = min(y * (np.array(X) @ w + b)) >= 1 and min(alpha) >= 0 and np.dot(alpha, y) == 0
    gap = note["strong-duality"].definition("G").exact(x=X, y=y, w=w, alpha=alpha)
    return feasible and gap == 0, {"w": w, "b": b, "alpha": alpha}


@derivation("dual-objective")
def duality() -> derive.Duality:
    """The Lagrangian, its stationary points, the dual and the KKT conditions, computed from the primal."""
    N, m = sp.symbols("N m", integer=True, positive=True)
    w, b, i = sp.MatrixSymbol("w", N, 1), sp.Symbol("b", real=True), sp.Symbol("i", integer=True)
    x, y, alpha = derive.Vectors("x", N), sp.IndexedBase("y"), sp.IndexedBase("alpha")
    margins = derive.Constraint(y[i] * (derive.Dot(w, x[i]) + b) >= 1, alpha[i], (i, 1, m))
    return derive.lagrange(derive.Dot(w, w) / 2, [w, b], [margins])


@cross_check("plane-distance", w=vectors(SIZE, nonzero=True), x=vectors(SIZE), b=numbers(), cases=30)
def the_margin_of_one_point_is_its_offset(note: Note, w: Array, x: Array, b: float) -> None:
    """`margin` of a single positive point is the note's signed distance."""
    assert_close(numeric.margin([x], [1], w, b), note.formula(r"\lambda =").right(w=w, b=b, x=x))


@cross_check("margin-width", data=DATA, cases=30)
def the_margin_of_the_optimum(note: Note, data: Separable) -> None:
    """The distance from the plane of `svm` to the nearest point is the end of the chain."""
    w, b, _ = numeric.svm(data.X, data.y)
    assert_close(numeric.margin(data.X, data.y, w, b), note.formula().right(w=w))


@cross_check("margin-primal", data=DATA, cases=30)
def no_separator_is_wider_than_the_optimum(note: Note, data: Separable) -> None:
    """By both of the note's measures, `svm` beats the canonical form of the plane behind the data."""
    rival = data.w / note["canonical-form"].definition("gamma")(x=data.X, y=data.y, w=data.w, b=data.b)
    for measure in note.formula().sides:
        measure.check(w=solved(data)["w"], v=rival)


@cross_check(
    "lagrange-recipe",
    target=vectors(2),
    centre=vectors(2, -1, 1),
    cases=15,
    part="The largest stationary value of the Lagrangian is the constrained minimum.",
)
def the_recipe_finds_the_constrained_minimum(note: Note, target: Array, centre: Array) -> None:
    """Find the point nearest to a target within two discs: by the recipe, and directly in CVXPY."""
    import cvxpy as cp
    from scipy.optimize import minimize

    centres, u = np.array([centre, -centre]), cp.Variable(2)
    discs = [lambda u, middle=middle: np.sum((u - middle) ** 2) - 4 for middle in centres]

    def stationary_value(alpha: Array) -> float:
        point = (target + alpha @ centres) / (1 + alpha.sum())
        return note.definition("L")(u=point, h=lambda u: np.sum((u - target) ** 2), c=discs, alpha=alpha)

    recipe = minimize(
        lambda alpha: -stationary_value(alpha), np.ones(2), method="SLSQP", bounds=[(0, None)] * 2, tol=1e-10
    )
    direct = cp.Problem(
        cp.Minimize(cp.sum_squares(u - target)), [cp.norm(u - middle) <= 2 for middle in centres]
    )
    assert_close(-recipe.fun, direct.solve(), tolerance=1e-4)


@cross_check("lagrange-gradient", data=DATA, cases=30)
def both_derivatives_vanish_at_the_optimum(note: Note, data: Separable) -> None:
    """The note's two derivatives are 0 at the solution of `svm`."""
    optimum = solved(data)
    for derivative in (r"\nabla_w L", r"\partial L"):
        assert_close(note.formula(derivative).right(**optimum), 0, tolerance=1e-8)


@cross_check("dual-objective", data=DATA, cases=30)
def the_dual_value_is_the_primal_optimum(note: Note, data: Separable) -> None:
    """At the solution of `svm`, the note's $W$ and the computed one both equal the primal objective."""
    optimum = solved(data)
    primal = optimum["w"] @ optimum["w"] / 2
    assert_close(optimum["w"], note.formula(r"w = \sum").right(**optimum))
    assert_close(primal, note.formula().right(**optimum))
    assert_close(primal, Formula.from_sympy(duality().dual.result)(**optimum))


@cross_check("weak-duality", data=DATA, scale=numbers(0, 3), cases=30)
def a_feasible_pair_has_no_negative_gap(note: Note, data: Separable, scale: float) -> None:
    """The plane of `svm`, with its multipliers scaled so that they are feasible but no longer optimal."""
    pair = solved(data)
    pair["alpha"] *= scale
    note.formula(r"\rVert^2 - W").check(**pair)


@cross_check("strong-duality", data=DATA, cases=25, part="The two optima are equal, at a saddle point.")
def primal_and_dual_programs_meet(note: Note, data: Separable) -> None:
    """CVXPY solves the two programs separately. There is no gap, and moving either half only hurts it."""
    (w, b, _), (_, _, alpha) = numeric.svm_primal(data.X, data.y), numeric.svm_dual(data.X, data.y)
    pair, L = {"x": data.X, "y": data.y, "w": w, "b": b, "alpha": alpha}, note.definition("L")
    assert_close(note.definition("G")(**pair), 0, tolerance=1e-6)
    assert_at_most(L(**pair | {"alpha": alpha[::-1]}), L(**pair), tolerance=1e-6)
    assert_at_most(L(**pair), L(**pair | {"w": data.w, "b": data.b}), tolerance=1e-6)


@instances("strong-duality")
def small_data_sets_have_no_gap(note: Note) -> Iterator[Certificate]:
    """For each data set, a feasible pair in exact fractions whose gap is 0."""
    for X, y in [
        ([[-1], [1]], [-1, 1]),
        ([[1, 0], [1, 1], [-1, 0]], [1, 1, -1]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]),
        ([[3, 1], [1, 4], [5, 5], [0, 0], [-1, 2]], [1, 1, 1, -1, -1]),
    ]:
        optimal, solution = exact_optimum(note, X, y)
        yield Certificate(optimal, "Both halves are feasible, and there is no gap.", x=X, y=y, **solution)


@cross_check("kkt-slackness", data=DATA, cases=40)
def each_point_is_slack_or_weightless(note: Note, data: Separable) -> None:
    """The note's product, for each point at the solution of `svm`."""
    note.formula(r"\alpha_i [y_i f(x_i) - 1] =").check(tolerance=1e-8, **solved(data))


@exact("kkt-slackness")
def a_point_on_the_margin_can_be_weightless(note: Note) -> Certificate:
    """The converse fails: a point on the margin may have the multiplier 0."""
    X, y = [[1, 0], [1, 1], [-1, 0]], [1, 1, -1]
    optimal, solution = exact_optimum(note, X, y)
    holds = optimal and np.dot(solution["w"], X[1]) + solution["b"] == 1 and solution["alpha"][1] == 0
    return Certificate(holds, "This pair has no gap, and the second point scores 1.", x=X, y=y, **solution)


@cross_check("support-only", data=DATA, cases=40)
def deleting_points_beyond_the_margin(note: Note, data: Separable) -> None:
    """Solve, delete the points with $s_i > 1$, and solve again."""
    optimum = solved(data)
    kept = note.definition("s")(**optimum) <= 1 + 1e-7
    w, b, _ = numeric.svm(data.X[kept], data.y[kept])
    assert_close([*w, b], [*optimum["w"], optimum["b"]])


@exact("erratum-correct-points", erratum=True)
def correct_points_never_matter(note: Note) -> Certificate:
    """Adding a correctly classified point leaves the solution unchanged."""
    new = Fraction(1, 2)
    first_optimal, before = exact_optimum(note, [[-1], [1]], [-1, 1])
    second_optimal, after = exact_optimum(note, [[-1], [1], [new]], [-1, 1, 1])
    planes = [[*solution["w"], solution["b"]] for solution in (before, after)]
    moved = first_optimal and second_optimal and np.array([new, 1]) @ planes[0] > 0 and planes[0] != planes[1]
    because = (
        "Label $-1$ and $1$ by their signs, then add $1/2$ to the positive class. Each $(w, b)$ has no gap."
    )
    return Certificate(not moved, because, before=planes[0], after=planes[1])


@cross_check("inner-products", data=DATA, u=vectors(SIZE), cases=30)
def a_score_from_inner_products(note: Note, data: Separable, u: Array) -> None:
    """The score of a new point under the plane of `svm`, against the note's sum over the data."""
    optimum = solved(data)
    assert_close(optimum["w"] @ u + optimum["b"], note.formula("f(u) =").right(u=u, **optimum))


@cross_check("margin-robust", data=DATA, direction=vectors(SIZE), cases=30)
def noise_within_the_margin_keeps_the_class(note: Note, data: Separable, direction: Array) -> None:
    """Move the strongest support vector of `svm` by 99% of the margin."""
    assume(direction.any())
    w, b, alpha = numeric.svm(data.X, data.y)
    delta = 0.99 * numeric.margin(data.X, data.y, w, b) * direction / np.linalg.norm(direction)
    note.formula().check(w=w, b=b, x=data.X[alpha.argmax()], y=data.y[alpha.argmax()], delta=delta)
