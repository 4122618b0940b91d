"""`numeric` against scikit-learn, and against one linear program for each labelling.

Each side runs in a process of its own on one thread. Importing scikit-learn takes longer than any of the
calls, so each job has a second row that times the call alone.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import numeric
from benchmarks.harness import BenchmarkError, Row, run

SVM_SIZES = ((20, 2), (200, 10), (500, 20), (2000, 50))
WIDE, NARROW = 0.1, 0.02
DATA_SETS, EPOCHS, SAMPLED_LABELLINGS = 5, 10, 1000
Job = Callable[[np.ndarray, np.ndarray], object]


def rows(folder: Path, seed: int) -> Iterator[Row]:
    for gap, (points, dimensions) in product((WIDE, NARROW), SVM_SIZES):
        data = Data(points, dimensions, gap, seed)
        residual = max(numeric.kkt_residual(X, y, *numeric.svm(X, y)) for X, y in data.sets())
        if residual >= 1e-9:
            raise BenchmarkError(f"the KKT residual on {data} is {residual:.1e}")
        job = f"Hard-margin SVM, {points}×{dimensions}, margin {gap} or more"
        note = f"KKT residual {residual:.0e}; `SVC` stops at 1e-3"
        yield from _compared(job, "svm", "scikit-learn's `SVC`", "svc", data, note)

    data = Data(10000, 50, NARROW, seed)
    if any(min(y * (X @ numeric.perceptron(X, y, 1.0, EPOCHS - 1)[0])) > 0 for X, y in data.sets()):
        raise BenchmarkError("our perceptron stopped early, so it would make fewer passes than the peer")
    job, note = f"Perceptron, 10000×50, margin {NARROW} or more", f"{EPOCHS} passes, in order"
    yield from _compared(job, "perceptron", "scikit-learn", "scikit-learn perceptron", data, note)

    data = Data(14, 4, WIDE, seed)
    if any(numeric.count_separable(X) != numeric.cover_count(14, 4) for X, _ in data.sets()):
        raise BenchmarkError("a count of separable labellings differs from Cover's formula")
    ours, sample = _timed("count", data)[1], _timed("programs", data)[1]
    theirs = sample * 2**14 / (SAMPLED_LABELLINGS // DATA_SETS)
    job, note = (
        "Counting separable labellings, P = 14, N = 4",
        f"per call; from {SAMPLED_LABELLINGS} programs",
    )
    yield Row(job, ours, "one LP per labelling", theirs, 1000, note=note)


class Data(NamedTuple):
    """Gaussian points, labelled by a random plane through 0 and pushed `gap` away from it."""

    points: int
    dimensions: int
    gap: float
    seed: int

    def sets(self) -> list[tuple[np.ndarray, np.ndarray]]:
        draw, found = np.random.default_rng(self.seed), []
        for _ in range(DATA_SETS):
            X, normal = draw.normal(size=(self.points, self.dimensions)), draw.normal(size=self.dimensions)
            X[1] *= -np.sign((X[0] @ normal) * (X[1] @ normal))  # both classes are present
            y = np.sign(X @ normal)
            found.append((X + self.gap * np.outer(y, normal / np.linalg.norm(normal)), y))
        return found


def _compared(job: str, ours: str, peer: str, theirs: str, data: Data, note: str) -> Iterator[Row]:
    (our_process, our_call), (their_process, their_call) = _timed(ours, data), _timed(theirs, data)
    yield Row(job, our_process, peer, their_process, 2, note=note)
    yield Row("the same, per call", our_call, peer, their_call, 2)


def _timed(job: str, data: Data) -> tuple[float, float]:
    """The seconds that the whole process took, and those of one call in it."""
    command = sys.executable, "-m", "benchmarks.algorithms", job, json.dumps(data)
    done = run(*command, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
    return done.seconds, float(done.output)


def _job(name: str) -> Job:
    if name == "svc":
        from sklearn.svm import SVC

        return SVC(kernel="linear", C=1e9).fit
    if name == "scikit-learn perceptron":
        from sklearn.linear_model import Perceptron

        return Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=EPOCHS).fit
    ours: dict[str, Job] = {
        "svm": lambda X, y: numeric.svm(X, y),
        "perceptron": lambda X, y: numeric.perceptron(X, y, 1.0, EPOCHS),
        "count": lambda X, _: numeric.count_separable(X),
        "programs": _linear_programs,
    }
    return ours[name]


def _linear_programs(X: np.ndarray, _: np.ndarray) -> int:
    from scipy.optimize import linprog

    labellings = np.random.default_rng(0).choice([-1, 1], size=(SAMPLED_LABELLINGS // DATA_SETS, len(X)))
    zero, ones = np.zeros(X.shape[1]), np.ones(len(X))
    return sum(linprog(zero, -y[:, None] * X, -ones, bounds=(None, None)).success for y in labellings)


def _seconds_per_call(job: Job, inputs: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """The mean over the inputs, in the best of three rounds. The first round also pays for imports."""
    rounds = []
    for _ in range(3):
        start = time.process_time()
        for X, y in inputs:
            job(X, y)
        rounds.append((time.process_time() - start) / len(inputs))
    return min(rounds)


if __name__ == "__main__":
    print(_seconds_per_call(_job(sys.argv[1]), Data(*json.loads(sys.argv[2])).sets()))
