"""The prover alone, with no evaluator to veto it."""

from pathlib import Path

import pytest

from derive.evaluator import search
from derive.latex import latex
from derive.problem import Fact, Problem
from derive.prover import contradictory, defined_nowhere, prove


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
def test_false_statements_are_not_proved(problem_of, setting, formula):
    assert prove(problem_of(setting, formula)) is None


def test_a_need_is_stated_in_the_authors_terms(problem_of):
    setting = r"Let $m, N \in \mathbb{N}$, $X \in \mathbb{R}^{m \times N}$ and $a \in \mathbb{R}$."
    proof = prove(problem_of(setting, r"\frac{1 - a}{1 - a} (X^\top X)^{-1} X^\top X = I"))
    assert [latex(need) for need in proof.needs] == [r"a \ne 1", r"X^\top X \text{ invertible}"]


def test_a_proof_cites_only_the_facts_that_bear_on_it(problem_of):
    setting = r"Let $x, y \in \mathbb{R}$. Assume $x > 1$. Assume $y > 2$."
    assert prove(problem_of(setting, r"x^2 > x")).used == ("x > 1",)
    assert prove(problem_of(setting, r"(x + y)^2 = x^2 + 2 x y + y^2")).used == ()


def test_contradictory_hypotheses_are_recognised(problem_of):
    setting = r"Let $m \in \mathbb{N}$. Let $a_i > 0$ for $i = 1, \dots, m$."
    assert contradictory(problem_of(setting + r" Assume $\sum_i a_i = 0$.", "m = m"))
    assert not contradictory(problem_of(setting + r" Assume $\sum_i a_i = 1$.", "m = m"))


def test_a_side_that_is_never_defined_is_told_from_one_that_sometimes_is(problem_of):
    assert defined_nowhere(problem_of(r"Let $x > 0$.", r"\log(-x) = 1"))
    assert not defined_nowhere(problem_of(r"Let $x > 0$.", r"\log(1 - x) = 1"))
    family = r"Let $m \in \mathbb{N}$. Let $a_i \in \mathbb{R}$ for $i = 1, \dots, m$."
    assert defined_nowhere(problem_of(family, r"\sum_{i=1}^m (a_{i + 1} - a_i) = a_m - a_1"))
    assert defined_nowhere(problem_of(family, r"\sum_{i=0}^m a_i = \sum_i a_i"))
    assert not defined_nowhere(problem_of(family, r"\sum_{i=2}^m a_{i + 1} = 0"))


def test_the_chain_rule_in_a_hypothesis_needs_a_smooth_function_too(problem_of):
    setting = r"Let $x \in \mathbb{R}$ and $f: \mathbb{R} \to \mathbb{R}$."
    through = setting + r" Assume $\frac{d}{dx} f(x^3) = 1$."  # as the cube root has it, at 0
    assert [latex(need) for need in prove(problem_of(through, r"x \ne 0")).needs] == [r"f \text{ smooth}"]
    assert not contradictory(problem_of(through + " Assume $x = 0$.", "x = x"))
    assert prove(problem_of(setting + " Assume $f'(x) = 1$ and $f'(x) = x$.", "x = 1")).needs == ()
