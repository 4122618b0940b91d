"""Definite integrals, by an antiderivative that is confirmed by differentiating it."""

from dataclasses import replace

from derive.analysis.antiderivatives import antiderivative
from derive.analysis.arithmetic import MINUS_INFINITY, depends, infinity, minus, negated, plus, put, times
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.finder import Finder
from derive.analysis.indeterminate import indeterminate
from derive.analysis.limits import one_sided
from derive.analysis.linearity import linearly
from derive.analysis.piecewise import branches, resolved
from derive.analysis.regularity import regular_where
from derive.analysis.standard_integrals import standard_integral
from derive.build import infinite_sign, op, zero_like
from derive.latex import latex
from derive.terms import INFINITY, ZERO, Bind, Domain, Op, Symbol, Term, Var
from derive.unfold import within
from derive.walk import subterms


def integral_value(context: Context, integral: Bind) -> Term:
    """The value of a definite integral, which may be infinite."""
    low, high = integral.low, integral.high
    if low is None or high is None or integral.where or low == INFINITY or high == MINUS_INFINITY:
        raise Stuck
    if not _in_order(context, "le", low, high):
        return _either_order(context, integral)
    inside, x = between(context, integral.symbol, low, high)
    integrand = resolved(inside, put(integral.body, integral.symbol, Var(x)))
    rules = (
        _piece_by_piece,
        _standard_if_not_polynomial,
        _on_a_logarithmic_scale,
        _by_antiderivative,
        _by_parts,
    )
    return context.first(rules, context, Bind("integral", x, integrand, low, high))


def between(
    context: Context, like: Symbol, low: Term, high: Term, closed: bool = False
) -> tuple[Context, Symbol]:
    """A fresh symbol between two ends that are in order."""
    first, last = (None if infinite_sign(end) else end for end in (low, high))
    return context.binding(like.name, Domain(False, first, last, not closed, not closed))


def spanning(context: Context, like: Symbol, one: Term, other: Term) -> tuple[Context, Symbol]:
    """A fresh symbol on the closed interval between two finite ends, whichever is the lower."""
    inside, x = context.binding(like.name, Domain())
    return inside.given(*within(Var(x), op("min", one, other), op("max", one, other))), x


def _in_order(context: Context, relation: str, low: Term, high: Term) -> bool:
    return low == MINUS_INFINITY or high == INFINITY or context.holds(op(relation, low, high))


def _ends(integral: Bind) -> tuple[Term, Term]:
    assert integral.low and integral.high
    return integral.low, integral.high


def _by_parts(context: Context, integral: Bind) -> Term:
    return linearly(context, integral, integral_value)


def _standard_if_not_polynomial(context: Context, integral: Bind) -> Term:
    finder = Finder(integral.symbol)
    if finder.expression(integral.body).is_polynomial(finder.x):
        raise Stuck
    return standard_integral(context, integral)


def _on_a_logarithmic_scale(context: Context, integral: Bind) -> Term:
    """x = e^u turns a log-normal integral into a Gaussian one."""
    x = integral.symbol
    if _ends(integral) != (ZERO, INFINITY) or op("log", Var(x)) not in subterms(integral.body):
        raise Stuck
    u = Symbol("u")
    stretched = times(put(integral.body, x, op("exp", Var(u))), op("exp", Var(u)))
    moved = Bind("integral", u, stretched, MINUS_INFINITY, INFINITY)
    context.note("substitute", integral, moved)
    return standard_integral(context, moved)


def _either_order(context: Context, integral: Bind) -> Term:
    """With ends in no known order, the integrand has to be continuous on the closed interval."""
    low, high = _ends(integral)
    if context.holds(op("le", high, low)):
        return negated(integral_value(context, replace(integral, low=high, high=low)))
    inside, x = spanning(context, integral.symbol, low, high)
    primitive = antiderivative(inside, put(integral.body, integral.symbol, Var(x)), x)
    value = minus(put(primitive, x, high), put(primitive, x, low))
    return context.note("fundamental theorem of calculus", integral, value)


def _by_antiderivative(context: Context, integral: Bind) -> Term:
    x, (low, high) = integral.symbol, _ends(integral)
    primitive = antiderivative(replace(context, local=(*context.local, x)), integral.body, x)
    closed, anywhere = between(context, x, low, high, closed=True)
    whole = put(primitive, x, Var(anywhere))
    continuous = closed.holds(*regular_where(whole, anywhere, 0)) and not closed.undefined_unless(whole)

    def at(end: Term, side: int) -> Term:
        if continuous and not infinite_sign(end):
            return put(primitive, x, end)
        if not _in_order(context, "lt", low, high):
            raise Stuck
        return one_sided(context, x, primitive, end, side, indeterminate)

    return context.note(
        "fundamental theorem of calculus", integral, _total(integral, at(high, -1), negated(at(low, 1)))
    )


def _total(integral: Bind, *parts: Term) -> Term:
    signs = {infinite_sign(part) for part in parts} - {0}
    if len(signs) > 1:
        raise Diverges(
            f"${latex(integral)}$ diverges, to infinity on one part and to minus infinity on another"
        )
    return infinity(signs.pop()) if signs else plus(*parts)


def _piece_by_piece(context: Context, integral: Bind) -> Term:
    """Split the interval where the integrand changes its formula."""
    x, (low, high) = integral.symbol, _ends(integral)
    pieces = [part for part in subterms(integral.body) if isinstance(part, Op)]
    conditions = [condition for piece in pieces for condition, _ in branches(piece) if condition]
    for relation in subterms(*conditions):
        if not (
            isinstance(relation, Op) and relation.name in ("lt", "le", "gt", "ge") and depends(relation, x)
        ):
            continue
        finder = Finder(x)
        gap = finder.expression(minus(*relation.args))
        if gap.diff(finder.x).has(finder.x) or gap.diff(finder.x) == 0:
            continue
        cut = finder.term(-gap.subs(finder.x, 0) / gap.diff(finder.x))
        halves = (low, cut), (cut, high)
        on_an_end = any(not infinite_sign(end) and context.holds(op("eq", cut, end)) for end in (low, high))
        if not on_an_end and all(_in_order(context, "le", *half) for half in halves):
            context.check(op("eq", put(minus(*relation.args), x, cut), zero_like(cut)))
            parts = [replace(integral, low=start, high=stop) for start, stop in halves]
            context.note("split the interval", integral, plus(*parts))
            return _total(integral, *(integral_value(context, part) for part in parts))
    raise Stuck
