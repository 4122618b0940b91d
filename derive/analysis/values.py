"""The value of one limit, series or integral whose body holds no other."""

from dataclasses import replace

from derive.analysis import is_limit
from derive.analysis.approach import Approach, neighbourhood
from derive.analysis.arithmetic import depends, plus, put, times
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.finder import Finder, forms, tidy
from derive.analysis.indeterminate import indeterminate
from derive.analysis.integrals import integral_value
from derive.analysis.limits import by_operands, one_sided
from derive.analysis.piecewise import resolved
from derive.analysis.rates import by_sign_of_rate
from derive.analysis.sequences import written_out
from derive.analysis.series import closed_sum, series_value
from derive.build import infinite_sign, num, op
from derive.latex import latex
from derive.terms import INFINITY, ZERO, Bind, Domain, Op, Term, Var
from derive.walk import map_children


def value_of(context: Context, binder: Bind) -> Term:
    """A finite value is defined wherever the context and its needs hold. Raises `Stuck` or `Diverges`."""
    value = {"limit": _limit_by_cases, "sum": _series, "integral": integral_value}[binder.kind](
        context, binder
    )
    if infinite_sign(value):
        return value
    context.check_defined(value)
    return tidy(context, value)


def _series(context: Context, series: Bind) -> Term:
    inside, k = context.binding(series.symbol.name, Domain(integer=True, low=series.low))
    summand = written_out(inside, resolved(inside, put(series.body, series.symbol, Var(k))), k)
    if series.where:
        raise Stuck
    return series_value(context, replace(series, symbol=k, body=summand))


def _limit_by_cases(context: Context, limit: Bind) -> Term:
    return context.attempt(_limit, context, limit) or by_sign_of_rate(context, limit, _limit)


def _limit(context: Context, limit: Bind) -> Term:
    point = limit.high
    assert point
    if infinite_sign(point):
        if limit.where:
            raise Stuck
        return context.first((_at_infinity, _oscillating), context, limit)
    if limit.symbol.domain.integer:
        raise Stuck
    context.check_defined(point)
    values = [
        one_sided(context, limit.symbol, limit.body, point, side, _fallback)
        for side in (1, -1)
        if _is_approached(context, limit, side)
    ]
    if not values:
        raise Stuck
    right, left = values[0], values[-1]
    infinite = infinite_sign(left) or infinite_sign(right)
    if left == right or not infinite and context.holds(op("eq", left, right)):
        return right
    if not infinite:
        context.check(op("ne", left, right))
    below, above = (latex(value if infinite_sign(value) else tidy(context, value)) for value in (left, right))
    raise Diverges(f"${latex(limit)}$ does not exist: it is ${below}$ from below and ${above}$ from above")


def _is_approached(context: Context, limit: Bind, side: int) -> bool:
    """A side is left out where the variable may not go, or where the body is undefined."""
    assert limit.high
    inside, x = neighbourhood(context.strict(), limit.symbol, limit.high, side)
    near = Approach(inside, x, limit.high, by_operands, indeterminate)
    domain = limit.symbol.domain
    allowed: list[Term] = [
        op(name, Var(x), end) for name, end in (("gt", domain.low), ("lt", domain.high)) if end
    ]
    allowed += [put(limit.where, limit.symbol, Var(x))] if limit.where else []
    defined = inside.undefined_unless(put(limit.body, limit.symbol, Var(x)))
    if any(inside.holds(op("not", condition)) for condition in (*allowed, *defined) if depends(condition, x)):
        return False
    if not all(map(near.eventually, allowed)):
        raise Stuck
    return True


def _at_infinity(context: Context, limit: Bind) -> Term:
    assert limit.high
    domain = limit.symbol.domain
    if domain.values or (domain.high if limit.high == INFINITY else domain.low):
        raise Stuck
    x, body = limit.symbol, limit.body
    if limit.high == INFINITY:
        inside, x = neighbourhood(context, x, INFINITY, -1)
        body = written_out(inside, put(body, limit.symbol, Var(x)), x)
    return one_sided(context, x, body, limit.high, -1, _fallback)


def _oscillating(context: Context, limit: Bind) -> Term:
    if limit.high != INFINITY or not limit.symbol.domain.integer:
        raise Stuck
    inside, t = neighbourhood(context.strict(), limit.symbol, INFINITY, -1)
    body, finder = written_out(inside, put(limit.body, limit.symbol, Var(t)), t), Finder(t)
    parts = forms(finder.expression(body), finder.x)
    moving = [part for part in parts if not part.is_constant]
    if (
        len(moving) != 1
        or (moving[0].exponent, moving[0].rest) != (0, 1)
        or not moving[0].degree.is_nonnegative
    ):
        raise Stuck
    inside.confirm(
        "algebra", body, plus(*(times(finder.term(part.scale), part.core(finder)) for part in parts))
    )
    context.check(
        op("ne", finder.term(moving[0].scale), ZERO), op("le", finder.term(moving[0].ratio), num(-1))
    )
    raise Diverges(f"${latex(limit)}$ does not exist: the terms oscillate and do not shrink")


def _fallback(approach: Approach, term: Term) -> Term:
    return approach.context.first((_partial_sums, _sums_in_closed_form, indeterminate), approach, term)


def _partial_sums(approach: Approach, term: Term) -> Term:
    if not (isinstance(term, Bind) and term.kind == "sum" and term.low and term.high) or is_limit(term):
        raise Stuck
    if depends(replace(term, high=term.low), approach.x) or approach.strict().limit(term.high) != INFINITY:
        raise Stuck
    try:
        return _series(approach.context, replace(term, high=INFINITY))
    except Diverges:  # what surrounds the sum may still converge
        raise Stuck from None


def _sums_in_closed_form(approach: Approach, term: Term) -> Term:
    def closed(part: Term) -> Term:
        if isinstance(part, Bind) and part.kind == "sum" and not is_limit(part) and depends(part, approach.x):
            return tidy(approach.context, closed_sum(approach.context.strict(), part))
        return map_children(part, closed) if isinstance(part, Op) else part

    if (changed := closed(term)) == term:
        raise Stuck
    return approach.limit(changed)
