from itertools import combinations

import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkproof.strategies import general_position, matrices, numbers, positive_definite, separable, vectors

quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)
SIZE = st.shared(st.integers(1, 5), key="N")


@quick
@given(separable())
def test_the_plane_through_the_origin_separates(data):
    assert data.b == 0
    assert (data.y * (data.X @ data.w) >= 0.5).all()


@quick
@given(separable(bias=True))
def test_with_a_bias_both_classes_are_present(data):
    assert set(data.y) == {-1, 1}
    assert (data.y * (data.X @ data.w + data.b) >= 0.5).all()


@quick
@given(positive_definite(condition=10))
def test_positive_definite_keeps_its_condition_number(H):
    values = np.linalg.eigvalsh(H)
    assert (H == H.T).all()
    assert values[0] >= 1 - 1e-9
    assert values[-1] <= 10 * values[0] + 1e-9


@settings(quick, max_examples=25)
@given(general_position())
def test_every_small_subset_of_points_is_independent(X):
    most = min(X.shape)
    assert all(sympy.Matrix(rows).rank() == most for rows in combinations(X.astype(int).tolist(), most))


@quick
@given(matrices(SIZE, 2), vectors(SIZE, nonzero=True), numbers(0.1, 1))
def test_a_size_can_be_shared(A, v, number):
    assert A.shape == (len(v), 2)
    assert v.any()
    assert number in (0.25, 0.5, 0.75, 1)
