from fractions import Fraction

import numpy as np

import numeric


def assert_certificate_holds(X, y, certificate):
    Z = np.array([[Fraction(entry) for entry in row] for row in (y[:, None] * X).tolist()])
    if isinstance(certificate, numeric.Separator):
        assert min(Z @ certificate.w) > 0
    else:
        assert min(certificate.weights) >= 0
        assert sum(certificate.weights) == 1
        assert not any(certificate.weights @ Z)


def test_certificates_hold_exactly_and_agree_with_the_linear_program(rng):
    answers = set()
    for _ in range(150):
        X = rng.integers(-2, 3, size=(rng.integers(1, 9), rng.integers(1, 5))).astype(float)
        y = rng.choice([-1.0, 1.0], len(X))
        assert_certificate_holds(X, y, numeric.separability(X, y))
        answers.add(answer := numeric.is_separable(X, y))
        assert answer == (numeric.separability_program(X, y) is not None)
    assert answers == {True, False}


def test_certificates_hold_at_any_scale(rng):
    for _ in range(100):
        X = rng.normal(size=(7, 4)) * 10.0 ** rng.integers(-150, 150, size=4)
        y = rng.choice([-1.0, 1.0], len(X))
        assert_certificate_holds(X, y, numeric.separability(X, y))


def test_a_gap_of_one_bit_is_seen():
    assert numeric.is_separable([[1, 1], [1, 1 + 2.0**-52]], [1, -1])
    assert not numeric.is_separable([[1, 1], [1, 1]], [1, -1])


def test_the_margin_is_the_least_signed_distance():
    assert numeric.margin([[3, 4], [1, 0]], [1, -1], [3, 4], -8) == 1
    assert numeric.margin([[2]], [1], [-4], 0) == -2
