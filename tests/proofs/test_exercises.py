"""Every solution that meets a contract passes, and every fault is caught and, where known, named."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from chalkproof.course.files import course_root
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.inprocess import grade_function, run_properties
from chalkproof.grading.inputs import Case, draw_cases

SOLUTIONS = tomllib.loads(Path(__file__).with_name("solutions.toml").read_text())
CORRECT = [(name, k) for name, found in SOLUTIONS.items() for k in range(len(found["correct"]))]
FAULTS = [(name, k) for name, found in SOLUTIONS.items() for k in range(len(found["faults"]))]
EXERCISES = load_catalogue(course_root(None)).exercises

pytestmark = pytest.mark.filterwarnings("ignore")


@cache
def cases(name, seed):
    return draw_cases(EXERCISES[name], seed)


def function_in(source, name):
    namespace = {"np": np}
    exec(source, namespace)
    return namespace[name]


def test_every_exercise_has_solutions_here():
    assert list(SOLUTIONS) == list(EXERCISES)


@pytest.mark.parametrize("name", EXERCISES)
def test_numeric_passes(name):
    assert grade_function(EXERCISES[name], EXERCISES[name].solution(), cases(name, 2)).status == "passed"


@pytest.mark.parametrize(("name", "number"), CORRECT)
def test_a_correct_solution_passes(name, number, seed=1):
    function = function_in(SOLUTIONS[name]["correct"][number], name)
    result = grade_function(EXERCISES[name], function, cases(name, seed))
    assert result.status == "passed", f"{result.message}\n{result.counterexample}"


@pytest.mark.parametrize(("name", "number"), FAULTS)
def test_a_fault_is_caught(name, number, seed=1):
    old, new, *hint = SOLUTIONS[name]["faults"][number]
    source = SOLUTIONS[name]["correct"][0]
    assert old in source
    result = grade_function(
        EXERCISES[name], function_in(source.replace(old, new, 1), name), cases(name, seed)
    )
    assert result.status in ("failed", "error"), new
    assert result.credit < 1
    assert "".join(hint) in result.misconception, f"{new}: {result}"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_property_evaluates_a_formula_of_the_notes(name):
    exercise, fresh = EXERCISES[name], [Case(case.data) for case in cases(name, 1)]
    runs = run_properties(exercise, exercise.solution(), fresh, share_facts=False)
    without = {
        rule.name for rule, run in zip(exercise.properties, runs, strict=True) if not run.record.formulas
    }
    assert without <= {"goes_downhill"}  # It compares two values of the student's own f.


@pytest.mark.parametrize("seed", range(3))
def test_the_perceptron_can_run_to_its_mistake_bound_on_what_is_not_separable(seed):
    separable = EXERCISES["is_separable"].solution()
    hard = [case.data["X"] for case in cases("is_separable", seed) if not separable(**case.data)]
    bounds = [(X**2).sum(axis=1).max() / 1e-3**2 for X in hard]
    assert len(hard) >= 8 and max(map(len, hard)) <= 8
    assert max(bounds) <= 320_000 and sum(bounds) <= 3_000_000


def test_no_svm_needs_a_multiplier_above_what_the_contracts_margin_allows():
    planes = [EXERCISES["svm"].solution()(**case.data) for seed in range(3) for case in cases("svm", seed)]
    assert max(np.linalg.norm(w) for w, _, _ in planes) <= 1 / 0.02 + 1e-6
