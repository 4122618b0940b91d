"""Limits on which the algebra of limits is silent: 0/0, infinity minus infinity and their kin."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy as sp

from derive.analysis.approach import Approach, neighbourhood
from derive.analysis.arithmetic import contracts, depends, differs_from_one, over, plus, put, times
from derive.analysis.context import Stuck
from derive.analysis.finder import Finder, Form, asking, forms, summands
from derive.analysis.piecewise import resolved
from derive.analysis.regularity import regular_where
from derive.build import infinite_sign, op
from derive.terms import INFINITY, ONE, ZERO, Derivative, Op, Symbol, Term, Var

Rewriting = Callable[[sp.Expr, sp.Symbol], Iterator[sp.Expr]]


def indeterminate(approach: Approach, term: Term) -> Term:
    rules = (_in_one_piece, _decay, _rewritten, _lhopital, _lhopital_rearranged)
    return approach.context.first(rules, approach, term)


def _in_one_piece(approach: Approach, term: Term) -> Term:
    if (piece := resolved(approach.context, term, approach.eventually)) == term:
        raise Stuck
    return approach.limit(piece)


def _decay(approach: Approach, term: Term) -> Term:
    """Geometric decay, an exponential and a factorial each beat every power."""
    if approach.point != INFINITY:
        raise Stuck
    finder = Finder(approach.x)
    expression = finder.expression(term)
    parts = forms(expression, finder.x)
    divisor, _ = sp.factor_terms(sp.denom(sp.together(expression))).as_independent(finder.x, as_Add=False)
    approach.context.require(op("ne", finder.term(divisor), ZERO))
    moving = [part for part in parts if not part.is_constant]
    if not moving:
        raise Stuck
    for part in moving:
        _check_decays(approach, finder, part)
    constant = plus(*(finder.term(part.scale) for part in parts if part.is_constant))
    whole = plus(*(times(finder.term(part.scale), part.core(finder)) for part in parts))
    approach.context.confirm("algebra", term, whole, approach.eventually)
    return approach.context.note("exponential decay beats every power", approach.written(whole), constant)


def _check_decays(approach: Approach, finder: Finder, part: Form) -> None:
    context, ratio = approach.context, finder.term(part.ratio)
    if part.rest == 1 / sp.factorial(finder.x) and part.exponent == 0:
        return
    if part.rest != 1 or part.exponent == 0 and part.ratio == 1:
        raise Stuck
    if part.exponent == 0:
        # Without a growing factor, a ratio of 1 converges too, and the condition would ask too much.
        if not (part.degree.is_positive or context.holds(differs_from_one(ratio))):
            raise Stuck
        context.require(contracts(ratio))
        return
    context.check(op("le", op("abs", ratio), ONE))
    rate = finder.term(sp.expand(part.exponent / finder.x))
    context.confirm("algebra", finder.term(part.exponent), times(rate, Var(approach.x)), approach.eventually)
    if approach.sign_of(approach.strict().limit(rate)) != -1:
        raise Stuck


def _cancelled(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    yield sp.powsimp(sp.factor(expression) if expression.is_rational_function(x) else expression, force=True)


def _divided_through(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    """Divide above and below by each term of the denominator, in the hope that it is the dominant one."""
    top, bottom = (summands(part, x) for part in expression.as_numer_denom())
    scales = [part.as_independent(x, as_Add=False)[1] for part in (bottom if len(bottom) > 1 else top)]
    if all(scale.is_polynomial(x) for scale in scales):
        scales = [max(scales, key=lambda scale: sp.degree(scale, x))]
    for scale in scales if len(top) + len(bottom) > 2 else []:
        above, below = (sp.Add(*(_divided(part, scale) for part in side)) for side in (top, bottom))
        yield above / below if len(bottom) > 1 else sp.Mul(sp.powsimp(scale / bottom[0]), above)


def _divided(part: sp.Expr, scale: sp.Expr) -> sp.Expr:
    if part.is_Pow and part.exp == sp.S.Half:
        return sp.sqrt(sp.expand(part.base / scale**2))
    return sp.powsimp(part / scale, force=True)


def _logarithms_combined(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    if expression.is_Add and expression.has(sp.log):
        yield sp.log(sp.Mul(*map(sp.exp, expression.args)), evaluate=False)


def _conjugated(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    for factor in sp.Mul.make_args(expression):
        if _roots(factor, x) and factor.is_Add and len(factor.args) == 2:
            first, second = factor.args
            yield expression / factor * sp.expand(first**2 - second**2) / (first - second)


def _roots_cleared(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    """Take the denominators out of each root, as x sqrt(1 + 1/x^2) is sqrt(x^2 + 1)."""
    halves = {root: sp.fraction(sp.together(root.base)) for root in _roots(expression, x)}
    cleared = {
        root: sp.sqrt(top) / sp.sqrt(bottom) for root, (top, bottom) in halves.items() if bottom.has(x)
    }
    if cleared:
        yield sp.expand_mul(expression.xreplace(cleared))


def _largest_taken_out(expression: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    """Take x out of each root, or an exponential out of a logarithm."""
    if roots := _roots(expression, x):
        yield sp.expand_mul(expression.xreplace({r: x * sp.sqrt(sp.expand(r.base / x**2)) for r in roots}))
    for logarithm in expression.atoms(sp.log):
        parts = sp.Add.make_args(logarithm.args[0])
        scaled = [part.as_coeff_Mul() for part in parts]
        if len(parts) > 2 or not all(isinstance(growth, sp.exp) for _, growth in scaled):
            continue
        for power in (growth.args[0] for _, growth in scaled):
            rest = sp.Add(*(scale * sp.exp(sp.factor(growth.args[0] - power)) for scale, growth in scaled))
            yield sp.expand_mul(expression.xreplace({logarithm: power + sp.log(rest)}), deep=False)


def _roots(expression: sp.Expr, x: sp.Symbol) -> list[sp.Pow]:
    return [part for part in expression.atoms(sp.Pow) if part.exp == sp.S.Half and part.has(x)]


def _rewritten(approach: Approach, term: Term) -> Term:
    finder, context = Finder(approach.x), approach.context
    expression = finder.expression(term)

    def through(candidate: sp.Expr, depth: int) -> Term:
        if (other := finder.term(candidate)) == term:
            raise Stuck
        mark = len(context.record.lines)
        value = replace(approach.strict(), depth=min(depth, approach.depth)).limit(other)
        later, context.record.lines[mark:] = context.record.lines[mark:], []
        context.confirm("algebra", term, other, approach.eventually)
        context.record.lines += later
        return value

    rewritings: list[tuple[Rewriting, int]] = [(_cancelled, 0), (_conjugated, 1), (_logarithms_combined, 1)]
    rewritings += [(_roots_cleared, 0)]
    rewritings += [(_divided_through, 1)] * (approach.point == INFINITY)
    rewritings += [(_largest_taken_out, 0)]
    for rewriting, depth in rewritings:
        with asking():
            candidates = list(rewriting(expression, finder.x))
        for candidate in candidates:
            if (value := context.attempt(through, candidate, depth)) is not None:
                return value
    raise Stuck


def _lhopital_rearranged(approach: Approach, term: Term) -> Term:
    """Write a product or a difference as a quotient, with any logarithm on top."""
    finder = Finder(approach.x)
    with asking():
        whole = sp.together(finder.expression(term))
    top, bottom = sp.fraction(whole)
    logarithms = sp.Mul(*(factor for factor in sp.Mul.make_args(top) if factor.has(sp.log)))
    if logarithms != 1 and logarithms != top:
        top, bottom = logarithms, logarithms / whole
    elif not bottom.has(finder.x):
        powers = sp.Mul(*(factor for factor in sp.Mul.make_args(whole) if factor.is_polynomial(finder.x)))
        top, bottom = whole / powers, 1 / powers
    quotient = op("div", finder.term(top), finder.term(bottom))
    if quotient == term or not bottom.has(finder.x):
        raise Stuck
    approach.context.confirm("algebra", term, quotient, approach.eventually)
    return _lhopital(approach, quotient)


def _lhopital(approach: Approach, term: Term) -> Term:
    if not (isinstance(term, Op) and term.name == "div" and depends(term.args[1], approach.x)):
        raise Stuck
    approach = approach.strict()
    if approach.x.domain.integer:  # a limit along the reals is also the limit along the integers
        context, real = neighbourhood(approach.context, Symbol(approach.x.name), INFINITY, -1)
        return _lhopital(replace(approach, context=context, x=real), put(term, approach.x, Var(real)))
    values = [approach.limit(part) for part in term.args]
    if not all(map(infinite_sign, values)) and any(approach.sign_of(value) != 0 for value in values):
        raise Stuck
    top, bottom = (_derivative(approach, part) for part in term.args)
    if not approach.sign_nearby(bottom):
        raise Stuck
    approach.context.note("l'Hôpital's rule", approach.written(term), approach.written(over(top, bottom)))
    return approach.limit(over(top, bottom))


def _derivative(approach: Approach, term: Term) -> Term:
    x = approach.x
    if not all(map(approach.eventually, regular_where(term, x, 1))):
        raise Stuck
    slope = Derivative(term, Var(x))
    finder = Finder(x)
    if (expression := approach.context.attempt(finder.expression, term)) is None:
        return slope
    found = finder.term(sp.powsimp(expression.diff(finder.x)))
    approach.context.confirm("differentiate", slope, found, approach.eventually)
    return found
