"""Compare sums term by term."""

from collections.abc import Iterator
from fractions import Fraction

from derive.prover.normal import powers, sums
from derive.prover.normal.binders import Limits, limits, open_with, range_of, rename
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Quantified,
    Relation,
    for_all,
    free_in,
    relation,
)
from derive.prover.normal.polynomial import Index, Monomial, Poly, add, make_atom
from derive.prover.normal.queries import all_atoms, is_sample_space
from derive.prover.tactics.subgoals import Reduction, Subgoal

PICKING_KINDS = ("entry", "call", "slot", "weight", "zero", "inverse", "symmetric_inverse")


def termwise(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Gather the sums over one range into a single sum, and compare its typical term."""
    if goal.signs == NIL and not _has_functions(goal.poly) and not _speaks_of(context, goal.poly):
        return  # the normal form has said all that there is to say
    total = goal.poly.atom
    if total and total.kind == "sum" and len(total.bound) > 1 and goal.signs == NONNEGATIVE:
        indices, inside = context.open(total)
        for outer in indices:  # a lone sum may be a sum of squares along any one of its indices
            inner = sums.summed(context, [other for other in indices if other != outer], inside)
            yield "term by term", [Subgoal(context, for_all([outer], relation(inner, NONNEGATIVE)))]
        return
    ranges = dict.fromkeys(ends for atom in goal.poly.atoms if atom.kind == "sum" for ends in limits(atom))
    for ends in list(ranges)[:3] if goal.signs != NONZERO else ():
        index = context.index(*ends)
        bodies, rest = [], {}
        for monomial, weight in goal.poly.terms.items():
            body = _typical_term(context, monomial, ends, index)
            if body is None:
                rest[monomial] = weight
            else:
                bodies.append(body * weight)
        if not bodies or (goal.signs == POSITIVE and not context.inhabited(index)):
            continue
        shares = _shares(context, index, add(bodies))
        for share in shares if rest else ():
            spread = relation(add(bodies) + Poly(rest) * share, goal.signs)
            yield "term by term", [Subgoal(context, for_all([index], spread))]
        if not rest or not shares or goal.signs != NIL:
            each = for_all([index], relation(add(bodies), goal.signs))
            others = relation(Poly(rest), NIL if goal.signs == NIL else NONNEGATIVE)
            yield "term by term", [Subgoal(context, others), Subgoal(context, each)][not rest :]


def _shares(context: Context, index: Index, body: Poly) -> list[Poly]:
    """Terms that add up to 1 over the index: by them a lone number is spread over a sum."""
    if is_sample_space(index.high):
        return [make_atom("weight", index.poly).poly]
    even = [powers.reciprocal(context, sums.count(context, index))] if context.inhabited(index) else []
    given: dict[Poly, None] = {}
    for fact in (fact.statement for fact in context.facts):
        if isinstance(fact, Relation) and fact.signs == NIL and fact.poly.offset:
            total = ((fact.poly - fact.poly.offset) / -fact.poly.offset).atom
            if total and total.kind == "sum" and limits(total) == [range_of(index)]:
                given[open_with(total, [index])] = None
    bearing = [share for share in given if share.free <= body.free]
    return [*even, add(bearing) / len(bearing)] if bearing else even


def _has_functions(poly: Poly) -> bool:
    """Whether a sum holds something that the normal form cannot cancel across terms."""
    bodies = [total.args[-1] for total in poly.atoms if total.kind == "sum"]
    if any(atom.head and atom.head.values for body in bodies for atom in all_atoms(body)):
        return True
    return any(
        atom.kind == "zero" or atom.kind not in (*PICKING_KINDS, "index") for b in bodies for atom in b.atoms
    )


def _speaks_of(context: Context, poly: Poly) -> bool:
    quantified = (fact.statement for fact in context.facts if isinstance(fact.statement, Quantified))
    return any(not free_in(statement).isdisjoint(poly.free) for statement in quantified)


def _typical_term(context: Context, monomial: Monomial, ends: Limits, index: Index) -> Poly | None:
    """A body whose sum over the index is this term. It prefers an index inside a function, else averages."""
    choices: list[tuple[int, Poly]] = []
    for atom, power in monomial:
        if atom.kind != "sum" or power < 1 or power.denominator != 1 or ends not in limits(atom):
            continue
        indices, body = context.open(atom)
        outside = Poly({tuple((a, p - (a == atom)) for a, p in monomial if p - (a == atom)): 1})
        for chosen in (other for other in indices if range_of(other) == ends):
            inner = sums.summed(
                context, [other for other in indices if other != chosen], rename(body, {chosen: index})
            )
            depth = sum(
                chosen in factor.free and factor.kind not in ("entry", "weight") for factor in body.atoms
            )
            choices.append((depth, inner * outside))
    deepest = max((depth for depth, _ in choices), default=0)
    best = [body for depth, body in choices if depth == deepest]
    return add(best) * Fraction(1, len(best)) if best else None
