"""Find an antiderivative, and confirm it by differentiating."""

from functools import lru_cache

import sympy as sp

from derive.analysis.arithmetic import depends, plus, put, times
from derive.analysis.context import Context, Stuck
from derive.analysis.finder import Finder, asking
from derive.analysis.regularity import regular_where
from derive.build import op, zero_like
from derive.terms import SCALAR, ZERO, At, Derivative, Op, Symbol, Term, Var
from derive.walk import map_children, subterms

MOST_NAMES = 3


def antiderivative(inside: Context, integrand: Term, x: Symbol) -> Term:
    """A function whose derivative is the integrand, which is continuous, wherever x may be."""
    inside.check(*regular_where(integrand, x, 0))
    inside.check_defined(integrand)
    primitive = inside.first((_found_by_sympy, _by_the_chain_rule), inside, integrand, x)
    inside.check(*regular_where(primitive, x, 1))
    inside.confirm("differentiate the antiderivative", Derivative(primitive, Var(x)), integrand)
    return primitive


def _by_the_chain_rule(inside: Context, integrand: Term, x: Symbol) -> Term:
    """Guess f(p(x)) for an integrand with the derivative of f at p(x) in it, plus a multiple of x."""
    for slope in subterms(integrand):
        match slope:
            case At(Derivative(function, Var(by, ())), symbol, point) if by is symbol and depends(point, x):
                guess = put(function, by, point)
            case Derivative(function, Var(by, ())) if by is x:
                guess = function
            case _:
                continue
        rest = _without(integrand, slope)
        if guess.shape == integrand.shape == SCALAR and not depends(rest, x):
            return guess if inside.sign(rest) == 0 else plus(guess, times(Var(x), rest))
    raise Stuck


def _without(term: Term, part: Term) -> Term:
    if term == part:
        return zero_like(part)
    return map_children(term, lambda inner: _without(inner, part)) if isinstance(term, Op) else term


def _found_by_sympy(inside: Context, integrand: Term, x: Symbol) -> Term:
    finder = Finder(x)

    def real_logarithm(argument: sp.Expr) -> sp.Expr:
        return sp.log(-argument if inside.holds(op("lt", finder.term(argument), ZERO)) else argument)

    with asking():
        found = _integrated(finder.expression(integrand), finder.x)
        generic = found.replace(sp.Piecewise, lambda *pieces: _generic_piece(pieces))
        if generic.has(sp.Integral):
            raise Stuck
        return finder.term(sp.powsimp(generic.replace(sp.log, real_logarithm)))


@lru_cache(maxsize=128)
def _integrated(integrand: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Cached, since the links of a chain share their integrands."""
    scale, moving = integrand.as_independent(x, as_Add=False)
    if _is_hopeless(moving, x):
        raise Stuck
    return scale * sp.integrate(moving, x, conds="none", meijerg=False, heurisch=False)


def _is_hopeless(integrand: sp.Expr, x: sp.Symbol) -> bool:
    """SymPy spends seconds to fail on a kernel of the gamma or beta kind, or a Gaussian in many names."""
    factors = sp.Mul.make_args(integrand)
    powers = [part for part in factors if part.is_Pow and part.base.has(x) and not part.exp.is_number]
    exponents = [part.args[0] for part in factors if isinstance(part, sp.exp)]
    is_kernel = (
        len(powers) > 1
        or any(part.base == x for part in powers)
        and any(e.diff(x, 2) == 0 for e in exponents)
    )
    is_crowded = len(integrand.free_symbols) > MOST_NAMES and any(e.diff(x, 2) != 0 for e in exponents)
    return is_kernel and len({part.base for part in powers}) + len(exponents) > 1 or is_crowded


def _generic_piece(pieces: tuple[sp.Tuple, ...]) -> sp.Expr:
    return next(value for value, condition in pieces if not isinstance(condition, sp.Eq))
