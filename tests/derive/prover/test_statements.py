"""The prover alone, with no evaluator to veto it."""

from pathlib import Path

import pytest

from derive.evaluator import search
from derive.problem import Fact, Problem
from derive.prover import prove


def statements(mark):
    setting = ""
    for line in Path(__file__).with_name("statements.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("Let"):
            setting = line
        elif line.startswith(mark):
            yield pytest.param(setting, line[2:], id=line[2:])


@pytest.mark.parametrize(("setting", "formula"), list(statements("+")))
def test_true_statements_are_proved(problem_of, setting, formula):
    proof = prove(problem_of(setting, formula))
    assert proof is not None
    assert proof.needs == ()
    assert proof.lines[-1].formula


@pytest.mark.parametrize(("setting", "formula"), list(statements("?")))
def test_a_side_that_may_be_undefined_needs_a_condition_which_suffices(problem_of, setting, formula):
    problem = problem_of(setting, formula)
    needs = prove(problem).needs
    assert needs
    found = search(Problem(problem.goal, (*problem.hypotheses, *map(Fact, needs))))
    assert found.cases
    assert not found.counterexample
    assert not found.undefined


@pytest.mark.parametrize(("setting", "formula"), list(statements("-")))
def test_statements_that_do_not_always_hold_are_not_proved(problem_of, setting, formula):
    assert prove(problem_of(setting, formula)) is None
