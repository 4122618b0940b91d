"""Series and integrals are linear, which takes them through vectors and finite sums down to scalars."""

from collections.abc import Callable
from dataclasses import replace

from derive.analysis import is_limit
from derive.analysis.arithmetic import depends, put, times
from derive.analysis.context import Context, Diverges, Stuck
from derive.build import infinite_sign
from derive.terms import ONE, Bind, Domain, Op, Term, Var
from derive.walk import children

LINEAR = ("add", "neg", "transpose", "trace", "matrix")


def linearly(context: Context, whole: Bind, value_of: Callable[[Context, Bind], Term]) -> Term:
    """The value of a binder from its finite values on the parts of its body."""

    def part(body: Term, inside: Context = context) -> Term:
        try:
            value = value_of(inside, replace(whole, body=body))
        except Diverges:  # divergent parts can cancel
            raise Stuck from None
        if infinite_sign(value):
            raise Stuck
        return value

    def fixed(*terms: Term) -> bool:
        return not any(depends(term, whole.symbol) for term in terms)

    match body := whole.body:
        case _ if fixed(body) and body != ONE:
            context.check_defined(body)
            return times(part(ONE), body)
        case Op(name, args) if name in LINEAR:
            return replace(body, args=tuple(map(part, args)))
        case Op("mul" | "dot" | "hadamard" | "div", (left, right)) if fixed(right):
            return _defined(context, replace(body, args=(part(left), right)))
        case Op("mul" | "dot" | "hadamard", (left, right)) if fixed(left):
            return _defined(context, replace(body, args=(left, part(right))))
        case Op("mul", (left, Op("mul", (inner, right)))) if fixed(right) and left.shape == ONE.shape:
            return _defined(context, times(part(times(left, inner)), right))
        case Bind("sum", where=None) if not is_limit(body) and fixed(*children(body)[:-1]):
            inside, index = context.binding(body.symbol.name, Domain(True, body.low, body.high))
            return replace(body, symbol=index, body=part(put(body.body, body.symbol, Var(index)), inside))
    raise Stuck


def _defined(context: Context, value: Term) -> Term:
    context.check_defined(value)
    return value
