"""Finite sums and series, from partial sums that are confirmed by induction and from standard results."""

import sympy as sp
from sympy.concrete.gosper import gosper_term

from derive.analysis.arithmetic import (
    contracts,
    differs_from_one,
    infinity,
    minus,
    negated,
    over,
    plus,
    power,
    put,
    times,
)
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.finder import HIGHEST_POWER, Finder, Form, asking, combination, forms
from derive.analysis.indeterminate import indeterminate
from derive.analysis.limits import one_sided
from derive.analysis.linearity import linearly
from derive.build import num, op
from derive.latex import latex
from derive.terms import INFINITY, ONE, ZERO, Bind, Const, Domain, Term, Var


def series_value(context: Context, series: Bind) -> Term:
    """The sum of a series, which may be infinite."""
    if series.where:
        raise Stuck
    rules = (_standard, _telescoping, _by_parts, _divergent)
    return context.first(rules, context, series)


def _by_parts(context: Context, series: Bind) -> Term:
    return linearly(context, series, series_value)


def closed_sum(context: Context, total: Bind) -> Term:
    """A finite sum without its summation sign."""
    assert total.low and total.high
    if total.where:
        raise Stuck
    context.check(op("ge", total.high, minus(total.low, ONE)))

    def telescoped(context: Context, total: Bind) -> Term:
        assert total.low and total.high
        primitive = _antidifference(context, total, conditional=True)
        last, first = (put(primitive, total.symbol, end) for end in (plus(total.high, ONE), total.low))
        return context.note("partial sums, by induction", total, minus(last, first))

    return context.attempt(telescoped, context, total) or linearly(context, total, closed_sum)


def _antidifference(context: Context, total: Bind, conditional: bool = False) -> Term:
    """T(k) with T(k + 1) - T(k) equal to the summand, so that the partial sums are differences of T."""
    inside, k = context.binding(total.symbol.name, Domain(integer=True, low=total.low))
    summand, finder = put(total.body, total.symbol, Var(k)), Finder(k)
    expression = finder.expression(summand)
    with asking():
        found = _gosper(expression, finder.x)
        if found is None:
            pieces = [
                _gosper_of_form(_without_exponential(part, finder.x), finder.x)
                for part in forms(expression, finder.x)
            ]
            found = None if None in pieces else sp.Add(*pieces)
    if found is None:
        raise Stuck
    primitive = finder.term(found)
    if conditional:
        ratios = [finder.term(part.ratio) for part in forms(expression, finder.x) if part.ratio != 1]
        context.require(*(differs_from_one(ratio) for ratio in ratios))
    inside.confirm("induction step", minus(put(primitive, k, plus(Var(k), ONE)), primitive), summand)
    return put(primitive, k, Var(total.symbol))


def _gosper(summand: sp.Expr, k: sp.Symbol) -> sp.Expr | None:
    multiplier = gosper_term(summand, k)
    return None if multiplier is None else sp.factor(multiplier) * summand


def _gosper_of_form(part: Form, k: sp.Symbol) -> sp.Expr | None:
    ratio = sp.S.One if part.ratio == 1 else sp.Dummy()  # Gosper's algorithm needs a rational ratio
    found = _gosper(k**part.degree * ratio**k * part.rest, k)
    return None if found is None else part.scale * found.subs(ratio, part.ratio)


def _telescoping(context: Context, series: Bind) -> Term:
    assert series.low
    primitive = _antidifference(context, series)
    last = one_sided(context, series.symbol, primitive, INFINITY, -1, indeterminate)
    value = (
        last
        if last in (INFINITY, negated(INFINITY))
        else minus(last, put(primitive, series.symbol, series.low))
    )
    return context.note("limit of the partial sums", series, value)


def _standard_forms(context: Context, series: Bind) -> tuple[Context, Finder, list[Form], int]:
    """The summand in standard forms, after a shift of the index to where the table has it, and its start."""
    assert series.low
    finder = Finder(series.symbol)
    expression, low, k = finder.expression(series.body), finder.expression(series.low), finder.x
    anchors = [part.args[0] for part in sp.ordered(expression.atoms(sp.factorial)) if part.has(k)]
    anchors += [part.base for part in sp.ordered(expression.atoms(sp.Pow)) if part.exp.is_negative]
    shift = next((anchor - k for anchor in anchors if (anchor - k + low).is_Integer), -low)
    if not (low + shift).is_Integer or not 0 <= (start := int(low + shift)) <= HIGHEST_POWER:
        raise Stuck
    inside, index = context.binding(series.symbol.name, Domain(integer=True, low=num(start)))
    summand = put(series.body, series.symbol, minus(Var(index), finder.term(shift)))
    # A negative power of the ratio can make the first term alone undefined.
    context.require(*context.undefined_unless(put(series.body, series.symbol, series.low)))
    finder = Finder(index)
    parts = forms(sp.expand_log(finder.expression(summand), force=True), finder.x)
    with asking():
        parts = [_without_exponential(part, finder.x) for part in parts]
    inside.confirm(
        "algebra", summand, plus(*combination(finder, parts, [part.core(finder) for part in parts]))
    )
    return inside, finder, parts, start


def _without_exponential(part: Form, k: sp.Symbol) -> Form:
    if part.exponent.diff(k).has(k):
        raise Stuck
    scale, ratio = part.scale * sp.exp(part.exponent.subs(k, 0)), part.ratio * sp.exp(part.exponent.diff(k))
    return Form(scale, part.degree, ratio, sp.S.Zero, part.rest)


def _standard(context: Context, series: Bind) -> Term:
    inside, finder, parts, start = _standard_forms(context, series)
    values = []
    for part in parts:
        rule, first, whole = _tabulated(inside, finder, part)
        core, k = part.core(finder), finder.symbol
        if start < first:
            raise Stuck
        context.note(rule, Bind("sum", k, core, num(first), INFINITY), whole)
        values.append(plus(whole, *(negated(put(core, k, num(early))) for early in range(first, start))))
    return plus(*combination(finder, parts, values))


def _tabulated(context: Context, finder: Finder, part: Form) -> tuple[str, int, Term]:
    """The name, first index and sum of a standard series."""
    ratio, degree = finder.term(part.ratio), part.degree
    natural = degree.is_Integer and 0 <= degree <= HIGHEST_POWER
    if natural and part.rest == 1 / sp.factorial(finder.x):
        # k^p is a sum of falling factorials, weighted by Stirling numbers, and each shifts the series.
        weights = [int(sp.functions.combinatorial.numbers.stirling(degree, j)) for j in range(degree + 1)]
        moment = plus(
            *(times(num(weight), power(ratio, num(j))) for j, weight in enumerate(weights) if weight)
        )
        return "exponential series", 0, times(moment, op("exp", ratio))
    if part.rest != 1:
        raise Stuck
    if natural:
        context.require(contracts(ratio))
        inside, k = context.binding(finder.symbol.name, Domain(integer=True, low=ZERO))
        core = put(part.core(finder), finder.symbol, Var(k))
        return "geometric series", 0, _telescoping(inside, Bind("sum", k, core, ZERO, INFINITY))
    if degree == -1:
        context.require(op("ge", ratio, num(-1)), op("lt", ratio, ONE))
        return "logarithmic series", 1, negated(op("log", minus(ONE, ratio)))
    if degree == -2 and part.ratio == 1:
        return "Basel sum", 1, over(power(Const("pi"), num(2)), num(6))
    raise Stuck


def _divergent(context: Context, series: Bind) -> Term:
    context = context.strict()
    return context.first((_beats_harmonic, _terms_do_not_shrink), context, series)


def _beats_harmonic(context: Context, series: Bind) -> Term:
    inside, k = context.binding(series.symbol.name, Domain(integer=True, low=series.low))
    summand = put(series.body, series.symbol, Var(k))
    inside.check_defined(summand)
    scaled = one_sided(context, k, times(Var(k), summand), INFINITY, -1, indeterminate)
    sign = 1 if scaled == INFINITY else -1 if scaled == negated(INFINITY) else context.sign(scaled)
    if not sign:
        raise Stuck
    return context.note("comparison with the harmonic series", series, infinity(sign))


def _terms_do_not_shrink(context: Context, series: Bind) -> Term:
    _, finder, parts, _ = _standard_forms(context, series)
    if len(parts) != 1 or parts[0].rest != 1 or not parts[0].degree.is_nonnegative:
        raise Stuck
    scale, ratio = finder.term(parts[0].scale), finder.term(parts[0].ratio)
    context.check(op("ne", scale, ZERO), op("ge", op("abs", ratio), ONE))
    raise Diverges(f"the terms of ${latex(series)}$ do not tend to 0, so it diverges")
