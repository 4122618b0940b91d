"""Terms as SymPy expressions."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.latex import latex
from derive.symbolic import vocabulary
from derive.symbolic.calculus import differentiate
from derive.symbolic.vectors import Dot, Extremum, Member, Shaped, total
from derive.symbolic.vocabulary import Untranslatable
from derive.terms import SCALAR, At, Bind, Const, Derivative, Num, Op, Symbol, Tabulate, Term, Var
from derive.unfold import CannotSubstitute, unfold


def to_sympy(term: Term) -> sp.Basic:
    """The term, with its definitions written out. SymPy cancels as it builds, so x / x comes back as 1."""
    try:
        return ToSympy()(unfold(term, guarded=False))
    except CannotSubstitute as error:
        raise Untranslatable(f"SymPy has no form for a value put in place of {error}") from None


def plain_name(name: str) -> str:
    r"""SymPy's spelling of a name, which it prints back as LaTeX: `alpha` for `\alpha`."""
    return re.sub(r"^\\([A-Za-z]+)(?=$|[_^])", r"\1", name)


def _assumptions(symbol: Symbol) -> dict[str, bool]:
    domain = symbol.domain
    whole = domain.integer or bool(domain.values) and all(value.denominator == 1 for value in domain.values)
    found = {"integer" if whole else "real": True}
    if isinstance(domain.low, Num) and domain.low.value >= 0:
        found["positive" if domain.low_open or domain.low.value else "nonnegative"] = True
    elif isinstance(domain.high, Num) and domain.high.value <= 0:  # An empty range has both ends.
        found["negative" if domain.high_open or domain.high.value else "nonpositive"] = True
    return found


def _matrix(value: sp.Expr) -> sp.MatrixExpr:
    return value if value.is_Matrix else value * sp.Identity(1)


def _entrywise(function: Callable[..., sp.Expr], *args: sp.Expr) -> sp.Expr:
    if not args[0].is_Matrix:
        return function(*args)
    if len(args) == 1:
        return args[0].applyfunc(function)
    row, column = sp.Dummy("i", integer=True), sp.Dummy("j", integer=True)
    entry = function(*(arg[row, column] for arg in args))
    return sp.FunctionMatrix(*args[0].shape, sp.Lambda((row, column), entry))


def _cases(*args: sp.Basic) -> sp.Expr:
    otherwise = [(args[-1], True)] if len(args) % 2 else []
    return sp.Piecewise(*zip(args[1::2], args[::2], strict=False), *otherwise)


def _norm1(vector: sp.Expr) -> sp.Expr:
    if not vector.is_Matrix:
        return abs(vector)
    return Dot(vector.applyfunc(sp.Abs), sp.OneMatrix(*vector.shape))


OPERATIONS: dict[str, Callable[..., sp.Basic]] = {
    "add": lambda *args: reduce(add, args),
    "neg": lambda value: -value,
    "mul": mul,
    "div": lambda top, bottom: top / bottom,
    "pow": lambda base, power: base**power,
    "sqrt": lambda value: _entrywise(sp.sqrt, value),
    "norm": lambda value: sp.sqrt(Dot(value, value)) if value.is_Matrix else abs(value),
    "norm1": _norm1,
    "entry": lambda whole, row, column: whole[row - 1, column - 1] if whole.is_Matrix else whole,
    "row": lambda whole, row: _matrix(whole)[row - 1, :],
    "column": lambda whole, column: _matrix(whole)[:, column - 1],
    "indicator": lambda condition: sp.Piecewise((1, condition), (0, True)),
    "cases": _cases,
    "expect": sp.Function("E"),
    "variance": sp.Function("Var"),
    "covariance": sp.Function("Cov"),
    **vocabulary.CONNECTIVES,
    **vocabulary.PROPERTIES,
}


class ToSympy:
    """Translates terms that hold no definition. `symbols` records what each SymPy name stands for."""

    def __init__(self, known: Mapping[sp.Basic, Symbol] | None = None) -> None:
        self.symbols = dict(known or {})
        self._heads = {symbol: head for head, symbol in self.symbols.items()}

    def __call__(self, term: Term) -> sp.Basic:
        try:
            value = self._translate(term)
        except (TypeError, NotImplementedError, sp.ShapeError) as error:
            raise Untranslatable(f"SymPy has no form for {latex(term)}") from error
        if term.shape == SCALAR and isinstance(value, sp.MatrixExpr):
            return MatrixElement(value, 0, 0)
        if term.shape != SCALAR and not isinstance(value, sp.MatrixExpr):
            return Shaped(value, *map(self, term.shape))
        return value

    def _translate(self, term: Term) -> sp.Basic:
        match term:
            case Num(value):
                return sp.Rational(value.numerator, value.denominator)
            case Const(name):
                return vocabulary.CONSTANTS[name]
            case Var():
                return self._variable(term)
            case Op():
                return self._operation(term)
            case Bind():
                return self._binder(term)
            case Derivative(body, variable):
                return self._derivative(self(body), self(variable))
            case At(body, symbol, value):
                return self(body).subs(self(Var(symbol)), self(value))
            case Tabulate(row, column, body):
                i, j = self(Var(row)), self(Var(column))
                entry = self(body).xreplace({i: i + 1, j: j + 1})
                return sp.FunctionMatrix(*map(self, term.shape), sp.Lambda((i, j), entry))
        raise NotImplementedError

    def _head(self, symbol: Symbol) -> sp.Basic:
        if symbol not in self._heads:
            name = plain_name(symbol.name)
            while (head := self._named(symbol, name)) in self.symbols:
                name += "'"
            self._heads[symbol], self.symbols[head] = head, symbol
        return self._heads[symbol]

    def _named(self, symbol: Symbol, name: str) -> sp.Basic:
        if symbol.arguments:
            return sp.Function(name, real=True)
        if symbol.ranges:
            return sp.IndexedBase(name, **(_assumptions(symbol) if symbol.shape == SCALAR else {}))
        if symbol.shape != SCALAR:
            return sp.MatrixSymbol(name, *map(self, symbol.shape))
        return sp.Symbol(name, **_assumptions(symbol))

    def _variable(self, term: Var) -> sp.Basic:
        head, indices = self._head(term.symbol), tuple(map(self, term.indices))
        if term.symbol.arguments:
            return head(*indices, *map(self, term.arguments))
        if not indices:
            return head
        return head[indices] if term.shape == SCALAR else Member(head[indices], *map(self, term.shape))

    def _operation(self, term: Op) -> sp.Basic:
        name, args = term.name, [self(arg) for arg in term.args]
        if name in vocabulary.RELATIONS:
            return vocabulary.RELATIONS[name](*args, evaluate=False)
        if name in vocabulary.SCALAR_FUNCTIONS:
            return _entrywise(vocabulary.SCALAR_FUNCTIONS[name], *args)
        if name in vocabulary.MATRIX_FUNCTIONS:
            if args[0].is_Matrix:
                return vocabulary.MATRIX_FUNCTIONS[name](*args)
            return 1 / args[0] if name == "inverse" else reduce(mul, args)
        if name == "mul" and term.shape == SCALAR and args[0].is_Matrix:
            return Dot(args[0].T, args[1])
        if name in OPERATIONS:
            return OPERATIONS[name](*args)
        shape = [self(size) for size in term.shape]
        if name == "identity":
            return sp.S.One if term.shape == SCALAR else sp.Identity(shape[0])
        if name == "filled":
            return args[0] if term.shape == SCALAR else args[0] * sp.OneMatrix(*shape)
        if name == "matrix":
            return args[0] if term.shape == SCALAR else sp.ImmutableMatrix(*shape, args)
        raise NotImplementedError

    def _binder(self, term: Bind) -> sp.Basic:
        index, body = self(Var(term.symbol)), self(term.body)
        ends = [self(end) for end in (term.low, term.high) if end is not None]
        if term.where and term.kind in ("sum", "product"):
            kept = _cases(self(term.where), 1 if body.is_Matrix else body, int(term.kind == "product"))
            body = kept * body if body.is_Matrix else kept
        if ends:  # the name is free for the next binder
            del self.symbols[index], self._heads[term.symbol]
        if term.kind == "limit":
            side = {"gt": "+", "lt": "-"}.get(term.where.name, "+-") if isinstance(term.where, Op) else "+-"
            return sp.Limit(body, index, *ends, dir=side)
        if (
            term.kind in ("forall", "exists")
            or len(ends) == 1
            or term.where
            and term.kind not in ("sum", "product")
        ):
            raise NotImplementedError
        if term.kind == "integral":
            return sp.Integral(body, (index, *ends))
        if term.kind not in ("sum", "product"):
            return Extremum(term.kind, body, (index, *ends))
        low, high = ends
        if not (high - low + 1).is_extended_nonnegative:  # SymPy would count a reversed sum as negative
            high = sp.Max(high, low - 1)
        limits = (index, low, high)
        return total(body, limits) if term.kind == "sum" else sp.Product(body, limits)

    def _derivative(self, body: sp.Expr, variable: sp.Expr) -> sp.Expr:
        if not sp.Tuple(body, variable).has(sp.MatrixExpr):
            return sp.Derivative(body, variable)
        return differentiate(body, variable)
