r"""Find the general term of a sum, product or list that is written with `\dots`.

The term next to the dots is a pattern whose integers (indices, exponents, coefficients) each rise by a fixed step.
A pattern counts only if it gives the other terms back, so a run that is not understood is refused.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import factorial
from typing import NamedTuple

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.linear import Linear, combined, gap, linear, written
from chalkproof.formulas.state import INTEGERS
from derive import build
from derive.terms import ONE, SCALAR, Bind, BindKind, Const, Num, Op, Shape, Span, Symbol, Tabulate, Term, Var
from derive.walk import children, map_children, subterms

MAX_SLOTS = 4
STEPS = (0, 1, -1, 2)
JOINS = {"sum": "add", "product": "mul", "max": "max", "min": "min"}


class Progression(NamedTuple):
    """`body` for `index` from `low` to `high`, which accounts for all but the terms `before` and `after`."""

    index: Symbol
    body: Term
    low: Term
    high: Term
    before: list[Term]
    after: list[Term]


def dotted(kind: BindKind, terms: Sequence[Term | None], span: Span) -> Term:
    """The value of terms in which None stands for the dots."""
    run = _progression(terms, span)
    value: Term = Bind(kind, run.index, run.body, run.low, run.high, span=span)
    pieces = [*run.before, value, *run.after]
    if any(piece.shape != value.shape for piece in pieces):
        raise Unreadable("the terms around the dots differ in shape", span)
    if kind == "sum":
        return build.op("add", *pieces, span=span) if pieces[1:] else value
    value = pieces[0]
    for piece in pieces[1:]:
        value = build.op(JOINS[kind], value, piece, span=span)
    return value


def dotted_vector(terms: Sequence[Term | None], span: Span) -> Term:
    run = _progression(terms, span)
    if run.before or run.after or run.low != ONE or run.body.shape != SCALAR or isinstance(run.high, Const):
        raise Unreadable("dots are read only in a vector whose entries count from 1", span)
    return Tabulate(run.index, Symbol("j", domain=INTEGERS), run.body, Shape(run.high, ONE), span=span)


def _progression(terms: Sequence[Term | None], span: Span) -> Progression:
    position = terms.index(None)
    head, tail = [term for term in terms[:position] if term], [term for term in terms[position:] if term]
    if terms.count(None) == 1 and head:
        index = Symbol("k", domain=INTEGERS)
        found = [run for run in _candidates(head, tail, index) if run]
        if found:
            return min(found, key=lambda run: len(run.before) + len(run.after))
    raise Unreadable("the pattern of the terms around the dots is not understood", span)


def _candidates(head: list[Term], tail: list[Term], index: Symbol) -> Iterator[Progression | None]:
    anchor = tail[0] if tail else head[-1]
    slots = _slots(anchor)
    if len(slots) > MAX_SLOTS + 2:
        return
    for steps in product(STEPS, repeat=len(slots)):
        moving = [(slot, step) for slot, step in zip(slots, steps, strict=True) if step]
        lead = next((slot for slot, step in moving if step == 1), None) or (moving[0][0] if moving else None)
        if lead is None or len(moving) > MAX_SLOTS:
            continue
        step = next(step for slot, step in moving if slot is lead)
        at_anchor = linear(lead) if step == 1 else _counter(linear(lead), step)
        forms = {id(slot): (combined(linear(slot), at_anchor, -step), step) for slot, step in moving}
        yield _verified(_Pattern(anchor, forms), at_anchor, head, tail, index)


def _counter(form: Linear, step: int) -> Linear:
    """The k at which a slot such as 2k + 1 has this value."""
    scaled = combined({}, form, Fraction(1, step))
    constant = scaled.get(ONE, Fraction(0))
    return combined(scaled, {ONE: Fraction(-(-constant // 1)) - constant})


class _Pattern(NamedTuple):
    anchor: Term
    forms: dict[int, tuple[Linear, int]]

    def at(self, count: Linear) -> Term:
        def filled(term: Term) -> Term:
            if id(term) in self.forms:
                offset, step = self.forms[id(term)]
                return written(combined(offset, count, step))
            return map_children(term, filled)

        return filled(self.anchor)


def _verified(
    pattern: _Pattern, at_anchor: Linear, head: list[Term], tail: list[Term], index: Symbol
) -> Progression | None:
    def matches(term: Term, count: Linear, offset: int = 0) -> bool:
        return _tidy(pattern.at(combined(count, {ONE: Fraction(offset)}))) == _tidy(term)

    last = at_anchor
    if tail:
        starts = [combined({}, {ONE: Fraction(value)}) for value in range(5)]
        starts += [linear(slot) for slot in _slots(head[-1])]
        found = next((start for start in starts if matches(head[-1], start)), None)
        distance = gap(written(at_anchor), written(found)) if found is not None else None
        if found is None or found == at_anchor or distance is not None and distance < 1:
            return None
        if distance is None and all(
            value < 0 for part, value in combined(at_anchor, found, -1).items() if part != ONE
        ):
            return None
        last = found
    taken = 1
    while taken < len(head) and matches(head[-1 - taken], last, -taken):
        taken += 1
    more = 1
    while more < len(tail) and matches(tail[more], at_anchor, more):
        more += 1
    before = head[: len(head) - taken]
    if not tail and taken < 2 or any(_is_like(term, head[-1]) for term in before[-1:]):
        return None
    low = written(combined(last, {ONE: Fraction(1 - taken)}))
    high = written(combined(at_anchor, {ONE: Fraction(more - 1)})) if tail else Const("infinity")
    return Progression(index, pattern.at({Var(index): Fraction(1)}), low, high, before, tail[more:])


def _is_like(first: Term, second: Term) -> bool:
    """A term of the same build that the pattern does not give shows that the pattern is wrong."""
    if _is_slot(first) and _is_slot(second):
        return True
    outlines = [
        [(type(part), getattr(part, "name", getattr(part, "symbol", None))) for part in subterms(term)]
        for term in (first, second)
    ]
    is_signed = [isinstance(term, Op) and term.name == "neg" for term in (first, second)]
    return (
        outlines[0] == outlines[1]
        or is_signed[0] != is_signed[1]
        and _is_like(*(children(t)[0] if s else t for t, s in zip((first, second), is_signed, strict=True)))
    )


def _is_slot(term: Term) -> bool:
    if term.shape != SCALAR or isinstance(term, Num) and term.value.denominator > 1:
        return False
    return all(
        part == ONE or isinstance(part, Var) and part.symbol.domain.integer and not part.indices
        for part in linear(term)
    )


def _slots(term: Term) -> list[Term]:
    if _is_slot(term):
        return [term]
    inside = children(term)
    if isinstance(term, Op) and term.name == "entry":
        inside = (
            inside[0],
            *(arg for arg, size in zip(inside[1:], inside[0].shape, strict=True) if size != ONE),
        )
    return [slot for child in inside for slot in _slots(child)]


def _tidy(term: Term) -> Term:
    """Drop what nobody writes: an exponent of 0 or 1, a factor of 1, the factorial of a small number."""
    term = map_children(term, _tidy)
    match term:
        case Op("pow", (Num(base), Num(power))) if power.denominator == 1 and 0 <= power <= 8:
            return Num(base ** int(power))
        case Op("pow", (base_term, Num(power))) if power in (0, 1):
            return base_term if power else ONE if term.shape == SCALAR else build.identity(term.shape.rows)
        case Op("mul", (left, right)) if ONE in (left, right):
            return right if left == ONE else left
        case Op("div", (top, bottom)) if bottom == ONE:
            return top
        case Op("factorial", (Num(value),)) if value.denominator == 1 and 0 <= value <= 8:
            return build.num(factorial(int(value)))
    return written(dict(sorted(linear(term).items(), key=repr))) if _is_slot(term) else term
