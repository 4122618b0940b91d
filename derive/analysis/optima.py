"""The optimum of a smooth function of one number, where its derivative changes sign just once."""

from functools import partial

import sympy as sp

from derive.analysis.arithmetic import depends, put
from derive.analysis.context import Context, Stuck
from derive.analysis.finder import Finder, asking, tidy
from derive.analysis.regularity import regular_where
from derive.build import op
from derive.terms import ZERO, Bind, Derivative, Op, Term, Var
from derive.walk import children


def optimum(context: Context, extremum: Bind) -> Term:
    """SymPy proposes the stationary point, and the prover confirms the sign of the slope on each side."""
    inside, x = context.strict().binding(extremum.symbol.name, extremum.symbol.domain)
    bounds = [put(bound, extremum.symbol, Var(x)) for bound in _bounds(extremum)]
    inside, objective = inside.given(*bounds), put(extremum.body, extremum.symbol, Var(x))
    inside.check(*regular_where(objective, x, 1))
    inside.check_defined(objective)
    finder = Finder(x)
    with asking():
        roots = sp.solve(finder.expression(objective).diff(finder.x), finder.x, simplify=False)

    def confirmed(root: sp.Expr) -> Term:
        point = finder.term(root)
        context.check_defined(point)
        context.check(*(put(bound, x, point) for bound in bounds))
        before, after = ("lt", "gt") if extremum.kind.endswith("min") else ("gt", "lt")
        for side, sign in (("lt", before), ("gt", after)):
            inside.given(op(side, Var(x), point)).check(op(sign, Derivative(objective, Var(x)), ZERO))
        return point

    point = context.first(tuple(partial(confirmed, root) for root in roots))
    value = point if extremum.kind.startswith("arg") else tidy(context, put(objective, x, point))
    return context.note("the derivative changes sign once", extremum, value)


def _bounds(extremum: Bind) -> list[Term]:
    """All that restricts the variable, if that leaves an interval."""
    x, domain, where = Var(extremum.symbol), extremum.symbol.domain, extremum.where
    stated = (
        [] if where is None else children(where) if isinstance(where, Op) and where.name == "and" else [where]
    )
    for bound in stated:
        is_order = isinstance(bound, Op) and bound.name in ("lt", "le", "gt", "ge")
        if not is_order or [side for side in children(bound) if depends(side, x.symbol)] != [x]:
            raise Stuck
    ends = (
        ("gt" if domain.low_open else "ge", domain.low),
        ("lt" if domain.high_open else "le", domain.high),
        ("ge", extremum.low),
        ("le", extremum.high),
    )
    return [*stated, *(op(name, x, end) for name, end in ends if end)]
