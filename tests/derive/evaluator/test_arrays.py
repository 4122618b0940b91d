from fractions import Fraction

import numpy as np
import pytest

from derive.build import num, op, sub, var
from derive.evaluator import Undefined, as_function
from derive.terms import NATURALS, ONE, SCALAR, SIZES, ZERO, Bind, Derivative, Range, Shape, Symbol, Var

N, M = Symbol("N", domain=SIZES), Symbol("m", domain=SIZES)
VECTOR = Shape(var(N), ONE)
W, A = Symbol("w", VECTOR), Symbol("A", Shape(var(M), var(N)))
X = Symbol("x", VECTOR, ranges=(Range(ONE, var(M)),))
K, T = Symbol("k", domain=NATURALS), Symbol("t", domain=NATURALS)
RNG = np.random.default_rng(0)


def test_a_gradient_and_a_hessian_agree_with_numpy():
    w, a = RNG.normal(size=3), RNG.normal(size=(4, 3))
    gradient = Derivative(op("pow", op("norm", op("mul", var(A), var(W))), num(2)), var(W))
    assert np.allclose(as_function(gradient)({W: w, A: a}), 2 * a.T @ a @ w)
    assert np.allclose(as_function(Derivative(gradient, var(W)))({W: w, A: a}), 2 * a.T @ a)


def test_a_jacobian_has_a_row_for_each_output():
    a = RNG.normal(size=(4, 3))
    assert np.allclose(as_function(Derivative(op("mul", var(A), var(W)), var(W)))({W: np.ones(3), A: a}), a)


def test_a_family_has_its_index_first_and_gives_the_sizes():
    x = RNG.normal(size=(5, 1))
    mean = op("div", Bind("sum", K, var(X, var(K)), ONE, var(M)), var(M))
    result = as_function(mean)({X: x})
    assert result.shape == (1,) and np.allclose(result, x.mean(axis=0))


def test_a_sequence_is_an_array_or_a_function():
    g = Symbol("g", ranges=(Range(ZERO, None),))
    total = as_function(Bind("sum", K, var(g, var(K)), ZERO, var(T)))
    assert total({g: [1, 2, 4, 8], T: 2}) == total({g: lambda k: 2**k, T: 2}) == 7
    with pytest.raises(Undefined):
        total({g: [1, 2], T: 2})


def test_a_python_function_can_be_differentiated():
    f = Symbol("f", arguments=(VECTOR,), shape=SCALAR)
    w = np.array([0.3, -1.2])
    gradient = as_function(Derivative(Var(f, (), (var(W),)), var(W)))
    assert np.allclose(gradient({f: lambda u: np.sin(u).sum(), W: w}), np.cos(w))


def test_exact_results_are_fractions():
    share = op("div", op("binomial", var(T), var(K)), op("pow", num(2), var(T)))
    assert as_function(share, exact=True)({T: 200, K: 1}) == Fraction(200, 2**200)


def test_a_proposition_gives_a_bool():
    assert as_function(op("gt", sub(op("norm", var(W)), ONE), ZERO))({W: [3, 4]}) is True


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({W: [1, 2]}, "no value was given for m, A"),
        ({A: np.ones((2, 3)), W: [1, 2]}, "w has 2 entries"),
        ({A: np.ones((2, 2)), W: [1, np.nan]}, "not a finite"),
    ],
)
def test_wrong_values_are_named(values, message):
    with pytest.raises(ValueError, match=message):
        as_function(op("mul", var(A), var(W)))(values)
