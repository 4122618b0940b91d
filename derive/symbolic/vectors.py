"""What SymPy lacks for the notation of a lecture: families of vectors, their sums, and inner products."""

from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.printing.precedence import PRECEDENCE


class Member(sp.MatrixExpr):
    """One vector or matrix of a family, such as x_i."""

    def __new__(cls, indexed: sp.Indexed, rows: sp.Expr, columns: sp.Expr) -> "Member":
        return sp.Basic.__new__(cls, indexed, sp.sympify(rows, strict=True), sp.sympify(columns, strict=True))

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[1:]

    def _entry(self, row: sp.Expr, column: sp.Expr, **_: Any) -> sp.Expr:
        return sp.matrices.expressions.matexpr.MatrixElement(self, row, column)

    def _latex(self, printer: Any) -> str:
        return printer._print(self.args[0])

    _sympystr = _latex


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
        index, low, high = self.args[1]
        inside = {part for part in self.function.free_symbols if not part.has(index)}
        return inside | low.free_symbols | high.free_symbols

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
