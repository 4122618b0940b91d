"""Multiply out SymPy expressions with sums and matrices of symbolic size, so that like terms meet.

This only finds answers. Whoever uses one has the prover confirm it.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count, permutations, product
from typing import NamedTuple

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.symbolic.vectors import Dot, MatrixSum, head, indices, total
from derive.symbolic.vocabulary import Untranslatable

Chain = tuple[sp.MatrixExpr, ...]
Limits = tuple[sp.Symbol, sp.Expr, sp.Expr]
Symmetric = Collection[sp.MatrixExpr]
LARGEST_POWER = 4


class Monomial(NamedTuple):
    """The sum, over all `limits`, of `scale` times the product of `matrices`."""

    scale: sp.Expr = sp.S.One
    matrices: Chain = ()
    limits: tuple[Limits, ...] = ()


def fresh_indices(*expressions: sp.Basic, letters: str = "ijkl") -> Iterator[sp.Symbol]:
    """Integer symbols whose names the expressions do not use."""
    taken = {symbol.name for expression in expressions for symbol in expression.atoms(sp.Symbol)}
    names = chain(letters, (f"{letters[0]}_{number}" for number in count(1)))
    return (sp.Symbol(name, integer=True) for name in names if name not in taken)


def apart(summed: sp.Sum | MatrixSum) -> tuple[sp.Expr, Limits]:
    """The body and the limits of the outermost sum, with an index that nothing can capture."""
    *inner, (index, low, high) = summed.limits
    dummy = sp.Dummy(index.name, integer=True)
    body = sp.Sum(summed.function, *inner) if inner else summed.function
    return body.xreplace({index: dummy}), (dummy, low, high)


def replaced(formula: sp.Expr, variable: sp.Expr, value: sp.Expr) -> sp.Expr:
    """Put a value for a variable or, with the indices matched, for every member of its family."""

    def member_value(member: sp.Expr) -> sp.Expr:
        return value.xreplace(dict(zip(indices(variable), indices(member), strict=True)))

    value = _with_private_indices(value)
    members = [part for part in formula.atoms(type(variable)) if head(part) == head(variable)]
    return formula.xreplace({member: member_value(member) for member in members})


def _with_private_indices(formula: sp.Expr) -> sp.Expr:
    """The formula with a dummy for the index of each sum, so that it can go under any other sum."""
    if isinstance(formula, sp.Sum | MatrixSum):
        body, limits = apart(formula)
        return total(_with_private_indices(body), limits)
    return (
        formula.func(*map(_with_private_indices, formula.args)) if formula.has(sp.Sum, MatrixSum) else formula
    )


def expand(expression: sp.Expr, symmetric: Symmetric = ()) -> sp.Expr:
    return assemble(monomials(expression, symmetric), expression.shape if expression.is_Matrix else None)


def monomials(expression: sp.Expr, symmetric: Symmetric = ()) -> list[Monomial]:
    return [_settled(_sifted(part), symmetric) for part in _distribute(expression, symmetric)]


def _distribute(expression: sp.Expr, symmetric: Symmetric) -> list[Monomial]:
    def inside(part: sp.Expr) -> list[Monomial]:
        return monomials(part, symmetric)

    args = expression.args
    match expression:
        case sp.ZeroMatrix():
            return []
        case sp.Identity():
            return [Monomial()]
        case sp.Add():
            return [part for arg in args for part in inside(arg)]
        case sp.Mul():
            return _multiplied(map(inside, args))
        case sp.Inverse():
            content, rest = _without_content(inside(args[0]), expression.shape)
            return [Monomial(1 / content, (sp.Inverse(rest),) * (not rest.is_Identity))]
        case sp.Pow() | sp.MatPow() if args[1].is_Integer and 1 < args[1] <= LARGEST_POWER:
            return _multiplied(inside(args[0]) for _ in range(args[1]))
        case sp.Sum() | MatrixSum():
            body, limits = apart(expression)
            return [part._replace(limits=(limits, *part.limits)) for part in inside(body)]
        case sp.Transpose():
            return [part._replace(matrices=_transposed(part.matrices, symmetric)) for part in inside(args[0])]
        case Dot() if args[0].cols == 1:
            return _multiplied([inside(sp.Transpose(args[0])), inside(args[1])])
        case MatrixElement() if args[0].shape == (1, 1):
            return inside(args[0])
        case sp.Trace() if args[0].shape == (1, 1):
            return inside(args[0])
    return [Monomial(matrices=(expression,)) if expression.is_Matrix else Monomial(expression)]


def _multiplied(factors: Iterable[list[Monomial]]) -> list[Monomial]:
    return [
        Monomial(
            sp.Mul(*(part.scale for part in parts)),
            tuple(matrix for part in parts for matrix in part.matrices),
            tuple(limits for part in parts for limits in part.limits),
        )
        for parts in product(*factors)
    ]


def _without_content(parts: list[Monomial], shape: tuple[sp.Expr, sp.Expr]) -> tuple[sp.Expr, sp.MatrixExpr]:
    """A matrix as a scalar times a matrix whose terms have no common factor."""
    parts = monomials(assemble(parts, shape))
    bound_here = [index for part in parts for index, _, _ in part.limits]
    content = (
        sp.gcd_list([part.scale.as_independent(*bound_here, as_Add=False)[0] for part in parts]) or sp.S.One
    )
    if all((part.scale / content).could_extract_minus_sign() for part in parts):
        content = -content
    return content, assemble([part._replace(scale=part.scale / content) for part in parts], shape)


def _transposed(matrices: Chain, symmetric: Symmetric) -> Chain:
    def flip(matrix: sp.MatrixExpr) -> sp.MatrixExpr:
        if matrix in symmetric or isinstance(matrix, sp.DiagMatrix):
            return matrix
        if isinstance(matrix, sp.Inverse):
            return sp.Inverse(expand(sp.Transpose(matrix.arg), symmetric))
        return matrix.arg if isinstance(matrix, sp.Transpose) else sp.Transpose(matrix)

    return tuple(map(flip, reversed(matrices)))


def _joined(matrices: Chain) -> sp.MatrixExpr:
    return matrices[0] if len(matrices) == 1 else sp.MatMul(*matrices)


def _settled(monomial: Monomial, symmetric: Symmetric) -> Monomial:
    """Cancel inverses, and move each run of matrices that makes a scalar into the scale."""
    scale = monomial.scale
    kept: list[sp.MatrixExpr] = []
    for matrix in monomial.matrices:
        if kept and any(
            isinstance(a, sp.Inverse) and a.arg == b for a, b in permutations((kept[-1], matrix))
        ):
            kept.pop()
            continue
        kept.append(matrix)
        start = next((at for at in reversed(range(len(kept))) if kept[at].rows == 1), None)
        if matrix.cols == 1 and start is not None:
            run, kept = tuple(kept[start:]), kept[:start]
            scale *= _scalar(run, symmetric)
    return Monomial(scale, tuple(kept), monomial.limits)


def _scalar(run: Chain, symmetric: Symmetric) -> sp.Expr:
    if len(run) == 1:
        return MatrixElement(run[0], 0, 0)
    readings = (run, _transposed(run, symmetric))
    return min((Dot(_transposed(way[:1], ())[0], _joined(way[1:])) for way in readings), key=str)


def _sifted(monomial: Monomial) -> Monomial:
    """Carry out each sum that a Kronecker delta collapses, or whose body does not use its index."""
    scale, matrices, limits = monomial
    for position, (index, low, high) in enumerate(limits):
        others = limits[:position] + limits[position + 1 :]
        deltas = [factor for factor in sp.Mul.make_args(scale) if isinstance(factor, sp.KroneckerDelta)]
        for delta in deltas:
            if index in delta.args:
                value = {index: sum(delta.args) - index}
                moved = tuple(matrix.xreplace(value) for matrix in matrices)
                return _sifted(Monomial(scale.xreplace(value), moved, others))
        if not sp.Tuple(scale, *matrices, *others).has(index):
            return _sifted(Monomial(scale * (high - low + 1), matrices, others))
    return monomial


def _contracted(monomial: Monomial) -> Monomial:
    """Turn a sum over the index that two entries share back into the matrix product that SymPy wrote out."""
    scale, matrices, limits = monomial
    for position, (index, low, high) in enumerate(limits):
        outside, inside = scale.as_independent(index, as_Add=False)
        base, power = inside.as_base_exp()
        pair = (base, base) if power == 2 else sp.Mul.make_args(inside)
        if len(pair) != 2 or sp.Tuple(*matrices).has(index):
            continue
        if all(isinstance(entry, MatrixElement) and index in (entry.i, entry.j) for entry in pair):
            (left, row), (right, column) = (
                (entry.parent, entry.i) if entry.j == index else (entry.parent.T, entry.j) for entry in pair
            )
            if (low, high + 1, high + 1) == (0, left.cols, right.cols) and not (row + column).has(index):
                joined = outside * MatrixElement(left * right.T, row, column)
                return _contracted(Monomial(joined, matrices, limits[:position] + limits[position + 1 :]))
    return monomial


def in_matrix_form(expression: sp.Expr) -> sp.Expr:
    """`(w.T * H * w)[0, 0]` is a double sum of entries in SymPy. Here it becomes an inner product again."""

    def restored(summed: sp.Sum) -> sp.Expr:
        parts = monomials(summed)
        contracted = list(map(_contracted, parts))
        return summed if contracted == parts else expand(assemble(contracted, None))

    if isinstance(expression, sp.Sum) and expression.has(MatrixElement):
        return restored(expression)
    if isinstance(expression, sp.Add | sp.Mul | sp.Pow | sp.Function) and expression.has(sp.Sum):
        return expression.func(*map(in_matrix_form, expression.args))
    return expression


def assemble(parts: list[Monomial], shape: tuple[sp.Expr, sp.Expr] | None) -> sp.Expr:
    """The expression that the monomials add up to: a matrix of `shape`, or a scalar."""
    bound = {index for part in parts for index, _, _ in part.limits}
    written = [sp.Tuple(part.scale, *part.matrices, *part.limits) for part in parts]
    free = [symbol for whole in written for symbol in whole.atoms(sp.Symbol) if symbol not in bound]
    coefficients: dict[sp.Expr, sp.Expr] = {}
    for part in parts:
        bound_here = [index for index, _, _ in part.limits]
        outside, inside = (
            part.scale.as_independent(*bound_here, as_Add=False) if bound_here else (part.scale, 1)
        )
        core = _summed(part._replace(scale=sp.S.One * inside), shape, free)
        coefficients[core] = coefficients.get(core, sp.S.Zero) + outside
    if shape is None:
        return sp.Add(
            *(term * core for core, sum_ in coefficients.items() for term in sp.Add.make_args(sum_))
        )
    terms = [_scaled(scale, core) for core, scale in coefficients.items() if scale != 0]
    terms.sort(key=str)
    return sp.MatAdd(*terms) if len(terms) > 1 else terms[0] if terms else sp.ZeroMatrix(*shape)


def _scaled(scale: sp.Expr, matrix: sp.MatrixExpr) -> sp.MatrixExpr:
    return matrix if scale == 1 else sp.MatMul(scale, *(matrix.args if matrix.is_MatMul else [matrix]))


def _summed(part: Monomial, shape: tuple[sp.Expr, sp.Expr] | None, free: list[sp.Symbol]) -> sp.Expr:
    """A monomial as an expression, with the one naming of its indices that its equals get too."""
    body = part.scale
    if shape is not None:
        body = _scaled(body, _joined(part.matrices or (sp.Identity(shape[0]),)))
    bound_here = [index for index, _, _ in part.limits]
    nested = sp.Tuple(*(end for _, *ends in part.limits for end in ends)).has(*bound_here)
    spellings = []
    for order in [part.limits] if nested else permutations(part.limits):
        names = dict(zip((index for index, _, _ in order), fresh_indices(*free), strict=False))
        whole = body.xreplace(names).replace(Dot, lambda *sides: min(Dot(*sides), Dot(*sides[::-1]), key=str))
        for limits in reversed(order):
            whole = total(whole, sp.Tuple(*limits).xreplace(names))
        spellings.append(whole)
    return min(spellings, key=str)


def coefficient(linear: sp.Expr, vector: sp.MatrixExpr, symmetric: Symmetric = ()) -> sp.MatrixExpr:
    """The matrix A for which `linear` is A times `vector`. It is a row if `linear` is a scalar."""
    parts = []
    for scale, matrices, limits in monomials(linear, symmetric):
        if matrices[-1:] == (vector,):
            parts.append(Monomial(scale, matrices[:-1], limits))
            continue
        scale, inner = scale.as_independent(vector, as_Add=False)
        if not isinstance(inner, Dot) or all(side.has(vector) for side in inner.args):
            raise Untranslatable(f"{linear} is not linear in {vector}")
        other, side = sorted(inner.args, key=lambda side: side.has(vector))
        row = sp.MatMul(sp.Transpose(other), coefficient(side, vector, symmetric))
        parts += _multiplied([[Monomial(scale, matrices, limits)], monomials(row, symmetric)])
    return assemble(parts, (linear.rows if linear.is_Matrix else 1, vector.rows))
