"""Multiply a fact by a weight and sum it, so that one of its terms becomes a given term of the goal.

The match only suggests the weight. The result is sound for any weight, of the right sign if the fact is an
inequality, and for any indices in range.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from derive.prover.normal import matching, substitution, sums
from derive.prover.normal.binders import range_of
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Relation,
    Step,
    all_of,
    at_least,
    relation,
    unquantified,
)
from derive.prover.normal.matching import Binding
from derive.prover.normal.polynomial import ONE, Atom, Index, Monomial, Poly, product
from derive.prover.normal.rationals import Rational

Powers = dict[Atom, Rational]
MOST_MATCHES = 8


@dataclass(frozen=True, slots=True)
class Flat:
    """A term with its sums written out: the sum over `indices` of a product."""

    indices: list[Index]
    factors: Powers


class Weighting:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.patterns: dict[Step, list[Flat]] = {}
        self.places: list[Poly] = []  # where a term of a summed inequality is worth bounding by the sum
        self.targets: dict[Monomial, Flat] = {}

    def _flat(self, monomial: Monomial, variables: Sequence[Index] = ()) -> Flat:
        """In a quantified fact, a sum that is the same at all `variables` is a mere coefficient."""
        indices: list[Index] = []
        body = ONE
        for atom, power in monomial:
            if not sums.can_open(atom, power) or (variables and atom.free.isdisjoint(variables)):
                body = body * Poly({((atom, power),): 1})
                continue
            for _ in range(int(power)):
                more, inner = self.context.open(atom)
                indices, body = indices + more, body * inner
        return (
            Flat(indices, dict(next(iter(body.terms)))) if len(body.terms) == 1 else Flat([], dict(monomial))
        )

    def lemmas(self, fact: Step, target: Monomial, only: Atom | None = None) -> Iterator[Step]:
        """`only` confines the match to the term of the fact that holds this atom."""
        variables, body = unquantified(fact.statement)
        if not isinstance(body, Relation) or body.signs == NONZERO:
            return
        if fact not in self.patterns:
            usable = (
                m for m in body.poly.terms if m and all(any(v in a.free for a, _ in m) for v in variables)
            )
            self.patterns[fact] = [self._flat(m, variables) for m in usable if only is None or (only, 1) in m]
        if target not in self.targets:
            self.targets[target] = self._flat(target)
        goal = self.targets[target]
        kinds = {atom.head or atom.kind for atom in goal.factors}
        for pattern in self.patterns[fact]:
            unknowns = [*variables, *pattern.indices]
            moving = [item for item in pattern.factors.items() if not item[0].free.isdisjoint(unknowns)]
            still = [item for item in pattern.factors.items() if item not in moving]
            if not kinds.issuperset(atom.head or atom.kind for atom, _ in moving or still):
                continue
            moving.sort(key=lambda item: item[0].kind != "entry")
            rest = self._without(goal.factors, still, optional=bool(moving))
            matches = () if rest is None else self._matches(moving, rest, unknowns, {})
            for binding, weight in islice(matches, MOST_MATCHES):
                lemma = self._summed(fact, pattern, goal, binding, product(weight.items()))
                if lemma is not None:
                    yield lemma

    def _without(self, factors: Powers, still: list[tuple[Atom, Rational]], optional: bool) -> Powers | None:
        rest = dict(factors)
        for atom, power in still:
            if _contains(rest.get(atom, 0), power) or (
                optional
                and power.denominator == 1
                and not atom.reduction
                and self.context.has(atom.poly, NONZERO)
            ):
                rest[atom] = rest.get(atom, 0) - power
            elif not optional:
                return None
        return rest

    def _matches(
        self, moving: list[tuple[Atom, Rational]], rest: Powers, unknowns: list[Index], binding: Binding
    ) -> Iterator[tuple[Binding, Powers]]:
        if not moving:
            yield binding, rest
            return
        (atom, power), *others = moving
        for candidate, available in rest.items():
            if candidate.kind == atom.kind and candidate.head == atom.head and _contains(available, power):
                self.context.spend()
                for extended in self._unifiers(atom, candidate, unknowns, binding):
                    yield from self._matches(
                        others, rest | {candidate: available - power}, unknowns, extended
                    )

    def _unifiers(
        self, atom: Atom, candidate: Atom, unknowns: list[Index], binding: Binding
    ) -> Iterator[Binding]:
        if isinstance(atom, Index):
            if binding.get(atom, candidate.poly) == candidate.poly:
                yield binding | {atom: candidate.poly}
            return
        own = [index for index in unknowns if index in atom.free]
        if atom.kind in ("entry", "inverse", "symmetric_inverse", "weight") and not any(
            a.height for a in atom.args[-2:]
        ):
            start = int("inverse" in atom.kind)
            if atom.args[:start] == candidate.args[:start]:
                places = candidate.args[start:]
                swapped = (*places[:-2], *places[:-3:-1])
                symmetric = atom.head.symmetric if atom.head else atom.kind == "symmetric_inverse"
                for order in dict.fromkeys((places, swapped) if symmetric else (places,)):
                    extended = matching.unify(("", atom.args[start:]), ("", order), own, binding)
                    if extended is not None and all(index in extended for index in own):
                        yield extended
                return
        if atom.outline == candidate.outline or atom.kind == "call":
            seen = []
            for extended in matching.bindings(
                own, matching.leaves([atom]), matching.leaves([candidate]), binding
            ):
                if extended not in seen:
                    seen.append(extended)
                    if substitution.replacing(self.context, extended, wary=True)(atom.poly) == candidate.poly:
                        yield extended

    def _summed(self, fact: Step, pattern: Flat, goal: Flat, binding: Binding, weight: Poly) -> Step | None:
        context = self.context
        variables, body = unquantified(fact.statement)
        assert isinstance(body, Relation)
        if any(index not in binding for index in (*variables, *pattern.indices)):
            return None
        values = {index: binding[index] for index in variables}
        absorbed = [binding[index].atom for index in pattern.indices]
        remaining = [index for index in goal.indices if index not in absorbed]
        if len(remaining) + len(absorbed) != len(goal.indices):
            return None
        if any(not poly.free.isdisjoint(absorbed) for poly in (weight, *values.values())):
            return None
        put = substitution.replacing(context, values, wary=True)
        for index, image in zip(pattern.indices, absorbed, strict=True):
            if not isinstance(image, Index) or tuple(map(put, range_of(index))) != range_of(image):
                return None
        signs = NIL if body.signs == NIL else NONNEGATIVE
        if not substitution.within(context, values) or (
            signs != NIL and not context.has(weight, NONNEGATIVE)
        ):
            return None
        if (
            body.signs == POSITIVE
            and context.has(weight, POSITIVE)
            and all(map(context.inhabited, remaining))
        ):
            signs = POSITIVE
        instance = substitution.replacing(context, values, wary=False)(body.poly)
        term = weight * instance
        total = sums.summed(context, remaining, term)
        statement = relation(total, signs)
        for place in self.places if signs != NIL and len(remaining) == 1 else ():
            if substitution.within(context, {remaining[0]: place}):
                one = substitution.instantiate(context, term, {remaining[0]: place})
                statement = all_of(statement, at_least(total, one))
        if statement == fact.statement:
            return fact
        rule = "multiply and sum" if remaining else "instance" if weight == ONE else "multiply"
        return Step(rule, statement, (fact,))


def _contains(available: Rational, wanted: Rational) -> bool:
    """Whether a power can be taken out of another and leave no new negative or fractional exponent."""
    enough = available >= wanted > 0 or available <= wanted < 0
    return enough and (wanted.denominator == 1 or available == wanted)
