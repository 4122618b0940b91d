"""What a named distribution says of a moment."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from chalkproof.formulas.doubts import ONLY_TWO_MOMENTS
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.laws import LAWS, Distribution
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.shapes import operation
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.templates import stated
from derive import build
from derive.analysis.conditioning import by_means, is_random
from derive.analysis.integrability import uncertain_moments
from derive.problem import Problem
from derive.terms import SCALAR, Bind, Derivative, Num, Op, Symbol, Term, Var
from derive.unfold import CannotSubstitute, unfold
from derive.walk import children, free_symbols, map_children, subterms

LINEAR = ("add", "neg", "transpose", "trace", "entry", "row", "column", "diag", "matrix", "filled")
NOT_POLYNOMIAL = 99


def moment_under_laws(state: State, name: str, arguments: Sequence[Term]) -> Term:
    """Of a named distribution the facts in force give two moments. Any other is a sum or an integral."""
    plain, laws = operation(state, name, *arguments), laws_of(state, arguments)
    if not laws:
        return plain
    moving = state.scope.dependents((*state.local, *state.plan.varied, *state.plan.guessable))
    is_moving = not moving.isdisjoint(_parameters(laws))
    try:
        arguments = [unfold(term) for term in arguments]
        is_low = _order(name, arguments) <= 2
        variable, *others = (symbol for symbol in free_symbols(*arguments) if symbol.random)
        if (is_moving or not is_low) and not others and not variable.ranges and variable.shape == SCALAR:
            return by_means(name, arguments, partial(_integrated, state, variable, laws[variable]))
    except CannotSubstitute:
        is_low = False
    if is_moving:
        raise Unreadable("a mean that varies with its distribution is read for one number only", plain.span)
    if not (is_low or state.plan.infer) and _may_diverge(plain, laws):
        raise Unreadable("a mean of several variables may not exist under their distributions", plain.span)
    if not is_low or state.plan.infer:
        state.doubts.append(ONLY_TWO_MOMENTS)
    return plain


def _may_diverge(moment: Term, laws: dict[Symbol, Distribution]) -> bool:
    """Do the notes leave it no freedom to exist, and does nothing show that it does?"""
    symbols = free_symbols(moment)
    is_fixed = all(each in laws for each in symbols if each.random or each.arguments)
    return is_fixed and bool(uncertain_moments(Problem(moment)))


def vet_held_laws(state: State, goal: Term) -> None:
    """A mean inside a definition was read for a fixed distribution, which may vary around it."""
    for term in subterms(goal) if laws_of(state, [goal]) else ():
        if not isinstance(term, Derivative | Bind):
            continue
        variable = term.variable.symbol if isinstance(term, Derivative) else term.symbol
        moving = state.scope.dependents(
            key for key, entry in state.scope.entries.items() if entry.meaning is variable
        )
        means = [part for part in subterms(unfold(term.body)) if getattr(part, "name", "") in build.MOMENTS]
        if not moving.isdisjoint(_parameters(laws_of(state, means))):
            raise Unreadable("a mean that varies with its distribution is not read inside a definition")


def _parameters(laws: dict[Symbol, Distribution]) -> set[str]:
    return {part.text for law in laws.values() for node in law.parameters for part in node.walk()}


def laws_of(state: State, terms: Sequence[Term]) -> dict[Symbol, Distribution]:
    lawful = [entry for entry in state.scope.entries.values() if entry.law]
    symbols = free_symbols(*terms) if lawful else []
    return {symbol: e.law for e in lawful for symbol in symbols if e.meaning is symbol and e.law}


def rests_on_support(state: State, goal: Term) -> bool:
    """May the goal hold only for the values that a named distribution takes, or for almost all of them?"""
    used = {law.name for law in laws_of(state, [goal]).values()} - {"bernoulli"}
    if not used or getattr(goal, "name", "") == "independent":
        return False
    is_equation, is_of_moments = getattr(goal, "name", "") == "eq", _degree(unfold(goal)) == 0
    return not (is_equation or is_of_moments if used == {"normal"} else is_equation and is_of_moments)


def passes_two_moments(scope: Scope, goals: Sequence[Term], hypotheses: Sequence[Term]) -> bool:
    """May the goal rest on more of a named distribution, by way of a hypothesis such as `Y = X^2`?"""
    lawful = {entry.meaning for entry in scope.entries.values() if entry.law}
    ties = [each for each in hypotheses if lawful and not lawful.isdisjoint(free_symbols(each))]
    ties = [each for each in ties if not any(getattr(t, "name", "") == "independent" for t in subterms(each))]
    tied = {symbol for symbol in free_symbols(*ties) if symbol.random} - lawful
    if tied.isdisjoint(free_symbols(*goals)):
        return False
    relations = (
        term for term in subterms(*map(unfold, ties)) if getattr(term, "name", "") in build.RELATIONS
    )
    degree = max([1, *(_degree(side) for relation in relations for side in children(relation))])
    unfolded = [unfold(goal) for goal in goals]
    moments = (term for term in subterms(*unfolded) if isinstance(term, Op) and term.name in build.MOMENTS)
    order = max((_order(term.name, term.args) for term in moments), default=0)
    return degree * order > 2 or any(_degree(goal) and getattr(goal, "name", "") != "eq" for goal in unfolded)


def has_high_moment(variables: set[Symbol], statements: Sequence[Term]) -> bool:
    """Is a moment of these variables taken that their means and variances may not fix?"""
    parts = subterms(*map(unfold, statements)) if variables else ()
    moments = (term for term in parts if isinstance(term, Op) and term.name in build.MOMENTS)
    return any(_order(each.name, each.args) > 2 and variables & {*free_symbols(each)} for each in moments)


def _order(name: str, arguments: Sequence[Term]) -> int:
    return sum(map(_degree, arguments)) * (2 if name == "variance" else 1)


def _degree(term: Term) -> int:
    """As a polynomial in the random variables."""
    if not is_random(term) or isinstance(term, Op) and term.name in build.MOMENTS:
        return NOT_POLYNOMIAL * any(getattr(part, "name", "") == "given" for part in children(term))
    match term:
        case Var(symbol, indices, ()) if symbol.random and not any(map(is_random, indices)):
            return 1
        case Op("mul" | "dot" | "hadamard", args):
            return sum(map(_degree, args))
        case Op("pow", (Op("norm" | "abs", (inside,)), Num(power))) if power == 2:
            return 2 * _degree(inside)
        case Op("pow", (base, Num(power))) if power.denominator == 1 and power >= 0:
            return int(power) * _degree(base)
        case Op("div", (top, bottom)) if not _degree(bottom):
            return _degree(top)
        case Op(_, args) if not any(map(_degree, args)):
            return 0
        case Op(name, args) if name in LINEAR:
            return max(map(_degree, args))
        case Bind("sum", body=body):
            return _degree(body)
    return NOT_POLYNOMIAL


def _integrated(state: State, variable: Symbol, distribution: Distribution, term: Term) -> Term:
    law = LAWS[distribution.name]
    point = Var(
        Symbol(variable.name.lower(), domain=INTEGERS) if law.discrete else Symbol(variable.name.lower())
    )
    values = (point, *(replace(state.term(node), span=None) for node in distribution.parameters))
    low, high, density = (stated(state, formula, *values) for formula in (*law.ends, law.density))

    def at_point(part: Term) -> Term:
        """A moment inside the term is a number already."""
        if isinstance(part, Op) and part.name in build.MOMENTS:
            return part
        return point if part == Var(variable) else map_children(part, at_point)

    body = build.op("mul", at_point(term), density)
    return Bind("sum" if law.discrete else "integral", point.symbol, body, low, high)
