import numpy as np
import pytest

import numeric

X, Y = [[1.0], [-1.0]], [1, -1]


def same(w):
    return w


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("perceptron", ([[np.nan], [1]], Y, 1, 1), "X contains NaN"),
        ("perceptron", ([1, 2], Y, 1, 1), r"X must have shape \(any, any\), got \(2,\)"),
        ("perceptron", ([[1], [1, 2]], Y, 1, 1), "X must be an array of real numbers"),
        ("perceptron", ([[1j], [1]], Y, 1, 1), "complex"),
        ("perceptron", (X, [1], 1, 1), "y must have shape"),
        ("perceptron", (X, [0, 1], 1, 1), r"only -1 and \+1, got 0"),
        ("perceptron", (X, Y, 0, 1), "eta must be positive"),
        ("averaged_perceptron", (X, Y, 0), "epochs must be an integer of at least 1"),
        ("margin", (X, Y, [0], 0), "w is 0"),
        ("softmax", (np.zeros((0, 3)),), "Y is empty"),
        ("cross_entropy", ([[1, 2]], [[1, 1]]), "one-hot"),
        ("binary_cross_entropy", ([1], [-1]), "between 0 and 1"),
        ("gradient_descent", (lambda w: w * np.inf, [1], 1, 1), "the gradient contains infinity"),
        ("momentum", (same, [1], 1, np.nan, 1), "alpha must be a finite number"),
        ("newton", (same, lambda w: [[0.1, 0.3], [0.3, 0.9]], [1, 1], 1), "Hessian is singular"),
        ("line_search", (sum, same, [1], [1]), "downhill"),
        ("line_search", (sum, np.ones_like, [1], [-1]), "no minimum"),
        ("conjugate_gradient", ([[1, 2], [0, 1]], [1, 1], [0, 0], 1), "symmetric"),
        ("conjugate_gradient", ([[-1]], [1], [0], 1), "positive definite"),
        ("svm", (X, [1, 1]), "both classes"),
        ("svm_dual", ([[1], [1]], Y), "not linearly separable"),
        ("soft_margin_svm", (X, Y, -1), "C must be positive"),
        ("kernel_svm", ([[0, 1], [1, 0]], Y, 1), "positive semidefinite"),
        ("multiclass_svm", (X, [0, 2], 2, 1), "class numbers from 0 to 1"),
        ("count_separable", ([1, 2],), "must be a matrix"),
        ("count_separable", ([[np.nan]],), "finite"),
        ("cover_count", (0, 1), "P must be an integer"),
        ("output_side", (224, 11, 4, 0), "does not divide"),
        ("output_side", (2, 5, 1, 1), "does not fit"),
    ],
)
def test_the_error_names_the_cause(name, arguments, cause):
    with pytest.raises(numeric.InputError, match=cause):
        getattr(numeric, name)(*arguments)
