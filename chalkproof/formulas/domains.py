"""What a definition such as `f(x) = ...` for `x > 0` asks of the arguments of its function."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.relations import proposition
from chalkproof.formulas.scope import Entry
from chalkproof.formulas.state import State
from derive.build import infinite_sign
from derive.terms import At, Definition, Num, Op, Span, Symbol, Term, Var
from derive.unfold import unfold
from derive.walk import free_symbols


def demands(state: State, entry: Entry, arguments: Sequence[Term]) -> list[Term]:
    """The conditions for these arguments to lie in the domain, without those that their declarations meet."""
    definition = entry.meaning
    if not entry.domain or not isinstance(definition, Definition):
        return []
    points = {each.name: Symbol(each.name, each.shape) for each in definition.parameters}
    if [point.shape for point in points.values()] != [argument.shape for argument in arguments]:
        return []
    with state.binding(points):
        found = [part for node in entry.domain for part in _conjuncts(proposition(state, node))]
    for point, argument in zip(points.values(), arguments, strict=True):
        found = [At(each, point, argument) if point in free_symbols(each) else each for each in found]
    return [each for each in map(unfold, found) if not _is_declared(each)]


def _conjuncts(term: Term) -> list[Term]:
    if isinstance(term, Op) and term.name == "and":
        return [part for each in term.args for part in _conjuncts(each)]
    return [term]


def _ordered(condition: Term) -> tuple[Term, Term, bool] | None:
    """The smaller and the larger side of an inequality, and whether it is strict."""
    if not isinstance(condition, Op) or condition.name not in ("lt", "le", "gt", "ge"):
        return None
    small, large = condition.args if condition.name[0] == "l" else condition.args[::-1]
    return small, large, condition.name[1] == "t"


def _is_declared(condition: Term) -> bool:
    if not (ordered := _ordered(condition)):
        return False
    small, large, is_strict = ordered
    if isinstance(large, Var) and large.symbol.domain.low == small:
        return large.symbol.domain.low_open or not is_strict
    if isinstance(small, Var) and small.symbol.domain.high == large:
        return small.symbol.domain.high_open or not is_strict
    return False


def demands_on(state: State, symbols: Collection[Symbol]) -> list[Term]:
    return [each for each in dict.fromkeys(state.demands) if any(s in symbols for s in free_symbols(each))]


def require_range_in_domain(state: State, symbol: Symbol, low: Term, high: Term, span: Span) -> None:
    """Authors take a density to be 0 outside its domain, and other functions to have no value there."""
    for small, large, _ in filter(None, map(_ordered, demands_on(state, [symbol]))):
        if large == Var(symbol) and _exceeds(small, low) or small == Var(symbol) and _exceeds(high, large):
            raise Unreadable("the integral runs past the domain of its function", span)


def _exceeds(first: Term, second: Term) -> bool:
    values = [_value(first), _value(second)]
    is_infinite = infinite_sign(first) > 0 or infinite_sign(second) < 0
    return is_infinite or values[0] is not None and values[1] is not None and values[0] > values[1]


def _value(term: Term) -> Fraction | None:
    match term:
        case Num(value) | Op("neg", (Num(value),)):
            return value if isinstance(term, Num) else -value
    return None
