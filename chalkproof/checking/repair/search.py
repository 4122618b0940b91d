"""Try the edits from the likeliest slip on: sift them with the evaluator, and offer the first that is proved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from derive.decide import provable

from chalkproof.checking.repair.edit import Edit, Found, edited, sites
from chalkproof.checking.repair.hypotheses import missing_hypothesis
from chalkproof.checking.repair.mix_ups import RARE, wrong_relation
from chalkproof.checking.repair.slips import COMMON, Rule
from chalkproof.checking.repair.targets import Target, definition_targets, link_goal, side_targets
from chalkproof.notes.model import Step
from derive.build import op
from derive.evaluator import Sieve
from derive.problem import Problem
from derive.terms import SCALAR, ZERO, Op, Term

# Counts and not the clock bound the search, so that it finds the same repair on any machine.
MAX_EDITS = 1200
MAX_PROOFS = 6
MAX_SIGNS_TO_PAIR = 10
# What an edit gains by mending the next or the previous link too, and loses by breaking it.
NEIGHBOUR_WEIGHT = 1.5


def find_repair(step: Step, kinds: Collection[str] | None = None) -> Found | None:
    """The likeliest edit, of one of these kinds, that makes a failing step provable."""
    search = _Search(step, kinds)
    sides = side_targets(step)
    relation = [(sides[-1], edit) for edit in wrong_relation(step.sign)] if sides else []
    rounds: list[Callable[[], Found | None]] = [
        lambda: search.best([*_edits(sides, COMMON), *(pair for pair in relation if pair[1].cost < 2)]),
        lambda: search.best([*_edits(sides, RARE), *_repeated(sides, COMMON + RARE), *_sign_pairs(sides)]),
        lambda: search.best(_edits(definition_targets(step), COMMON + RARE)),
        lambda: _with_hypothesis(step) if search.allows("hypothesis") else None,
        lambda: search.best(pair for pair in relation if pair[1].cost >= 2 and step.reading.uses),
    ]
    return next((found for attempt in rounds if (found := attempt())), None)


class _Search:
    def __init__(self, step: Step, kinds: Collection[str] | None) -> None:
        self.step, self.kinds = step, kinds
        self.problem = replace(step, reading=replace(step.reading, goals=(Term(),))).problems[0]
        self.sieve = Sieve(self.problem.hypotheses)
        self.tried: set[tuple[str, str]] = set()

    def allows(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def best(self, candidates: Iterable[tuple[Target, Edit]]) -> Found | None:
        allowed = sorted(
            (pair for pair in candidates if self.allows(pair[1].kind)), key=lambda pair: pair[1].cost
        )
        survivors = [(target, edit) for target, edit in allowed[:MAX_EDITS] if self._survives(target, edit)]
        for target, edit in sorted(survivors, key=lambda pair: self._cost(*pair))[:MAX_PROOFS]:
            goal = target.whole_goal(edit)
            if goal is not None and provable(replace(self.problem, goal=goal)):
                return Found(edit, target.span, target.definition)
        return None

    def _survives(self, target: Target, edit: Edit) -> bool:
        outcome = (target.definition, edited(target.text, edit.splices))
        if outcome in self.tried:
            return False
        self.tried.add(outcome)
        goal = target.goal(edit)
        return goal is not None and self.sieve.passes(goal) and not self._holds_by_signs(goal)

    def _holds_by_signs(self, goal: Term) -> bool:
        """A minus sign before the smaller side mends almost any bound, and says nothing of what was meant."""
        if (
            not isinstance(goal, Op)
            or goal.name not in ("le", "lt", "ge", "gt")
            or goal.args[0].shape != SCALAR
        ):
            return False
        small, large = goal.args if goal.name in ("le", "lt") else goal.args[::-1]
        signs = op("and", op("le", small, ZERO), op("le", ZERO, large))
        return ZERO not in goal.args and self.sieve.passes(signs)

    def _cost(self, target: Target, edit: Edit) -> float:
        cost = edit.cost + target.handicap
        for position in (self.step.position - 1, self.step.position + 1):
            before, after = (
                self._holds(text, position) for text in (target.text, edited(target.text, edit.splices))
            )
            cost += 0 if target.definition else NEIGHBOUR_WEIGHT * (before - after)
        return cost

    def _holds(self, text: str, position: int) -> bool:
        goal = link_goal(self.step, text, position)
        return goal is not None and self.sieve.passes(goal)


def _edits(targets: Iterable[Target], rules: tuple[Rule, ...]) -> Iterator[tuple[Target, Edit]]:
    for target in targets:
        for site in sites(target.tree, target.text):
            yield from ((target, edit) for rule in rules for edit in rule(site, target.words))


def _repeated(targets: list[Target], rules: tuple[Rule, ...]) -> Iterator[tuple[Target, Edit]]:
    """The same edit wherever the same text stands on a side."""
    for target in targets:
        alike: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        for _, edit in _edits([target], rules):
            alike[edit.description, "".join(target.text[slice(*edit.focus)].split())].append(edit)
            if edit.kind in ("sign", "number", "constant", "factor", "exponent", "transpose"):
                alike[edit.description, ""].append(edit)
        for edits in alike.values():
            if len(edits) > 1 and (
                joint := _joined(edits, f"{edits[0].description} ({len(edits)} places)", 0.5)
            ):
                yield target, joint


def _sign_pairs(targets: list[Target]) -> Iterator[tuple[Target, Edit]]:
    """A sign that moved, or two that changed places."""
    for target in targets:
        signs = [edit for _, edit in _edits([target], COMMON[:1])]
        for pair in combinations(signs, 2) if len(signs) <= MAX_SIGNS_TO_PAIR else ():
            if joint := _joined(list(pair), "two signs are wrong", 1):
                yield target, joint


def _joined(edits: list[Edit], description: str, surcharge: float) -> Edit | None:
    """One edit that makes them all, unless they overlap."""
    splices = sorted((splice for edit in edits for splice in edit.splices), key=lambda splice: splice.span)
    if any(first.span[1] > second.span[0] for first, second in pairwise(splices)):
        return None
    return replace(edits[0], description=description, cost=edits[0].cost + surcharge, splices=tuple(splices))


def _with_hypothesis(step: Step) -> Found | None:
    problems: tuple[Problem, ...] = step.problems
    sentence = missing_hypothesis(problems[0]) if len(problems) == 1 else None
    if sentence is None:
        return None
    return Found(
        Edit("hypothesis", "one more hypothesis is needed", 3, step.sign.span, ()),
        step.sign.span,
        "",
        sentence,
    )
