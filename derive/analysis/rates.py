"""Limits that depend on the sign of a rate, as that of e^(ct) does on c."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy as sp

from derive.analysis.arithmetic import with_part
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.finder import Finder, asking, tidy
from derive.build import infinite_sign, op
from derive.latex import latex
from derive.outcome import Line
from derive.terms import ZERO, Bind, Term
from derive.walk import free_symbols


def by_sign_of_rate(context: Context, limit: Bind, value_of: Callable[[Context, Bind], Term]) -> Term:
    """The value in three cases. It has to be finite in each."""
    finder = Finder(limit.symbol)
    with asking():
        rates = list(dict.fromkeys(_rates(finder.expression(limit.body), finder.x)))
    if len(rates) != 1 or not free_symbols(rate := finder.term(rates[0])) or context.sign(rate) is not None:
        raise Stuck
    context.check_defined(rate)

    def value(relation: str, body: Term) -> Term:
        case = op(relation, rate, ZERO)
        inside = context.given(case).strict()
        context.record.detours = 0  # Each case is a search of its own.
        context.record.lines.append(Line("case", latex(case)))
        try:
            found = value_of(inside, replace(limit, body=body))
        except Diverges:
            raise Stuck from None
        if infinite_sign(found):
            raise Stuck
        inside.check_defined(found)
        return tidy(inside, found)

    above, below = value("gt", limit.body), value("lt", limit.body)
    at_zero = value("eq", _without_rate(context, finder, limit, rates[0]))
    return op("cases", op("gt", rate, ZERO), above, op("lt", rate, ZERO), below, at_zero)


def _rates(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    """What x is scaled by in the exponent, or in the ratio of two exponentials, up to a number."""
    powers = [each.args[0] for each in expression.atoms(sp.exp) if each.has(x)]
    for power in [powers[0] - powers[1]] if len(powers) == 2 else powers:
        rate = sp.factor(power).as_independent(x, as_Add=False)[0].as_coeff_Mul()[1]
        yield -rate if rate.could_extract_minus_sign() else rate


def _without_rate(context: Context, finder: Finder, limit: Bind, rate: sp.Expr) -> Term:
    """The body, with a name of the rate replaced by the value that makes the rate 0."""
    for name in sorted(rate.free_symbols, key=str):
        if (slope := rate.diff(name)).is_number and slope != 0:
            variable, root = finder.term(name), finder.term(sp.expand(name - rate / slope))
            context.given(op("eq", finder.term(rate), ZERO)).check(op("eq", variable, root))
            return with_part(limit.body, variable, root)
    return limit.body
