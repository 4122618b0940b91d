"""Checks of array arguments. Each returns `float64` data that the caller must not write to."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.errors import InputError

Array = NDArray[np.float64]


def array(name: str, value: ArrayLike, *sizes: int | None) -> Array:
    """A finite array with one axis for each of `sizes`. `None` allows any size but 0."""
    try:
        result = np.asarray(value)
        if np.iscomplexobj(result):
            raise TypeError("it is complex")
        result = result.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None
    if result.ndim != len(sizes) or any(
        size not in (None, found) for size, found in zip(sizes, result.shape, strict=True)
    ):
        expected = ", ".join("any" if size is None else str(size) for size in sizes)
        raise InputError(f"{name} must have shape ({expected}), got {result.shape}")
    if result.size == 0:
        raise InputError(f"{name} is empty: its shape is {result.shape}")
    if not np.isfinite(result).all():
        raise InputError(f"{name} contains {'NaN' if np.isnan(result).any() else 'infinity'}")
    return result


def labels(y: ArrayLike, count: int) -> Array:
    y = array("y", y, count)
    others = y[np.abs(y) != 1]
    if others.size:
        raise InputError(f"y must hold only -1 and +1, got {others[0]:g}")
    return y


def labelled(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X = array("X", X, None, None)
    return X, labels(y, len(X))


def signed_patterns(X: ArrayLike, y: ArrayLike) -> Array:
    """The rows z = y x. A pattern is classified correctly when w·z > 0."""
    X, y = labelled(X, y)
    return y[:, None] * X


def require_both_classes(y: Array) -> None:
    if y.min() == y.max():
        raise InputError(f"y must hold both classes, but every label is {y[0]:+g}")


def class_indices(y: ArrayLike, count: int, classes: int) -> NDArray[np.intp]:
    y = array("y", y, count)
    others = y[~np.isin(y, np.arange(classes))]
    if others.size:
        raise InputError(f"y must hold class numbers from 0 to {classes - 1}, got {others[0]:g}")
    return y.astype(np.intp)


def symmetric(name: str, value: ArrayLike, size: int) -> Array:
    matrix = array(name, value, size, size)
    if np.abs(matrix - matrix.T).max() > 1e-9 * np.abs(matrix).max():
        raise InputError(f"{name} must be symmetric")
    return matrix
