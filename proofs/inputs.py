"""What the exercises of every topic build their inputs and read their results with."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from chalkproof import array

Array = NDArray[Any]
Data = dict[str, Any]
LIKE_THE_START = array(lambda w0: len(w0))

seeded = st.integers(0, 2**16).map(np.random.default_rng)
"""For entries that are not round, and for large arrays, which are slow to draw an entry at a time."""


def example(**values: Any) -> Data:
    """An input, with its lists as arrays of floats."""
    return {name: value if np.isscalar(value) else np.array(value, float) for name, value in values.items()}
