"""Random terms are printed and read back, and the evaluator compares what comes back with what went in."""

from benchmarks.statements import statement
from chalkproof.formulas.reading import read_term
from chalkproof.formulas.scope import Entry, Scope, family_key
from derive import build
from derive.evaluator import search
from derive.latex import latex
from derive.problem import Problem
from derive.terms import SCALAR, Apply, Symbol
from derive.walk import free_symbols, subterms


def scope_of(goal):
    """None where the text is ambiguous: two definitions with one name, or bars around a vector."""
    definitions = dict.fromkeys(term.definition for term in subterms(goal) if isinstance(term, Apply))
    meanings, entries = [*free_symbols(goal), *definitions], {}
    for meaning in meanings:
        count = len(meaning.ranges if isinstance(meaning, Symbol) else meaning.indices)
        parameters = tuple(symbol.name for symbol in getattr(meaning, "parameters", ()))
        entries[family_key(meaning.name, count)] = Entry(meaning, parameters=parameters)
    has_bars = any(getattr(term, "name", "") == "abs" and term.shape != SCALAR for term in subterms(goal))
    return Scope(entries) if len(entries) == len(meanings) and not has_bars else None


def test_a_printed_term_is_read_back_with_the_same_value():
    goals = [statement(seed).problem.goal for seed in range(300)]
    goals = [goal for goal in goals if getattr(goal, "name", "") in build.RELATIONS and scope_of(goal)]
    readings = [(goal, read_term(latex(goal), scope_of(goal))) for goal in goals]
    read = [
        (goal, again.goals[0])
        for goal, again in readings
        if len(again.goals) == 1 and not again.scope.history
    ]
    assert len(read) > 0.95 * len(goals) > 240
    for goal, again in read:
        for side, other in zip(goal.args, again.args, strict=True):
            if side != other:
                assert not search(Problem(build.op("eq", side, other)), "quick").counterexample, latex(goal)
