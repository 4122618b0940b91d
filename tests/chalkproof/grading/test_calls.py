"""A result counts by its value, whichever library's type holds it."""

import array

import mpmath
import numpy as np
import pytest
import sympy
from scipy import sparse

from chalkproof.grading.calls import plain


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (sympy.true, True),
        (sympy.false, False),
        (array.array("d", [0.5, 1]), [0.5, 1]),
        (mpmath.matrix([[0.5, 1]]), [[0.5, 1]]),
        ((1, sparse.csr_matrix([[0.5, 0]])), [1, [[0.5, 0]]]),
        (sparse.coo_array([0.5, 0]), [0.5, 0]),
        (np.array([0.5 + 1e-17j, 0j]), [0.5, 0]),
    ],
)
def test_other_types_become_plain_numbers(value, expected):
    assert plain(value) == expected


@pytest.mark.parametrize("value", [1 + 1e-6j, 1j, sympy.Symbol("x") > 0, {}, np.ndarray, array.array])
def test_what_is_no_real_number_is_described(value):
    assert plain(value) == f"<{type(value).__name__}>"
