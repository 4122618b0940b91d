"""Bring sums whose limits differ by a constant, and binomials whose rows do, to a common form."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from derive.prover.normal import functions, powers, substitution, sums
from derive.prover.normal.binders import is_bound_name, limits, range_of
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NONNEGATIVE, Prop, map_polys, polys_of
from derive.prover.normal.polynomial import ZERO, Atom, Poly, constant
from derive.prover.normal.queries import all_atoms, is_integer
from derive.prover.normal.rationals import Rational

FARTHEST, MOST_PASSES = 6, 10
INDEX_NAME = re.compile(r"[#@][\d.]+")
Kinship = tuple[str, str, frozenset[str]]


def _kinship(binder: Atom, place: int) -> Kinship:
    """Two ranges are worth aligning if they differ by constants and index the same names."""
    low, high = limits(binder)[place]
    indexed = (a for a in all_atoms(binder.args[-1]) if a.kind == "entry" and binder.bound[place] in a.free)
    low_key, high_key = (INDEX_NAME.sub("#", (end - end.offset).key) for end in (low, high))
    return low_key, high_key, frozenset(atom.head or "" for atom in indexed)


def aligned(context: Context, props: Sequence[Prop]) -> list[Prop]:
    result = list(props)
    for _ in range(MOST_PASSES):
        atoms = dict.fromkeys(atom for prop in result for poly in polys_of(prop) for atom in all_atoms(poly))
        rows: dict[Poly, set[Rational]] = {}
        ranges: dict[Kinship, set[tuple[Rational, Rational]]] = {}
        for atom in atoms:
            if atom.kind == "binomial" and not any(map(is_bound_name, atom.args[0].free)):
                rows.setdefault(atom.args[0] - atom.args[0].offset, set()).add(atom.args[0].offset)
            elif atom.kind in ("sum", "product"):
                for place, (low, high) in enumerate(limits(atom)):
                    ranges.setdefault(_kinship(atom, place), set()).add((low.offset, high.offset))
        changed = result
        if any(len(found) > 1 for found in rows.values()):
            changed = _rewritten(context, result, partial(_pascal, context, rows))
        if changed == result and any(len(found) > 1 for found in ranges.values()):
            changed = _rewritten(context, result, partial(_peeled, context, ranges))
        if changed == result:
            break
        result = changed
    return result


def _rewritten(context: Context, props: list[Prop], rule: substitution.Replacement) -> list[Prop]:
    change = substitution.Substitution(context, rule, None)
    return [map_polys(prop, change) for prop in props]


def _pascal(context: Context, rows: dict[Poly, set[Rational]], atom: Atom) -> Poly | None:
    if atom.kind != "binomial":
        return None
    top, bottom = atom.args
    lowest = min(rows.get(top - top.offset, {top.offset}))
    if not (0 < top.offset - lowest <= FARTHEST and context.has(top - 1, NONNEGATIVE)):
        return None
    return functions.binomial(context, top - 1, bottom) + functions.binomial(context, top - 1, bottom - 1)


def _peeled(
    context: Context, ranges: dict[Kinship, set[tuple[Rational, Rational]]], atom: Atom
) -> Poly | None:
    """Take off one end term. A range only ever shrinks, so no term outside it is mentioned."""
    for place, (low, high) in enumerate(limits(atom) if atom.kind in ("sum", "product") else ()):
        others = ranges.get(_kinship(atom, place), ())
        at_top = any(0 < high.offset - end <= FARTHEST for _, end in others)
        at_bottom = any(0 < start - low.offset <= FARTHEST for start, _ in others)
        if (at_top or at_bottom) and context.has(high - low, NONNEGATIVE):
            indices, body = context.open(atom)
            index = indices.pop(place)
            low, high = range_of(index)
            shorter = context.index(low, high - 1) if at_top else context.index(low + 1, high)
            end, rest = (
                substitution.replacing(context, {index: value}, wary=False)(body)
                for value in (high if at_top else low, shorter.poly)
            )
            if atom.kind == "product":
                return end * sums.multiplied(context, [shorter], rest)
            return sums.summed(context, indices, end) + sums.summed(context, [*indices, shorter], rest)
    return None


def mirrored(context: Context, poly: Poly) -> Poly:
    """Each part of a row of binomials, as the mean of itself and of the row less its mirror image."""

    def head(top: Poly, last: Poly) -> Poly:
        index = context.index(ZERO, last)
        return sums.summed(context, [index], functions.binomial(context, top, index.poly))

    def mean(top: Poly, last: Poly) -> Poly:
        whole = powers.power(context, constant(2), top)
        return (head(top, last) + whole - head(top, top - last - 1)) * Fraction(1, 2)

    def part(atom: Atom) -> Poly | None:
        if atom.kind != "sum" or len(atom.bound) != 1 or any(map(is_bound_name, atom.free)):
            return None
        (index,), body = context.open(atom)
        row, (low, high) = body.atom, range_of(index)
        if row is None or row.kind != "binomial" or row.args[1] != index.poly or index in row.args[0].free:
            return None
        top = row.args[0]
        is_forward = low == ZERO or context.has(low, NONNEGATIVE) and context.has(high - low + 1, NONNEGATIVE)
        if not (is_forward and is_integer(top) and context.has(top, NONNEGATIVE)):
            return None
        return mean(top, high) - mean(top, low - 1)

    return substitution.Substitution(context, part, None)(poly)


def as_factorials(context: Context, poly: Poly) -> Poly:
    def quotient(atom: Atom) -> Poly | None:
        if atom.kind != "binomial":
            return None
        top, bottom = atom.args
        if not (context.has(bottom, NONNEGATIVE) and context.has(top - bottom, NONNEGATIVE)):
            return None
        whole, chosen, left = (functions.gamma(context, part + 1) for part in (top, bottom, top - bottom))
        return whole * powers.reciprocal(context, chosen * left)

    return substitution.Substitution(context, quotient, None)(poly)
