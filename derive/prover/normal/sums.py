"""Sums, products and minima over an index. A `sum` atom binds one connected product."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from derive.prover.normal import closed_forms, powers, substitution
from derive.prover.normal.binders import Limits, close, is_bound_name, limits, pattern_of, range_of
from derive.prover.normal.factoring import factorise, primitive
from derive.prover.normal.logic import NEGATIVE, NONNEGATIVE, POSITIVE
from derive.prover.normal.polynomial import (
    ONE,
    ZERO,
    Atom,
    Index,
    Monomial,
    Poly,
    add,
    constant,
    make_atom,
    multiply,
    product,
)
from derive.prover.normal.queries import all_atoms, is_integer, is_sample_space, solve_index
from derive.prover.normal.rationals import magnitude

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

LONGEST_EXPANDED = 24
LINEAR_BINDERS = ("integral", "series", "limit")
INFINITY = make_atom("infinity").poly


def members(context: Context, index: Index, longest: int = LONGEST_EXPANDED) -> list[Poly] | None:
    """The values of an index, if it is certain how many there are and they are few."""
    if index.low is None or index.high is None:
        return None
    width = (index.high - index.low).number
    if width is not None:
        return [index.low + step for step in range(int(width) + 1)] if width < longest else None
    return [] if context.has(index.high - index.low, NEGATIVE) else None


def count(context: Context, index: Index) -> Poly:
    low, high = range_of(index)
    return powers.larger(context, high - low + 1, ZERO)


def summed(context: Context, indices: Sequence[Index], body: Poly) -> Poly:
    """The sum over indices whose ranges do not depend on each other."""
    if not indices:
        return body
    for index in indices:
        plain = all(isinstance(name, Index) for name in body.free) and body.height == 0
        values = members(context, index, 400 if plain else LONGEST_EXPANDED)
        if values is not None:
            expanded = add(substitution.instantiate(context, body, {index: value}) for value in values)
            return summed(context, [other for other in indices if other != index], expanded)
    context.spend(len(body.terms))
    return add(_of_monomial(context, indices, monomial) * weight for monomial, weight in body.terms.items())


def can_open(atom: Atom, power: object, outer: Sequence[Index] = ()) -> bool:
    """Whether a power of a sum can be written out as more indices of an enclosing sum."""
    if atom.kind != "sum" or not isinstance(power, int) or not 0 < power <= 4:
        return False
    return all(end.free.isdisjoint(outer) for pair in limits(atom) for end in pair)


def _of_monomial(context: Context, indices: Sequence[Index], monomial: Monomial) -> Poly:
    outside = Poly({tuple(item for item in monomial if item[0].free.isdisjoint(indices)): 1})
    factors = [item for item in monomial if not item[0].free.isdisjoint(indices)]
    nested = [item for item in factors if can_open(*item, indices)]
    if nested:
        every, body = list(indices), Poly({tuple(item for item in factors if item not in nested): 1})
        for atom, power in nested:
            for _ in range(int(power)):
                more, inner = context.open(atom)
                every, body = every + more, body * inner
        return outside * summed(context, every, body)
    groups: list[tuple[list[Index], list[tuple[Atom, object]]]] = [([index], []) for index in indices]
    for item in factors:
        joined = [group for group in groups if not item[0].free.isdisjoint(group[0])]
        groups = [group for group in groups if group not in joined]
        groups.append(([i for group in joined for i in group[0]], [f for g in joined for f in g[1]] + [item]))
    parts = (
        _connected(context, own, tuple(item for item in factors if item in held)) for own, held in groups
    )
    return outside * multiply(parts)


def _connected(context: Context, indices: list[Index], monomial: Monomial) -> Poly:
    if not monomial:
        return count(context, indices[0])
    context.spend(2 * len(indices) ** 2)
    pattern, closed = pattern_of(indices, monomial), context.ledger.closed

    def evaluated() -> Poly:
        for rule in (_without_delta, _half_of_square, closed_forms.closed_form, _cancelled, _anchored):
            if (result := rule(context, indices, monomial)) is not None:
                return result
        if pattern not in closed:
            closed[pattern] = close("sum", indices, Poly({monomial: 1})).poly
        return closed[pattern]

    return context.remembered(pattern, evaluated)


def _without_delta(context: Context, indices: list[Index], monomial: Monomial) -> Poly | None:
    for atom, _ in monomial:
        for index in indices if atom.kind == "zero" else ():
            value = solve_index(atom.args[0], index, ZERO)
            if value is not None and substitution.within(context, {index: value}):
                rest = Poly({tuple(item for item in monomial if item[0] != atom): 1})
                body = substitution.instantiate(context, rest, {index: value})
                return summed(context, [other for other in indices if other != index], body)
    return None


def _half_of_square(context: Context, indices: list[Index], monomial: Monomial) -> Poly | None:
    """The pairs i > j and the pairs j > i make up all but the diagonal, so only one half is ever kept."""
    for atom, _ in monomial:
        pair = [index for index in indices if atom.kind == "positive" and index in atom.free]
        if len(pair) != 2 or range_of(pair[0]) != range_of(pair[1]):
            continue
        if atom.args[0] not in (pair[0].poly - pair[1].poly, pair[1].poly - pair[0].poly):
            continue
        rest = Poly({tuple(item for item in monomial if item[0] != atom): 1})
        this, other = (
            close("sum", indices, rest * make_atom("positive", atom.args[0] * side).poly) for side in (1, -1)
        )
        if this < other:
            return this.poly
        both = summed(context, indices, rest * (ONE - make_atom("zero", atom.args[0]).poly))
        return both / 2 if this == other else both - other.poly
    return None


def _cancelled(context: Context, indices: list[Index], monomial: Monomial) -> Poly | None:
    """Sum first over an index whose sum is also a denominator, as in a softmax."""
    divisors = [atom for atom, power in monomial if atom.kind == "sum" and power <= -1]
    for index in indices if divisors and len(indices) > 1 else ():
        inner = summed(context, [index], Poly({tuple(item for item in monomial if index in item[0].free): 1}))
        if inner.atom in divisors:
            rest = Poly({tuple(item for item in monomial if index not in item[0].free): 1})
            return summed(context, [other for other in indices if other != index], rest * inner)
    return None


def _anchor(index: Index, others: Sequence[Index], body: Poly) -> Poly | None:
    """The expression in an index that is best made the index itself, if it is not so already."""
    places = []
    for atom in all_atoms(body):
        if index in atom.free:
            if atom.kind == "entry":
                places += [((0, atom.head or ""), arg) for arg in atom.args]
            elif atom.kind in ("binomial", "pow"):
                places.append(
                    ((1, "") if atom.kind == "binomial" else (2, atom.args[0].outline), atom.args[1])
                )
    usable = [
        ((rank, place.terms[((index, 1),)] < 0, len((place - place.offset).terms), place.offset), place)
        for rank, place in places
        if solve_index(place, index, ZERO) is not None
        and is_integer(place)
        and not any(name in others or is_bound_name(name) for name in place.free)
    ]
    best = min(usable, key=lambda item: item[0])[1] if usable else index.poly
    return None if best == index.poly else best


def _anchored(context: Context, indices: list[Index], monomial: Monomial) -> Poly | None:
    """Shift or reverse an index, so that sums which differ only in that way come out the same."""
    body = Poly({monomial: 1})
    for index in indices:
        others = [other for other in indices if other != index]
        place = _anchor(index, others, body)
        if place is not None:
            slope = place.terms[((index, 1),)]
            shift = place - index.poly * slope
            low, high = (end * slope + shift for end in range_of(index)[:: int(slope)])
            moved = context.index(low, high)
            put = substitution.replacing(context, {index: (moved.poly - shift) * slope}, wary=False)
            return summed(context, [*others, moved], put(body))
    return None


def multiplied(context: Context, indices: Sequence[Index], body: Poly) -> Poly:
    (index,) = indices
    values = members(context, index)
    if values is not None:
        return multiply(substitution.instantiate(context, body, {index: value}) for value in values)
    weight, factors = factorise(body)
    size = count(context, index)
    parts = []
    for base, times in factors:
        if context.has(base, NEGATIVE):
            base, weight = -base, -weight if times % 2 else weight
        if base == index.poly and context.has(range_of(index)[0] - 1, NONNEGATIVE) and is_integer(size):
            parts.append(powers.power(context, closed_forms.rising(context, index, size), constant(times)))
        elif context.has(base, POSITIVE):
            parts.append(powers.exp(context, summed(context, indices, powers.log(context, base)) * times))
        elif index in base.free:
            parts.append(powers.power(context, close("product", indices, base).poly, constant(times)))
        else:
            parts.append(powers.power(context, base, size * times))
    return multiply(parts) * powers.power(context, constant(weight), size)


def positive_part(context: Context, body: Poly, varying: frozenset[str]) -> tuple[Poly, Poly, Poly]:
    """(a, q, b) with body = a q + b, where a is positive, and neither a nor b varies."""
    moving = Poly({m: w for m, w in body.terms.items() if any(not a.free.isdisjoint(varying) for a, _ in m)})
    if not moving.terms:
        return ONE, ZERO, body
    rows = [dict(monomial) for monomial in moving.terms]
    common = {
        atom: least
        for atom in moving.atoms
        if atom.free.isdisjoint(varying)
        and (least := min(row.get(atom, 0) for row in rows))
        and context.has(Poly({((atom, least),): 1}), POSITIVE)
    }
    core = add(product((*m, *((a, -n) for a, n in common.items()))) * w for m, w in moving.terms.items())
    size = magnitude(primitive(core)[0]) if core.terms else 1
    return product(common.items()) * size, core / size, body - moving


def least(context: Context, indices: Sequence[Index], body: Poly) -> Poly:
    (index,) = indices
    values = members(context, index, 5)
    if values:
        result, *others = (-substitution.instantiate(context, body, {index: value}) for value in values)
        for other in others:
            result = powers.larger(context, result, other)
        return -result
    if not context.inhabited(index):
        return close("min", indices, body).poly
    scale, core, shift = positive_part(context, body, index.free)
    return scale * close("min", indices, core).poly + shift if core.terms else shift


def running_index(context: Context, kind: str, low: Poly, high: Poly) -> Index:
    """The variable of an integral, series or limit. Only a series says where it is."""
    index = context.index(low if kind == "series" else None, None)
    index.integer = kind == "series"
    return index


def linear_binder(context: Context, kind: str, index: Index, ends: Limits, body: Poly) -> Poly:
    """An integral, series or limit, of which only linearity is used.

    A piece may diverge where the whole does not. That is harmless: a linear functional extends to all
    functions, and what linearity proves of the extension holds of the convergent originals.
    """
    parts = []
    for monomial, weight in body.terms.items():
        outside = Poly({tuple(item for item in monomial if index not in item[0].free): weight})
        inside = tuple(item for item in monomial if index in item[0].free)
        # A mean may have infinitely many outcomes, so it does not change places with a limit.
        finite = (atom for atom, power in inside if power == 1 and can_open(atom, power, [index]))
        nested = next((a for a in finite if not any(is_sample_space(high) for _, high in limits(a))), None)
        if nested:
            more, inner = context.open(nested)
            rest = Poly({tuple(item for item in inside if item[0] != nested): 1})
            parts.append(
                outside * summed(context, more, linear_binder(context, kind, index, ends, rest * inner))
            )
        elif not inside and kind == "limit":
            parts.append(outside)
        else:
            parts.append(outside * close(kind, [index], Poly({inside: 1}), [ends]).poly)
    return add(parts)


BINDERS: dict[str, Callable[[Context, Sequence[Index], Poly], Poly]] = {
    "sum": summed,
    "product": multiplied,
    "min": least,
}
