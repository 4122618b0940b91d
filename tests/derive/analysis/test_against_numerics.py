"""Random integrals and limits with a parameter, against quadrature and against SymPy's own limits."""

import random

import mpmath
import pytest
import sympy as sp

import derive

x, y = sp.symbols("x y", real=True)
PARAMETERS = (0, 1, sp.Rational(-1, 2))


def random_function(draw, depth):
    if depth == 0:
        return draw.choice([x, x, x, x, y, sp.S(2)])
    u, v = random_function(draw, depth - 1), random_function(draw, draw.randrange(depth))
    return draw.choice([u + v, u - v, u * v, u / (1 + v**2), sp.exp(-u), u**2])


def found_values(seed, count, solve):
    """Each function that has a value, with that value, at each parameter that meets its conditions."""
    draw = random.Random(seed)
    for _ in range(count):
        function = random_function(draw, 2)
        try:
            found = solve(function)
        except derive.DerivationError:
            continue
        for value in PARAMETERS:
            if all(condition.subs(y, value) for condition in found.conditions):
                yield function.subs(y, value), found.result.subs(y, value)


def test_integrals():
    pairs = list(found_values(1, 15, lambda function: derive.closed_form(sp.Integral(function, (x, -1, 2)))))
    assert len(pairs) > 20
    for function, value in pairs:
        assert float(value) == pytest.approx(
            float(mpmath.quad(sp.lambdify(x, function, "mpmath"), [-1, 0, 2]))
        )


@pytest.mark.parametrize("point", [sp.oo, -sp.oo])
def test_limits(point):
    pairs = list(found_values(2, 15, lambda function: derive.limit(function, x, point)))
    assert len(pairs) > 20
    for function, value in pairs:
        assert value == (expected := sp.limit(function, x, point)) or sp.simplify(value - expected) == 0
