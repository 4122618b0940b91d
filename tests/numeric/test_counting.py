from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

import numeric


def count_by_linear_programs(X):
    free, ones = np.zeros(X.shape[1]), np.ones(len(X))
    signs = product([-1, 1], repeat=len(X))
    return sum(linprog(free, -np.array(y)[:, None] * X, -ones, bounds=(None, None)).success for y in signs)


def test_degenerate_points_agree_with_one_linear_program_for_each_labelling(rng):
    for _ in range(20):
        X = rng.integers(-1, 2, size=(rng.integers(1, 7), rng.integers(1, 5)))
        assert numeric.count_separable(X) == count_by_linear_programs(X)


def test_the_count_is_the_number_of_labellings_listed(rng):
    for _ in range(15):
        X = rng.integers(-2, 3, size=(7, rng.integers(2, 5)))
        assert numeric.count_separable(X) == len(numeric.separable_labellings(X))


def test_the_corners_of_a_cube_give_the_known_numbers_of_threshold_functions():
    cubes = [[(1, *corner) for corner in product([0, 1], repeat=size)] for size in (1, 2, 3, 4)]
    assert [numeric.count_separable(cube) for cube in cubes] == [4, 14, 104, 1882]


def test_random_points_are_in_general_position_and_have_covers_count(rng):
    X = rng.normal(size=(14, 4))
    assert numeric.in_general_position(X)
    assert numeric.count_separable(X) == numeric.cover_count(14, 4) == 756


def test_general_position_is_decided_exactly():
    assert not numeric.in_general_position([[1, 3], [Fraction(1, 3), 1]])
    assert numeric.in_general_position([[1, 3], [1 / 3, 1]])


def test_many_independent_points_are_counted_at_once():
    assert numeric.count_separable(np.eye(60)) == numeric.cover_count(60, 200) == 2**60


def test_a_count_that_would_take_hours_is_refused(rng):
    with pytest.raises(numeric.InputError, match="too many"):
        numeric.count_separable(rng.integers(-9, 9, size=(80, 10)))
