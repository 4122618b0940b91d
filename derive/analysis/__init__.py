"""Replace limits, series, integrals and smooth optima by their values.

SymPy proposes antiderivatives, partial sums and rewritings. Each counts only once the prover has confirmed
it, and a named rule, whose side conditions the prover has shown, leads from there to the value.
"""

from dataclasses import dataclass

from derive.analysis.conditioning import by_cases
from derive.analysis.spectra import with_eigenvalues_named
from derive.build import op
from derive.outcome import Line
from derive.problem import Problem
from derive.terms import INFINITY, SCALAR, Bind, Op, Term
from derive.walk import free_symbols, subterms


@dataclass(frozen=True, slots=True)
class Reduction:
    """`problem` is the original one wherever `needs` hold, and has them among its hypotheses.

    `divergent` gives the reason if the goal fails everywhere, because of a value that does not exist.
    `divergent_parts` have no finite value, which need not make it fail.
    """

    problem: Problem
    needs: tuple[Term, ...] = ()
    lines: tuple[Line, ...] = ()
    used: tuple[str, ...] = ()
    divergent: str = ""
    divergent_parts: tuple[Term, ...] = ()


def is_limit(term: Term) -> bool:
    """Is this a limit, a series or an integral?"""
    if not isinstance(term, Bind):
        return False
    return term.kind in ("limit", "integral") or term.kind == "sum" and term.high == INFINITY


def has_limit(term: Term) -> bool:
    return any(map(is_limit, subterms(term)))


def is_smooth_optimum(term: Term) -> bool:
    """Is this an optimum over one real number, in an interval or of a function that is no polynomial?"""
    if not isinstance(term, Bind) or term.kind not in ("min", "max", "argmin", "argmax"):
        return False
    symbol = term.symbol
    parts = (
        part for part in subterms(term.body) if isinstance(part, Op) and part.name in ("log", "exp", "div")
    )
    is_real = symbol.shape == SCALAR and not (symbol.domain.integer or symbol.domain.values)
    has_end = any((term.where, term.low, term.high, symbol.domain.low, symbol.domain.high))
    return is_real and (has_end or any(symbol in free_symbols(part.args[-1]) for part in parts))


def reduce_limits(problem: Problem) -> Reduction | None:
    """The problem by cases and with the values that can be proved put in, or None if it stays as it is."""
    restated = by_cases(with_eigenvalues_named(problem))
    if restated is not problem:
        return reduce_limits(restated) or Reduction(restated)
    if not any(is_limit(term) or is_smooth_optimum(term) for term in subterms(problem.goal)):
        return None
    from derive.analysis.reduction import reduce_problem

    return reduce_problem(problem)


def without_convergent(problem: Problem, needs: tuple[Term, ...]) -> tuple[Term, ...]:
    """The needs of a proof, less each that asks a series or integral to converge which provably does."""
    if not any(map(has_limit, needs)):
        return needs
    from derive.analysis.reduction import convergent_parts

    sizes = [op("abs" if part.shape == SCALAR else "norm", part) for part in convergent_parts(problem)]
    met = [op("lt", size, INFINITY) for size in sizes]
    return tuple(need for need in needs if need not in met)
