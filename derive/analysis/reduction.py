"""Walk a goal, and put the value of each limit, series and integral in its place."""

from dataclasses import replace

from derive.analysis import Reduction, has_limit, is_limit, is_smooth_optimum
from derive.analysis.approach import neighbourhood
from derive.analysis.arithmetic import depends, negated, put
from derive.analysis.context import Context, Diverges, Stuck
from derive.analysis.convergence import shown_to_converge
from derive.analysis.integrals import between
from derive.analysis.optima import optimum
from derive.analysis.piecewise import resolved
from derive.analysis.primitives import differentiated, leibniz
from derive.analysis.values import value_of
from derive.build import COMPARISONS, CONNECTIVES, MOMENTS, TRUE, infinite_sign, op
from derive.latex import latex
from derive.outcome import Line
from derive.problem import Fact, Problem
from derive.terms import INFINITY, ONE, Apply, At, Bind, Derivative, Op, Symbol, Tabulate, Term, Var
from derive.unfold import CannotSubstitute, unfold
from derive.walk import children, declaration_terms, free_symbols, map_children, subterms


def reduce_problem(problem: Problem) -> Reduction | None:
    context = Context(problem.hypotheses, problem.lemmas)
    try:
        goal = unfold_limits(_with_optima(context, problem.goal))
        if has_limit(goal):
            assume_defined(context, goal)
        goal, divergent = _goal(context, goal), ""
    except CannotSubstitute:
        return None
    except Diverges as reason:
        goal, divergent = problem.goal, str(reason)
    if not (context.record.divergent or divergent or context.record.lines):
        return None
    needs = essential_needs(context)
    reduced = replace(problem, goal=goal, hypotheses=(*problem.hypotheses, *map(Fact, needs)))
    used = tuple(label for label in dict.fromkeys(context.record.used) if label)
    parts = tuple(context.record.divergent)
    return Reduction(reduced, needs, tuple(context.record.lines), used, divergent, parts)


def _with_optima(context: Context, term: Term) -> Term:
    if isinstance(term, Apply) and any(map(is_smooth_optimum, subterms(term))):
        term = unfold(term)
    if isinstance(term, Bind) and is_smooth_optimum(term):
        return context.attempt(optimum, context, term) or term
    is_plain = isinstance(term, Op) and term.name not in MOMENTS
    return map_children(term, lambda part: _with_optima(context, part)) if is_plain else term


def convergent_parts(problem: Problem) -> list[Term]:
    context = Context(problem.hypotheses, problem.lemmas)

    def outermost(term: Term) -> list[Term]:
        return [part for arg in term.args for part in outermost(arg)] if isinstance(term, Op) else [term]

    return [
        part
        for part in outermost(problem.goal)
        if is_limit(part) and shown_to_converge(context, unfold(part))
    ]


def unfold_limits(term: Term) -> Term:
    """Write out the definitions around and inside each limit, so that no symbol there is bound twice."""
    if not has_limit(term):
        return term
    return map_children(term, unfold_limits) if isinstance(term, Op) else unfold(term)


def assume_defined(context: Context, term: Term, bound: tuple[Symbol, ...] = ()) -> None:
    """Take as needs the conditions without which a part of the term, outside any limit, is undefined."""
    if not has_limit(term) and not set(bound) & set(free_symbols(term)):
        if INFINITY not in subterms(term) and children(term):
            for need in context.undefined_unless(term):
                context.attempt(context.require, need)
    elif isinstance(term, Bind):
        for part in children(term) if is_limit(term) else ():
            assume_defined(context, part, (*bound, term.symbol))
    elif isinstance(term, Op) and term.name not in (*CONNECTIVES, "indicator"):
        is_guard = term.name == "cases" and len(term.args) == 2
        for part in term.args[1:] if is_guard else () if term.name == "cases" else term.args:
            assume_defined(context, part, bound)
        if term.name == "div" and term.args[0] != ONE:
            assume_defined(context, op("div", ONE, term.args[1]), bound)


def essential_needs(context: Context) -> tuple[Term, ...]:
    """The needs, without any that the others imply."""
    needs = context.record.needs
    for need in list(needs):
        position = needs.index(need)
        del needs[position]
        if not context.holds(need):
            needs.insert(position, need)
    return tuple(needs)


def _goal(context: Context, goal: Term) -> Term:
    """As `reduced`, but a relation that fails for want of a finite value raises `Diverges`."""
    if not (isinstance(goal, Op) and goal.name in COMPARISONS):
        return reduced(context, goal)
    if derivatives := context.attempt(differentiated, context, goal):
        return derivatives
    sides = [_side(context, side) for side in goal.args]
    signs = [infinite_sign(side) for side in sides]
    if not any(signs):
        return replace(goal, args=tuple(sides))
    if not all(
        sign or not has_limit(side) or _is_finite(context, side)
        for sign, side in zip(signs, sides, strict=True)
    ):
        return goal
    if COMPARISONS[goal.name](*signs):
        return TRUE
    for source, value in zip(goal.args, sides, strict=True):
        if has_limit(source):
            raise Diverges(f"${latex(source)}$ {_fate(value)}")
    return goal


def _fate(value: Term) -> str:
    if infinite_sign(value):
        return f"diverges to ${latex(value)}$"
    return "is finite" if has_limit(value) else f"is ${latex(value)}$"


def _is_finite(context: Context, term: Term) -> bool:
    if isinstance(term, Op) and term.name in ("abs", "norm", "neg", "add", "mul"):
        return all(not has_limit(arg) or _is_finite(context, arg) for arg in term.args)
    return shown_to_converge(context, term)


def _side(context: Context, side: Term) -> Term:
    """One side of a relation, which may be infinite as a whole or through a factor of known sign."""
    if isinstance(side, Bind) and is_limit(side):
        return context.attempt(evaluated, context, side) or side
    if isinstance(side, Op) and side.name in ("neg", "mul", "div", "add") and has_limit(side):
        parts = [_side(context, part) for part in side.args]
        infinite = [position for position, part in enumerate(parts) if infinite_sign(part)]
        if not infinite:
            return replace(side, args=tuple(parts))
        value, others = parts[infinite[0]], parts[: infinite[0]] + parts[infinite[0] + 1 :]
        if len(infinite) > 1 or any(map(has_limit, others)) or side.name == "div" and infinite == [1]:
            return side
        sign = 1 if side.name == "add" else -1 if side.name == "neg" else context.sign(others[0])
        return side if not sign else value if sign > 0 else negated(value)
    return reduced(context, side)


def evaluated(context: Context, binder: Bind) -> Term:
    """The value of a binder, from the inside out, with one line in the record that holds the rest."""
    if _moves_others(context, binder):
        raise Stuck
    lines, mark = context.record.lines, len(context.record.lines)
    inner = _inside_reduced(context, binder) if any(map(has_limit, children(binder))) else binder
    if any(map(has_limit, children(inner))):
        raise Stuck
    try:
        value = value_of(context, inner)
    except Diverges:
        context.record.divergent.append(binder)
        raise
    context.record.divergent += [binder] if infinite_sign(value) else []
    rule = {"limit": "algebra of limits", "sum": "sum the series", "integral": "integrate"}[binder.kind]
    lines[mark:] = [Line(rule, f"{latex(binder)} = {latex(value)}", tuple(dict.fromkeys(lines[mark:])))]
    return value


def _moves_others(context: Context, binder: Bind) -> bool:
    """With p = 1/n given, or w of size n, the author means p and w to change as n tends to its limit."""
    name = binder.symbol.name
    others = [symbol for symbol in free_symbols(binder.body) if symbol is not binder.symbol]
    if binder.kind == "limit" and any(symbol.name == name for symbol in others):
        return True
    free = set(free_symbols(*(fact.statement for fact in context.hypotheses)))
    ties = [
        free.intersection(free_symbols(part))
        for fact in context.hypotheses
        for part in subterms(fact.statement)
        if _is_tie(part)
    ]
    if binder.kind != "limit":  # An index of a sum often shares its name with that of a given member.
        ties = [tie for tie in ties if not any(symbol.ranges for symbol in tie)]
    moving = {symbol for symbol in free if symbol.name == name}
    while more := set().union(*(tie for tie in ties if tie & moving)) - moving:
        moving |= more
    return not moving.isdisjoint(others)


def _is_tie(term: Term) -> bool:
    """An equation, or a bound for all real values, such as makes a point a minimiser."""
    if isinstance(term, Bind):
        return term.kind == "forall" and not term.symbol.domain.integer
    return isinstance(term, Op) and term.name == "eq"


def reduced(context: Context, term: Term) -> Term:
    """The term with every finite value that can be proved put in."""
    if not has_limit(term):
        return term
    match term:
        case Bind():
            return context.attempt(_finite if is_limit(term) else _inside_reduced, context, term) or term
        case Derivative():
            return (
                context.attempt(_under_derivative, context, term)
                or context.attempt(leibniz, context, term)
                or term
            )
        case At(body, symbol, value):
            inside = replace(context, local=(*context.local, symbol))
            return At(reduced(inside, body), symbol, reduced(context, value))
        case Op("implies", (premise, conclusion)) if not has_limit(premise):
            return op("implies", premise, reduced(context.given(premise), conclusion))
        case Op("cases"):
            piece = resolved(context, term)
            if piece != term:
                return reduced(context, piece)
            context = context.strict()
        case Op("expect" | "variance" | "covariance") | Tabulate():
            return term
    return map_children(term, lambda part: reduced(context, part))


def _finite(context: Context, binder: Bind) -> Term:
    try:
        value = evaluated(context, binder)
    except Diverges:
        raise Stuck from None
    if infinite_sign(value):
        raise Stuck
    return value


def _inside_reduced(context: Context, binder: Bind) -> Bind:
    low, high = (end and reduced(context, end) for end in (binder.low, binder.high))
    symbol = binder.symbol
    if binder.kind == "limit" and high == INFINITY:
        inside, inner = neighbourhood(context, symbol, INFINITY, -1)
    elif binder.kind == "integral" and low and high and not has_limit(low) and not has_limit(high):
        ordered = infinite_sign(low) < infinite_sign(high) or context.holds(op("le", low, high))
        inside, inner = between(context, symbol, *((low, high) if ordered else (negated(INFINITY), INFINITY)))
    elif binder.kind == "integral":
        raise Stuck
    else:
        ranged = binder.kind != "limit" and (low or high)
        bounds = replace(
            symbol.domain, low=low, high=None if high == INFINITY else high, low_open=False, high_open=False
        )
        inner = replace(symbol, domain=bounds if ranged else symbol.domain)
        inside = replace(context, local=(*context.local, inner))
    where = binder.where and put(binder.where, symbol, Var(inner))
    body = reduced(inside.given(where) if where else inside, put(binder.body, symbol, Var(inner)))
    return replace(binder, low=low, high=high, body=put(body, inner, Var(symbol)))


def _under_derivative(context: Context, derivative: Derivative) -> Term:
    """The values must hold all around the variable, so only what stays true nearby may be assumed."""
    symbol = derivative.variable.symbol
    others = free_symbols(derivative.body, *(fact.statement for fact in context.facts()))
    tied = any(depends(part, symbol) for other in others for part in declaration_terms(other))
    if tied or symbol.domain.integer or symbol.domain.values or symbol.properties:
        raise Stuck
    body = reduced(replace(context, moving=(*context.moving, symbol)), derivative.body)
    if has_limit(body):
        raise Stuck
    return replace(derivative, body=body)
