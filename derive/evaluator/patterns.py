"""Give drawn numbers a special shape: constant, of unit length, summing to one, definite and so on."""

from __future__ import annotations

from random import Random

from flint import fmpq

from derive.evaluator.matrices import (
    Value,
    add,
    as_matrix,
    diagonal_matrix,
    identity,
    inner,
    multiply,
    shaped,
    transpose,
)
from derive.evaluator.objects import SYMMETRIC
from derive.evaluator.plans import Pattern
from derive.evaluator.scalars import NOUGHT, UNIT, Scalar

MAX_ROTATED = 20


def patterned(rng: Random, entries: list[Scalar], pattern: Pattern, row: range) -> list[Scalar]:
    if pattern in ("zero", "constant"):
        return [NOUGHT if pattern == "zero" else entries[0]] * len(entries)
    rows = [entries[i : i + len(row)] for i in range(0, len(entries), len(row))]
    if pattern == "unit":
        rows = [as_matrix(rotation(rng, len(row))).row(0) for _ in rows]
    elif pattern == "simplex":
        uniform = rng.random() < 0.4
        rows = [[UNIT if uniform or x == 0 else abs(x) for x in one] for one in rows]
        rows = [[x / sum(one) for x in one] for one in rows]
    elif pattern == "sparse":
        rows = [rng.sample([UNIT] + [NOUGHT] * (len(row) - 1), len(row)) for _ in rows]
    return [x for one in rows for x in one]


def orthonormal(rng: Random, members: list[Value]) -> list[Value]:
    rows, columns, _ = as_matrix(members[0])
    if rows > 1 and columns > 1:
        return members
    basis = as_matrix(rotation(rng, rows * columns))
    return [shaped(rows, columns, basis.row(i % basis.rows)) for i in range(len(members))]


def rotation(rng: Random, size: int) -> Value:
    """A rational orthogonal matrix: a reflection with some of its columns negated."""
    if size > MAX_ROTATED:
        return identity(size)
    normal = [fmpq(rng.randint(-2, 2)) for _ in range(size)]
    length = inner(normal, normal)
    mirror = shaped(size, size, [-2 * a * b / length if length else NOUGHT for a in normal for b in normal])
    signs = diagonal_matrix([rng.choice((UNIT, -UNIT)) for _ in range(size)])
    return multiply(add(identity(size), mirror), signs)


def square(rng: Random, value: Value, properties: frozenset[str] | set[str], pattern: Pattern) -> Value:
    size, _, entries = as_matrix(value)
    spectrum = entries[:size] if pattern not in ("zero", "constant") else entries[:1] * size
    positive = bool(properties & {"positive_definite", "positive_semidefinite", "definite"})
    if "orthogonal" in properties:
        if not properties & (SYMMETRIC | {"diagonal"}):
            return rotation(rng, size)
        spectrum = [UNIT if x >= 0 else -UNIT for x in spectrum]
    if properties & {"positive_definite", "invertible", "definite"}:
        spectrum = [x if x != 0 else UNIT for x in spectrum]
    elif pattern in ("zero", "sparse"):
        spectrum = [NOUGHT, *spectrum[1:]] if pattern == "sparse" else [NOUGHT] * size
    scales = diagonal_matrix([abs(x) for x in spectrum] if positive else spectrum)
    if "diagonal" in properties or pattern in ("constant", "zero"):
        return scales
    if "orthogonal" in properties or pattern == "unit":
        basis = rotation(rng, size)
    elif positive or properties & SYMMETRIC:
        steps = [fmpq(rng.randint(-1, 2) if j < i else int(i == j)) for i in range(size) for j in range(size)]
        basis = shaped(size, size, steps)
    else:
        return value
    return multiply(multiply(basis, scales), transpose(basis))
