"""Propositions about polynomials, with negation pushed to the leaves, and the steps that establish them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from derive.prover.normal.polynomial import Index, Poly
from derive.prover.normal.rationals import Rational
from derive.terms import Term

# A set of signs is a bit mask, and a relation says that a polynomial's sign is in such a set.
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = NEGATIVE | NIL, NEGATIVE | POSITIVE, NIL | POSITIVE, 7


def mirrored(signs: int) -> int:
    return (signs & NIL) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


@dataclass(frozen=True, slots=True)
class Relation:
    """The polynomial is 0, not 0, positive or not negative."""

    poly: Poly
    signs: int


@dataclass(frozen=True, slots=True)
class Junction:
    """All of the parts hold or, if not `every`, one of them."""

    every: bool
    parts: tuple[Prop, ...]


@dataclass(frozen=True, slots=True)
class Quantified:
    """The body holds for all values in range of the indices or, if not `every`, for some."""

    every: bool
    indices: tuple[Index, ...]
    body: Prop


Prop = Relation | Junction | Quantified
TRUE, FALSE = Junction(True, ()), Junction(False, ())


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """A statement with the rule that gives it. `label` marks one of the author's facts."""

    rule: str
    statement: Prop
    because: tuple[Step, ...] = ()
    label: str | None = None
    shown: Callable[[], Term] | None = None  # the statement in the author's notation, where that is known


def relation(poly: Poly, signs: int) -> Prop:
    number = poly.number
    if number is not None:
        return TRUE if signs & sign_of_number(number) else FALSE
    return Relation(-poly, mirrored(signs)) if signs in (NEGATIVE, NONPOSITIVE) else Relation(poly, signs)


def at_least(larger: Poly, smaller: Poly) -> Prop:
    return relation(larger - smaller, NONNEGATIVE)


def junction(every: bool, parts: Iterable[Prop]) -> Prop:
    flat: list[Prop] = []
    for part in parts:
        if part == (FALSE if every else TRUE):
            return part
        flat += part.parts if isinstance(part, Junction) and part.every == every else [part]
    return flat[0] if len(flat) == 1 else Junction(every, tuple(flat))


def all_of(*parts: Prop) -> Prop:
    return junction(True, parts)


def any_of(*parts: Prop) -> Prop:
    return junction(False, parts)


def implies(premise: Prop, conclusion: Prop) -> Prop:
    return any_of(negation(premise), conclusion)


def for_all(indices: Sequence[Index], body: Prop) -> Prop:
    if not indices or body == TRUE:
        return body
    if isinstance(body, Quantified) and body.every:
        return Quantified(True, (*indices, *body.indices), body.body)
    return Quantified(True, tuple(indices), body)


def negation(prop: Prop) -> Prop:
    match prop:
        case Relation(poly, signs):
            return relation(poly, ANY ^ signs)
        case Junction(every, parts):
            return junction(not every, map(negation, parts))
    return Quantified(not prop.every, prop.indices, negation(prop.body))


def map_polys(prop: Prop, change: Callable[[Poly], Poly]) -> Prop:
    """Change each polynomial for an equal one. Ranges of quantified indices stay as they are."""
    match prop:
        case Relation(poly, signs):
            return relation(change(poly), signs)
        case Junction(every, parts):
            return junction(every, (map_polys(part, change) for part in parts))
    body = map_polys(prop.body, change)
    return for_all(prop.indices, body) if prop.every else Quantified(False, prop.indices, body)


def polys_of(prop: Prop) -> Iterator[Poly]:
    match prop:
        case Relation(poly):
            yield poly
        case Junction(_, parts):
            for part in parts:
                yield from polys_of(part)
        case Quantified():
            yield from polys_of(prop.body)


def free_in(prop: Prop) -> frozenset[str]:
    match prop:
        case Relation(poly):
            return poly.free
        case Junction(_, parts):
            return frozenset().union(*map(free_in, parts))
    ends = (end.free for index in prop.indices for end in (index.low, index.high) if end is not None)
    return free_in(prop.body).union(*ends).difference(prop.indices)


def unquantified(prop: Prop) -> tuple[tuple[Index, ...], Prop]:
    return (prop.indices, prop.body) if isinstance(prop, Quantified) and prop.every else ((), prop)


def in_range(index: Index) -> Prop:
    return all_of(
        TRUE if index.low is None else at_least(index.poly, index.low),
        TRUE if index.high is None else at_least(index.high, index.poly),
    )


def sign_of_number(number: Rational) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number else NIL


def signs_of_product(left: int, right: int) -> int:
    return (right if left & POSITIVE else 0) | (mirrored(right) if left & NEGATIVE else 0) | (left & NIL)


def signs_of_sum(left: int, right: int) -> int:
    if (left | right) & NONZERO == NONZERO and NIL not in (left, right):
        return ANY
    return (left | right) & NONZERO | (left & right & NIL)


def signs_of_power(signs: int, power: Rational) -> int:
    """The signs of a power, using the invariants on negative and fractional exponents."""
    if power < 0:
        signs &= NONZERO
    if power.denominator != 1:
        signs &= NONNEGATIVE
    elif power % 2 == 0 and signs & NEGATIVE:
        signs = signs & NIL | POSITIVE
    return signs or ANY


def equal(left: Poly, right: Poly) -> Prop:
    return relation(left - right, NIL)


def above(left: Poly, right: Poly) -> Prop:
    return relation(left - right, POSITIVE)


def same_sign(first: Poly, second: Poly) -> Prop:
    return any_of(
        *(
            all_of(relation(first * s, m), relation(second * s, m))
            for s, m in ((1, POSITIVE), (-1, POSITIVE), (1, NIL))
        )
    )
