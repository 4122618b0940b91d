"""Quick rules of signs, which decide the side condition of every rewrite."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from derive.prover.normal import matching, matrices
from derive.prover.normal.factoring import factorise, primitive
from derive.prover.normal.logic import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Relation,
    Step,
    mirrored,
    relation,
    unquantified,
)
from derive.prover.normal.polynomial import (
    ONE,
    Atom,
    Head,
    Index,
    Monomial,
    Poly,
    Rational,
    all_atoms,
    constant,
    is_integer,
    linear_in,
    multiply,
    quotient,
)

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

DEPTH, DEEPEST_NESTING = 3, 14
MOST_TERMS = 12


def _of_number(number: Rational) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number else NIL


def _times(left: int, right: int) -> int:
    return (right if left & POSITIVE else 0) | (mirrored(right) if left & NEGATIVE else 0) | (left & NIL)


def _plus(left: int, right: int) -> int:
    if (left | right) & NONZERO == NONZERO and NIL not in (left, right):
        return ANY
    return (left | right) & NONZERO | (left & right & NIL)


def raised(signs: int, power: Rational) -> int:
    """The signs of a power, using the invariants on negative and fractional exponents."""
    if power < 0:
        signs &= NONZERO
    if power.denominator != 1:
        signs &= NONNEGATIVE
    elif power % 2 == 0 and signs & NEGATIVE:
        signs = signs & NIL | POSITIVE
    return signs or ANY


def has(context: Context, poly: Poly, signs: int) -> bool:
    return not sign(context, poly) & ~signs


def sign(context: Context, poly: Poly) -> int:
    number = poly.number
    if number is not None:
        return _of_number(number)
    known = context.known_signs
    if poly not in known:
        # Facts about sums raise questions at ever new indices, which the table would not see to repeat.
        if context.ledger.nesting >= DEEPEST_NESTING:
            return ANY
        context.ledger.nesting += 1
        try:
            _work_out(context, poly)
        finally:
            context.ledger.nesting -= 1
    return known[poly]


def _work_out(context: Context, poly: Poly) -> None:
    known, atom = context.known_signs, poly.atom
    known[poly] = ANY  # so that a question which leads back to itself learns nothing
    signs = known[poly] = _of_atom(context, atom) if atom else _termwise(context, poly)
    if signs not in (POSITIVE, NEGATIVE) and len(poly.terms) <= MOST_TERMS:
        if any(_bounds(context, factor) for factor in poly.atoms):
            signs &= _by_bounds(context, poly)
        if signs not in (POSITIVE, NEGATIVE) and not atom:
            signs &= _by_factors(context, poly)
    # Facts that contradict each other leave no sign. Rewrites gain nothing from that.
    known[poly] = signs or ANY


def _of_monomial(context: Context, monomial: Monomial) -> int:
    signs = POSITIVE
    for atom, power in monomial:
        signs = _times(signs, raised(sign(context, atom.poly), power))
    return signs


def _termwise(context: Context, poly: Poly) -> int:
    signs = NIL
    for monomial, weight in poly.terms.items():
        signs = _plus(signs, _times(_of_number(weight), _of_monomial(context, monomial)))
        if signs == ANY:
            break
    return signs


def _by_factors(context: Context, poly: Poly) -> int:
    if all(len(monomial) < 2 and all(power == 1 for _, power in monomial) for monomial in poly.terms):
        return ANY
    weight, factors = factorise(poly)
    signs = _of_number(weight)
    for base, power in factors:
        signs = _times(signs, raised(sign(context, base), power))
    return signs


def _of_atom(context: Context, atom: Atom) -> int:
    args = atom.args
    match atom.kind:
        case "exp" | "pi" | "weight":
            return POSITIVE
        case "zero" | "positive":
            return NONNEGATIVE
        case "alternating":
            return NONZERO
        case "abs":
            return raised(sign(context, args[0]), 2)
        case "group" | "arctan" | "erf":
            return sign(context, args[0])
        case "log" if has(context, args[0], POSITIVE):
            return sign(context, args[0] - 1)
        case "gamma" | "pow" if has(context, args[0], POSITIVE):
            return POSITIVE
        case "pow" if has(context, args[0], NONNEGATIVE) and has(context, args[1], NONNEGATIVE):
            return NONNEGATIVE
        case "pow" if has(context, args[0], NONZERO) and is_integer(args[1]):
            return NONZERO
        case "binomial" if has(context, args[0], NONNEGATIVE):
            inside = has(context, args[1], NONNEGATIVE) and has(context, args[0] - args[1], NONNEGATIVE)
            return POSITIVE if inside else NONNEGATIVE
        case "sum" | "min" | "product":
            return _of_binder(context, atom)
        case "entry" if atom.head and atom.head.values:
            return sum({_of_number(value) for value in atom.head.values})
    return matrices.sign_of(context, atom)


def _of_binder(context: Context, binder: Atom) -> int:
    indices, body = context.open(binder)
    signs = sign(context, body)
    if binder.kind == "product":
        return POSITIVE | signs & NIL | (NEGATIVE if signs & NEGATIVE else 0)
    inhabited = all(map(context.inhabited, indices))
    if binder.kind == "min":
        return signs if inhabited else ANY
    return _plus(signs, signs) | (0 if inhabited else NIL)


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


def _bounds(context: Context, atom: Atom) -> list[tuple[Relation, Step | None]]:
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


def _by_bounds(context: Context, poly: Poly) -> int:
    signs = _lower_bound(context, poly, DEPTH)
    if signs != POSITIVE:
        signs &= mirrored(_lower_bound(context, -poly, DEPTH))
    if signs & NIL and signs != NIL:
        for fact, step in _bounds(context, poly.atoms[0]):
            if step and fact.signs == NONZERO and primitive(fact.poly)[1] == primitive(poly)[1]:
                context.ledger.consulted[step] = None
                return signs & NONZERO
    return signs


def _lower_bound(context: Context, poly: Poly, depth: int) -> int:
    """POSITIVE, NONNEGATIVE or ANY, found by subtracting multiples of known inequalities."""
    context.spend()
    signs = _termwise(context, poly)
    best = POSITIVE if signs == POSITIVE else ANY if signs & NEGATIVE else NONNEGATIVE
    if best == POSITIVE or not depth:
        return best
    # A term that may be negative has to go whatever else is done, so one such term is enough to try.
    doubtful = [
        m for m, w in poly.terms.items() if m and _times(_of_number(w), _of_monomial(context, m)) & NEGATIVE
    ]
    for monomial in doubtful[:1] or [monomial for monomial in poly.terms if monomial]:
        for used, strict, step in _multiples(context, monomial, poly.terms[monomial]):
            rest = _lower_bound(context, poly - used, depth - 1)
            if rest != ANY and (best == ANY or strict or rest == POSITIVE):
                if step:
                    context.ledger.consulted[step] = None
                if strict or rest == POSITIVE:
                    return POSITIVE
                best = NONNEGATIVE
    return best


def _multiples(
    context: Context, monomial: Monomial, weight: Rational
) -> list[tuple[Poly, bool, Step | None]]:
    """Polynomials that are not negative and hold the given term, and whether each is positive."""
    found = []
    for atom, power in monomial:
        others = tuple(item for item in monomial if item[0] != atom)
        for fact, step in _bounds(context, atom):
            if fact.signs == NONZERO:
                continue
            if monomial in fact.poly.terms:
                if atom != monomial[0][0]:
                    continue
                scale = constant(quotient(weight, fact.poly.terms[monomial]))
            elif power == 1 and ((atom, 1),) in fact.poly.terms:
                scale = Poly({others: quotient(weight, fact.poly.terms[((atom, 1),)])})
            else:
                continue
            signs = _times(_termwise(context, scale), fact.signs)
            if fact.signs == NIL or not signs & NEGATIVE:
                found.append((fact.poly * scale, signs == POSITIVE, step))
    return found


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
            if has(context, fact.poly, signs):
                forms.append(tightened(Relation(fact.poly * side, POSITIVE)))
    elif fact.signs != NIL:
        forms += _without_signed_factors(context, weight, factors, fact.signs)
        for atom in fact.poly.atoms:
            parts = linear_in(fact.poly, atom) if atom.kind == "abs" else None
            if parts and has(context, parts[0], NONPOSITIVE):
                forms += [relation(parts[0] * atom.args[0] * side + parts[1], fact.signs) for side in (1, -1)]
    return list(dict.fromkeys(forms))


def _without_signed_factors(
    context: Context, weight: Rational, factors: list[tuple[Poly, Rational]], signs: int
) -> list[Prop]:
    rest = [constant(weight)]
    for base, power in factors:
        known = raised(sign(context, base), power)
        if known in (POSITIVE, NEGATIVE):
            rest.append(constant(1 if known == POSITIVE else -1))
        elif power.denominator == 1:
            rest.append(base ** abs(int(power)))
        else:
            return []
    return [relation(multiply(rest), signs)]
