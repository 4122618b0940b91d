"""Show that a series or an integral has a finite value, without finding it."""

from fractions import Fraction

from derive.analysis import has_limit
from derive.analysis.arithmetic import power, put, times
from derive.analysis.context import Context, Stuck
from derive.analysis.indeterminate import indeterminate
from derive.analysis.integrals import spanning
from derive.analysis.limits import one_sided
from derive.analysis.regularity import regular_where
from derive.build import infinite_sign, num
from derive.latex import latex
from derive.outcome import Line
from derive.terms import INFINITY, SCALAR, Bind, Domain, Term, Var

EXPONENTS = (num(2), num(Fraction(3, 2)), num(Fraction(101, 100)))


def shown_to_converge(context: Context, binder: Term) -> bool:
    if not isinstance(binder, Bind) or binder.where or has_limit(binder.body):
        return False
    rule = {"sum": _below_a_p_series, "integral": _proper}.get(binder.kind)
    reason = rule and context.attempt(rule, context.strict(), binder)
    if reason:
        context.record.lines.append(Line(reason, rf"\left| {latex(binder)} \right| < \infty"))
    return bool(reason)


def _proper(context: Context, integral: Bind) -> str:
    low, high = integral.low, integral.high
    if low is None or high is None or infinite_sign(low) or infinite_sign(high):
        raise Stuck
    inside, x = spanning(context, integral.symbol, low, high)
    integrand = put(integral.body, integral.symbol, Var(x))
    inside.check(*regular_where(integrand, x, 0))
    inside.check_defined(integrand)
    return "the integrand is continuous on a closed interval"


def _below_a_p_series(context: Context, series: Bind) -> str:
    if series.shape != SCALAR or series.high != INFINITY:
        raise Stuck
    inside, k = context.binding(series.symbol.name, Domain(integer=True, low=series.low))
    summand = put(series.body, series.symbol, Var(k))
    inside.check_defined(summand)
    for exponent in EXPONENTS:
        scaled = times(power(Var(k), exponent), summand)
        value = context.attempt(one_sided, context, k, scaled, INFINITY, -1, indeterminate)
        if value and not infinite_sign(value):
            return "comparison with a series of powers"
    raise Stuck
