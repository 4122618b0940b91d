from functools import cache

import pytest
import sympy as sp

import derive

P, N = sp.symbols("P N", integer=True, positive=True)
C = sp.Function("C")
t = sp.Symbol("t", integer=True, nonnegative=True)
alpha, beta, eta, c = sp.symbols("alpha beta eta c", real=True)
v, g = sp.IndexedBase("v"), sp.IndexedBase("g")
PASCAL = sp.Eq(C(P + 1, N), C(P, N) + C(P, N - 1))


@cache
def cover():
    return derive.solve_pascal(PASCAL, [sp.Eq(C(1, N), 2), sp.Eq(C(P, 0), 0)])


@cache
def momentum():
    return derive.unroll(sp.Eq(v[t + 1], -eta * g[t] + alpha * v[t]), sp.Eq(v[0], 0))


def test_covers_formula_comes_from_the_recursion():
    i = sp.Symbol("i", integer=True)
    assert cover().result == 2 * sp.Sum(sp.binomial(P - 1, i), (i, 0, N - 1))
    assert cover().conditions == ()


def test_few_points_have_every_labelling_and_twice_the_dimension_has_half():
    assert derive.closed_form(cover().result, assume=[P <= N]).result == 2**P
    assert derive.closed_form(cover().result.subs(P, 2 * N) / 2 ** (2 * N)).result == sp.S.Half


def test_a_partial_row_has_no_closed_form():
    with pytest.raises(derive.DerivationError, match="neither a row nor half"):
        derive.closed_form(cover().result)


@pytest.mark.parametrize(
    ("stay", "move", "top", "row", "column"),
    [
        (1, 1, 0, 0, 1),
        (1, 1, 0, 1, 1),
        (1, 1, 1, 4, 0),
        (1, 1, 0, 0, P + 1),
        (2, 3, 0, 1, 0),
        (1, 1, 0, N, 0),
        (1, 1, 0, 0, 2**P),
    ],
)
def test_other_base_cases_agree_with_the_table(stay, move, top, row, column):
    rule = sp.Eq(C(P + 1, N), stay * C(P, N) + move * C(P, N - 1))
    closed = derive.solve_pascal(rule, [sp.Eq(C(top, N), row), sp.Eq(C(P, 0), column)]).result

    @cache
    def table(p, n):
        if n == 0:
            return sp.S(column).subs(P, p)
        return sp.S(row).subs(N, n) if p == top else stay * table(p - 1, n) + move * table(p - 1, n - 1)

    for p, n in [(1, 1), (2, 3), (4, 2), (5, 5), (6, 3)]:
        assert closed.subs({P: p, N: n}).doit() == table(p, n)


def test_a_recurrence_of_another_kind_is_refused():
    with pytest.raises(derive.DerivationError, match="expected Eq"):
        derive.solve_pascal(sp.Eq(C(P + 1, N), N * C(P, N)), [sp.Eq(C(1, N), 2), sp.Eq(C(P, 0), 0)])


def test_momentum_unrolls_to_a_discounted_sum():
    k = sp.Symbol("k", integer=True)
    assert momentum().result == -eta * sp.Sum(alpha**k * g[t - k], (k, 0, t))


def test_a_steady_gradient_gives_a_geometric_sum_and_its_limit():
    steady = derive.closed_form(momentum().result.replace(sp.Indexed, lambda *_: c))
    assert sp.simplify(steady.result + eta * c * (1 - alpha ** (t + 1)) / (1 - alpha)) == 0
    assert steady.conditions == (sp.Ne(alpha, 1),)
    late = derive.limit(steady.result, t)
    assert sp.simplify(late.result + eta * c / (1 - alpha)) == 0
    assert late.conditions == (abs(alpha) < 1,)


def test_an_alternating_gradient_is_damped():
    total = derive.closed_form(momentum().result.replace(sp.Indexed, lambda _, time: (-1) ** time * c))
    factor = derive.limit(sp.powsimp(sp.expand(total.result / ((-1) ** t * c))), t)
    assert sp.simplify(factor.result + eta / (1 + alpha)) == 0
    assert factor.conditions == (abs(alpha) < 1,)


def test_a_moving_average_remembers_its_start():
    average = derive.unroll(sp.Eq(v[t], beta * v[t - 1] + (1 - beta) * g[t]), sp.Eq(v[0], c)).result
    by_hand = c
    for step in (1, 2, 3):
        by_hand = beta * by_hand + (1 - beta) * g[step]
    assert sp.expand(average.subs(t, 3).doit() - by_hand) == 0


def test_vectors_unroll_too():
    w, x = derive.Vectors("w", N), derive.Vectors("x", N)
    found = derive.unroll(sp.Eq(w[t + 1], alpha * w[t] - eta * x[t]), sp.Eq(w[0], sp.ZeroMatrix(N, 1)))
    assert (found.result.subs(t, 1).doit() + eta * (x[1] + alpha * x[0])).expand().doit().is_ZeroMatrix


def test_a_second_order_recurrence_needs_two_starts():
    rule = sp.Eq(v[t + 2], 3 * v[t + 1] - 2 * v[t])
    assert derive.unroll(rule, [sp.Eq(v[0], 0), sp.Eq(v[1], 1)]).result == 2 ** (t + 2) - 1
    with pytest.raises(derive.DerivationError, match="start missing"):
        derive.unroll(rule, sp.Eq(v[0], 0))


def test_a_nonlinear_recurrence_is_refused():
    with pytest.raises(derive.DerivationError, match="not a factor times"):
        derive.unroll(sp.Eq(v[t + 1], v[t] ** 2), sp.Eq(v[0], 2))


def test_a_result_carries_its_steps_and_displays_them():
    assert any(line.because for line in momentum().lines)
    shown = momentum()._repr_markdown_()
    assert all(line.formula in shown for line in momentum().lines)
    assert r"\sum_{k=0}^t \alpha^k g_{t - k}" in shown


@pytest.mark.parametrize(
    ("summand", "value"),
    [
        (lambda k: k**2, t * (t + 1) * (2 * t + 1) / 6),
        (lambda k: k * 2**k, (t - 1) * 2 ** (t + 1) + 2),
        (lambda k: 1 / ((k + 1) * (k + 2)), (t + 1) / (t + 2)),
        (lambda k: sp.binomial(t, k) * alpha**k * beta ** (t - k), (alpha + beta) ** t),
    ],
)
def test_closed_forms_of_other_sums(summand, value):
    k = sp.Symbol("k", integer=True)
    assert sp.simplify(derive.closed_form(sp.Sum(summand(k), (k, 0, t))).result - value) == 0


def test_a_rate_that_changes_gives_a_product():
    found = derive.unroll(sp.Eq(C(t + 1), (1 - g[t]) * C(t) + c), sp.Eq(C(0), beta)).result
    by_hand = (1 - g[1]) * ((1 - g[0]) * beta + c) + c
    outer = found.subs(t, 1).replace(
        sp.Sum, lambda body, limits: body.subs(limits[0], 0) + body.subs(limits[0], 1)
    )
    assert sp.expand(outer.doit() - by_hand) == 0


def test_a_table_may_be_indexed_and_a_sum_may_be_nested():
    rule = sp.Eq(v[P, N], v[P - 1, N] + v[P - 1, N - 1])
    assert derive.solve_pascal(rule, [sp.Eq(v[0, N], 0), sp.Eq(v[P, 0], 1)]).result == sp.binomial(P, N)
    i, k = sp.symbols("i k", integer=True)
    assert derive.closed_form(sp.Sum(k, (k, 1, i), (i, 1, N))).result == N * (N + 1) * (N + 2) / 6


@pytest.mark.parametrize(
    "start", [[], [sp.Eq(v[0], 1), sp.Eq(v[0], 2)], [sp.Eq(v[N], 1), sp.Eq(v[0], 1)], sp.Eq(v[0], t)]
)
def test_a_start_that_fixes_no_sequence_is_refused(start):
    with pytest.raises(derive.DerivationError, match="expected equations|the start must"):
        derive.unroll(sp.Eq(v[t + 1], 2 * v[t]), start)


@pytest.mark.parametrize("row", [C(1), sp.Function("D")(1, N)])
def test_a_base_case_of_another_table_is_refused(row):
    with pytest.raises(derive.DerivationError, match="expected Eq"):
        derive.solve_pascal(PASCAL, [sp.Eq(row, 2), sp.Eq(C(P, 0), 0)])
