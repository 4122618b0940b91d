"""SymPy expressions as terms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.build import filled, identity, matrix, num, op, product
from derive.symbolic import vocabulary
from derive.symbolic.usage import Usage, latex_name
from derive.symbolic.vectors import Dot, Extremum, MatrixSum, Member, Shaped
from derive.symbolic.vocabulary import Untranslatable
from derive.terms import (
    ONE,
    REALS,
    SCALAR,
    ZERO,
    At,
    Bind,
    BindKind,
    Const,
    Derivative,
    Domain,
    Op,
    Range,
    Shape,
    Symbol,
    Tabulate,
    Term,
    Var,
)

OPERATIONS = {
    head: name
    for table in (
        vocabulary.SCALAR_FUNCTIONS,
        vocabulary.MATRIX_FUNCTIONS,
        vocabulary.RELATIONS,
        vocabulary.CONNECTIVES,
    )
    for name, head in table.items()
}
CONSTANTS = {value: Const(name) for name, value in vocabulary.CONSTANTS.items()}  # type: ignore[arg-type]
PROPERTIES = {predicate: name for name, predicate in vocabulary.PROPERTIES.items()}
BINDERS: dict[type, BindKind] = {
    sp.Sum: "sum",
    MatrixSum: "sum",
    sp.Product: "product",
    sp.Integral: "integral",
}
REWRITTEN: dict[type, Callable[..., sp.Expr]] = {
    sp.tan: lambda x: sp.Mul(sp.sin(x), 1 / sp.cos(x), evaluate=False),
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.tanh: lambda x: (sp.exp(x) - sp.exp(-x)) / (sp.exp(x) + sp.exp(-x)),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.KroneckerDelta: lambda i, j, *_: sp.Piecewise((1, sp.Eq(i, j)), (0, True)),
}


def from_sympy(expression: sp.Basic) -> Term:
    """The expression as a term. Every symbol is real, and a sum whose limits are reversed is 0."""
    return FromSympy([expression])(expression)


def _is_negative(expression: sp.Expr) -> bool:
    factors = expression.args if isinstance(expression, sp.Mul) else (expression,)
    return bool(factors[0].is_Number and factors[0] < 0)


def _weight(factor: Term) -> int:
    """Heavier factors are written later, and the heaviest stand beside a fraction, not in it."""
    match factor:
        case Bind():
            return 3
        case Op("dot") | Op("pow", (Op("norm"), _)):
            return 2
        case Op("add"):
            return 1
    return 0


class FromSympy:
    """Translates expressions that share their symbols.

    A symbol with no assumptions is a size or a natural number if `context` uses it as one, and otherwise
    real. A family has the range of the sums that it is used in, and otherwise counts from 0. `known` gives
    some names their meaning.
    """

    def __init__(
        self,
        context: Sequence[sp.Basic] = (),
        known: Mapping[sp.Basic, Symbol] | None = None,
    ) -> None:
        self.symbols, self._usage = dict(known or {}), Usage(context)

    def __call__(self, expression: sp.Basic) -> Term:
        head, args = expression.func, expression.args
        if head is sp.Integer and expression.p >= 0:
            return num(expression.p)
        if expression.is_Atom and expression in CONSTANTS:
            return CONSTANTS[expression]
        if head is Dot and args[0] == args[1]:
            return op("pow", op("norm", self(args[0])), num(2))
        if head in OPERATIONS:
            return op(OPERATIONS[head], *map(self, args[:1] if head is sp.Inverse else args))
        if head in REWRITTEN:
            return self(REWRITTEN[head](*args))
        if head in BINDERS:
            return self._binder(BINDERS[head], expression.function, expression.limits)
        if isinstance(expression, sp.Symbol | sp.MatrixSymbol | sp.Indexed | Member):
            return self._variable(expression)
        if isinstance(expression, AppliedUndef):
            return self._call(expression, expression)
        if isinstance(expression, Shaped):
            return self._call(args[0], expression) if isinstance(args[0], AppliedUndef) else self(args[0])
        if isinstance(expression, Extremum):
            return self._binder(args[0].name, args[1], [args[2]])
        if isinstance(expression, sp.MatrixExpr):
            return self._matrix(expression)
        if isinstance(expression, sp.Expr) and _is_negative(expression):
            return op("neg", self(-expression))
        return self._scalar(expression)

    def _scalar(self, expression: sp.Basic) -> Term:
        args = expression.args
        match expression:
            case sp.Rational():
                return num(Fraction(expression.p, expression.q))
            case sp.Float():
                return num(Fraction(str(expression)))
            case sp.Add():
                return self._sum(expression.as_ordered_terms())
            case sp.Mul() | sp.Pow():
                return self._fraction(expression)
            case MatrixElement():
                return op("entry", self(args[0]), self(args[1] + 1), self(args[2] + 1))
            case sp.Piecewise():
                parts = [part for value, when in args for part in (when, value) if part is not sp.true]
                return op("cases", *map(self, parts))
            case sp.Derivative():
                steps = [by for by, order in expression.variable_count for _ in range(order)]
                return reduce(lambda body, by: Derivative(body, self._variable(by)), steps, self(args[0]))
            case sp.Subs() if len(expression.variables) == 1:
                return At(self(args[0]), self._variable(args[1][0]).symbol, self(args[2][0]))
            case sp.Limit():
                return self._limit(*args)
            case sp.AppliedPredicate() if expression.function in PROPERTIES:
                return op(PROPERTIES[expression.function], *map(self, expression.arguments))
            case sp.logic.boolalg.BooleanAtom():
                return op("eq" if expression else "ne", ZERO, ZERO)
        raise Untranslatable(f"{expression} has no counterpart among the formulas that can be checked")

    def _matrix(self, expression: sp.MatrixExpr) -> Term:
        args, shape = expression.args, self._shape(expression)
        match expression:
            case sp.MatrixBase():
                return matrix([[self(entry) for entry in row] for row in expression.tolist()])
            case sp.MatAdd():
                return self._sum(args)
            case sp.MatMul():
                scale, factors = expression.as_coeff_matrices()
                size = -scale if _is_negative(scale) else scale
                term = product(map(self, factors if size == 1 else [size, *factors]))
                return term if size is scale else op("neg", term)
            case sp.MatPow():
                return op("pow", *map(self, args))
            case sp.MatrixSlice() if shape.columns == ONE and expression.rows == args[0].rows:
                return op("column", self(args[0]), self(expression.colslice[0] + 1))
            case sp.MatrixSlice() if shape.rows == ONE and expression.cols == args[0].cols:
                return op("row", self(args[0]), self(expression.rowslice[0] + 1))
            case sp.Identity():
                return identity(shape.rows)
            case sp.ZeroMatrix() | sp.OneMatrix():
                return filled(ZERO if expression.is_ZeroMatrix else ONE, shape)
            case ElementwiseApplyFunction() if expression.function.expr.func in OPERATIONS and (
                expression.function.expr.args == expression.function.variables
            ):
                return op(OPERATIONS[expression.function.expr.func], self(expression.expr))
            case ElementwiseApplyFunction() | sp.FunctionMatrix():
                i, j = sp.Dummy("i", integer=True), sp.Dummy("j", integer=True)
                with self.binding(i, True) as row, self.binding(j, True) as column:
                    entry = expression[
                        i - 1 if shape.rows != ONE else 0, j - 1 if shape.columns != ONE else 0
                    ]
                    return Tabulate(row, column, self(entry), shape)
        return self._scalar(expression)

    def _shape(self, expression: sp.Basic) -> Shape:
        return Shape(*map(self, sp.Tuple(*expression.shape))) if expression.is_Matrix else SCALAR

    def _sum(self, parts: Iterable[sp.Expr]) -> Term:
        ordered = list(parts)
        first = next((part for part in ordered if not _is_negative(part)), ordered[0])
        ordered.remove(first)  # 1 - a, as a lecturer writes it
        return op("add", *map(self, [first, *ordered])) if ordered else self(first)

    def _fraction(self, expression: sp.Expr) -> Term:
        top: list[Term] = []
        bottom: list[Term] = []
        for factor in expression.as_ordered_factors():
            base, power = factor.args if factor.is_Pow else (factor, sp.S.One)
            if factor.is_Rational:
                top += [num(factor.p)] * (factor.p != 1)
                bottom += [num(factor.q)] * (factor.q != 1)
            elif power.is_Number and power < 0:
                bottom.append(self._power(base, -power))
            else:
                top.append(self._power(base, power))
        top.sort(key=_weight)
        if bottom and top and _weight(top[-1]) > 1:
            return op("mul", op("div", product(top[:-1]), product(bottom)), top[-1])
        return op("div", product(top), product(bottom)) if bottom else product(top)

    def _power(self, base: sp.Expr, power: sp.Expr) -> Term:
        if power == sp.S.Half:
            return op("sqrt", self(base))
        return self(base) if power == 1 else op("pow", self(base), self(power))

    @contextmanager
    def binding(self, index: sp.Symbol, integer: bool) -> Iterator[Symbol]:
        """Let `index` stand for a fresh symbol, which its assumptions do not restrict."""
        outer = self.symbols.get(index)
        self.symbols[index] = Symbol(latex_name(index), domain=Domain(integer=integer))
        try:
            yield self.symbols[index]
        finally:
            del self.symbols[index]
            if outer:
                self.symbols[index] = outer

    def _binder(self, kind: BindKind, body: sp.Expr, limits: Sequence[sp.Tuple]) -> Term:
        if not limits:
            return self(body)
        *inner, (index, *ends) = limits
        if not ends and kind not in ("sum", "product"):
            return Bind(kind, self._variable(index).symbol, self._binder(kind, body, inner))
        if len(ends) != 2:
            raise Untranslatable(f"the {kind} over {index} needs two limits")
        low, high = map(self, ends)
        with self.binding(
            index, integer=kind in ("sum", "product") or kind != "integral" and bool(index.is_integer)
        ) as symbol:
            return Bind(kind, symbol, self._binder(kind, body, inner), low, high)

    def _limit(self, body: sp.Expr, variable: sp.Symbol, point: sp.Expr, direction: sp.Symbol) -> Term:
        side, high = {"+": "gt", "-": "lt"}.get(direction.name), self(point)
        with self.binding(variable, self._usage.domain(variable).integer) as symbol:
            where = op(side, Var(symbol), high) if side and not point.is_infinite else None
            return Bind("limit", symbol, self(body), high=high, where=where)

    def _call(self, call: AppliedUndef, whole: sp.Expr) -> Term:
        if not hasattr(call, "origin"):
            return self._variable(whole)
        function, position, shape = call.origin
        operand, name = call.args[position], f"u_{len(self.symbols)}"
        slot = sp.MatrixSymbol(name, *operand.shape) if operand.is_Matrix else sp.Dummy(name, real=True)
        moving = self._variable(slot)
        inner = function(*call.args[:position], slot, *call.args[position + 1 :])
        return At(
            Derivative(self(Shaped(inner, *shape) if shape else inner), moving), moving.symbol, self(operand)
        )

    def _variable(self, expression: sp.Basic) -> Var:
        use = expression.args[0] if isinstance(expression, Shaped) else expression
        indices = tuple(map(self, use.indices)) if isinstance(use, sp.Indexed) else ()
        arguments = tuple(map(self, use.args)) if isinstance(use, AppliedUndef) else ()
        head = use.base if indices else use.func if arguments else use
        if head not in self.symbols:
            if not isinstance(use, sp.Symbol | sp.MatrixSymbol | sp.Indexed | AppliedUndef):
                raise Untranslatable(f"{use} is not a variable")
            self.symbols[head] = Symbol(
                latex_name(head),
                self._shape(expression),
                REALS if expression.is_Matrix else self._usage.domain(use),
                tuple(
                    Range(*map(self, ends)) if ends else Range(ZERO, None) for ends in self._usage.ranges(use)
                ),
                tuple(argument.shape for argument in arguments),
                frozenset(["smooth"] if arguments else []),
            )
        return Var(self.symbols[head], indices, arguments)
