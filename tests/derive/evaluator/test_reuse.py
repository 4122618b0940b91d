"""What one search leaves behind saves work for the next, and never changes its answer."""

from benchmarks.statements.notation import X, a, b, exp
from derive.build import num, op, var
from derive.evaluator import sampling, search, witnesses
from derive.evaluator.trials import Trial
from derive.problem import Fact, Problem
from derive.terms import Apply, Definition, Domain, Symbol


def square_is(value, integer):
    x = var(Symbol("x", domain=Domain(integer=integer)))
    return Problem(op("eq", x, x), (Fact(op("eq", op("mul", x, x), num(value))),))


def test_the_same_hypotheses_in_fresh_symbols_do_not_fail_twice(monkeypatch):
    assert not search(square_is(3, integer=True), "quick").witness
    monkeypatch.delattr(Trial, "run")
    assert not search(square_is(3, integer=True), "quick").witness


def test_a_failure_is_not_held_against_another_declaration():
    assert not search(square_is(5, integer=True), "quick").witness
    assert search(square_is(5, integer=False), "quick").witness


def test_an_answer_does_not_depend_on_the_searches_before():
    goals = [op("le", side.term, (b + 40).term) for side in (a, a * 9, exp(a))]
    together = [search(Problem(goal)) for goal in goals]
    for goal, found in zip(goals, together, strict=True):
        sampling._completions.cache_clear()
        witnesses.witnesses.cache_clear()
        assert found.counterexample and search(Problem(goal)) == found


def test_an_inner_mean_follows_a_value_that_is_bound_outside_it():
    c, x = Symbol("c"), X.term
    scaled_mean = Definition("g", op("expect", op("mul", var(c), x)), parameters=(c,))
    mean = op("expect", x)
    found = search(Problem(op("eq", op("expect", Apply(scaled_mean, (), (x,))), op("mul", mean, mean))))
    assert found.cases > 10 and not found.counterexample
