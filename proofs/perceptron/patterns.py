"""Labelled patterns for the perceptron exercises."""

import numpy as np
from hypothesis import strategies as st

from chalkproof.strategies import matrices
from proofs.inputs import Array, Data, seeded


def labels(count: int) -> st.SearchStrategy[Array]:
    return st.lists(st.sampled_from([1.0, -1.0]), min_size=count, max_size=count).map(np.array)


@st.composite
def on_a_grid(draw: st.DrawFn, rows: tuple[int, int], zero_rows: bool = False) -> Data:
    """Small whole numbers or quarters, so that ties are common and exact."""
    X = draw(matrices(rows, (1, 3), -0.5, 0.5)) * draw(st.sampled_from([4, 1, 6]))
    X[:, 0] += 0 if zero_rows else ~X.any(axis=1)
    return {"X": X, "y": draw(labels(len(X)))}


@st.composite
def in_general_position(draw: st.DrawFn, rows: tuple[int, int]) -> Data:
    """Labelled by a plane, sometimes with one label flipped. No tie can occur."""
    random, P, N = draw(seeded), draw(st.integers(*rows)), draw(st.integers(1, 6))
    X = random.normal(size=(P, N))
    y = np.sign(X @ random.normal(size=N))
    y[-1] *= draw(st.sampled_from([1, 1, -1]))
    return {"X": X, "y": y}


def on_a_fine_grid(rows: tuple[int, int]) -> st.SearchStrategy[Data]:
    """The same in odd multiples of 1/32, which are exact and short to write."""
    return in_general_position(rows).map(lambda data: data | {"X": np.floor(data["X"] * 16) / 16 + 1 / 32})


def with_values(data: st.SearchStrategy[Data], **values: list[float]) -> st.SearchStrategy[Data]:
    extra = st.fixed_dictionaries({name: st.sampled_from(options) for name, options in values.items()})
    return st.builds(dict.__or__, data, extra)


def Z(X: Array, y: Array) -> Array:
    """Each pattern times its label."""
    return y[:, None] * X
