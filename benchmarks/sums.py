"""`derive.prove` against SymPy's `simplify`, on sums and matrices of symbolic size."""

import json
import random
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import sympy as sp

from benchmarks.harness import BenchmarkError, Row, run

PEER = "SymPy's `simplify`"
KINDS, SMALL, LARGE = 10, 12, 120  # the last two count rounds


def steps(seed: int, rounds: int, kinds: list[int]) -> list[tuple[sp.Expr, sp.Expr]]:
    """True steps of the chosen kinds, each with other coefficients in every round."""
    m, n = sp.symbols("m n", integer=True, positive=True)
    i, j = sp.symbols("i j", integer=True)
    x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
    c = sp.Symbol("c", real=True)
    A, B, u, v = (sp.MatrixSymbol(name, n, n if name.isupper() else 1) for name in "ABuv")

    def total(body: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
        return sp.Sum(body, (index, 1, m))

    patterns = [
        lambda a, b: (total(a * x[i] + b * y[i]), a * total(x[i]) + b * total(y[i])),
        lambda a, b: (
            total((x[i] - a * c) ** 2),
            total(x[i] ** 2) - 2 * a * c * total(x[i]) + m * a**2 * c**2,
        ),
        lambda a, b: (
            total((a * x[i] + y[i]) ** 2),
            a**2 * total(x[i] ** 2) + total(2 * a * x[i] * y[i] + y[i] ** 2),
        ),
        lambda a, b: (total(a * x[i]) * total(b * y[i]), a * b * total(total(x[i] * y[j], j))),
        lambda a, b: (total(a * i + b), a * m * (m + 1) / 2 + b * m),
        lambda a, b: (total(y[i] * (a * x[i] + c) - b), a * total(x[i] * y[i]) + c * total(y[i]) - b * m),
        lambda a, b: ((a * A + b * B).T * u, a * A.T * u + b * B.T * u),
        lambda a, b: ((A + a * B) * (A - a * B), A * A - a * A * B + a * B * A - a**2 * B * B),
        lambda a, b: (sp.Trace(a * A * B + b * B), a * sp.Trace(B * A) + b * sp.Trace(B)),
        lambda a, b: ((u - a * v).T * (u - a * v), u.T * u - 2 * a * u.T * v + a**2 * v.T * v),
    ]
    numbers = random.Random(seed).sample(range(2, 1000), 2 * rounds)
    pairs = zip(numbers[::2], numbers[1::2], strict=True)
    return [patterns[kind](a, b) for a, b in pairs for kind in kinds]


def rows(folder: Path, seed: int) -> Iterator[Row]:
    def solve(tool: str, rounds: int, kinds: Iterable[int]) -> tuple[float, float, list[int]]:
        done = run(sys.executable, "-m", "benchmarks.sums", tool, *map(str, (seed, rounds, *kinds)))
        inside, settled = json.loads(done.output)
        return done.seconds, inside, settled

    if len(proved := solve("derive", SMALL, range(KINDS))[2]) != SMALL * KINDS:
        raise BenchmarkError(f"only {len(proved)} of {SMALL * KINDS} true steps were proved")
    kinds = solve("simplify", 1, range(KINDS))[2]
    for rounds in (SMALL, LARGE):
        ours, theirs = solve("derive", rounds, kinds), solve("simplify", rounds, kinds)
        if len(ours[2]) != rounds * len(kinds):
            raise BenchmarkError("a true step was not proved")
        job = f"`derive.prove`, {len(ours[2])} steps on sums and matrices"
        note = f"the {len(kinds)} kinds that it settles, of {KINDS} that we prove"
        yield Row(job, ours[0], PEER, theirs[0], 20, note=note)
        yield Row("the same, without starting Python and SymPy", ours[1], PEER, theirs[1], 20)


def _settles(tool: str, left: sp.Expr, right: sp.Expr) -> bool:
    if tool == "derive":
        import derive

        return derive.prove(sp.Eq(left, right, evaluate=False)).verdict == "proved"
    try:
        difference = sp.simplify(left - right)
    except TypeError:  # it takes some products of matrices for scalars
        return False
    return difference == 0 or difference.is_Matrix and difference.is_ZeroMatrix


if __name__ == "__main__":
    seed, rounds, *kinds = map(int, sys.argv[2:])
    pairs, start = steps(seed, rounds, kinds), time.perf_counter()
    settled = [k for k, pair in enumerate(pairs) if _settles(sys.argv[1], *pair)]
    print(json.dumps([time.perf_counter() - start, settled]))
