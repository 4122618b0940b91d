"""`grade` on a class of 100, against pytest with Hypothesis and against `otter run`.

The peers take one process per submission, so they are timed on a sample, on every core at once, and scaled.
pytest runs our own properties on 100 examples each. Otter compares three outputs with the reference's.
"""

import json
import os
import random
import sys
import textwrap
import time
import tomllib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.harness import CHALKPROOF, ROOT, BenchmarkError, Row, run
from chalkproof.course.files import course_root
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.exercise import Exercise
from chalkproof.grading.show import call_of, reproduction

CLASS, SAMPLE, EXERCISES, FAULTY = 100, 10, 13, 0.1
OTTER = Path(sys.executable).with_name("otter")

PYTEST = """
import os, runpy
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from chalkproof.course.files import course_root
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.inputs import Case
from chalkproof.grading.judge import examine
from chalkproof.grading.show import call_of

FUNCTIONS = runpy.run_path(os.environ["SUBMISSION"])

@pytest.mark.parametrize("name", NAMES)
def test_exercise(name):
    exercise = load_catalogue(course_root(None)).exercises[name]
    observe = call_of(exercise).bind(FUNCTIONS[name])

    @settings(max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.one_of(exercise.inputs))
    def holds(data):
        assert not examine(exercise, Case(data), observe(data)).kind

    holds()
"""

OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "{name}"
"""

OTTER_CASE = """
@test_case(points=1)
def test_{number}({name}):
    returned = []
    print = returned.append
{lines}
    parts = returned[0] if isinstance(returned[0], tuple) else returned
    assert np.allclose(np.hstack([np.ravel(part) for part in parts]).astype(float), {expected}, atol=1e-3)
"""


def rows(folder: Path, seed: int) -> Iterator[Row]:
    if not OTTER.exists():
        raise BenchmarkError("otter is missing: install the `bench` extra")
    exercises = list(load_catalogue(course_root(None)).exercises.values())[:EXERCISES]
    names = [exercise.name for exercise in exercises]
    labels = write_class(folder / "class", names, CLASS, seed)
    ours = run(CHALKPROOF, "grade", "class", "--format", "json", "--no-cache", cwd=folder, statuses=(0, 1))
    for entry in json.loads(ours.output)["submissions"]:
        passed = [result["status"] == "passed" for result in entry["exercises"][:EXERCISES]]
        if passed != labels[Path(entry["path"]).name]:
            raise BenchmarkError(f"{entry['path']} was graded wrongly")
    sample = sorted((folder / "class").iterdir())[:SAMPLE]
    job, note = f"`grade`, {CLASS} submissions", f"the peer is timed on {SAMPLE} and scaled"
    yield Row(
        job, ours.seconds, "pytest with Hypothesis", _scaled(_pytest(folder, names), sample), 5, note=note
    )
    yield Row(job, ours.seconds, "`otter run`", _scaled(_otter(folder, exercises), sample), 4, note=note)


def write_class(folder: Path, names: list[str], size: int, seed: int) -> dict[str, list[bool]]:
    """Write the submissions, and return for each whether its exercises are correct."""
    solutions = tomllib.loads((ROOT / "tests/proofs/solutions.toml").read_text())
    chance, labels = random.Random(seed), {}
    folder.mkdir()
    for number in range(size):
        correct = labels[f"s{number:04}.py"] = [chance.random() >= FAULTY for _ in names]
        sources = ["import numpy as np\n"]
        for name, is_correct in zip(names, correct, strict=True):
            options, (old, new, *_) = solutions[name]["correct"], chance.choice(solutions[name]["faults"])
            sources.append(chance.choice(options) if is_correct else options[0].replace(old, new, 1))
        (folder / f"s{number:04}.py").write_text("\n".join(sources))
    return labels


def _scaled(grade: Callable[[Path], object], sample: list[Path]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(grade, sample))
    return (time.perf_counter() - start) * CLASS / len(sample)


def _pytest(folder: Path, names: list[str]) -> Callable[[Path], object]:
    (folder / "test_submission.py").write_text(PYTEST.replace("NAMES", repr(names)))
    command = sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_submission.py"
    return lambda path: run(*command, cwd=folder, env=_environment(path), statuses=(0, 1))


def _otter(folder: Path, exercises: list[Exercise]) -> Callable[[Path], object]:
    (folder / "tests").mkdir()
    for exercise in exercises:
        (folder / f"tests/{exercise.name}.py").write_text(_otter_test(exercise))
    run(OTTER, "generate", "--output-path", "autograder.zip", cwd=folder)

    def grade(path: Path) -> None:
        (out := folder / path.stem).mkdir()
        run(OTTER, "run", "--no-logo", "--output-dir", out, path, cwd=folder, env=_environment(path))
        if not any(test.get("score") for test in json.loads((out / "results.json").read_text())["tests"]):
            raise BenchmarkError(f"otter gave {path.name} no point, so it did not run the tests")

    return grade


def _otter_test(exercise: Exercise) -> str:
    call, text = call_of(exercise), OTTER_TEST.format(name=exercise.name)
    for number, data in enumerate(exercise.examples[1:4]):
        value = call.bind(exercise.solution())(data).value
        expected = np.hstack([np.ravel(part) for part in (value if len(exercise.returns) > 1 else [value])])
        lines = textwrap.indent(reproduction(call, data), "    ")
        text += OTTER_CASE.format(number=number, name=exercise.name, lines=lines, expected=expected.tolist())
    return text


def _environment(submission: Path) -> dict[str, str]:
    """One thread each, as ours have."""
    return {"SUBMISSION": str(submission), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
