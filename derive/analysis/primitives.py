"""Integrals that a derivative undoes: antiderivatives, and integrals with a moving end."""

from dataclasses import replace

from derive.analysis import has_limit
from derive.analysis.arithmetic import depends, minus, put, times
from derive.analysis.context import Context, Stuck
from derive.analysis.integrals import spanning
from derive.analysis.regularity import regular_where
from derive.build import infinite_sign, op
from derive.latex import latex
from derive.outcome import Line
from derive.terms import SCALAR, Bind, Derivative, Op, Symbol, Term, Var
from derive.walk import free_symbols, subterms


def differentiated(context: Context, relation: Op) -> Term:
    """An equation with an antiderivative in it says that its sides have the same derivative."""
    variables = [
        part.symbol
        for part in subterms(relation)
        if isinstance(part, Bind) and part.kind == "integral" and part.low is None and part.high is None
    ]
    if relation.name != "eq" or len({symbol.name for symbol in variables}) != 1:
        raise Stuck
    outside = [symbol for symbol in free_symbols(relation) if symbol.name == variables[0].name]
    x = (outside or variables)[0]
    if x.ranges or x.arguments or x.shape != SCALAR or x.domain.integer:
        raise Stuck
    slopes = op("eq", *(_slope(side, x) for side in relation.args))
    if has_limit(slopes):
        raise Stuck
    context.record.lines.append(Line("differentiate both sides", latex(slopes)))
    return slopes


def _slope(term: Term, x: Symbol) -> Term:
    def fixed(part: Term) -> bool:
        return not has_limit(part) and not depends(part, x)

    match term:
        case _ if not has_limit(term):
            return Derivative(term, Var(x))
        case Bind("integral", symbol, body, None, None):
            return put(body, symbol, Var(x))
        case Op("add" | "neg", args):
            return replace(term, args=tuple(_slope(arg, x) for arg in args))
        case Op("mul" | "div", (left, right)) if fixed(right):
            return replace(term, args=(_slope(left, x), right))
        case Op("mul", (left, right)) if fixed(left):
            return replace(term, args=(left, _slope(right, x)))
    raise Stuck


def leibniz(context: Context, derivative: Derivative) -> Term:
    """The derivative of an integral whose ends move, and whose integrand is fixed and continuous."""
    integral, variable = derivative.body, derivative.variable
    if not (isinstance(integral, Bind) and integral.kind == "integral" and integral.low and integral.high):
        raise Stuck
    ends, x = (integral.high, integral.low), variable.symbol
    if variable.shape != SCALAR or x.ranges or any(map(infinite_sign, ends)):
        raise Stuck
    inside, t = spanning(context, integral.symbol, *ends)
    integrand = put(integral.body, integral.symbol, Var(t))
    if depends(integrand, x):
        raise Stuck
    inside.check(*regular_where(integrand, t, 1), *(c for end in ends for c in regular_where(end, x, 1)))
    inside.check_defined(integrand)
    upper, lower = (times(put(integrand, t, end), Derivative(end, variable)) for end in ends)
    return context.note("fundamental theorem of calculus", derivative, minus(upper, lower))
