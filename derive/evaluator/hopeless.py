"""Terms that have a value at no point that the evaluator can build, so that no search for one is made."""

from derive.evaluator.domains import is_infinite
from derive.terms import INFINITY, Apply, Bind, Const, Definition, Op, Tabulate, Term
from derive.walk import children

# These may have a value without that of each operand.
LAZY = ("and", "or", "implies", "cases", "independent")


def never_has_value(term: Term) -> bool:
    """Does every evaluation have to pass infinity, an improper integral, or a limit at a finite point?"""
    pending, seen = [term], set[Definition]()
    while pending:
        match pending.pop():
            case Bind("integral", low=low, high=high) if is_infinite(low) or is_infinite(high):
                return True
            case Bind("limit", high=high) if high != INFINITY:
                return True
            case Const("infinity"):
                return True
            case Bind() | Tabulate():
                continue
            case Op(name) if name in LAZY:
                continue
            case Apply(definition) as use if definition not in seen:
                seen.add(definition)
                pending += [definition.body, *children(use)]
            case other:
                pending += children(other)
    return False
