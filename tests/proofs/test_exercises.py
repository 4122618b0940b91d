"""Every solution that meets a contract passes, and every fault is caught and, where known, named."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from chalkproof.course.files import course_root
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.inprocess import grade_function
from chalkproof.grading.inputs import draw_cases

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
