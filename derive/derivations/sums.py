"""Closed forms of sums, series and integrals, and limits, with the conditions under which they hold."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from derive.analysis import is_limit
from derive.analysis.arithmetic import put
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.finder import tidy
from derive.analysis.reduction import assume_defined, essential_needs, evaluated
from derive.analysis.series import closed_sum
from derive.build import infinite_sign
from derive.derivations.result import Derivation, DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expression
from derive.problem import Fact
from derive.symbolic.vectors import MatrixSum
from derive.terms import Bind, Domain, Op, Term, Var
from derive.walk import map_children


@explained
def closed_form(formula: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """The formula with its sums, series and integrals carried out."""
    formula = expression(formula)
    sheet = Worksheet("Closed form", formula, assume=assume)

    def closed(part: sp.Expr) -> sp.Expr:
        if not part.has(sp.Sum, MatrixSum, sp.Integral):
            return part
        if not isinstance(part, sp.Sum | MatrixSum | sp.Integral):
            return part.func(*map(closed, part.args))
        if part.function.has(sp.binomial) and isinstance(part, sp.Sum) and len(part.limits) == 1:
            return _binomial_sum(sheet, part)
        binder = sheet.term(part)
        return _analysed(sheet, binder, evaluated if is_limit(binder) else _finite_sum)

    rough = closed(formula)
    result = rough if rough.is_Matrix else min(rough, sp.powsimp(rough), key=sp.count_ops)
    if result != rough:
        sheet.confirm("simplify", sheet.relation("eq", rough, result))
    sheet.write("so", f"{sheet.latex(formula)} = {sheet.latex(result)}")
    return sheet.finish(result)


@explained
def limit(
    formula: sp.Expr, variable: sp.Symbol, point: sp.Expr = sp.oo, side: str = "+-", assume: Assumptions = ()
) -> Derivation:
    """The limit at `point`, from the `side` "+" or "-" or from both. An integer variable stays one."""
    if side not in ("+", "-", "+-"):
        raise DerivationError(f"side must be '+', '-' or '+-', not {side!r}")
    if not isinstance(variable, sp.Symbol):
        raise DerivationError(f"expected a symbol as the variable, not {variable!r}")
    formula, point = expression(formula), expression(point)
    sheet = Worksheet("Limit", formula, assume=assume)
    whole = sp.Limit(formula, variable, point, side)
    return sheet.finish(_analysed(sheet, sheet.term(whole), evaluated))


def _finite_sum(context: Context, total: Bind) -> Term:
    inside, index = context.binding(total.symbol.name, Domain(True, total.low, total.high))

    def inner_sums_closed(part: Term) -> Term:
        if isinstance(part, Bind) and part.kind == "sum":
            return _finite_sum(inside, part)
        return map_children(part, inner_sums_closed) if isinstance(part, Op) else part

    body = inner_sums_closed(put(total.body, total.symbol, Var(index)))
    rough = closed_sum(context, replace(total, symbol=index, body=body))
    return context.note("sum", total, tidy(context, rough))


def _analysed(sheet: Worksheet, binder: Term, rule: Callable[[Context, Bind], Term]) -> sp.Expr:
    assert isinstance(binder, Bind)
    context = Context(tuple(map(Fact, sheet.facts)))
    try:
        assume_defined(context, binder)
        value = rule(context, binder)
    except Stuck:
        real = binder.kind == "limit" and infinite_sign(binder.high) and not binder.symbol.domain.integer
        hint = "; for a sequence, declare the variable with integer=True" if real else ""
        raise DerivationError(f"found no value of {sheet.latex(binder)} that could be proved{hint}") from None
    except Diverges as reason:
        raise DerivationError(str(reason)) from None
    for need in essential_needs(context):
        sheet.require(need)
    for line in context.record.lines:
        sheet.lines += [*line.because, line] if is_limit(binder) else [line]
    return infinite_sign(value) * sp.oo if infinite_sign(value) else sheet.sympy(value)


def _binomial_sum(sheet: Worksheet, total: sp.Sum) -> sp.Expr:
    """Bring the sum to a whole row of Pascal's triangle, and sum that."""
    ((i, low, high),) = total.limits
    rows = [part.args[0] for part in sp.ordered(total.function.atoms(sp.binomial)) if part.args[1] == i]
    if not rows:
        raise DerivationError(f"found no closed form for {total}")
    n = rows[0]
    whole = sp.Sum(total.function, (i, 0, n))
    share = sp.S.One
    if (low, high) != (0, n):
        if sheet.holds(sp.And(low <= 0, high >= n)):
            rule = "the terms outside the row vanish"
        elif low == 0 and sheet.holds(sheet.relation("eq", 2 * high + 1, n)):
            rule, share = "the row is symmetric", sp.S.Half
        else:
            raise DerivationError(
                f"found no closed form for {total}: it covers neither a row nor half of one"
            )
        sheet.confirm(rule, sheet.relation("eq", total, share * whole))
    value = _row_sum(total.function, i, n)
    sheet.confirm("binomial theorem", sheet.relation("eq", whole, value))
    return share * value


def _row_sum(summand: sp.Expr, i: sp.Symbol, n: sp.Expr) -> sp.Expr:
    """The sum of binomial(n, i) x^i y^(n - i), or of that times a polynomial in i."""
    x = y = weight = sp.S.One
    for factor in sp.Mul.make_args(summand / sp.binomial(n, i)):
        base, exponent = factor.as_base_exp()
        if exponent == i:
            x *= base
        elif exponent == n - i:
            y *= base
        else:
            weight *= factor
    if not weight.is_polynomial(i):
        raise DerivationError(f"found no closed form for the sum of {summand}")
    # In Newton's expansion of the weight, binomial(i, j) sums to binomial(n, j) x^j (x + y)^(n - j).
    value, order = sp.S.Zero, 0
    while weight != 0:
        value += weight.subs(i, 0) * sp.ff(n, order) / sp.factorial(order) * x**order * (x + y) ** (n - order)
        weight, order = sp.expand(weight.subs(i, i + 1) - weight), order + 1
    return value
