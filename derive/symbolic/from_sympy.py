"""SymPy expressions as terms."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.build import filled, identity, matrix, num, op
from derive.symbolic import vocabulary
from derive.symbolic.vectors import MatrixSum, Member
from derive.symbolic.vocabulary import Untranslatable
from derive.terms import (
    NATURALS,
    ONE,
    REALS,
    SCALAR,
    SIZES,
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

Ends = tuple[sp.Expr, ...] | None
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
REWRITTEN = {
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


def _name(head: sp.Basic) -> str:
    if "\\" in head.name:
        return head.name
    return re.sub(r"([_^])\{(\w)\}", r"\1\2", sp.latex(sp.Symbol(head.name)))


def _domain(symbol: sp.Expr) -> Domain:
    if symbol.is_real is False:
        raise Untranslatable(f"{symbol} is not real")
    domain = Domain(integer=bool(symbol.is_integer))
    if symbol.is_positive and symbol.is_integer:
        return SIZES
    if symbol.is_nonnegative:
        domain = replace(domain, low=ZERO, low_open=bool(symbol.is_positive))
    if symbol.is_nonpositive:
        domain = replace(domain, high=ZERO, high_open=bool(symbol.is_negative))
    return domain


def _index_ranges(
    node: sp.Basic, bound: dict[sp.Symbol, Ends]
) -> Iterator[tuple[tuple[sp.Basic, int], Ends]]:
    """For each use of a family, the limits of the sum that runs over each of its indices, if one does."""
    if isinstance(node, sp.Sum | sp.Product | MatrixSum):
        for index, *ends in reversed(node.limits):
            bound = bound | {index: None if sp.Tuple(*ends).has(sp.oo, *bound) else tuple(ends) or None}
    if isinstance(node, sp.Indexed):
        yield from (((node.base, position), bound.get(index)) for position, index in enumerate(node.indices))
    for part in node.args:
        yield from _index_ranges(part, bound)


def _is_negative(expression: sp.Expr) -> bool:
    factors = expression.args if isinstance(expression, sp.Mul) else (expression,)
    return bool(factors[0].is_Number and factors[0] < 0)


def _product(factors: Iterable[Term]) -> Term:
    return reduce(partial(op, "mul"), list(factors) or [ONE])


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
        self.symbols = dict(known or {})
        self._ranges: dict[tuple[sp.Basic, int], set[Ends]] = {}
        for expression in context:
            for position, ends in _index_ranges(expression, {}):
                self._ranges.setdefault(position, set()).add(ends)
        nodes = [node for expression in context for node in sp.preorder_traversal(expression)]
        counted = [end for node in nodes if isinstance(node, sp.Indexed) for end in node.indices]
        counted += [n for node in nodes if isinstance(node, sp.binomial | sp.factorial) for n in node.args]
        sums = [node for node in nodes if isinstance(node, sp.Sum | sp.Product | MatrixSum)]
        counted += [end for node in sums for limits in node.limits for end in limits]
        sizes = [size for node in nodes if isinstance(node, sp.MatrixExpr) for size in node.shape]
        self._implied = {symbol: NATURALS for part in counted for symbol in part.free_symbols}
        self._implied |= {size: SIZES for size in sizes if size.is_Symbol}

    def __call__(self, expression: sp.Basic) -> Term:
        head, args = expression.func, expression.args
        if expression in CONSTANTS:
            return CONSTANTS[expression]
        if head in OPERATIONS:
            return op(OPERATIONS[head], *map(self, args[:1] if head is sp.Inverse else args))
        if head in REWRITTEN:
            return self(REWRITTEN[head](*args))
        if head in BINDERS:
            return self._binder(BINDERS[head], expression.function, expression.limits)
        if isinstance(expression, sp.Symbol | sp.MatrixSymbol | sp.Indexed | Member | AppliedUndef):
            return self._variable(expression)
        if isinstance(expression, sp.Expr) and _is_negative(expression):
            return op("neg", self(-expression))
        if isinstance(expression, sp.MatrixExpr):
            return self._matrix(expression)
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
                if _is_negative(scale):
                    return op("neg", self(-expression))
                scales = [] if scale == 1 else [self(scale)]
                return _product([*scales, *map(self, factors)])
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
        return Shape(*map(self, expression.shape)) if expression.is_Matrix else SCALAR

    def _sum(self, parts: Iterable[sp.Expr]) -> Term:
        ordered = list(parts)
        first = next((part for part in ordered if not _is_negative(part)), ordered[0])
        ordered.remove(first)  # 1 - a, as a lecturer writes it
        return op("add", *map(self, [first, *ordered])) if ordered else self(first)

    def _fraction(self, expression: sp.Expr) -> Term:
        top, bottom = [], []
        for factor in expression.as_ordered_factors():
            base, power = factor.args if factor.is_Pow else (factor, sp.S.One)
            if factor.is_Rational:
                top += [num(factor.p)] * (factor.p != 1)
                bottom += [num(factor.q)] * (factor.q != 1)
            elif power.is_Number and power < 0:
                bottom.append(self._power(base, -power))
            else:
                top.append(self._power(base, power))
        top.sort(
            key=lambda factor: (isinstance(factor, Bind), isinstance(factor, Op) and factor.name == "dot")
        )
        if bottom and top and isinstance(top[-1], Bind):
            return op("mul", op("div", _product(top[:-1]), _product(bottom)), top[-1])
        return op("div", _product(top), _product(bottom)) if bottom else _product(top)

    def _power(self, base: sp.Expr, power: sp.Expr) -> Term:
        if power == sp.S.Half:
            return op("sqrt", self(base))
        return self(base) if power == 1 else op("pow", self(base), self(power))

    @contextmanager
    def binding(self, index: sp.Symbol, integer: bool) -> Iterator[Symbol]:
        """Let `index` stand for a fresh symbol, which its assumptions do not restrict."""
        outer = self.symbols.get(index)
        self.symbols[index] = Symbol(_name(index), domain=Domain(integer=integer))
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
        if not ends and kind == "integral":
            return Bind(kind, self._variable(index).symbol, self._binder(kind, body, inner))
        if len(ends) != 2:
            raise Untranslatable(f"the {kind} over {index} needs two limits")
        low, high = map(self, ends)
        with self.binding(index, integer=kind != "integral") as symbol:
            return Bind(kind, symbol, self._binder(kind, body, inner), low, high)

    def _limit(self, body: sp.Expr, variable: sp.Symbol, point: sp.Expr, direction: sp.Symbol) -> Term:
        side, high = {"+": "gt", "-": "lt"}.get(direction.name), self(point)
        with self.binding(variable, self._declared(variable).integer) as symbol:
            where = op(side, Var(symbol), high) if side and not point.is_infinite else None
            return Bind("limit", symbol, self(body), high=high, where=where)

    def _variable(self, expression: sp.Basic) -> Var:
        use = expression.args[0] if isinstance(expression, Member) else expression
        indices = tuple(map(self, use.indices)) if isinstance(use, sp.Indexed) else ()
        arguments = tuple(map(self, use.args)) if isinstance(use, AppliedUndef) else ()
        head = use.base if indices else use.func if arguments else use
        if head not in self.symbols:
            if not isinstance(use, sp.Symbol | sp.MatrixSymbol | sp.Indexed | AppliedUndef):
                raise Untranslatable(f"{use} is not a variable")
            self.symbols[head] = Symbol(
                _name(head),
                self._shape(expression),
                REALS if expression.is_Matrix else self._declared(use),
                tuple(self._range(head, position) for position in range(len(indices))),
                tuple(argument.shape for argument in arguments),
                frozenset(["smooth"] if arguments else []),
            )
        return Var(self.symbols[head], indices, arguments)

    def _range(self, family: sp.Basic, position: int) -> Range:
        ends, *others = self._ranges.get((family, position), [None])
        return Range(ZERO, None) if others or ends is None else Range(*map(self, ends))

    def _declared(self, use: sp.Expr) -> Domain:
        domain, implied = _domain(use), self._implied.get(use)
        return implied if implied is SIZES or implied and domain == REALS else domain
