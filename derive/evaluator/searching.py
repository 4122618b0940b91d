"""Look for a counterexample to a problem, and for a witness of its hypotheses."""

from contextlib import suppress
from dataclasses import replace

from flint import ctx

from derive.evaluator.budgets import BUDGETS, EASY_WITNESS_WORK, Effort
from derive.evaluator.hopeless import never_has_value
from derive.evaluator.points import NO_VALUE
from derive.evaluator.refuting import refute, refute_at
from derive.evaluator.sampling import Search, sample
from derive.evaluator.scalars import PRECISION
from derive.evaluator.witnesses import separate, witnesses
from derive.outcome import Counterexample
from derive.problem import Problem
from derive.terms import Bind
from derive.walk import free_symbols, subterms

FINE_PRECISION = 20_000


def search(problem: Problem, effort: Effort = "thorough") -> Search:
    """The quick effort only tests a few witnesses. The thorough one tests more, and aims at a failure.

    The moderate one does a little of both, and soon gives up on hard hypotheses. It suits long test runs.
    """
    goal = problem.goal
    budget = BUDGETS["quick" if effort == "thorough" and never_has_value(goal) else effort]
    with ctx.workprec(PRECISION):
        hypotheses, others = separate([fact.statement for fact in problem.hypotheses], free_symbols(goal))
        if not all(group.exist(budget.finding_a_witness) for group in others):
            return Search()
        result, failing = sample(hypotheses, goal, budget)
        found = None
        with suppress(*NO_VALUE):
            found = failing and refute_at(failing, hypotheses, goal)
            if not found and result.witness and (failing or budget.aiming):
                found = refute(hypotheses, goal, BUDGETS["thorough"] if failing else budget)
        return replace(result, counterexample=found, defined=True) if found else result


def fine_counterexample(problem: Problem) -> Counterexample | None:
    """One at which the sides differ by too little for the usual precision to show it."""
    goal = problem.goal
    if problem.hypotheses or any(isinstance(term, Bind) and term.kind != "sum" for term in subterms(goal)):
        return None  # Witnesses are kept at the usual precision, and integrals would take too long.
    with ctx.workprec(FINE_PRECISION), suppress(*NO_VALUE):
        failing = sample((), goal, BUDGETS["quick"])[1]
        return refute_at(failing, (), goal) if failing else None
    return None


def has_easy_witness(problem: Problem) -> bool:
    """Is one found within a small part of the work that a search allows? The search does not repeat it."""
    with ctx.workprec(PRECISION):
        statements = [fact.statement for fact in problem.hypotheses]
        linked, others = separate(statements, free_symbols(problem.goal))
        return all(group.exist(EASY_WITNESS_WORK) for group in (witnesses(linked), *others))
