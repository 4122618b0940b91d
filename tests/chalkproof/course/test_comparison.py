import numpy as np
import pytest

from chalkproof import assert_at_most, assert_close
from chalkproof.course.comparison import recording


def test_the_worst_error_is_recorded_relative_to_the_claim():
    with recording() as record:
        assert_close([100.001, 0], [100, 0], tolerance=1e-3)
        assert_close(1, 1)
        assert_at_most(1, 2)
    assert record.worst_error == pytest.approx(1e-5)


@pytest.mark.parametrize("compare", [assert_close, assert_at_most])
@pytest.mark.parametrize(
    ("got", "claimed"), [(np.nan, 1), (1, np.nan), (np.inf, 1), ([1, 3], [1, 2]), ([1, 2, 3], [1, 2])]
)
def test_what_differs_fails(compare, got, claimed):
    with pytest.raises(AssertionError):
        compare(got, claimed)


def test_a_column_equals_a_flat_array_and_an_infinity_itself():
    with recording() as record:
        assert_close([[1], [np.inf]], [1, np.inf])
    assert record.worst_error == 0
