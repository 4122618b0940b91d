"""Which means exist. All moments are finite, so only a pole can leave a mean without a value.

A moment generating function and a function with no formula are taken to have one, as lectures take them to.
"""

from collections.abc import Iterable
from fractions import Fraction

from derive.analysis.conditioning import conditions, is_random
from derive.build import COMPARISONS, MOMENTS, num, op
from derive.problem import Problem
from derive.prover import prove_within
from derive.terms import SCALAR, ZERO, At, Bind, Derivative, Num, Op, Term, Var
from derive.unfold import CannotSubstitute, unfold
from derive.walk import children, free_symbols, subterms

BOUNDED = ("sin", "cos", "arctan", "erf", "sign", "indicator")
FAST = ("gamma", "factorial", "binomial", "inverse")
LARGE, SMALL = num(1000), num(Fraction(1, 1000))  # bounds that are tried besides those in the notes
MOST_WORK = 3000  # of the prover, for one bound


def uncertain_moments(problem: Problem) -> list[Term]:
    """The moments in the goal that may be infinite. One that a hypothesis speaks of is not."""
    found = _moments(problem.goal)
    if not found:
        return []
    given, poles = _moments(*(fact.statement for fact in problem.hypotheses)), _Poles(problem)
    return [moment for moment in found if moment not in given and not poles.has_value(moment)]


def _moments(*terms: Term) -> list[Op]:
    return list(dict.fromkeys(t for t in subterms(*terms) if isinstance(t, Op) and _is_moment(t)))


def _is_moment(term: Term) -> bool:
    return isinstance(term, Op) and term.name in MOMENTS


class _Poles:
    """`ends` are the constants that the notes compare anything with, and so are worth trying as bounds."""

    def __init__(self, problem: Problem) -> None:
        self.hypotheses = problem.hypotheses
        parts = subterms(*(fact.statement for fact in problem.hypotheses))
        comparisons = (part for part in parts if isinstance(part, Op) and part.name in COMPARISONS)
        domains = [symbol.domain for symbol in free_symbols(problem.goal) if symbol.random]
        self.ends = _constants(
            [side for each in comparisons if each.name != "eq" and is_random(each) for side in each.args]
            + [end for domain in domains for end in (domain.low, domain.high) if end]
        )

    def has_value(self, moment: Op) -> bool:
        try:
            return all(self.is_tame(unfold(part, guarded=False)) for part in moment.args)
        except CannotSubstitute:
            return False

    def is_tame(self, term: Term) -> bool:
        """Is it free of poles in the random variables, wherever it is defined?"""
        if _takes_few_values(term) or isinstance(term, Op) and term.name in (*BOUNDED, *MOMENTS):
            return True
        return self._is_tame_by_parts(term) or isinstance(term, Op) and self._is_bounded(term)

    def _is_tame_by_parts(self, term: Term) -> bool:
        match term:
            case Var() | At() | Derivative():
                return True
            case Op("div", (top, bottom)):
                return self.is_tame(top) and self._stays_off_zero(bottom)
            case Op("exp", (power,)):
                return _is_linear(power) and self.is_tame(power) or self._is_capped(power)
            case Op("log", (inside,)):
                return self._has_tame_logarithm(inside)
            case Op("pow", (base, power)) if not is_random(base):
                return _is_linear(power) and self.is_tame(power)
            case Op("mul", (factor, Op("log", (inside,)))) if inside in _factors(factor):
                return self.is_tame(factor) and self.is_tame(inside)
            case Op("pow", (base, power)):
                if is_random(power) or not self.is_tame(base):
                    return False
                return self._proves("ge", power, ZERO) or self._stays_off_zero(base)
            case Op("cases", args):
                return all(map(self.is_tame, (*args[1::2], args[-1])))
            case Op(name) if name in FAST:
                return False
            case Bind(symbol=symbol) if not symbol.domain.integer:
                return False
        return all(map(self.is_tame, children(term)))

    def _stays_off_zero(self, term: Term) -> bool:
        """Is its reciprocal tame?"""
        match term:
            case _ if _takes_few_values(term):
                return True
            case Op("exp", (power,)) if self.is_tame(op("exp", op("neg", power))):
                return True
            case Op("sqrt" | "neg", (inside,)):
                return self._stays_off_zero(inside)
            case Op("pow", (base, Num(power))):
                return self._stays_off_zero(base) if power > 0 else self.is_tame(base)
            case Op("mul", factors) if all(factor.shape == SCALAR for factor in factors):
                return all(map(self._stays_off_zero, factors))
        floors = (SMALL, *self.ends, *_constants(children(term)))
        return any(self._proves("gt", low, ZERO) and self._proves("ge", term, low) for low in floors)

    def _has_tame_logarithm(self, term: Term) -> bool:
        match term:
            case Op("exp", (power,)):
                return self.is_tame(power)
            case Op("pow", (base, power)) if not is_random(base):
                return self.is_tame(power)
            case Op("mul" | "div" | "sqrt", parts) if all(map(self._has_tame_logarithm, parts)):
                return True
            case Op("add", parts) if all(self._proves("gt", part, ZERO) for part in parts):
                if all(map(self._has_tame_logarithm, parts)):
                    return True
            case Bind("sum", body=Op("exp", (power,))):
                return self.is_tame(power)
        return self.is_tame(term) and self._stays_off_zero(term)

    def _is_bounded(self, term: Term) -> bool:
        floors = (op("neg", LARGE), *self.ends, *(op("neg", end) for end in self.ends))
        return self._is_capped(term) and any(self._proves("ge", term, low) for low in floors)

    def _is_capped(self, term: Term) -> bool:
        return any(self._proves("le", term, high) for high in (LARGE, *self.ends))

    def _proves(self, relation: str, term: Term, bound: Term) -> bool:
        if term.shape != SCALAR:
            return False
        if isinstance(term, Num) and isinstance(bound, Num):
            return bool(COMPARISONS[relation](term.value, bound.value))
        return prove_within(Problem(op(relation, term, bound), self.hypotheses), MOST_WORK)[0] is not None


def _factors(term: Term) -> list[Term]:
    is_product = isinstance(term, Op) and term.name in ("mul", "neg")
    return [factor for part in children(term) for factor in _factors(part)] if is_product else [term]


def _is_linear(power: Term) -> bool:
    """In the random variables, as the exponent of a moment generating function is."""
    random = (part for part in subterms(power) if isinstance(part, Op) and is_random(part))
    return not any(
        part.name in ("pow", "exp") or part.name in ("mul", "dot") and sum(map(is_random, part.args)) > 1
        for part in random
    )


def _constants(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(term for term in terms if term.shape == SCALAR and not is_random(term)))


def _takes_few_values(term: Term) -> bool:
    """A plain moment is one number."""
    parts = subterms(term, until=lambda part: _is_moment(part) and not conditions(part))
    domains = (part.symbol.domain for part in parts if isinstance(part, Var) and part.symbol.random)
    return all(domain.values or domain.integer and domain.low and domain.high for domain in domains)
