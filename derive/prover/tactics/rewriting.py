"""Use equations that can be solved for an atom as rules, at any depth. They never reach a derivative."""

from dataclasses import dataclass

from derive.prover.normal import matching, powers, substitution
from derive.prover.normal.bounds import declared_bounds
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    NIL,
    NONZERO,
    Prop,
    Relation,
    Step,
    for_all,
    map_polys,
    polys_of,
    unquantified,
)
from derive.prover.normal.polynomial import Atom, Index, Poly
from derive.prover.normal.queries import all_atoms, is_integer, linear_in
from derive.prover.tactics.lemmas import inverse_laws
from derive.prover.tactics.weighting import Weighting

DEEPEST = 30
PREFERENCE = {"index": 5, "entry": 4, "call": 3, "sum": 2, "det": 1, "inverse": 1, "symmetric_inverse": 1}


@dataclass(frozen=True, slots=True)
class Rule:
    variables: tuple[Index, ...]
    left: Atom
    right: Poly
    source: Step


class Rewriter:
    """`used` gathers the facts that have been applied."""

    def __init__(self, context: Context, goal: Poly) -> None:
        self.context = context
        self.weighting = Weighting(context)
        self.rules: list[Rule] = []
        self.used: dict[Step, None] = {}
        self.answers: dict[tuple[Prop, int], tuple[Prop, tuple[Step, ...]]] = {}  # by the number of rules
        self.depth = 0
        self.substitution = substitution.Substitution(context, self._replacement, frozenset())
        others = [fact for fact in context.facts if not self._learned(fact)]
        polys = [goal, *(poly for fact in context.facts for poly in polys_of(fact.statement))]
        if self.rules:
            # What was known of a name that is now rewritten is known of what replaces it.
            declared = (
                Step("declared range", for_all(rule.variables, bound))
                for rule in self.rules
                for bound in declared_bounds(rule.left)
            )
            for fact in (*others, *declared):
                if (rewritten := self.step(fact)) is not fact:
                    self.context = self.context.assuming(rewritten)
            polys.append(self.poly(goal))
        for law in inverse_laws(self.context, polys):
            self._learned(law)

    def _learned(self, fact: Step) -> bool:
        variables, body = unquantified(fact.statement)
        if not (isinstance(body, Relation) and body.signs == NIL):
            return False
        source = self.step(fact)
        variables, body = unquantified(source.statement)
        solved = _solved(self.context, variables, body.poly) if isinstance(body, Relation) else None
        if solved:
            self.rules.append(Rule(variables, *solved, source))
            touched = frozenset().union(*(rule.left.free for rule in self.rules))
            self.substitution = substitution.Substitution(self.context, self._replacement, touched)
        return bool(solved)

    def poly(self, poly: Poly) -> Poly:
        for _ in range(3):  # a rebuilt function may bring out atoms that no rule has seen
            poly, before = self.substitution(poly), poly
            if poly == before:
                break
        return poly

    def step(self, step: Step) -> Step:
        question = (step.statement, len(self.rules))
        if question not in self.answers:
            self.answers[question] = self.prop(step.statement)
        changed, used = self.answers[question]
        return step if changed == step.statement else Step("substitute", changed, (step, *used))

    def prop(self, prop: Prop) -> tuple[Prop, tuple[Step, ...]]:
        self.used = {}
        self.substitution.done.clear()
        return map_polys(prop, self.poly), tuple(self.used)

    def _replacement(self, atom: Atom) -> Poly | None:
        for rule in self.rules if self.depth < DEEPEST else ():
            if rule.left.kind == atom.kind and rule.left.head == atom.head:
                right = self._applied(rule, atom)
                if right is not None:
                    self.used[rule.source] = None
                    self.depth += 1
                    try:
                        return self.substitution(right)
                    finally:
                        self.depth -= 1
        return None

    def _applied(self, rule: Rule, atom: Atom) -> Poly | None:
        if not rule.variables and rule.left == atom:
            return rule.right
        if rule.left.bound and rule.left.free.difference(rule.variables) - atom.free:
            return None
        places = matching.leaves([rule.left]), matching.leaves([atom])
        for binding in matching.bindings(rule.variables, *places, {}) if rule.variables else ():
            if substitution.within(self.context, binding):
                put = substitution.replacing(self.context, binding, wary=False)
                if put(rule.left.poly) == atom.poly:
                    return put(rule.right)
        return self._inside_sum(rule, atom) if atom.kind == "sum" else None

    def _inside_sum(self, rule: Rule, total: Atom) -> Poly | None:
        """The sum on the left of a rule may have merged into a larger one."""
        if any(atom.kind == "sum" and len(atom) >= len(rule.left) for atom in rule.right.atoms):
            return None  # it might never end
        for lemma in self.weighting.lemmas(rule.source, ((total, 1),), only=rule.left):
            parts = linear_in(lemma.statement.poly, total) if isinstance(lemma.statement, Relation) else None
            if parts and len(parts[0].terms) == 1 and self.context.has(parts[0], NONZERO):
                return -parts[1] * powers.reciprocal(self.context, parts[0])
        return None


def _solved(context: Context, variables: tuple[Index, ...], poly: Poly) -> tuple[Atom, Poly] | None:
    choices = []
    for atom in poly.atoms:
        parts = linear_in(poly, atom) if atom.kind in PREFERENCE and atom not in variables else None
        if not (parts and atom.free.issuperset(variables) and len(parts[0].terms) == 1):
            continue
        slope, rest = parts
        others = [other for side in parts for other in all_atoms(side)]
        if atom in others or not context.has(slope, NONZERO):
            continue
        is_inverse = "inverse" in atom.kind
        if is_inverse and variables and any(other.kind == atom.kind for other in others):
            continue  # A rule for each entry of an inverse would rewrite its own result.
        kin = [
            other for other in others if other.head and other.head == atom.head and other.kind == atom.kind
        ]
        if (variables or atom.kind == "entry") and not all(
            _later(atom, other, bool(variables)) for other in kin
        ):
            continue
        if is_integer(atom.poly) and not (slope.number in (1, -1) and is_integer(rest)):
            continue
        rank = (bool(kin), slope.number is not None, PREFERENCE[atom.kind], slope.leading > 0, len(atom))
        choices.append((rank, atom, slope, rest))
    if not choices:
        return None
    _, atom, slope, rest = max(choices, key=lambda choice: choice[0])
    return atom, -rest * powers.reciprocal(context, slope)


def _later(atom: Atom, other: Atom, quantified: bool) -> bool:
    """Whether the first index at which they differ is larger in `atom`, so that rewriting comes to an end."""
    for mine, theirs in zip(atom.args, other.args, strict=True):
        if mine != theirs:
            gap = (mine - theirs).number
            if gap is None:
                return not quantified and not any(name.startswith("@") for name in theirs.free)
            return gap > 0
    return False
