"""The optimum of a smooth function of one number, where its derivative changes sign at most once."""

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
    """It is at an end, or at a stationary point that SymPy proposes. The prover confirms the slopes."""
    inside, x = context.strict().binding(extremum.symbol.name, extremum.symbol.domain)
    bounds = [put(bound, extremum.symbol, Var(x)) for bound in _bounds(extremum)]
    inside, objective = inside.given(*bounds), put(extremum.body, extremum.symbol, Var(x))
    inside.check(*regular_where(objective, x, 1))
    inside.check_defined(objective)
    finder = Finder(x)
    with asking():
        roots = sp.solve(finder.expression(objective).diff(finder.x), finder.x, simplify=False)

    closed = [bound for bound in bounds if isinstance(bound, Op) and bound.name in ("le", "ge")]
    ends = [side for bound in closed for side in bound.args if side != Var(x)]
    interior = inside.given(*(op(bound.name[0] + "t", *bound.args) for bound in closed))

    def confirmed(proposed: sp.Expr | Term) -> Term:
        point = proposed if isinstance(proposed, Term) else finder.term(proposed)
        context.check_defined(point)
        context.check(*(put(bound, x, point) for bound in bounds))
        before, after = ("lt", "gt") if extremum.kind.endswith("min") else ("gt", "lt")
        for side, sign in (("lt", before), ("gt", after)):
            interior.given(op(side, Var(x), point)).check(op(sign, Derivative(objective, Var(x)), ZERO))
        return point

    point = context.first(tuple(partial(confirmed, each) for each in (*roots, *ends)))
    value = point if extremum.kind.startswith("arg") else tidy(context, put(objective, x, point))
    reason = "the derivative keeps its sign" if point in ends else "the derivative changes sign once"
    return context.note(reason, extremum, value)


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
