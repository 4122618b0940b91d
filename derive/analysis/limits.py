"""The algebra of limits: the limit of an operation from the limits of its operands."""

from collections.abc import Callable
from dataclasses import replace

from derive.analysis import is_limit
from derive.analysis.approach import Approach, Rule, neighbourhood
from derive.analysis.arithmetic import (
    MINUS_INFINITY,
    contracts,
    depends,
    differs_from_one,
    infinity,
    minus,
    negated,
    over,
    plus,
    put,
    times,
)
from derive.analysis.context import Context, Stuck
from derive.analysis.piecewise import chosen_branch
from derive.analysis.regularity import CONTINUOUS, PARTS, interior, is_whole, regular_where
from derive.build import infinite_sign, num, op, zero_like
from derive.terms import INFINITY, ONE, SCALAR, ZERO, At, Bind, Const, Domain, Num, Op, Symbol, Term, Var
from derive.walk import children

HALF_PI = over(Const("pi"), num(2))
AT_INFINITY: dict[str, tuple[Term | None, Term]] = {
    "neg": (INFINITY, MINUS_INFINITY),
    "exp": (ZERO, INFINITY),
    "log": (None, INFINITY),
    "sqrt": (None, INFINITY),
    "factorial": (None, INFINITY),
    "abs": (INFINITY, INFINITY),
    "arctan": (negated(HALF_PI), HALF_PI),
    "erf": (num(-1), ONE),
}
AT_ZERO = {"log": ("gt", MINUS_INFINITY), "sqrt": ("ge", ZERO)}


def by_operands(approach: Approach, term: Term) -> Term:
    if isinstance(term, Op) and term.name in RULES:
        return RULES[term.name](approach, term)
    if isinstance(term, Op):
        return _function(approach, term)
    if isinstance(term, Bind):
        return _termwise(approach, term)
    if isinstance(term, Var) and not any(depends(index, approach.x) for index in term.indices):
        if not term.symbol.properties & {"smooth", "convex"}:
            raise Stuck
        return replace(term, arguments=_finite(approach.strict(), term.arguments))
    return _smooth(approach, term)


def one_sided(context: Context, x: Symbol, body: Term, point: Term, side: int, fallback: Rule) -> Term:
    """The limit as x tends to the point from one side. An infinite point has only one."""
    context, near = neighbourhood(context, x, point, side)
    mirrored = point == MINUS_INFINITY
    body = put(body, x, negated(Var(near)) if mirrored else Var(near))
    return Approach(context, near, INFINITY if mirrored else point, by_operands, fallback).limit(body)


def _finite(approach: Approach, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    values = tuple(map(approach.limit, terms))
    if any(map(infinite_sign, values)):
        raise Stuck
    return values


def _smooth(approach: Approach, term: Term) -> Term:
    """A derivative, which is continuous where what it differentiates is smooth."""
    x, point = approach.x, approach.point
    if infinite_sign(point):
        raise Stuck
    free = Symbol(x.name)
    moved = put(term, x, Var(free))
    approach.context.check(*(put(condition, free, point) for condition in regular_where(moved, free, 0)))
    return At(moved, free, point)


def _termwise(approach: Approach, term: Bind) -> Term:
    if term.kind not in ("sum", "product") or is_limit(term):
        raise Stuck
    if any(depends(part, approach.x) for part in children(term)[:-1]):
        raise Stuck
    context, index = approach.context.binding(term.symbol.name, Domain(True, term.low, term.high))
    (value,) = _finite(replace(approach, context=context), (put(term.body, term.symbol, Var(index)),))
    return replace(
        term, symbol=index, body=value, where=term.where and put(term.where, term.symbol, Var(index))
    )


def _function(approach: Approach, term: Op) -> Term:
    if term.name in PARTS and any(depends(index, approach.x) for index in term.args[1:]):
        raise Stuck
    squashes = term.name in ("exp", "sin", "cos", "arctan", "erf", "max", "min")
    values = tuple(map((approach.strict() if squashes else approach).limit, term.args))
    if any(map(infinite_sign, values)):
        return _at_infinity(term.name, values)
    result = replace(term, args=values)
    if term.name in CONTINUOUS and approach.context.holds(interior(result, True)):
        return result
    if term.name == "sqrt" and term.shape == SCALAR and approach.context.sign(values[0]) is None:
        approach.context.check(op("ge", term.args[0], ZERO))
        return result
    if term.name not in AT_ZERO or term.shape != SCALAR or approach.context.sign(values[0]) != 0:
        raise Stuck
    relation, value = AT_ZERO[term.name]
    if not approach.eventually(op(relation, term.args[0], ZERO)):
        raise Stuck
    return value


def _at_infinity(name: str, values: tuple[Term, ...]) -> Term:
    if name in ("max", "min"):
        winner = INFINITY if name == "max" else MINUS_INFINITY
        rest = [value for value in values if not infinite_sign(value)]
        return winner if winner in values else op(name, *rest) if len(rest) > 1 else (rest or values)[0]
    if name not in AT_INFINITY or (value := AT_INFINITY[name][values[0] == INFINITY]) is None:
        raise Stuck
    return value


def _sum(approach: Approach, term: Op) -> Term:
    values = [approach.limit(arg) for arg in term.args]
    signs = {infinite_sign(value) for value in values} - {0}
    if len(signs) > 1:
        raise Stuck
    return infinity(signs.pop()) if signs else plus(*values)


def _is_bounded(approach: Approach, term: Term) -> bool:
    match term:
        case Op("sin" | "cos", (argument,)):
            return all(map(approach.eventually, approach.context.undefined_unless(argument)))
        case Op("pow", (base, exponent)) if base in (num(-1), op("neg", ONE)):
            return is_whole(exponent)
    return False


def _scaled_infinity(approach: Approach, *values: Term) -> Term:
    signs = [approach.sign_of(value) for value in values if value.shape == SCALAR]
    if len(signs) < len(values) or not all(signs):
        raise Stuck
    return infinity(1 if signs.count(-1) % 2 == 0 else -1)


def _product(approach: Approach, term: Op) -> Term:
    for factor, other in (term.args, term.args[::-1]):
        if _is_bounded(approach, factor) and approach.sign_of(approach.strict().limit(other)) == 0:
            return approach.context.note("squeeze theorem", approach.written(term), zero_like(term))
    fixed = not all(depends(arg, approach.x) for arg in term.args)
    values = [(approach if fixed else approach.strict()).limit(arg) for arg in term.args]
    return _scaled_infinity(approach, *values) if any(map(infinite_sign, values)) else times(*values)


def _quotient(approach: Approach, term: Op) -> Term:
    top, bottom = term.args
    if depends(bottom, approach.x):
        approach = approach.strict()
    below = approach.limit(bottom)
    if infinite_sign(below) and _is_bounded(approach, top):
        return approach.context.note("squeeze theorem", approach.written(term), ZERO)
    above = approach.limit(top)
    if infinite_sign(below):
        if infinite_sign(above):
            raise Stuck
        return zero_like(term)
    if approach.context.holds(op("ne", below, ZERO)):
        return _scaled_infinity(approach, above, below) if infinite_sign(above) else over(above, below)
    if approach.context.sign(below) == 0 and approach.sign_of(above):
        return _scaled_infinity(approach, above, num(approach.sign_nearby(bottom) or 0))
    raise Stuck


def _power(approach: Approach, term: Op) -> Term:
    base, exponent = term.args
    if not depends(exponent, approach.x):
        return _fixed_power(approach, term)
    if base.shape != SCALAR:
        raise Stuck
    strict, context = approach.strict(), approach.context
    bottom, top = strict.limit(base), strict.limit(exponent)
    if top == INFINITY and not depends(base, approach.x):
        return context.note(
            "limit of a geometric sequence", approach.written(term), _geometric(context, term)
        )
    if infinite_sign(top) and not infinite_sign(bottom) and context.holds(op("eq", bottom, ONE)):
        value = strict.limit(op("exp", times(exponent, minus(base, ONE))))
        return context.note("the limit that defines e", approach.written(term), value)
    return strict.limit(op("exp", times(exponent, op("log", base))))


def _geometric(context: Context, term: Op) -> Term:
    ratio, exponent = term.args
    if context.holds(op("gt", ratio, ONE)):
        return INFINITY
    if not is_whole(exponent):
        context.check(op("ge", ratio, ZERO))
    if context.holds(differs_from_one(ratio)):
        context.require(contracts(ratio))
        return ZERO
    context.require(op("gt", ratio, num(-1)), op("le", ratio, ONE))
    return op("indicator", op("eq", ratio, ONE))


def _fixed_power(approach: Approach, term: Op) -> Term:
    base, exponent = term.args
    context = approach.context
    value = (approach if context.sign(exponent) == 1 else approach.strict()).limit(base)
    if value == INFINITY:
        if (sign := context.sign(exponent)) is None and context.holds(op("ne", exponent, ZERO)):
            context.require(op("lt", exponent, ZERO))
            sign = -1
        return _by_sign(sign, ZERO, INFINITY)
    if value == MINUS_INFINITY:
        if not (isinstance(exponent, Num) and is_whole(exponent)):
            raise Stuck
        return _by_sign(context.sign(exponent), ZERO, infinity(-1 if exponent.value % 2 else 1))
    result = op("pow", value, exponent)
    if context.holds(interior(result, True)):
        return result
    if base.shape == SCALAR and context.sign(value) == 0 and approach.sign_nearby(base) == 1:
        return _by_sign(context.sign(exponent), INFINITY, ZERO)
    raise Stuck


def _by_sign(exponent: int | None, if_negative: Term, if_positive: Term) -> Term:
    if exponent is None:
        raise Stuck
    return ONE if exponent == 0 else if_positive if exponent > 0 else if_negative


def _branch(approach: Approach, term: Op) -> Term:
    """The limit of the branch that is taken all along the approach."""
    return approach.limit(chosen_branch(term, approach.eventually))


RULES: dict[str, Callable[[Approach, Op], Term]] = {
    "add": _sum,
    "mul": _product,
    "div": _quotient,
    "pow": _power,
    **dict.fromkeys(("cases", "indicator", "sign"), _branch),
}
