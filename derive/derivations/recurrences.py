"""Unroll a linear recurrence in one index."""

from itertools import islice

import sympy as sp
from sympy.core.function import AppliedUndef

from derive.derivations.result import Derivation, DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expression, expressions
from derive.symbolic.calculus import differentiate
from derive.symbolic.expansion import expand, fresh_indices
from derive.symbolic.vectors import Member, head, indices, total, zero_like


@explained
def unroll(recurrence: sp.Eq, start: sp.Eq | list[sp.Eq], assume: Assumptions = ()) -> Derivation:
    """The left side of a linear recurrence such as `Eq(v[t + 1], a * v[t] + g[t])`, without earlier members.

    `start` gives the first member, or the first few for a scalar recurrence that looks further back.
    """
    recurrence, *starts = _indexed(expression(recurrence), expressions(start))
    newest = recurrence.lhs
    (position,) = indices(newest)
    if len(position.free_symbols) != 1 or not (position - (step := min(position.free_symbols))).is_Integer:
        raise DerivationError(f"the index of {newest} must be a symbol plus a number")
    known = _first_members(starts, head(newest), step)
    first, last = next(iter(known)), next(reversed(known))

    t = sp.Symbol(step.name, integer=True)  # the caller's symbol may not reach down to the start
    rule = recurrence.rhs.xreplace({step: t + 1 - (position - step)})
    sheet = Worksheet("Unroll the recurrence", recurrence, *starts, assume=assume)

    def member(index: sp.Expr) -> sp.Expr:
        return newest.xreplace({position: index})

    sheet.write("the recurrence", sheet.latex(recurrence))
    if len(known) == 1:
        closed = _first_order(rule, member(t), first, known[first])
    else:
        closed = _higher_order(rule, member(t + 1), known)
    for index, value in known.items():
        shown = f"{sheet.latex(member(index))} = {sheet.latex(value)}"
        sheet.confirm(
            "the formula meets the start", sheet.relation("eq", closed.subs(t, index), value), shown=shown
        )
    earlier = {member(t - back): closed.subs(t, t - back) for back in range(len(known))}
    step_holds = sheet.relation("eq", closed.subs(t, t + 1), rule.xreplace(earlier))
    sheet.confirm("the formula obeys the recurrence", step_holds, [t >= last])
    result = closed.subs(t, position)
    sheet.require(position >= first)
    sheet.write("by induction", f"{sheet.latex(newest)} = {sheet.latex(result)}")
    return sheet.finish(result)


def _indexed(recurrence: sp.Basic, starts: list[sp.Basic]) -> list[sp.Eq]:
    """The equations, with `v(t)` written as `v[t]`."""
    equations = [recurrence, *starts]
    if isinstance(recurrence, sp.Eq) and isinstance(recurrence.lhs, AppliedUndef):
        function, family = recurrence.lhs.func, sp.IndexedBase(recurrence.lhs.name)
        equations = [eq.replace(function, lambda *at: family[at]) for eq in equations]
    if not starts or not all(isinstance(eq, sp.Eq) and len(indices(eq.lhs)) == 1 for eq in equations):
        raise DerivationError("expected equations such as Eq(v[t + 1], a * v[t] + g[t]) and Eq(v[0], 0)")
    return equations


def _first_members(starts: list[sp.Eq], family: sp.Expr, step: sp.Symbol) -> dict[sp.Expr, sp.Expr]:
    """Their values by index, in order."""
    known = {indices(eq.lhs)[0]: eq.rhs for eq in starts}
    runs = ([first + n for n in range(len(starts))] for first in known)
    order = next((run for run in runs if set(run) == set(known)), None)
    if order is None or any(head(eq.lhs) != family or eq.has(step) for eq in starts):
        raise DerivationError(
            f"the start must give consecutive members of {family}, once each and without {step}"
        )
    return {index: known[index] for index in order}


def _first_order(rule: sp.Expr, current: sp.Expr, first: sp.Expr, initial: sp.Expr) -> sp.Expr:
    """Member t: the start decays t - first times, and the input of k steps ago decays k times."""
    (t,) = indices(current)
    factor = differentiate(rule, current)
    if factor.is_Matrix and (split := factor.as_coeff_mmul())[1].doit().is_Identity:
        factor = split[0]
    drive = expand(rule.xreplace({current: zero_like(current)}))
    if factor.is_Matrix and factor.has(t) or sp.Tuple(factor, drive).has(head(current)):
        raise DerivationError(f"{rule} is not a factor times {current} plus an input; is a start missing?")
    k, j = islice(fresh_indices(rule, initial, letters="kjl"), 2)
    if factor.has(t):
        closed = sp.Product(factor.subs(t, j), (j, first, t - 1)) * initial
        decayed = sp.Product(factor.subs(t, j), (j, k + 1, t - 1)) * drive.subs(t, k)
        return closed if drive == zero_like(drive) else closed + total(decayed, (k, first, t - 1))
    closed = factor ** (t - first) * initial
    if drive == zero_like(drive):
        return closed
    scale, moving = drive.as_coeff_mmul() if isinstance(current, Member) else (sp.S.One, drive)
    outside, inside = sp.factor_terms(scale if drive.is_Matrix else moving).as_independent(t, as_Add=False)
    summand = factor**k * (inside * moving if drive.is_Matrix else inside).subs(t, t - 1 - k)
    return closed + outside * total(summand, (k, 0, t - 1 - first))


def _higher_order(rule: sp.Expr, following: sp.Expr, known: dict[sp.Expr, sp.Expr]) -> sp.Expr:
    (t,) = indices(following)[0].free_symbols
    function = sp.Function("member")
    members = {
        part: function(*part.indices) for part in rule.atoms(sp.Indexed) if part.base == head(following)
    }
    try:
        start = {function(index): value for index, value in known.items()}
        closed = sp.rsolve(function(t + 1) - rule.xreplace(members), function(t), start)
    except (ValueError, TypeError, NotImplementedError):
        closed = None
    if closed is None:
        raise DerivationError(f"found no closed form for {following} = {rule}")
    return closed
