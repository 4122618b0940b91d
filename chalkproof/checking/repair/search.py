"""Try edits from the likeliest slip on: sift them with the evaluator, and offer the first that is proved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from chalkproof.checking.repair.edit import NAMED_FACTORS, Edit, Found, edited, sites
from chalkproof.checking.repair.hypotheses import missing_hypothesis
from chalkproof.checking.repair.loose_ends import loose_ends
from chalkproof.checking.repair.miscalculations import solved_numbers, wrong_result
from chalkproof.checking.repair.mix_ups import LAST_RESORT, RARE, wrong_relation
from chalkproof.checking.repair.plausibility import echo, is_copy, is_far_fetched, may_be_a_fact
from chalkproof.checking.repair.slips import COMMON, Rule
from chalkproof.checking.repair.targets import Target, definition_targets, link_goal, side_targets
from chalkproof.checking.repair.trial import Trial
from chalkproof.formulas.inference import plain
from chalkproof.notes.chains import shared_wrong_side
from chalkproof.notes.model import Step
from derive.analysis import has_limit
from derive.decide import decide
from derive.terms import Apply, At, Derivative, Op, Term, Var
from derive.walk import children, free_symbols

# Counts and not the clock bound the search, so that it finds the same repair on any machine.
MAX_EDITS = 500
MAX_SURVIVORS = 12
MAX_PROOFS = 4
MAX_PLACES = 4
MAX_SIGNS_TO_PAIR = 10
# What an edit gains by mending the next or the previous link too, and loses by breaking it.
NEIGHBOUR_WEIGHT = 1.5
# What an edit of an inequality loses if another one leaves less room between the sides.
LOOSENESS_WEIGHT = 0.5
MAY_DIVIDE = (
    *NAMED_FACTORS,
    "exponent",
    "inverse",
    "power",
    "order",
    "function",
    "optimiser",
    "stray",
    "complement",
    "exchange",
)
MAY_CANCEL = (*NAMED_FACTORS, "symbol", "stray", "variant", "dropped", "cross", "complement", "exchange")
REPEATED_ANYWHERE = (
    *NAMED_FACTORS,
    "sign",
    "number",
    "constant",
    "exponent",
    "inverse",
    "power",
    "transpose",
    "mirror",
)
# What an edit gains if it writes what the text has elsewhere, and loses if it spoils such a match.
ECHO_WEIGHT = 0.4


class Candidate(NamedTuple):
    target: Target
    edit: Edit


def find_repair(step: Step, kinds: Collection[str] | None = None) -> Found | None:
    """The likeliest edit, of one of these kinds, that makes a failing step provable."""
    search = _Search(step, kinds)
    sides = [side for side in side_targets(step) if search.may_edit(side)]
    subjects = [side for side in sides[:-1] if _is_subject(step)]
    sides = sides[len(subjects) :]
    relations = [Candidate(side, edit) for side in sides[-1:] for edit in wrong_relation(step.sign)]
    common, rare = _candidates(sides, COMMON), cache(lambda: _candidates(sides, RARE))
    rounds: list[Callable[[], Found | None]] = [
        lambda: search.best([*common, *(each for each in relations if each.edit.cost < LAST_RESORT)]),
        lambda: search.best([*rare(), *_repeated(step, [*common, *rare()]), *_sign_pairs(common)]),
        lambda: search.best(_candidates(subjects, COMMON + RARE)),
        lambda: search.best(_worked_out(step, sides)),
        lambda: search.best(_candidates(definition_targets(step), COMMON + RARE)),
        lambda: _with_hypothesis(step) if search.allows("hypothesis") else None,
        lambda: search.best(relations if step.reading.uses else ()),
    ]
    return next((found for attempt in rounds if (found := attempt())), None)


class _Search:
    def __init__(self, step: Step, kinds: Collection[str] | None) -> None:
        self.step, self.kinds, self.trial = step, kinds, Trial(step)
        # If the sieve lets a false equation through, its survivors mean little, and each is slow to refute.
        is_blind = step.sign.name == "eq" and self.trial.holds(self.trial.original)
        self.proofs = 1 if is_blind else MAX_PROOFS
        self.loose_ends = loose_ends(self.trial.problem)
        self.wrong_side = shared_wrong_side(step) if step.reading.goals else None
        # If one edit makes a side a copy of another, then making that change is all that the step is for.
        self.is_deliberate = False
        self.tried: set[tuple[str, str]] = set()
        self.link_holds = cache(lambda text, position: self.trial.holds(link_goal(step, text, position)))

    def allows(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds or kind == "mirror" and "transpose" in self.kinds

    def may_edit(self, side: Target) -> bool:
        """A side that the rest of its chain bears out stands.

        So does a premise, unless its own link fails, since anything follows from one that was made false.
        """
        step = self.step
        if self.wrong_side:
            return side.span == self.wrong_side
        if step.role == "prose" and side.span == step.left.span and self._is_worked_out_rightly(side):
            return False
        premise = {"implies": step.left, "implied_by": step.right}.get(step.sign.name)
        if premise is None or side.span != premise.span or not step.reading.goals:
            return True
        before = link_goal(step, side.text, step.position - 1) if premise is step.left else None
        return before is not None and not self.trial.holds(before)

    def best(self, candidates: Iterable[Candidate]) -> Found | None:
        allowed = [each for each in candidates if self.allows(each.edit.kind) and self._may_mend(each)]
        survivors: list[tuple[Candidate, Term]] = []
        for candidate in sorted(allowed, key=lambda each: each.edit.cost)[:MAX_EDITS]:
            if len(survivors) < MAX_SURVIVORS and (goal := self._surviving_goal(candidate)):
                survivors.append((candidate, goal))
        if self.is_deliberate:
            return None
        rivals = [goal for _, goal in survivors]
        for (target, edit), _ in sorted(survivors, key=lambda pair: self._cost(pair, rivals))[: self.proofs]:
            goal = target.whole_goal(edit)
            if goal is not None and self.trial.is_proved(goal, edit.kind in MAY_DIVIDE):
                return Found(edit, target.span, target.definition)
        return None

    def _may_mend(self, candidate: Candidate) -> bool:
        target, edit = candidate
        is_elsewhere = bool(target.definition) or edit.is_of_the_sign
        return is_elsewhere or all(end.is_touched_by(edit) for end in self.loose_ends)

    def _surviving_goal(self, candidate: Candidate) -> Term | None:
        target, edit = candidate
        result = (target.definition, edited(target.text, edit.splices))
        if result in self.tried:
            return None
        self.tried.add(result)
        goal = target.goal(edit)
        if not goal or not self.trial.holds(goal) or self.trial.holds_by_signs(goal):
            return None
        if not target.definition and not self._is_plausible(candidate) or self.trial.evades(goal):
            return None
        other = self.step.right if target.span == self.step.left.span else self.step.left
        is_zero = any(
            side.tree and plain(side.tree.text) == "0" for side in (other, self.step.chain.sides[-1])
        )
        if is_zero and self.step.premises and edit.kind == "count":
            return goal  # The equation before makes the right side zero too.
        may_cancel = edit.kind in MAY_CANCEL or self.step.role == "prose" and not is_zero
        return None if may_cancel and self.trial.has_cancelled(goal, target.span) else goal

    def _is_plausible(self, candidate: Candidate) -> bool:
        if self.wrong_side and self.step.role == "prose":
            return True
        if is_copy(self.step, *candidate):
            self.is_deliberate |= self.step.role == "prose" and may_be_a_fact(self.step, *candidate)
            return False
        return not is_far_fetched(self.step, *candidate)

    def _is_worked_out_rightly(self, left: Target) -> bool:
        before = self.step.position - 1
        return (
            before >= 0 and self.step.chain.signs[before].name == "eq" and self.link_holds(left.text, before)
        )

    def _cost(self, survivor: tuple[Candidate, Term], rivals: list[Term]) -> float:
        candidate, goal = survivor
        target, edit = candidate
        is_loose = any(self.trial.is_tighter(rival, goal) for rival in rivals if rival is not goal)
        handicap = 0 if _drops_leading_number(candidate) else target.handicap
        cost = edit.cost + handicap + LOOSENESS_WEIGHT * is_loose
        cost -= 0 if target.definition else ECHO_WEIGHT * echo(self.step, target, edit)
        for position in () if target.definition else (self.step.position - 1, self.step.position + 1):
            after = self.link_holds(edited(target.text, edit.splices), position)
            cost += NEIGHBOUR_WEIGHT * (self.link_holds(target.text, position) - after)
        return cost


def _drops_leading_number(candidate: Candidate) -> bool:
    """Of `2 f = g`, the simpler repair is `f = g` and not `2 f = 2 g`."""
    target, edit = candidate
    is_deletion = edit.kind == "constant" and not any(splice.pieces for splice in edit.splices)
    return is_deletion and edit.focus[0] == target.span[0] and target.text[slice(*edit.focus)].isdecimal()


def _candidates(targets: Iterable[Target], rules: tuple[Rule, ...]) -> list[Candidate]:
    return [
        Candidate(target, edit)
        for target in targets
        for site in sites(target.tree, target.text)
        for rule in rules
        for edit in rule(site, target.words)
    ]


def _is_subject(step: Step) -> bool:
    """A left side `h(x)`, or in prose a derivative, is what the step is about: the last place for a slip."""
    left = next((side for goal in step.reading.goals for side in children(goal)), None)
    if step.role == "prose" and isinstance(left, Derivative | At):
        return True
    return (
        isinstance(left, Apply)
        and bool(left.arguments)
        and all(isinstance(each, Var) for each in left.arguments)
    )


def _worked_out(step: Step, sides: list[Target]) -> list[Candidate]:
    """The number that makes the sides equal, in place of a result or of a number on the right side."""
    result = next((side for side in sides if side.span == step.right.span), None)
    if result is None or len(step.problems) != 1 or step.sign.name != "eq":
        return []
    (problem,) = step.problems
    if not free_symbols(problem.goal) and result.tree.kind != "matrix":
        example = decide(problem, patient=False).counterexample
        return (
            [Candidate(result, edit) for edit in wrong_result(result.tree, example.left)] if example else []
        )
    is_plain = isinstance(problem.goal, Op) and problem.goal.name == "eq" and not has_limit(problem.goal)
    return [Candidate(result, edit) for edit in solved_numbers(result, problem)] if is_plain else []


def _repeated(step: Step, candidates: list[Candidate]) -> list[Candidate]:
    """The same edit at several places where the same text stands on a side, or wherever it can be made."""
    alike: dict[tuple[object, ...], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        target, edit = candidate
        is_free = (
            edit.kind in ("extra", "dropped")
            or edit.kind not in ("sign", "exponent")
            and target.span == step.left.span
        )
        if is_free and step.role == "prose":
            continue  # With several such edits almost anything can be made to cancel.
        alike[
            target.span, edit.kind, edit.description, "".join(target.text[slice(*edit.focus)].split())
        ].append(candidate)
        if edit.kind in REPEATED_ANYWHERE:
            alike[target.span, edit.kind, edit.description].append(candidate)
    groups = [group for group in alike.values() if 1 < len(group) <= MAX_PLACES]
    for key, group in alike.items():
        if len(key) == 4 and key[1] in REPEATED_ANYWHERE and len(group) <= MAX_PLACES:
            groups += (list(some) for size in range(2, len(group)) for some in combinations(group, size))
    joined = (_joined(group, f"{group[0].edit.description} ({len(group)} places)", 0.5) for group in groups)
    return [candidate for candidate in joined if candidate]


def _sign_pairs(candidates: list[Candidate]) -> list[Candidate]:
    """A sign that moved, or two that changed places."""
    signs: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if candidate.edit.kind == "sign" and len(candidate.edit.splices) == 1:
            signs[candidate.target.span].append(candidate)
    pairs = (
        pair for side in signs.values() if len(side) <= MAX_SIGNS_TO_PAIR for pair in combinations(side, 2)
    )
    joined = (_joined(list(pair), "two signs are wrong", 1) for pair in pairs)
    return [joint._replace(edit=replace(joint.edit, kind="signs")) for joint in joined if joint]


def _joined(group: list[Candidate], description: str, surcharge: float) -> Candidate | None:
    """One edit that makes them all, unless they overlap."""
    splices = sorted((splice for _, edit in group for splice in edit.splices), key=lambda splice: splice.span)
    if any(first.span[1] > second.span[0] for first, second in pairwise(splices)):
        return None
    target, edit = group[0]
    return Candidate(
        target, replace(edit, description=description, cost=edit.cost + surcharge, splices=tuple(splices))
    )


def _with_hypothesis(step: Step) -> Found | None:
    sentence = missing_hypothesis(step.problems[0]) if len(step.problems) == 1 else None
    edit = Edit("hypothesis", "one more hypothesis is needed", LAST_RESORT, step.sign.span, ())
    return Found(edit, step.sign.span, sentence=sentence) if sentence else None
