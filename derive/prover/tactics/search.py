"""The order in which tactics are tried."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from derive.prover.normal import substitution, sums
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import numerator
from derive.prover.normal.logic import (
    FALSE,
    NIL,
    TRUE,
    Junction,
    Prop,
    Quantified,
    Relation,
    Step,
    all_of,
    any_of,
    for_all,
    map_polys,
    negation,
    relation,
)
from derive.prover.normal.polynomial import Atom
from derive.prover.normal.queries import all_atoms
from derive.prover.raising import factored
from derive.prover.tactics.alignment import aligned, as_factorials, mirrored
from derive.prover.tactics.arithmetic import Refutation
from derive.prover.tactics.cases import by_cases
from derive.prover.tactics.induction import by_induction, counters
from derive.prover.tactics.linear import combination
from derive.prover.tactics.rewriting import Rewriter
from derive.prover.tactics.subgoals import Reduction, Subgoal
from derive.prover.tactics.termwise import termwise
from derive.prover.tactics.transforms import by_exponentiating, by_invertible_factor, by_quadratic_form

# How hard to try: the normal form alone, then with facts and the solver, then that many nested
ALGEBRA, DIRECT, DEEP = -1, 0, 3
HARDER = (by_cases, by_exponentiating)


def _plainly(context: Context, goal: Prop) -> Step | None:
    if goal == TRUE:
        return Step("algebra", goal)
    if isinstance(goal, Relation) and goal.signs == NIL and not numerator(goal.poly).terms:
        return Step("clear denominators", goal)
    if not context.holds(goal):
        return None
    if not isinstance(goal, Relation) or goal.signs == NIL:
        return Step("the hypotheses", goal)
    difference = Step("the difference", TRUE, shown=partial(factored, goal))
    return Step("signs of the terms", goal, (difference,) * (len(goal.poly.terms) > 1))


def settle(context: Context, goal: Prop, depth: int) -> Step | None:
    if proof := _plainly(context, goal):
        return proof
    match goal:
        case Relation():
            return _relation(context, goal, depth)
        case Junction(True, parts):
            return _first([("each part", [Subgoal(context, part) for part in parts])], goal, depth)
        case Quantified(True):
            return _universal(context, goal, depth)
        case Junction(False, (*others, last)):
            supposed = Step("suppose", negation(any_of(*others)))
            proof = settle(context.assuming(supposed), last, depth)
            return proof and Step("implication", goal, (supposed, proof))
    if depth == ALGEBRA:
        return None
    denial = Step("suppose not", negation(goal))
    reasons = Refutation(context.assuming(denial), FALSE, lambda step: step).search()
    return None if reasons is None else Step("contradiction", goal, reasons)


def _first(alternatives: Iterable[Reduction], goal: Prop, depth: int) -> Step | None:
    for rule, subgoals in alternatives:
        reasons: list[Step] = []
        for subgoal in subgoals:
            proof = settle(subgoal.context, subgoal.goal, depth)
            if proof is None:
                break
            proof = replace(proof, rule=f"{subgoal.title}: {proof.rule}") if subgoal.title else proof
            reasons += [proof] if subgoal.assumed is None else [subgoal.assumed, proof]
        else:
            return Step(rule, goal, tuple(reasons))
    return None


def _universal(context: Context, goal: Quantified, depth: int) -> Step | None:
    first, *others = goal.indices
    values = sums.members(context, first, 6)
    if values is not None:
        rest = for_all(others, goal.body)
        return settle(
            context, all_of(*(substitution.instance(context, rest, {first: v}) for v in values)), depth
        )
    inside, body = context.fixing(goal)
    multiplied = list(by_invertible_factor(context, goal)) if depth > DIRECT else []
    if not multiplied:
        return settle(inside, body, depth)
    return (
        settle(inside, body, ALGEBRA)
        or _first(multiplied, goal, ALGEBRA)
        or settle(inside, body, DIRECT)
        or _first(multiplied, goal, DIRECT)
        or settle(inside, body, depth)
    )


def _forms(context: Context, goal: Relation, rewriter: Rewriter) -> Iterator[Step]:
    """The goal as it stands after each kind of rewriting in turn."""
    current = map_polys(goal, lambda poly: substitution.simplified(context, poly))
    yield Step("simplify", current)
    for _ in range(2):
        (current,) = aligned(context, [current])
        yield Step("split off end terms, and Pascal's rule", current)
        current, used = rewriter.prop(current)
        yield Step("substitute", current, used)
        if not used:
            break
    if isinstance(current, Relation) and any(atom.kind == "binomial" for atom in all_atoms(current.poly)):
        factorials = relation(as_factorials(context, current.poly), current.signs)
        if _plainly(context, factorials):
            yield Step("write binomials as factorials", factorials)
        elif (symmetric := mirrored(context, current.poly)) != current.poly:
            (reflected,) = aligned(context, [relation(symmetric, current.signs)])
            if _plainly(context, reflected):
                yield Step("the symmetry of a row of binomials", reflected)


def _relation(context: Context, goal: Relation, depth: int) -> Step | None:
    if depth > DIRECT and (proof := _first(by_quadratic_form(context, goal), goal, depth - 1)):
        return proof
    rewriter = Rewriter(context, goal.poly)
    plain, context = context, rewriter.context
    trail: list[Step] = []
    unsubstituted: tuple[Relation, int] | None = None
    current: Prop = goal
    for form in _forms(context, goal, rewriter):
        if form.statement != current:
            if form.because and unsubstituted is None and isinstance(current, Relation):
                unsubstituted = current, len(trail)
            current = form.statement
            trail.append(form if current == TRUE else replace(form, rule=f"{form.rule}; it remains to show"))
            if proof := _plainly(context, current):
                return _after(trail, proof, goal)
    proof = _directly(context, current, rewriter, depth)
    if proof is None and rewriter.rules and depth > ALGEBRA:
        original, length = unsubstituted or (current, len(trail))
        if proof := _directly(plain, original, None, depth):
            return _after(trail[:length], proof, goal)
    if proof is None and isinstance(current, Relation) and depth != DIRECT:
        tactics = [termwise, *(HARDER if depth > DIRECT else ())]
        harder = (tactic(context, current) for tactic in tactics)
        proof = _first(chain.from_iterable(harder), current, max(depth - 1, ALGEBRA))
    return proof and _after(trail, proof, goal)


def _after(trail: list[Step], proof: Step, goal: Prop) -> Step:
    return Step(proof.rule, goal, (*trail, *proof.because))


def _directly(context: Context, goal: Prop, rewriter: Rewriter | None, depth: int) -> Step | None:
    if depth == ALGEBRA:
        return None
    rewrite = rewriter.step if rewriter and rewriter.rules else lambda step: step
    if isinstance(goal, Relation) and goal.signs == NIL:
        if (equations := combination(context, goal.poly, rewrite)) is not None:
            return Step("linear combination", goal, equations)
        if rewriter:  # these need no solver, and settle most equations that are left
            if proof := _first(termwise(context, goal), goal, ALGEBRA):
                return proof
            if proof := _first(by_cases(context, goal), goal, ALGEBRA):
                return proof
    reasons = Refutation(context, goal, rewrite).search()
    return None if reasons is None else Step("arithmetic of the reals", goal, reasons)


def by_any_means(context: Context, goal: Prop, depth: int, hinted: Atom | None) -> Step | None:
    """Induction comes first if the author asks for it, and otherwise before the costlier tactics."""
    proof = settle(context, goal, ALGEBRA)
    if proof or depth == ALGEBRA:
        return proof
    names = [hinted] if hinted else counters(context, goal)

    def induction(inner: int) -> Step | None:
        return _first(by_induction(context, goal, names), goal, inner)

    if depth == DIRECT or not names:
        return settle(context, goal, depth)
    if hinted:
        return induction(2) or settle(context, goal, depth)
    return settle(context, goal, DIRECT) or induction(DIRECT) or settle(context, goal, depth) or induction(2)
