"""Refute the negation of a goal in real arithmetic, adding instances of facts and lemmas round by round."""

from collections.abc import Callable, Iterable, Iterator

from derive.build import num
from derive.prover.normal import matching, matrices
from derive.prover.normal.binders import range_of
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    FALSE,
    NIL,
    TRUE,
    Prop,
    Quantified,
    Relation,
    Step,
    at_least,
    negation,
    polys_of,
    relation,
    unquantified,
)
from derive.prover.normal.polynomial import ONE, Atom, Poly
from derive.prover.normal.substitution import instantiate
from derive.prover.tactics import lemmas, smt
from derive.prover.tactics.alignment import aligned
from derive.prover.tactics.comparisons import comparisons, exponentiated, tangents
from derive.prover.tactics.gram import inner_product_lemmas
from derive.prover.tactics.weighting import Weighting

ROUNDS, MOST_STEPS = 3, 160


class Refutation:
    """`ground` goes to the solver, and `general` holds the quantified facts that feed it."""

    def __init__(self, context: Context, goal: Prop, rewrite: Callable[[Step], Step]) -> None:
        self.context, self.rewrite, self.goal = context, rewrite, goal
        self.ground: dict[Prop, Step] = {}
        self.general: dict[Prop, Step] = {}
        self.atoms: dict[Atom, None] = {}
        self.substantial: dict[Poly, None] = {}  # what the goal and the facts say, as against lemmas on atoms
        self.weighting = Weighting(context)
        self.weighted: set[tuple[Step, Atom]] = set()
        self.denial = Step("suppose not", negation(goal))
        self.add([self.denial, *context.facts], substantial=True)
        self.weighting.places = self._places()[:3]

    def add(self, steps: Iterable[Step], substantial: bool = False) -> None:
        for original in steps:
            step = self.rewrite(original)
            prop = step.statement
            if isinstance(original.statement, Quantified):
                self.general.setdefault(original.statement, original)
            if isinstance(prop, Quantified):
                self.general.setdefault(prop, step)
            elif prop != TRUE and prop not in self.ground and len(self.ground) < MOST_STEPS:
                self.ground[prop] = step
                for poly in polys_of(prop):
                    self._meet(poly, substantial)

    def _meet(self, poly: Poly, substantial: bool) -> None:
        if substantial:
            self.substantial[poly] = None
        for atom in poly.atoms:
            if atom not in self.atoms:
                self.atoms[atom] = None
                if atom.kind in ("group", "abs", "log", "pow"):
                    self._meet(atom.args[0], substantial)
                self.add(lemmas.about(self.context, atom))
                if atom.kind == "min":
                    self._minimum(atom)

    def _places(self) -> list[Poly]:
        return list(dict.fromkeys(place for atom in self.atoms for place in _places(atom)))

    def _minimum(self, minimum: Atom) -> None:
        self.add([lemmas.least_is_a_bound(self.context, minimum)])
        indices, body = self.context.open(minimum)
        if self.context.inhabited(indices[0]):
            attained = Quantified(False, tuple(indices), relation(minimum.poly - body, NIL))
            self.context, there = self.context.fixing(attained)
            self.add([Step("a minimum is attained", there)], substantial=True)

    def _instances(self, turn: int) -> Iterator[Step]:
        context, atoms = self.context, list(self.atoms)
        for schema in context.schemas:
            yield from schema(context, list(self.substantial), turn)
        for fact in list(self.general.values()):
            universal = unquantified(fact.statement)[0]
            for instance in matching.instances(context, fact.statement, atoms) if universal else ():
                yield Step("instance", instance, (fact,))
            if universal and self.goal == FALSE:
                yield from (
                    Step("instance", end, (fact,))
                    for end in matching.extreme_instances(context, fact.statement)
                )
        equations = [
            s for s in self.ground.values() if s.because == () and s is not self.denial and _has_sum(s)
        ]
        for fact in (*self.general.values(), *equations):
            for atom in atoms:
                if atom.kind == "sum" and (fact, atom) not in self.weighted:
                    self.weighted.add((fact, atom))
                    yield from self.weighting.lemmas(fact, ((atom, 1),))

    def _lemmas(self, turn: int) -> Iterator[Step]:
        context, atoms, polys = self.context, list(self.atoms), list(self.substantial)
        places = self._places()
        yield from inner_product_lemmas(context, atoms, polys, places, turn)
        yield from comparisons(context, atoms, [*polys, *(atom.poly for atom in atoms)], thorough=turn > 0)
        for atom in atoms:
            if atom.kind == "sum" and places:
                yield from lemmas.terms_of_sum(context, atom, places)
            elif atom.kind == "curvature" and turn == 0:
                yield from self._rayleigh(atom)

    def _rayleigh(self, least: Atom) -> Iterator[Step]:
        context, matrix = self.context, matrices.untabled(self.context, least.args[0])
        for atom in matching.opened_atoms(context, polys_of(self.goal)):
            indices = context.loose(atom.free) if atom.kind == "entry" else []
            if len(indices) == 1 and range_of(indices[0]) == (ONE, matrix.rows):

                def vector(place: Poly, entry: Atom = atom) -> Poly:
                    return instantiate(context, entry.poly, {context.loose(entry.free)[0]: place})

                form, length = matrices.quadratic_form(context, matrix, vector)
                yield Step("least eigenvalue", at_least(form, least.poly * length))

    def search(self) -> tuple[Step, ...] | None:
        context, polys = self.context, list(self.substantial)
        self.add(lemmas.inverse_laws(context, polys))
        self.add(tangents(context, list(polys_of(self.goal))))
        for poly in [poly for poly in polys if len(poly.terms) > 1][:3]:
            self.add(exponentiated(context, poly), substantial=True)
        size = 0
        for turn in range(ROUNDS):
            self.add(list(self._instances(turn)), substantial=True)
            self.add(list(self._lemmas(turn)))
            if len(self.ground) == size:
                continue
            size = len(self.ground)
            steps = list(self.ground.values())
            for step, prop in zip(steps, aligned(self.context, list(self.ground)), strict=True):
                if prop != step.statement:
                    self.add([Step("split off end terms", prop, (step,))], substantial=True)
            steps = list(self.ground.values())
            core = smt.contradiction(self.context, list(self.ground))
            if core is not None:
                return tuple(steps[place] for place in core if steps[place] is not self.denial)
        return None


def _places(atom: Atom) -> list[Poly]:
    """The indices at which an entry is taken."""
    if atom.kind != "entry" or atom.head is None:
        return []
    sides = zip(atom.args[-2:], atom.head.symbol.shape, strict=True)
    return [*atom.args[:-2], *(place for place, size in sides if size != num(1))]


def _has_sum(step: Step) -> bool:
    prop = step.statement
    return isinstance(prop, Relation) and prop.signs == NIL and any(a.kind == "sum" for a in prop.poly.atoms)
