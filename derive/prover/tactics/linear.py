"""Show that a polynomial is a linear combination of weighted equations, by Gaussian elimination."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from derive.prover.normal.context import Context
from derive.prover.normal.factoring import numerator
from derive.prover.normal.logic import NIL, Relation, Step, polys_of, unquantified
from derive.prover.normal.polynomial import Monomial, Poly
from derive.prover.tactics.alignment import aligned
from derive.prover.tactics.lemmas import inverse_laws
from derive.prover.tactics.weighting import Weighting

ROUNDS, MOST_LEMMAS = 4, 250
Row = tuple[Poly, frozenset[int]]


def _is_equation(step: Step) -> bool:
    body = unquantified(step.statement)[1]
    return isinstance(body, Relation) and body.signs == NIL


def combination(context: Context, goal: Poly, rewrite: Callable[[Step], Step]) -> tuple[Step, ...] | None:
    """The equations of which the goal is a combination, if it is found to be one."""
    facts = [fact for fact in map(rewrite, context.facts) if _is_equation(fact)]
    polys = [goal, *(poly for fact in facts for poly in polys_of(fact.statement))]
    facts += inverse_laws(context, polys)
    if not facts:
        return None
    weighting, goal = Weighting(context), numerator(goal)
    lemmas: dict[Poly, Step] = {}
    seen: set[Monomial] = set()
    frontier = list(goal.terms)
    for _ in range(ROUNDS):
        seen.update(frontier)
        for monomial in frontier:
            for fact in facts if len(lemmas) < MOST_LEMMAS else ():
                for lemma in map(rewrite, weighting.lemmas(fact, monomial)):
                    if isinstance(lemma.statement, Relation):
                        lemmas.setdefault(lemma.statement.poly / lemma.statement.poly.leading, lemma)
        steps = list(lemmas.values())
        props = aligned(context, [Relation(goal, NIL), *(step.statement for step in steps)])
        target, *rows = (next(polys_of(prop), Poly({})) for prop in props)
        used = _eliminated(context, target, rows)
        if used is not None:
            return tuple(steps[place] for place in sorted(used))
        frontier = [
            m for m in dict.fromkeys(m for row in (target, *rows) for m in row.terms) if m not in seen
        ]
        if not frontier or len(lemmas) >= MOST_LEMMAS:
            break
    return None


def _eliminated(context: Context, target: Poly, rows: Sequence[Poly]) -> frozenset[int] | None:
    pivots: dict[Monomial, Row] = {}

    def reduced(poly: Poly, sources: frozenset[int]) -> Row:
        while poly.terms and (lead := max(poly.terms)) in pivots:
            pivot, more = pivots[lead]
            context.spend()
            poly, sources = poly - pivot * (Fraction(poly.terms[lead]) / pivot.terms[lead]), sources | more
        return poly, sources

    for place, row in enumerate(rows):
        left = reduced(row, frozenset([place]))
        if left[0].terms:
            pivots[max(left[0].terms)] = left
    remainder, used = reduced(target, frozenset())
    return None if remainder.terms else used
