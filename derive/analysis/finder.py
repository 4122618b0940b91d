"""Put questions about a scalar function of one symbol to SymPy. No answer here is trusted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

import sympy as sp
from sympy.polys.polyerrors import BasePolynomialError

from derive.analysis.arithmetic import depends, power, times
from derive.analysis.context import Context, Stuck
from derive.analysis.regularity import is_whole
from derive.build import op
from derive.symbolic import FromSympy, ToSympy
from derive.symbolic.vocabulary import SCALAR_FUNCTIONS
from derive.terms import ONE, SCALAR, ZERO, Const, Domain, Num, Op, Symbol, Term, Var
from derive.unfold import unfold
from derive.walk import map_children

ELEMENTARY = {"add", "neg", "mul", "div", "pow", "sqrt", *SCALAR_FUNCTIONS}
HIGHEST_POWER = 12


@contextmanager
def asking() -> Iterator[None]:
    """SymPy has several ways to say that it cannot answer."""
    try:
        yield
    except (NotImplementedError, ValueError, TypeError, ZeroDivisionError, BasePolynomialError) as error:
        raise Stuck from error


class Finder:
    """Translates both ways. What is neither elementary nor a function of `symbol` goes as an opaque name."""

    def __init__(self, symbol: Symbol) -> None:
        self.symbol, self._to_sympy = symbol, ToSympy()
        self._names: dict[Term, Symbol] = {}
        self.x = self._to_sympy(Var(symbol))

    def expression(self, term: Term) -> sp.Expr:
        with asking():
            return self._to_sympy(self._abstract(term))

    def term(self, expression: sp.Expr) -> Term:
        if expression.has(sp.oo, -sp.oo):
            raise Stuck
        with asking():
            abstract = FromSympy(known=self._to_sympy.symbols)(expression)
        return unfold(abstract, {name: term for term, name in self._names.items()})

    def _abstract(self, term: Term) -> Term:
        if term.shape != SCALAR:
            raise Stuck
        match term:
            case Num() | Const() | Var(_, (), ()):
                return term
            case Op(name, args) if name in ELEMENTARY and all(arg.shape == SCALAR for arg in args):
                return map_children(term, self._abstract)
        if depends(term, self.symbol):
            raise Stuck
        domain = term.symbol.domain if isinstance(term, Var) else Domain(integer=is_whole(term))
        return Var(self._names.setdefault(term, Symbol(f"u{len(self._names)}", domain=domain)))


def tidy(context: Context, value: Term) -> Term:
    """A shorter way to write the value, if the prover agrees with one."""

    def shortened(change: Callable[[sp.Expr], sp.Expr]) -> Term:
        finder = Finder(Symbol("unused"))
        with asking():
            short = finder.term(change(finder.expression(value)))
        context.check(op("eq", value, short))
        return short

    def shortest(expression: sp.Expr) -> sp.Expr:
        inner = expression.replace(sp.exp, lambda argument: sp.exp(sp.expand(argument)))
        factored = _one_first(sp.powsimp(sp.factor(inner), deep=True))
        return min(factored, expression, sp.expand(inner, power_exp=False), key=sp.count_ops)

    if value.shape != SCALAR:
        return map_children(value, lambda part: tidy(context, part)) if isinstance(value, Op) else value
    return context.attempt(shortened, shortest) or context.attempt(shortened, lambda same: same) or value


def _one_first(product_: sp.Expr) -> sp.Expr:
    """(1 - r^n) / (1 - r), where SymPy has (r^n - 1) / (r - 1)."""
    factors = [factor.as_base_exp() for factor in sp.Mul.make_args(product_)]
    turned = [
        b.is_Add and b.as_coeff_Add()[0] == -1 and not b.is_integer and e.is_Integer for b, e in factors
    ]
    if not any(turn and e < 0 for turn, (_, e) in zip(turned, factors, strict=True)):
        return product_
    pairs = zip(turned, factors, strict=True)
    return sp.Mul(*(part for turn, (b, e) in pairs for part in (((-1) ** e, (-b) ** e) if turn else (b**e,))))


@dataclass(frozen=True)
class Form:
    """scale * x^degree * ratio^x * exp(exponent) * rest. Only the last two hold x any further."""

    scale: sp.Expr
    degree: sp.Expr
    ratio: sp.Expr
    exponent: sp.Expr
    rest: sp.Expr

    @property
    def is_constant(self) -> bool:
        return (self.degree, self.ratio, self.exponent, self.rest) == (0, 1, 0, 1)

    def core(self, finder: Finder) -> Term:
        """The form without its scale."""
        x, degree, ratio, exponent = map(finder.term, (finder.x, self.degree, self.ratio, self.exponent))
        growth = op("exp", exponent) if exponent != ZERO else ONE
        return times(power(x, degree), power(ratio, x), growth, finder.term(self.rest))


def summands(expression: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Multiply out the sums that hold x, and leave the inside of every function and denominator alone."""
    if not expression.has(x):
        return [expression]
    if expression.is_Add:
        return [part for arg in expression.args for part in summands(arg, x)]
    if expression.is_Mul:
        return [sp.Mul(*parts) for parts in product(*(summands(arg, x) for arg in expression.args))]
    if expression.is_Pow and expression.exp.is_Integer and 1 < expression.exp <= HIGHEST_POWER:
        return list(sp.Add.make_args(sp.expand_multinomial(expression, deep=False)))
    if expression.is_Pow and expression.base.is_Add and expression.exp == -1:
        return [sp.factor_terms(expression.base) ** expression.exp]
    return [expression]


def form(summand: sp.Expr, x: sp.Symbol) -> Form:
    scale, degree, ratio, exponent, rest = sp.S.One, sp.S.Zero, sp.S.One, sp.S.Zero, sp.S.One
    for factor in sp.Mul.make_args(summand):
        base, raised = factor.as_base_exp()
        constant, moving = base.as_independent(x, as_Add=False)
        if not factor.has(x):
            scale *= factor
        elif isinstance(factor, sp.exp):
            exponent += factor.args[0]
        elif moving == x and not raised.has(x):
            scale, degree = scale * constant**raised, degree + raised
        elif not base.has(x) and not raised.diff(x).has(x):
            scale, ratio = scale * base ** raised.subs(x, 0), ratio * base ** raised.diff(x)
        else:
            rest *= factor
    return Form(scale, degree, ratio, exponent, rest)


def forms(expression: sp.Expr, x: sp.Symbol) -> list[Form]:
    """The expression as a sum of forms, no two of which differ only in their scale."""
    scales: dict[tuple[sp.Expr, ...], sp.Expr] = {}
    with asking():
        for part in (form(summand, x) for summand in summands(expression, x)):
            key = part.degree, part.ratio, part.exponent, part.rest
            scales[key] = scales.get(key, sp.S.Zero) + part.scale
    return [Form(scale, *key) for key, scale in scales.items() if scale != 0]


def combination(finder: Finder, parts: list[Form], values: list[Term]) -> list[Term]:
    """Each value times the scale of its form."""
    return [times(finder.term(part.scale), value) for part, value in zip(parts, values, strict=True)]
