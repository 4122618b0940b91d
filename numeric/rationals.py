"""Exact linear algebra on NumPy arrays of rationals, through FLINT."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray


def exactly(values: NDArray) -> NDArray:
    """Every float is a rational, so nothing is rounded."""
    entries = [fmpq(*value.as_integer_ratio()) for value in values.ravel().tolist()]
    return np.array(entries, dtype=object).reshape(values.shape)


def fractions(values: NDArray) -> tuple[Fraction, ...]:
    return tuple(Fraction(int(value.numerator), int(value.denominator)) for value in values)


def product(left: NDArray, right: NDArray) -> NDArray:
    return _array(_matrix(left) * _matrix(right), (len(left), *right.shape[1:]))


def solve(matrix: NDArray, right: NDArray) -> NDArray:
    try:
        return _array(_matrix(matrix).solve(_matrix(right)), right.shape)
    except ZeroDivisionError:
        raise np.linalg.LinAlgError("singular matrix") from None


def _matrix(values: NDArray) -> fmpq_mat:
    return fmpq_mat(len(values), values.size // len(values), values.ravel().tolist())


def _array(matrix: fmpq_mat, shape: tuple[int, ...]) -> NDArray:
    return np.array(matrix.entries(), dtype=object).reshape(shape)
