r"""Find the general term of a sum, product or list that is written with `\dots`.

The term next to the dots is a pattern whose integers (indices, exponents, coefficients) each change by a
fixed step. A pattern counts only if it gives the other terms back, so any other run is refused.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise, product, takewhile
from math import ceil, factorial, prod

from chalkproof.formulas.errors import Irregular, Unreadable
from chalkproof.formulas.linear import Linear, combined, fraction, linear, ordered, written
from chalkproof.formulas.shapes import entry_of
from chalkproof.formulas.state import INTEGERS, State
from derive import build
from derive.terms import (
    INFINITY,
    ONE,
    SCALAR,
    ZERO,
    Apply,
    Bind,
    BindKind,
    Const,
    Num,
    Op,
    Shape,
    Span,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.unfold import unfold
from derive.walk import children, free_symbols, map_children, subterms

MAX_PATTERNS = 256
STEPS = (1, -1, 2)
JOINS = {"sum": "add", "product": "mul", "max": "max", "min": "min"}


@dataclass(frozen=True, slots=True)
class Progression:
    """`body` as `counter` runs from `low` to `high` accounts for all but the terms `before` and `after`.

    It `has_rival` if a less usual pattern gives the same terms.
    """

    counter: Symbol
    body: Term
    low: Term
    high: Term
    before: list[Term]
    after: list[Term]
    has_rival: bool = False


@dataclass(frozen=True, slots=True)
class Pattern:
    """`anchor` is the term at `position`. `slots` holds, by identity, each part that changes and its step."""

    anchor: Term
    position: Linear
    slots: dict[int, int]

    def at(self, position: Linear) -> Term:
        distance = combined(position, self.position, -1)

        def filled(term: Term) -> Term:
            if id(term) in self.slots:
                return written(combined(linear(term), distance, self.slots[id(term)]))
            return map_children(term, filled)

        return filled(self.anchor)

    def gives(self, terms: Sequence[Term], start: Linear, step: int) -> int:
        """How many of the terms, one after the other, it gives from this position on."""
        made = (_tidy(self.at(_moved(start, k * step))) == _tidy(term) for k, term in enumerate(terms))
        return len(list(takewhile(bool, made)))


def dotted(state: State, kind: BindKind, terms: Sequence[Term | None], span: Span) -> Term:
    """The value of terms in which None stands for the dots."""
    run = kind == "sum" and _alternating(terms, span) or _progression(terms, span)
    state.doubts += ["the terms around the dots also fit another pattern"] * run.has_rival
    pieces = [*run.before, Bind(kind, run.counter, run.body, run.low, run.high, span=span), *run.after]
    if any(piece.shape != run.body.shape for piece in pieces):
        raise Unreadable("the terms around the dots differ in shape", span)
    return reduce(lambda left, right: build.op(JOINS[kind], left, right, span=span), pieces)


def dotted_rows(terms: Sequence[Term | None], span: Span) -> list[Term]:
    """The blocks of a column with dots, in which each term is a number or a row."""
    run = _progression(terms, span)
    if run.low != ONE or run.body.shape.rows != ONE or isinstance(run.high, Const):
        raise Unreadable("dots are read only in a vector whose entries count from 1", span)
    column, shape = Symbol("j", domain=INTEGERS), Shape(run.high, run.body.shape.columns)
    table = Tabulate(run.counter, column, entry_of(run.body, ONE, Var(column)), shape, span=span)
    return [*run.before, table, *run.after]


def dotted_matrix(rows: Sequence[Sequence[Term | None] | None], span: Span) -> Term:
    """Each row gives its general entry, and these give that of the matrix. None is a row of dots."""
    runs = [_progression(row, span) if row else None for row in rows]
    shown = [run for run in runs if run]
    if not shown:
        raise Unreadable("the matrix has only dots", span)
    column = shown[0].counter
    entries = [unfold(run.body, {run.counter: Var(column)}) if run else None for run in runs]
    down = _progression(entries, span)
    is_regular = all(
        run.low == ONE and not run.before + run.after and run.high != INFINITY for run in (*shown, down)
    )
    if not is_regular or len({run.high for run in shown}) > 1 or down.body.shape != SCALAR:
        raise Unreadable("dots are read only in a matrix of numbers whose entries count from 1", span)
    return Tabulate(down.counter, column, down.body, Shape(down.high, shown[0].high), span=span)


def geometric(terms: Sequence[Term | None], span: Span) -> Term | None:
    """The series whose first terms are these plain numbers, if they have one ratio."""
    values = [fraction(term) for term in terms[:-1]]
    if terms[-1] or len(values) < 2 or not all(values):
        return None
    ratio, *others = (later / earlier for earlier, later in pairwise(values))
    if any(other != ratio for other in others):
        return None
    counter = Symbol("k", domain=INTEGERS)
    body = build.op("mul", Num(values[0]), build.op("pow", Num(ratio), Var(counter)))
    return Bind("sum", counter, body, ZERO, INFINITY, span=span)


def _alternating(terms: Sequence[Term | None], span: Span) -> Progression | None:
    shown = [term for term in terms if term]
    head = list(takewhile(bool, terms))
    if (
        len(shown) < 3
        or len(head) < 2
        or any(_is_negated(term) != k % 2 for k, term in enumerate(shown[: len(head)]))
    ):
        return None
    run = _progression([term and _unsigned(term) for term in terms], span)
    if terms[-1] and not _ends_with_its_sign(run, shown[-1], len(shown) - len(head)):
        return None
    sign = build.op("pow", build.num(-1), written(combined(linear(Var(run.counter)), linear(run.low), -1)))
    return replace(run, body=build.op("mul", sign, run.body))


def _ends_with_its_sign(run: Progression, last: Term, count: int) -> bool:
    """Has the one term after the dots the sign that its place gives it, whatever its names are?"""
    distance = combined(linear(run.high), linear(run.low), -1)
    is_fixed = all(value % 2 == 0 for part, value in distance.items() if part != ONE)
    return count == 1 and not run.before and is_fixed and distance.get(ONE, 0) % 2 == _is_negated(last)


def _is_negated(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "neg"


def _unsigned(term: Term) -> Term:
    return children(term)[0] if _is_negated(term) else term


def _progression(terms: Sequence[Term | None], span: Span) -> Progression:
    position = terms.index(None) if None in terms else 0
    head, tail = [term for term in terms[:position] if term], [term for term in terms[position:] if term]
    patterns = (
        _patterns(tail[0] if tail else head[-1], head[-1] if tail else None)
        if terms.count(None) == 1 and head
        else ()
    )
    found = [
        run
        for pattern in patterns
        if (run := _finite(pattern, head, tail) if tail else _endless(pattern, head))
    ]
    if not found:
        raise Irregular("the pattern of the terms around the dots is not understood", span)
    best, *others = sorted(found, key=_left_over)
    # `2 + ... + 2n` is the even numbers, but `a_0 + ... + a_{2n}` may have every index or every second one.
    is_tied = any(_left_over(run) == _left_over(best) and _pace(run) != _pace(best) for run in others)
    if is_tied and tail and not _is_slot(tail[0]) or _may_be_geometric(head, tail):
        raise Unreadable("the terms around the dots fit two patterns", span)
    return replace(best, has_rival=is_tied or _may_count_or_double(head, tail))


def _may_count_or_double(head: list[Term], tail: list[Term]) -> bool:
    """As `1 + 2 + ... + 64` and `1 + 1/2 + ... + 1/2^n` may."""
    if not tail or [fraction(term) for term in head] not in ([1], [1, 2], [1, Fraction(1, 2)]):
        return False
    match tail[0]:
        case Num(value) | Op("div", (_, Num(value))):
            return _is_power_of_two(value) and len(head) == 2
    return any(
        isinstance(part, Op) and part.name == "pow" and fraction(part.args[0]) in (2, Fraction(1, 2))
        for part in subterms(tail[0])
    )


def _is_power_of_two(value: Fraction) -> bool:
    return value.denominator == 1 and value > 4 and value.numerator.bit_count() == 1


def _left_over(run: Progression) -> int:
    return len(run.before) + len(run.after)


def _pace(run: Progression) -> set[Fraction]:
    return {abs(value) for part, value in linear(run.high).items() if part != ONE}


def _may_be_geometric(head: list[Term], tail: list[Term]) -> bool:
    """As `2 + 4 + ... + 64` may. `1 + 2 + ... + 64` is taken to count."""
    values = [fraction(term) for term in (*head[-2:], *tail[:1])]
    if len(head) < 2 or not tail or not all(values) or abs(values[0]) == 1:
        return False
    ratio = values[1] / values[0]
    return any(values[1] * ratio**power == values[2] for power in range(2, 64))


def _patterns(anchor: Term, earlier: Term | None) -> Iterator[Pattern]:
    """If an earlier term has the same build, just the slots in which it differs can move."""
    slots = _slots(anchor)
    indices = {id(index) for part in subterms(anchor) for index in _indices(part)}
    if earlier is None:  # With no last term, every term must fit, which leaves no doubt about an exponent.
        indices |= {
            id(part.args[1]) for part in subterms(anchor) if isinstance(part, Op) and part.name == "pow"
        }
    is_symbolic = any(not isinstance(slot, Num) for slot in slots)
    options = [_steps(slot, id(slot) in indices or not is_symbolic) for slot in slots]
    if earlier and _build(earlier) == _build(anchor) and len(others := _slots(earlier)) == len(slots):
        pairs = zip(options, slots, others, strict=True)
        options = [[step for step in steps if bool(step) == (slot != other)] for steps, slot, other in pairs]
    for steps in product(*options) if prod(map(len, options)) <= MAX_PATTERNS else ():
        if any(steps):
            lead = steps.index(1) if 1 in steps else next(k for k, step in enumerate(steps) if step)
            position = combined({}, linear(slots[lead]), Fraction(1, steps[lead]))
            constant = position.get(ONE, Fraction(0))
            moving = {id(slot): step for slot, step in zip(slots, steps, strict=True) if step}
            yield Pattern(anchor, _moved(position, ceil(constant) - constant), moving)


def _steps(slot: Term, may_move: bool) -> list[int]:
    """`2n` changes by 2 or by 1. Beside names, a numeral changes only if it is an index."""
    coefficients = [int(value) for part, value in linear(slot).items() if part != ONE]
    coefficients += [1] if coefficients == [2] else []
    return [0, *dict.fromkeys(coefficients or (STEPS if may_move else ()))]


def _indices(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Op) and term.name == "entry":
        return tuple(
            index for index, size in zip(term.args[1:], term.args[0].shape, strict=True) if size != ONE
        )
    return term.indices if isinstance(term, Var | Apply) else ()


def _moved(position: Linear, by: Fraction | int) -> Linear:
    return combined(position, {ONE: Fraction(by)})


def _run(pattern: Pattern, low: Linear, high: Term, before: list[Term], after: list[Term]) -> Progression:
    counter = Symbol("k", domain=INTEGERS)
    return Progression(counter, pattern.at(linear(Var(counter))), written(low), high, before, after)


def _endless(pattern: Pattern, head: list[Term]) -> Progression | None:
    """With no last term, all the terms must fit, and two suffice only where one index or exponent rises."""
    is_plain = list(pattern.slots.values()) == [1] or all(isinstance(term, Var) for term in head)
    if pattern.gives(head[::-1], pattern.position, -1) < max(len(head), 2 if is_plain else 3):
        return None
    return _run(pattern, _moved(pattern.position, 1 - len(head)), INFINITY, [], [])


def _finite(pattern: Pattern, head: list[Term], tail: list[Term]) -> Progression | None:
    guesses = [*(_moved({}, value) for value in range(5)), *map(linear, _slots(head[-1]))]
    guesses += [combined({}, linear(slot), -1) for slot in _slots(head[-1]) if not isinstance(slot, Num)]
    last = next((guess for guess in guesses if pattern.gives(head[-1:], guess, 0)), None)
    if last is None or not _is_before(last, pattern.position):
        return None
    taken, more = pattern.gives(head[::-1], last, -1), pattern.gives(tail, pattern.position, 1)
    before = head[: len(head) - taken]
    if before and (
        _outline(before[-1]) == _outline(head[-1]) or _is_skipped(pattern, before[-1], head[-taken])
    ):
        return None  # a term of the same kind that the pattern does not give shows that it is wrong
    high = written(_moved(pattern.position, more - 1))
    return _run(pattern, _moved(last, 1 - taken), high, before, tail[more:])


def _is_skipped(pattern: Pattern, left_out: Term, first: Term) -> bool:
    """Is a term in the same names passed over by a pattern that takes long steps?"""
    return any(abs(step) > 1 for step in pattern.slots.values()) and set(free_symbols(left_out)) == set(
        free_symbols(first)
    )


def _is_before(first: Linear, second: Linear) -> bool:
    distance = combined(second, first, -1)
    growth = [value for part, value in distance.items() if part != ONE] or list(distance.values())
    return any(value > 0 for value in growth)


def _outline(term: Term) -> list[object]:
    if _is_slot(_unsigned(term)):
        return []
    return [getattr(part, "name", getattr(part, "symbol", None)) for part in subterms(_unsigned(term))]


def _build(term: Term) -> object:
    """The term without its slots."""
    if _is_slot(term) or isinstance(term, Bind):
        return None
    return type(term), getattr(term, "name", None), tuple(map(_build, children(term)))


def _is_slot(term: Term) -> bool:
    """Is it an integer, made of numerals and integer names?"""
    if term.shape != SCALAR or isinstance(term, Num) and term.value.denominator > 1:
        return False
    variables = [part for part in linear(term) if part != ONE]
    return all(
        isinstance(part, Var) and part.symbol.domain.integer and not part.indices for part in variables
    )


def _slots(term: Term) -> list[Term]:
    if _is_slot(term):
        return [term]
    is_entry = isinstance(term, Op) and term.name == "entry"
    inside = (children(term)[0], *_indices(term)) if is_entry else children(term)
    return [] if isinstance(term, Bind) else [slot for child in inside for slot in _slots(child)]


@lru_cache(maxsize=4096)
def _tidy(term: Term) -> Term:
    """Drop what nobody writes: an exponent of 0 or 1, a factor of 1, the factorial of a small number."""
    term = map_children(term, _tidy)
    match term:
        case Op("pow", (Num(base), Num(power))) if (
            power.denominator == 1 and 0 <= power <= 8 and abs(base) < 1000
        ):
            return Num(base ** int(power))
        case Op("pow", (base_term, Num(power))) if power in (0, 1):
            return base_term if power else ONE if term.shape == SCALAR else build.identity(term.shape.rows)
        case Op("mul", (left, right)) if ONE in (left, right):
            return right if left == ONE else left
        case Op("mul", (Num(value), right)) if value == -1:
            return _tidy(build.op("neg", right))
        case Op("div", (top, bottom)) if bottom == ONE:
            return top
        case Op("factorial", (Num(value),)) if value.denominator == 1 and 0 <= value <= 8:
            return build.num(factorial(int(value)))
    return ordered(term) if _is_slot(term) else term
