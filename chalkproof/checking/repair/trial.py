"""Judge the edited forms of one step: quickly by the evaluator, and in the end by a proof."""

from dataclasses import replace
from functools import cache, cached_property

from chalkproof.notes.likeness import likeness, shared_operator
from chalkproof.notes.model import Step
from derive.analysis import has_limit, is_limit, reduce_limits
from derive.build import RELATIONS, op, sub
from derive.decide import decide
from derive.evaluator import Sieve, search
from derive.latex import latex
from derive.problem import Fact, Problem
from derive.terms import SCALAR, ZERO, Bind, Op, Span, Term
from derive.walk import children, map_children, subterms


class Trial:
    def __init__(self, step: Step) -> None:
        self.is_patient = step.role != "prose"
        self.sign = step.sign.span[0]
        self.original = step.reading.goals[0] if step.reading.goals else None
        # A step whose shapes clash has no goal, but it has its hypotheses.
        self.problem = replace(step, reading=replace(step.reading, goals=(self.original or ZERO,))).problems[
            0
        ]
        reduction = reduce_limits(replace(self.problem, goal=op("eq", ZERO, ZERO)))
        self.hypotheses = (reduction.problem if reduction else self.problem).hypotheses
        limits = [term for term in subterms(self.problem.goal) if isinstance(term, Bind) and is_limit(term)]
        self.bodies = {latex(term.body) for term in limits}
        self.limits: dict[str, Term] = {latex(term): term for term in limits}
        self.value = cache(self._value)

    def holds(self, goal: Term | None) -> bool:
        """On a few points. A limit, series or integral is worked out only if its inside was not edited."""
        if goal is None:
            return False
        if shared_operator(goal):
            goal = likeness(goal)
        elif isinstance(goal, Op) and has_limit(goal):
            sides = list(map(self._worked_out, goal.args))
            is_rewriting = any(map(has_limit, sides)) and all(map(has_limit, goal.args))
            goal = likeness(goal) if is_rewriting else replace(goal, args=tuple(sides))
        if not _is_implication(goal):
            return Sieve(self.hypotheses).passes(goal)
        # Few points meet an equation by chance, so they are built to meet the side that was not edited.
        known = {latex(side): side for side in children(self.original or goal)}
        given, other = children(goal)
        if latex(given) not in known and latex(other) in known:
            given, other = other, given
        return Sieve((*self.hypotheses, Fact(known.get(latex(given), given)))).passes(other)

    def _worked_out(self, term: Term) -> Term:
        if not has_limit(term):
            return term
        if isinstance(term, Bind) and is_limit(term) and latex(term.body) in self.bodies:
            return self.value(self.limits.setdefault(latex(term), term))
        return map_children(term, self._worked_out) if isinstance(term, Op) else term

    def _value(self, term: Term) -> Term:
        reduction = reduce_limits(replace(self.problem, goal=op("eq", term, term)))
        return _sides(reduction.problem.goal)[0] if reduction and _sides(reduction.problem.goal) else term

    def evades(self, goal: Term) -> bool:
        """Does an edit make the step hold by leaving it undefined wherever it would fail?"""
        is_partial = not has_limit(goal) and search(replace(self.problem, goal=goal), "quick").undefined
        return bool(is_partial) and not self._mends_a_failure(goal)

    def is_proved(self, goal: Term, may_divide: bool) -> bool:
        verdict = decide(replace(self.problem, goal=goal), self.is_patient).verdict
        if verdict != "conditional":
            return verdict == "proved"
        return (may_divide or not self._was_always_defined) and self._mends_a_failure(goal)

    def _mends_a_failure(self, goal: Term) -> bool:
        """Does the edited step have a value at some point where the original is false?"""
        if not _sides(self.original) or has_limit(self.problem.goal) or has_limit(goal):
            return True
        failing = (*self.problem.hypotheses, Fact(op("not", self.problem.goal)))
        found = search(Problem(goal, failing), "quick")
        return found.defined or not found.witness

    def holds_by_signs(self, goal: Term) -> bool:
        """A minus sign before the smaller side mends almost any bound, and tells nothing."""
        ends = _small_and_large(goal)
        return (
            bool(ends)
            and ZERO not in ends
            and self.holds(op("and", op("le", ends[0], ZERO), op("ge", ends[1], ZERO)))
        )

    def has_cancelled(self, goal: Term, span: Span) -> bool:
        """Does the edited side come to zero? An edit that only wipes it out is not what was meant."""
        sides = _sides(goal)
        side = sides[span[0] >= self.sign] if sides else None
        return side is not None and self.holds(op("eq", side, op("neg", side)))

    def is_tighter(self, goal: Term, other: Term) -> bool:
        """Are both inequalities, of which the first leaves less room?"""
        ends, others = _small_and_large(goal), _small_and_large(other)
        if not ends or not others:
            return False
        room, other_room = sub(ends[1], ends[0]), sub(others[1], others[0])
        return self.holds(op("le", room, other_room)) and not self.holds(op("eq", room, other_room))

    @cached_property
    def _was_always_defined(self) -> bool:
        sides = [op("eq", side, side) for side in _sides(self.original) if not has_limit(side)]
        return len(sides) == 2 and decide(replace(self.problem, goal=op("and", *sides))).verdict == "proved"


def _is_implication(goal: Term) -> bool:
    return isinstance(goal, Op) and goal.name in ("implies", "iff")


def _sides(goal: Term | None) -> tuple[Term, ...]:
    return goal.args if isinstance(goal, Op) and goal.name in RELATIONS else ()


def _small_and_large(goal: Term) -> tuple[Term, ...]:
    if not isinstance(goal, Op) or goal.name not in ("le", "lt", "ge", "gt") or goal.args[0].shape != SCALAR:
        return ()
    return goal.args if goal.name in ("le", "lt") else goal.args[::-1]
