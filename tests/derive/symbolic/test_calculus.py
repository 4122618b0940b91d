"""Each rule of differentiation, against the prover's own table of derivatives."""

import pytest
import sympy as sp

from derive import Dot
from derive.build import op
from derive.problem import Problem
from derive.prover import prove
from derive.symbolic import FromSympy
from derive.symbolic.calculus import RULES, differentiate
from derive.terms import Derivative

N = sp.Symbol("N", integer=True, positive=True)
A, B, u, w = (sp.MatrixSymbol(name, N, N if name.isupper() else 1) for name in "ABuw")
CASES = [
    (Dot(w - u, A * w) ** 2, w),
    (sp.Trace(A.T * B), A),
    (Dot(u, A**-1 * w), A),
    (sp.Trace(A**3 * B), A),
    (sp.Determinant(A), A),
    (w[0, 0] * sp.exp(Dot(u, w)), w),
    (Dot(u, (A * w).applyfunc(sp.exp)), w),
    (Dot(u, sp.HadamardProduct(w, A * w)), w),
    (sp.Function("f", real=True)(A * w), w),
    (Dot(u, w) * w, w),
]


@pytest.mark.parametrize(("function", "variable"), CASES, ids=str)
def test_a_derivative_is_confirmed(function, variable):
    term = FromSympy([function])
    found = term(differentiate(function, variable))
    assert prove(Problem(op("eq", Derivative(term(function), term(variable)), found)))


def test_every_rule_has_a_case():
    nodes = [node for function, _ in CASES for node in sp.preorder_traversal(function)]
    assert [rule.__name__ for kind, rule in RULES if not any(isinstance(node, kind) for node in nodes)] == []
