"""The Gaussian, Gamma and Beta integrals, which have no elementary antiderivative."""

from math import comb, prod

import sympy as sp

from derive.analysis.arithmetic import MINUS_INFINITY, minus, negated, over, plus, power, put, times
from derive.analysis.context import Context, Stuck
from derive.analysis.finder import HIGHEST_POWER, Finder, Form, asking, form, forms, tidy
from derive.analysis.regularity import is_whole
from derive.build import num, op
from derive.terms import INFINITY, ONE, REALS, ZERO, Bind, Const, Domain, Term, Var

TWO = num(2)
Entry = tuple[str, Term, Term]  # the name of the result, the integrand as the table has it, and the value


def standard_integral(context: Context, integral: Bind) -> Term:
    ends = integral.low, integral.high
    if ends not in TABLE:
        raise Stuck
    domain, entry = TABLE[ends]
    inside, x = context.binding(integral.symbol.name, domain)
    integrand, finder = put(integral.body, integral.symbol, Var(x)), Finder(x)
    with asking():
        expression = sp.expand_log(finder.expression(integrand), force=True)
        whole = form(expression, finder.x)
        parts = [whole] if entry is _beta else forms(expression, finder.x)
    if all(part.exponent == 0 for part in parts) and entry is not _beta:
        raise Stuck
    terms, values = [], []
    for part in parts:
        rule, core, value = entry(context, finder, part)
        scale = finder.term(part.scale)
        terms.append(times(scale, core))
        values.append(
            times(scale, context.note(rule, Bind("integral", x, core, *ends), tidy(context, value)))
        )
    inside.confirm("write in standard form", integrand, plus(*terms))
    return plus(*values)


def _gaussian(context: Context, finder: Finder, part: Form) -> Entry:
    """x^n exp(c - (x - mean)^2 / (2 variance)), after completing the square."""
    with asking():
        coefficients = sp.Poly(part.exponent, finder.x).all_coeffs()
    natural = part.degree.is_Integer and 0 <= part.degree <= HIGHEST_POWER
    if len(coefficients) != 3 or not natural or (part.ratio, part.rest) != (1, 1):
        raise Stuck
    a, b, c = coefficients
    context.require(op("gt", finder.term(sp.factor(-a)), ZERO))
    found = -b / (2 * a), -1 / (2 * a), c - b**2 / (4 * a)
    mean, variance, peak = (finder.term(sp.factor(value)) for value in found)
    context.check(op("gt", variance, ZERO))
    x, n = Var(finder.symbol), int(part.degree)
    exponent = finder.term(part.exponent)
    square = minus(peak, over(power(minus(x, mean), TWO), times(TWO, variance)))
    context.confirm("complete the square", exponent, square)
    # The central moment of even order j is (j - 1)!! variance^(j / 2).
    moment = plus(
        *(
            times(
                num(comb(n, j) * prod(range(1, j, 2))), power(mean, num(n - j)), power(variance, num(j // 2))
            )
            for j in range(0, n + 1, 2)
        )
    )
    value = times(op("sqrt", times(TWO, Const("pi"), variance)), op("exp", peak), moment)
    return "Gaussian integral", times(power(x, num(n)), op("exp", exponent)), value


def _gamma(context: Context, finder: Finder, part: Form) -> Entry:
    """x^p exp(c - rate x^q), by the substitution u = rate x^q."""
    constant, moving = sp.expand(part.exponent).as_independent(finder.x, as_Add=True)
    inner = form(sp.factor(moving), finder.x)
    if (part.ratio, part.rest, inner.ratio, inner.exponent, inner.rest) != (1, 1, 1, 0, 1):
        raise Stuck
    p, q, rate, c, shape = map(
        finder.term, (part.degree, inner.degree, -inner.scale, constant, (part.degree + 1) / inner.degree)
    )
    if not (sign := context.sign(q)):
        raise Stuck
    context.require(op("gt", rate, ZERO), op("gt", finder.term(sign * (part.degree + 1)), ZERO))
    context.check(op("eq", times(shape, q), plus(p, ONE)))
    x = Var(finder.symbol)
    core = times(power(x, p), op("exp", plus(c, negated(times(rate, power(x, q))))))
    return (
        "Gamma integral",
        core,
        over(times(op("exp", c), _gamma_of(context, shape)), times(num(sign), q, power(rate, shape))),
    )


def _beta(context: Context, finder: Finder, part: Form) -> Entry:
    """x^(a - 1) (1 - x)^(b - 1)."""
    base, raised = sp.powsimp(part.rest).as_base_exp()
    if base != 1 - finder.x or raised.has(finder.x) or (part.ratio, part.exponent) != (1, 0):
        raise Stuck
    a, b = finder.term(part.degree + 1), finder.term(raised + 1)
    context.require(op("gt", a, ZERO), op("gt", b, ZERO))
    x = Var(finder.symbol)
    core = times(power(x, tidy(context, minus(a, ONE))), power(minus(ONE, x), tidy(context, minus(b, ONE))))
    gammas = [_gamma_of(context, value) for value in (a, b, plus(a, b))]
    return "Beta integral", core, over(times(*gammas[:2]), gammas[2])


def _gamma_of(context: Context, value: Term) -> Term:
    """Gamma of a positive value, in the elementary terms that it has at integers and halves."""
    if is_whole(value := tidy(context, value)):
        return op("factorial", tidy(context, minus(value, ONE)))
    for whole in range(HIGHEST_POWER):
        if value == num(whole + ONE.value / 2):
            return times(num(prod(range(1, 2 * whole, 2)) * ONE.value / 2**whole), op("sqrt", Const("pi")))
    return op("gamma", value)


TABLE = {
    (MINUS_INFINITY, INFINITY): (REALS, _gaussian),
    (ZERO, INFINITY): (Domain(low=ZERO, low_open=True), _gamma),
    (ZERO, ONE): (Domain(low=ZERO, high=ONE, low_open=True, high_open=True), _beta),
}
