"""What SymPy lacks for the notation of a lecture: families of vectors, their sums, and inner products."""

from dataclasses import dataclass
from typing import Any, Self

import sympy as sp
from sympy.core.symbol import Str
from sympy.printing.precedence import PRECEDENCE


class Shaped(sp.MatrixExpr):
    """A call, limit or integral whose value is a matrix, though SymPy takes it for a scalar."""

    def __new__(cls, value: sp.Expr, rows: sp.Expr | int, columns: sp.Expr | int) -> Self:
        return sp.Basic.__new__(cls, value, *sp.Tuple(rows, columns))

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[1:]

    def _entry(self, row: sp.Expr, column: sp.Expr, **_: Any) -> sp.Expr:
        return sp.matrices.expressions.matexpr.MatrixElement(self, row, column)

    def _latex(self, printer: Any) -> str:
        return printer._print(self.args[0])

    _sympystr = _latex


class Member(Shaped):
    """One vector or matrix of a family, such as x_i."""


@dataclass(frozen=True)
class Vectors:
    """A family of column vectors with `size` entries each. `Vectors("x", N)[i]` is x_i."""

    name: str
    size: sp.Expr | int

    def __getitem__(self, index: Any) -> Member:
        return Member(sp.IndexedBase(self.name)[index], self.size, 1)


class MatrixSum(sp.MatrixExpr):
    """`MatrixSum(body, (i, low, high))` is a sum of vectors or matrices that is one itself, unlike `Sum`."""

    precedence = PRECEDENCE["Add"]

    def __new__(cls, body: sp.MatrixExpr, limits: tuple[sp.Symbol, sp.Expr, sp.Expr]) -> "MatrixSum":
        return sp.Basic.__new__(cls, body, sp.Tuple(*limits))

    @property
    def function(self) -> sp.MatrixExpr:
        return self.args[0]

    @property
    def limits(self) -> tuple[sp.Tuple]:
        return self.args[1:]

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.function.shape

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return _free_symbols(*self.args)

    def _entry(self, row: sp.Expr, column: sp.Expr, **_: Any) -> sp.Expr:
        return sp.Sum(self.function[row, column], *self.limits)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> "MatrixSum | None":
        index, low, high = self.args[1]
        if old == index:
            return MatrixSum(self.function, (index, low.subs(old, new), high.subs(old, new)))
        if new.has(index) and not old.has(index):
            apart = sp.Dummy(index.name, **index.assumptions0)
            return self.xreplace({index: apart}).subs(old, new)
        return None

    def doit(self, **hints: Any) -> sp.MatrixExpr:
        index, low, high = self.args[1]
        body = self.function.doit(**hints)
        if not (high - low).is_Integer:
            return MatrixSum(body, (index, low, high))
        members = (body.subs(index, low + step) for step in range(high - low + 1))
        return sum(members, sp.ZeroMatrix(*self.shape))

    def _latex(self, printer: Any) -> str:
        return printer._print_Sum(self)

    def _sympystr(self, printer: Any) -> str:
        return f"MatrixSum({printer._print(self.function)}, {printer._print(self.args[1])})"


class Dot(sp.Expr):
    """The inner product of two vectors, or of two matrices entry by entry, as a scalar."""

    is_commutative = True
    is_real = True

    def __new__(cls, left: sp.MatrixExpr, right: sp.MatrixExpr) -> sp.Expr:
        shapes = [getattr(side, "shape", None) for side in (left, right)]
        if None in shapes or shapes[0] != shapes[1]:
            raise sp.ShapeError(f"Dot takes two matrices of one shape, not {left} and {right}")
        if left.is_ZeroMatrix or right.is_ZeroMatrix:
            return sp.S.Zero
        return sp.Expr.__new__(cls, *(sp.sympify(side, strict=True) for side in (left, right)))

    def doit(self, **hints: Any) -> sp.Expr:
        left, right = (side.doit(**hints) for side in self.args)
        if isinstance(left, sp.MatrixBase) and isinstance(right, sp.MatrixBase):
            return sum(left.multiply_elementwise(right))
        return Dot(left, right)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        left, right = self.args
        return Dot(left.diff(symbol), right) + Dot(left, right.diff(symbol))

    def _latex(self, printer: Any) -> str:
        left, right = map(printer._print, self.args)
        return rf"\left\langle {left}, {right} \right\rangle"


class Extremum(sp.Expr):
    """`Extremum("min", body, (i, low, high))`, and likewise max, argmin and argmax. The ends are optional."""

    is_commutative = True

    def __new__(cls, kind: str | Str, body: sp.Expr, limits: tuple[sp.Expr, ...]) -> Self:
        return sp.Expr.__new__(cls, Str(str(kind)), body, sp.Tuple(*limits))

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return _free_symbols(*self.args[1:])

    def doit(self, **hints: Any) -> sp.Expr:
        kind, body, (index, *ends) = self.args
        if kind.name not in ("min", "max") or not (
            index.is_integer and ends and (ends[1] - ends[0]).is_Integer
        ):
            return self
        values = (body.subs(index, ends[0] + step).doit(**hints) for step in range(ends[1] - ends[0] + 1))
        return (sp.Min if kind.name == "min" else sp.Max)(*values)

    def _latex(self, printer: Any) -> str:
        kind, body, (index, *ends) = self.args
        below = r" \le ".join(map(printer._print, (*ends[:1], index, *ends[1:])))
        return rf"\operatorname*{{{kind.name}}}_{{{below}}} \left({printer._print(body)}\right)"


def _free_symbols(body: sp.Expr, limits: sp.Tuple) -> set[sp.Basic]:
    inside = {part for part in body.free_symbols if not part.has(limits[0])}
    return inside | sp.Tuple(*limits[1:]).free_symbols


def total(body: sp.Expr, limits: tuple[sp.Symbol, sp.Expr, sp.Expr]) -> sp.Expr:
    """The sum of scalars or of matrices."""
    return MatrixSum(body, limits) if body.is_Matrix else sp.Sum(body, limits)


def head(variable: sp.Expr) -> sp.Basic:
    """The name that a variable shares with the other members of its family."""
    use = variable.args[0] if isinstance(variable, Member) else variable
    return use.base if isinstance(use, sp.Indexed) else use


def indices(variable: sp.Expr) -> tuple[sp.Expr, ...]:
    use = variable.args[0] if isinstance(variable, Member) else variable
    return use.indices if isinstance(use, sp.Indexed) else ()


def zero_like(value: sp.Expr) -> sp.Expr:
    return sp.ZeroMatrix(*value.shape) if value.is_Matrix else sp.S.Zero
