"""Derivatives by scalars, vectors, matrices and members of a family, for symbolic sizes.

SymPy's own `diff` captures bound indices, and takes a sum of traces or a log-determinant for a constant.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.symbolic.expansion import Symmetric, apart, coefficient, expand
from derive.symbolic.vectors import Dot, MatrixSum, Shaped, head, indices, total, zero_like
from derive.symbolic.vocabulary import Untranslatable

# A rule pairs each operand with its weight. For a node M with weight G, which stands for the derivative of
# the whole by M, an operand's weight is the derivative of the inner product of G and M by that operand.
Weights = Iterator[tuple[sp.Expr, sp.Expr]]


def differentiate(body: sp.Expr, variable: sp.Expr, symmetric: Symmetric = ()) -> sp.Expr:
    """A scalar's derivative has the variable's shape. A vector's, by a vector, is its Jacobian."""
    if not body.is_Matrix:
        return expand(_pull_back(body, sp.S.One, variable), symmetric)
    if body.cols != 1 or variable.is_Matrix and variable.cols != 1:
        raise Untranslatable(f"the derivative of {body} by {variable} has more than two indices")
    probe = sp.MatrixSymbol("the probe", body.rows, 1)
    slope = coefficient(_pull_back(body, probe, variable), probe, symmetric)
    return expand(sp.Transpose(slope), symmetric)


def _pull_back(node: sp.Expr, weight: sp.Expr, variable: sp.Expr) -> sp.Expr:
    if not node.has(head(variable)):
        return zero_like(variable)
    if head(node) == head(variable):
        return sp.Mul(*map(sp.KroneckerDelta, indices(node), indices(variable))) * weight
    if isinstance(node, sp.Sum | MatrixSum):
        body, limits = apart(node)
        return total(_pull_back(body, weight, variable), limits)
    rule = next((rule for kind, rule in RULES if isinstance(node, kind)), None)
    if rule is None:
        raise Untranslatable(f"no rule differentiates {node}")
    return reduce(add, (_pull_back(operand, share, variable) for operand, share in rule(node, weight)))


def _sum_rule(node: sp.Add, weight: sp.Expr) -> Weights:
    return ((operand, weight) for operand in node.args)


def _matrix_product_rule(node: sp.MatMul, weight: sp.MatrixExpr) -> Weights:
    scale, factors = node.as_coeff_matrices()
    yield scale, Dot(sp.MatMul(*factors), weight)
    for position, factor in enumerate(factors):
        before, after = (
            map(sp.Transpose, part[::-1]) for part in (factors[:position], factors[position + 1 :])
        )
        yield factor, sp.MatMul(scale, *before, weight, *after)


def _inner_product_rule(node: Dot, weight: sp.Expr) -> Weights:
    left, right = node.args
    yield from ((left, weight * right), (right, weight * left))


def _transpose_rule(node: sp.Transpose, weight: sp.MatrixExpr) -> Weights:
    yield node.arg, sp.Transpose(weight)


def _inverse_rule(node: sp.Inverse, weight: sp.MatrixExpr) -> Weights:
    yield node.arg, sp.MatMul(-1, sp.Transpose(node), weight, sp.Transpose(node))


def _matrix_power_rule(node: sp.MatPow, weight: sp.MatrixExpr) -> Weights:
    if not (node.exp.is_Integer and node.exp > 0):
        raise Untranslatable(f"no rule differentiates {node}")
    yield sp.MatMul(*[node.base] * node.exp), weight


def _trace_rule(node: sp.Trace, weight: sp.Expr) -> Weights:
    yield node.arg, weight * sp.Identity(node.arg.rows)


def _determinant_rule(node: sp.Determinant, weight: sp.Expr) -> Weights:
    yield node.arg, sp.MatMul(weight * node, sp.Transpose(sp.Inverse(node.arg)))


def _entry_rule(node: MatrixElement, weight: sp.Expr) -> Weights:
    left, right = (
        sp.Identity(size) if size == 1 else sp.Identity(size)[:, index]
        for size, index in zip(node.parent.shape, (node.i, node.j), strict=True)
    )
    yield node.parent, sp.MatMul(weight, left, sp.Transpose(right))


def _entrywise_product(left: sp.MatrixExpr, right: sp.MatrixExpr) -> sp.MatrixExpr:
    return sp.MatMul(sp.DiagMatrix(left), right) if left.cols == 1 else sp.HadamardProduct(left, right)


def _entrywise_rule(node: ElementwiseApplyFunction, weight: sp.MatrixExpr) -> Weights:
    entry = sp.Dummy("x", real=True)
    slope = node.expr.applyfunc(sp.Lambda(entry, node.function(entry).diff(entry)))
    yield node.expr, _entrywise_product(slope, weight)


def _hadamard_rule(node: sp.HadamardProduct, weight: sp.MatrixExpr) -> Weights:
    for position, factor in enumerate(node.args):
        others = node.args[:position] + node.args[position + 1 :]
        yield factor, reduce(lambda share, other: _entrywise_product(other, share), others, weight)


def _unknown_function_rule(node: AppliedUndef | Shaped, weight: sp.Expr) -> Weights:
    """The derivative of a function that has no formula is a new function, which remembers its origin."""
    call = node.args[0] if node.is_Matrix else node
    if not isinstance(call, AppliedUndef) or node.is_Matrix and node.cols != 1:
        raise Untranslatable(f"no rule differentiates {node}")
    for position, operand in enumerate(call.args):
        name = (r"\nabla " if len(call.args) == 1 else rf"\nabla_{position + 1} ") + call.name
        origin = call.func, position, node.shape if node.is_Matrix else None
        slope = sp.Function(name.replace(r"\nabla \nabla", r"\nabla^2"), real=True, origin=origin)(*call.args)
        if not node.is_Matrix:
            yield operand, weight * (Shaped(slope, *operand.shape) if operand.is_Matrix else slope)
        elif operand.is_Matrix:
            yield operand, sp.MatMul(sp.Transpose(Shaped(slope, node.rows, operand.rows)), weight)
        else:
            yield operand, Dot(Shaped(slope, *node.shape), weight)


def _chain_rule(node: sp.Expr, weight: sp.Expr) -> Weights:
    """For a function of scalars, which SymPy differentiates soundly once its operands are plain symbols."""
    if any(operand.is_Matrix or not isinstance(operand, sp.Expr) for operand in node.args):
        raise Untranslatable(f"no rule differentiates {node}")
    slots = [operand if operand.is_number else sp.Dummy(real=True) for operand in node.args]
    operands = dict(zip(slots, node.args, strict=True))
    for slot, operand in operands.items():
        if not operand.is_number:
            yield operand, weight * sp.powsimp(node.func(*slots).diff(slot)).subs(operands)


RULES: list[tuple[type | tuple[type, ...], Callable[[sp.Expr, sp.Expr], Weights]]] = [
    (sp.Add, _sum_rule),
    (sp.MatMul, _matrix_product_rule),
    (Dot, _inner_product_rule),
    (sp.Transpose, _transpose_rule),
    (sp.Inverse, _inverse_rule),
    (sp.MatPow, _matrix_power_rule),
    (sp.Trace, _trace_rule),
    (sp.Determinant, _determinant_rule),
    (MatrixElement, _entry_rule),
    (ElementwiseApplyFunction, _entrywise_rule),
    (sp.HadamardProduct, _hadamard_rule),
    ((AppliedUndef, Shaped), _unknown_function_rule),
    ((sp.Mul, sp.Pow, sp.Function), _chain_rule),
]
