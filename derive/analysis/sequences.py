"""Write out the sequences that the hypotheses give by a formula or by a first-order linear recurrence."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from derive.analysis.arithmetic import (
    contracts,
    depends,
    differs_from_one,
    minus,
    over,
    plus,
    power,
    put,
    times,
)
from derive.analysis.context import Context, Stuck
from derive.analysis.finder import asking, tidy
from derive.build import num, op, zero_like
from derive.symbolic import FromSympy, ToSympy
from derive.symbolic.calculus import differentiate
from derive.symbolic.expansion import expand
from derive.terms import ONE, SCALAR, Bind, Domain, Num, Op, Symbol, Term, Var
from derive.unfold import unfold
from derive.walk import map_children, subterms


def written_out(context: Context, term: Term, x: Symbol, pending: tuple[Symbol, ...] = ()) -> Term:
    """The term with a closed form for each member of a sequence whose index moves with x, if one is found."""
    match term:
        case Var(symbol, (index,), ()) if depends(index, x) and symbol not in pending:
            for statement in _statements(context, symbol):
                if value := context.attempt(_member, context, term, statement, (*pending, symbol)):
                    return value
        case Op():
            return map_children(term, lambda part: written_out(context, part, x, pending))
    return term


def _statements(context: Context, sequence: Symbol) -> Iterator[Bind]:
    """The facts of the form `a member of the sequence = ..., for all t`."""
    facts = subterms(*(fact.statement for fact in context.facts()))
    for whole in (fact for fact in facts if isinstance(fact, Bind) and fact.kind == "forall"):
        for part in subterms(whole.body):
            match part:
                case Op("eq", (Var(symbol, (_,)), _)) if symbol is sequence:
                    yield replace(whole, body=part)


def _member(context: Context, member: Var, statement: Bind, pending: tuple[Symbol, ...]) -> Term:
    """The statement only suggests a closed form. What is used of it is proved from the hypotheses."""
    sequence, (first, last) = member.symbol, member.symbol.ranges[0]
    if last is not None or not isinstance(first, Num):
        raise Stuck

    def starting_at(start: Term) -> Term:
        inside, t = context.binding(statement.symbol.name, Domain(integer=True, low=start))
        following = written_out(inside, _formula(statement, plus(Var(t), ONE)), t, pending)
        if any(isinstance(part, Var) and part.symbol is sequence for part in subterms(following)):
            closed = _solved(inside, sequence, t, start, following)
        else:
            closed = written_out(inside, _formula(statement, Var(t)), t, pending)
            inside.confirm("hypothesis", Var(sequence, (Var(t),)), closed)
        context.check(op("ge", member.indices[0], start))
        return put(closed, t, member.indices[0])

    return context.attempt(starting_at, first) or starting_at(plus(first, ONE))


def _formula(statement: Bind, index: Term) -> Term:
    """The right side of the statement, where its left side is the member with this index."""
    assert isinstance(statement.body, Op) and isinstance(statement.body.args[0], Var)
    (position,), right = statement.body.args[0].indices, statement.body.args[1]
    shift = put(position, statement.symbol, num(0))
    return unfold(right, {statement.symbol: minus(index, shift)}, guarded=False)


def _solved(context: Context, sequence: Symbol, t: Symbol, start: Term, following: Term) -> Term:
    current, first = Var(sequence, (Var(t),)), Var(sequence, (start,))
    ratio, drift = _affine_parts(following, current)
    if depends(ratio, t) or depends(drift, t):
        raise Stuck
    context.confirm("the recurrence", Var(sequence, (plus(Var(t), ONE),)), plus(times(ratio, current), drift))
    decay = power(ratio, minus(Var(t), start))
    if context.sign(drift) == 0:
        closed = times(decay, first)
    elif context.holds(op("eq", ratio, ONE)):
        closed = plus(first, times(minus(Var(t), start), drift))
    else:
        if not context.holds(differs_from_one(ratio)):
            context.require(contracts(ratio))
        fixed_point = tidy(context, over(drift, minus(ONE, ratio)))
        closed = plus(fixed_point, times(decay, minus(first, fixed_point)))
    following_closed = put(closed, t, plus(Var(t), ONE))
    context.confirm("base case", put(closed, t, start), first)
    context.confirm("induction step", following_closed, plus(times(ratio, closed), drift))
    return context.note("solve the recurrence, by induction", current, closed)


def _affine_parts(term: Term, member: Var) -> tuple[Term, Term]:
    """The scalar r and the c for which the term seems to be r * member + c."""
    to_sympy = ToSympy()
    with asking():
        expression, unknown = to_sympy(term).doit(), to_sympy(member)
        slope = differentiate(expression, unknown)
        if member.shape != SCALAR:
            slope, unit = slope.as_coeff_mmul()
            if not unit.doit().is_Identity:
                raise Stuck
        back = FromSympy(known=to_sympy.symbols)
        drift = expand(expression - slope * unknown)
        return back(sp.S.One * slope), back(drift) if drift != 0 else zero_like(member)
