"""`numeric` against scikit-learn, and against one linear program for each labelling.

Each side runs in a process of its own on one thread. Only the calls are timed, because importing
scikit-learn takes longer than any of them and would flatter us.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import numeric
from benchmarks.harness import BenchmarkError, Row, run

SVM_SIZES = ((20, 2), (200, 10), (500, 20), (2000, 50))
DATA_SETS, EPOCHS, SAMPLED_LABELLINGS = 5, 10, 1000
Job = Callable[[np.ndarray, np.ndarray], object]


def rows(folder: Path, seed: int) -> Iterator[Row]:
    def timed(job: str, points: int, dimensions: int) -> float:
        command = sys.executable, "-m", "benchmarks.algorithms", job, *map(str, (points, dimensions, seed))
        return json.loads(run(*command, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}).output)

    for size in SVM_SIZES:
        residual = max(numeric.kkt_residual(X, y, *numeric.svm(X, y)) for X, y in data_sets(*size, seed))
        if residual >= 1e-9:
            raise BenchmarkError(f"the KKT residual at {size} is {residual:.1e}")
        job, note = "Hard-margin SVM, {}×{}".format(*size), f"KKT residual {residual:.0e}; SVC stops at 1e-3"
        yield Row(job, timed("svm", *size), "scikit-learn's `SVC`", timed("svc", *size), 2, note=note)

    passes = [numeric.perceptron(X, y, 1.0, EPOCHS - 1)[0] for X, y in data_sets(10000, 50, seed)]
    if any(min(y * (X @ w)) > 0 for w, (X, y) in zip(passes, data_sets(10000, 50, seed), strict=True)):
        raise BenchmarkError("our perceptron stopped early, so it would make fewer passes than the peer")
    ours, theirs = timed("perceptron", 10000, 50), timed("scikit-learn perceptron", 10000, 50)
    yield Row("Perceptron, 10000×50", ours, "scikit-learn", theirs, 2, note=f"{EPOCHS} passes, in order")

    if any(numeric.count_separable(X) != numeric.cover_count(14, 4) for X, _ in data_sets(14, 4, seed)):
        raise BenchmarkError("a count of separable labellings differs from Cover's formula")
    ours, theirs = timed("count", 14, 4), timed("programs", 14, 4) * 2**14 / (SAMPLED_LABELLINGS // DATA_SETS)
    note = f"scaled from {SAMPLED_LABELLINGS} programs"
    yield Row(
        "Counting separable labellings, P = 14, N = 4", ours, "one LP per labelling", theirs, 1000, note=note
    )


def data_sets(points: int, dimensions: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Gaussian points, labelled by a random plane through 0 and pushed a little away from it."""
    draw, found = np.random.default_rng(seed), []
    for _ in range(DATA_SETS):
        X, normal = draw.normal(size=(points, dimensions)), draw.normal(size=dimensions)
        X[1] *= -np.sign((X[0] @ normal) * (X[1] @ normal))  # both classes are present
        y = np.sign(X @ normal)
        found.append((X + 0.02 * np.outer(y, normal / np.linalg.norm(normal)), y))
    return found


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
    print(_seconds_per_call(_job(sys.argv[1]), data_sets(*map(int, sys.argv[2:]))))
