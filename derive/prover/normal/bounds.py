"""What declarations and facts say of an atom, in the forms that the rules of signs look for."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from derive.prover.normal import matching
from derive.prover.normal.factoring import factorise
from derive.prover.normal.logic import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Relation,
    Step,
    relation,
    signs_of_power,
    unquantified,
)
from derive.prover.normal.polynomial import ONE, Atom, Head, Index, Poly, constant, multiply
from derive.prover.normal.queries import all_atoms, is_integer, linear_in
from derive.prover.normal.rationals import Rational

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

MOST_TERMS = 12


def declared_bounds(atom: Atom) -> list[Relation]:
    """What an atom's range or declaration says of it."""
    ends: list[tuple[Poly | None, int, bool]] = []
    if isinstance(atom, Index):
        ends = [(atom.low, 1, False), (atom.high, -1, False)]
    elif atom.head and (atom.kind == "entry" or atom.args[-1] == ONE):
        ends = [(atom.head.low, 1, atom.head.low_open), (atom.head.high, -1, atom.head.high_open)]
    elif atom.kind in ("zero", "positive", "sin", "cos", "alternating", "erf"):
        ends = [(constant(-1), 1, atom.kind == "erf"), (ONE, -1, atom.kind == "erf")]
    elif atom.kind == "abs":
        ends = [(atom.args[0], 1, False), (-atom.args[0], 1, False)]
    elif atom.kind == "pi":
        ends = [(constant(Fraction(314159, 100000)), 1, True), (constant(Fraction(31416, 10000)), -1, True)]
    return [
        tightened(Relation((atom.poly - end) * side, POSITIVE if strict else NONNEGATIVE))
        for end, side, strict in ends
        if end is not None
    ]


def tightened(fact: Relation) -> Relation:
    """A positive integer is at least 1."""
    return Relation(fact.poly - 1, NONNEGATIVE) if fact.signs == POSITIVE and is_integer(fact.poly) else fact


def bounds_on(context: Context, atom: Atom) -> list[tuple[Relation, Step | None]]:
    """The declared bounds on an atom, and the facts in which it is a factor."""
    known = context.known_bounds
    if atom not in known:
        found = known[atom] = [(bound, None) for bound in declared_bounds(atom)]
        ground_first = sorted(context.bounds, key=lambda step: bool(unquantified(step.statement)[0]))
        for step in ground_first:  # they decide the ranges of the others
            indices, body = unquantified(step.statement)
            if isinstance(body, Relation) and _might_mention(body.poly, atom, not indices):
                for instance in matching.instances(context, step.statement, [atom]):
                    if isinstance(instance, Relation) and atom in instance.poly.atoms:
                        found.append((instance, step))
    return known[atom]


def _might_mention(poly: Poly, atom: Atom, ground: bool) -> bool:
    """A recurrence does not count: each instance would raise the same question of the next term."""
    if ground:
        return atom in poly.atoms
    if atom.kind == "sum":
        return any(other.outline == atom.outline for other in poly.atoms)
    kin = sum(other.kind == atom.kind and other.head == atom.head for other in poly.atoms)
    recurs = (
        atom.head
        and sum(atom.head in other.free for other in poly.atoms) > 1
        and _is_shifted(poly, atom.head)
    )
    return kin > 0 and not recurs and not isinstance(atom, Index)


def _is_shifted(poly: Poly, head: Head) -> bool:
    return len({atom.args[: head.family] for atom in all_atoms(poly) if atom.head == head}) > 1


def useful_forms(context: Context, fact: Relation) -> list[Prop]:
    """The fact, and consequences of it that a search by terms would miss."""
    forms: list[Prop] = [tightened(fact)]
    if len(fact.poly.terms) > MOST_TERMS:
        return forms
    weight, factors = factorise(fact.poly)
    if not fact.signs & NIL:
        forms += [relation(base, NONZERO) for base, power in factors if power > 0]
        forms += [relation(b.atom.args[0], NONZERO) for b, _ in factors if b.atom and b.atom.kind == "abs"]
    if fact.signs == NONZERO:
        for side, signs in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
            if context.has(fact.poly, signs):
                forms.append(tightened(Relation(fact.poly * side, POSITIVE)))
    elif fact.signs != NIL:
        forms += _without_signed_factors(context, weight, factors, fact.signs)
        for atom in fact.poly.atoms:
            parts = linear_in(fact.poly, atom) if atom.kind == "abs" else None
            if parts and context.has(parts[0], NONPOSITIVE):
                forms += [relation(parts[0] * atom.args[0] * side + parts[1], fact.signs) for side in (1, -1)]
    return list(dict.fromkeys(forms))


def _without_signed_factors(
    context: Context, weight: Rational, factors: list[tuple[Poly, Rational]], signs: int
) -> list[Prop]:
    rest = [constant(weight)]
    for base, power in factors:
        known = signs_of_power(context.sign(base), power)
        if known in (POSITIVE, NEGATIVE):
            rest.append(constant(1 if known == POSITIVE else -1))
        elif power.denominator == 1:
            rest.append(base ** abs(int(power)))
        else:
            return []
    return [relation(multiply(rest), signs)]
