"""Terms that have a value at no point that the evaluator can build, so that no search for one is made."""

from derive.evaluator.domains import is_infinite
from derive.terms import INFINITY, Bind, Op, Tabulate, Term
from derive.walk import subterms

# These may have a value without that of each operand.
LAZY = ("and", "or", "implies", "cases", "independent")


def never_has_value(term: Term) -> bool:
    """Does every evaluation have to pass infinity, an improper integral, or a limit at a finite point?"""
    return any(map(_is_out_of_reach, subterms(term, until=_may_skip_a_part)))


def _may_skip_a_part(term: Term) -> bool:
    return isinstance(term, Bind | Tabulate) or (isinstance(term, Op) and term.name in LAZY)


def _is_out_of_reach(term: Term) -> bool:
    match term:
        case Bind("integral"):
            return is_infinite(term.low) or is_infinite(term.high)
        case Bind("limit"):
            return term.high != INFINITY
    return term == INFINITY
