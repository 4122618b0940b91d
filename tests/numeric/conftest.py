import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def two_classes(rng):
    """Gaussian rows, pushed `gap` away from a plane. A negative gap makes the classes overlap."""

    def build(rows, columns, gap, bias=0.0):
        normal = rng.normal(size=columns)
        normal /= np.linalg.norm(normal)
        X = rng.normal(size=(rows, columns))
        y = np.sign(X @ normal + bias)
        return X + gap * y[:, None] * normal, y

    return build
