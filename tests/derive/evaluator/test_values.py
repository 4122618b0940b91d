from fractions import Fraction

import pytest

from benchmarks.statements.notation import (
    EULER,
    PI,
    A,
    Writer,
    a,
    always,
    b,
    binomial,
    call,
    det,
    exp,
    inverse,
    lift,
    log,
    n,
    norm,
    over,
    sqrt,
    total,
    trace,
    u,
)
from derive.build import ENTRYWISE, SHAPE_RULES
from derive.evaluator import Undefined, Unknown, as_function
from derive.evaluator.machine import FORMS
from derive.evaluator.operations import OPERATIONS
from derive.evaluator.scalars import Kink
from derive.terms import Bind, Const

THIRD, INFINITY = Fraction(1, 3), Writer(Const("infinity"))


def value(formula, exact=False, **given):
    names = {"a": a, "b": b, "n": n, "u": u, "A": A}
    return as_function(formula.term, exact)({names[name].symbol: x for name, x in given.items()})


def test_every_operation_has_a_meaning():
    assert set(SHAPE_RULES) <= {*OPERATIONS, *FORMS}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (lift(0) ** 0, 1),
        (lift(-2) ** -3, Fraction(-1, 8)),
        (lift(Fraction(8, 27)) ** THIRD, Fraction(2, 3)),
        (sqrt(2) ** 2, 2),
        (total(2, 0, lambda i: 1 / lift(0)), 0),
        (over("product", 1, 0, lambda i: i), 1),
        (binomial(3, -1) + binomial(3, 4), 0),
        (call("sign", 0) + call("ceil", -THIRD) + call("floor", -THIRD), -1),
        (call("gamma", 5), 24),
        (call("cases", lift(1) < 0, log(0), 7), 7),
        (over("integral", 2, 0, lambda x: x**3), -4),
        (over("argmax", 1, 3, lambda i: i * (4 - i)), 2),
        (Writer(Bind("min", b.symbol, ((b - 3) ** 2 + b).term)), Fraction(11, 4)),
        (Writer(Bind("argmin", b.symbol, ((b - 5) ** 2 / 2 + 2 * abs(b)).term)), 3),
    ],
)
def test_conventions(formula, expected):
    assert value(formula, exact=True) == expected


@pytest.mark.parametrize(
    "formula",
    [
        0 / lift(0),
        0 * log(0),
        lift(0) ** -1,
        lift(-8) ** THIRD,
        sqrt(-1) ** 2,
        binomial(-1, 0),
        call("factorial", THIRD),
        call("gamma", 0),
        call("cases", lift(1) < 0, 7),
        over("min", 1, 0, lambda i: i),
        over("argmax", 1, 2, lambda i: 5),
        Writer(Bind("min", b.symbol, (-(b**2)).term)),
    ],
)
def test_undefined_is_a_result_of_its_own(formula):
    with pytest.raises(Undefined):
        value(formula)


@pytest.mark.parametrize(
    "formula",
    [
        9 ** (9 ** (9 ** lift(9))),
        call("factorial", 10**9),
        total(0, 10**12, lambda i: i),
        total(0, INFINITY, lambda i: Fraction(1, 2) ** i),
        over("integral", -1, 1, lambda x: 1 / x),
        over("integral", -1, 1, sqrt),
        call("floor", log(EULER**2)),
        Writer(Bind("min", b.symbol, (b**4 + b).term)),
    ],
)
def test_what_cannot_be_told_is_unknown(formula):
    with pytest.raises(Unknown):
        value(formula)


@pytest.mark.parametrize("name", [name for name in ENTRYWISE if name != "factorial"])
def test_each_slope_agrees_with_a_difference(name):
    formula, step = call(name, a * a), 1e-6
    difference = (value(formula, a=1.2 + step) - value(formula, a=1.2 - step)) / (2 * step)
    assert value(formula.by(a), a=1.2) == pytest.approx(difference, abs=1e-6)


def test_nested_derivatives_do_not_confuse_their_directions():
    assert value((a * (a + b).by(b)).by(a), a=1, b=1) == 1
    assert value((a**3 * exp(a * b)).by(a).by(a).by(a).by(b), a=1, b=0) == 24


@pytest.mark.parametrize(
    "formula", [abs(a), call("max", a, 0), sqrt(a), call("floor", a), call("indicator", a > 0)]
)
def test_a_corner_has_no_derivative(formula):
    with pytest.raises(Kink):
        value(formula.by(a), a=0)


def test_a_squared_norm_has_no_corner():
    assert list(value((norm(u) ** 2).by(u), u=[0, 0])) == [0, 0]


def test_determinants_and_inverses_are_differentiated():
    assert value(det(A).by(A), A=[[1, 2], [2, 4]]).tolist() == [[4, -2], [-2, 1]]
    assert value(trace(inverse(A)).by(A), A=[[1, 1], [0, 1]]).tolist() == [[-1, 0], [2, -1]]


def test_quadrature_encloses_integrals_and_their_derivatives():
    assert value(over("integral", 0, 1, lambda x: sqrt(x) + sqrt(1 - x))) == pytest.approx(4 / 3)
    assert value(over("integral", 0, PI, lambda x: call("sin", x))) == pytest.approx(2)
    assert value(over("integral", 0, a, lambda x: exp(a * x)).by(a), a=1) == pytest.approx(1 + value(EULER))


def test_for_all_is_confirmed_by_proof_and_not_by_samples():
    assert value(always(lambda h: h**2 + 1 > h, a)) is True
    with pytest.raises(Unknown):
        value(always(lambda h: (h - 41) ** 2 > 0, a))
    with pytest.raises(Unknown):
        value(always(lambda t: t < 10**6))
