import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import numeric


def test_the_side_counts_the_windows():
    windows = sliding_window_view(np.pad(np.ones(11), 2), 3)[::4]
    assert numeric.output_side(11, 3, 4, 2) == len(windows)


def test_pooling_keeps_the_depth():
    assert numeric.layer_shapes(227, 3, numeric.ALEXNET)[:3] == [(55, 96), (27, 96), (27, 256)]
