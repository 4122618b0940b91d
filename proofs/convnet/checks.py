"""The shapes that `numeric` computes, against the formula of the notes."""

from hypothesis import strategies as st

import numeric
from chalkproof import Certificate, Note, cross_check, exact


@exact("alexnet-shapes")
def alexnet_has_the_shapes_of_the_slide(note: Note) -> Certificate:
    """From side 227 and depth 3, the layers of AlexNet have the sides and depths of the table."""
    printed = [(55, 96), (27, 96), (27, 256), (13, 256), (13, 384), (13, 384), (13, 256), (6, 256)]
    shapes = numeric.layer_shapes(227, 3, numeric.ALEXNET)
    sides, depths = zip(*shapes, strict=True)
    return Certificate(shapes == printed, "Every stride divides exactly.", sides=sides, depths=depths)


@cross_check(
    "alexnet-shapes",
    strides=st.integers(4, 60),
    k=st.integers(1, 11),
    s=st.integers(1, 4),
    p=st.integers(0, 2),
    cases=30,
)
def the_side_counts_the_positions(note: Note, strides: int, k: int, s: int, p: int) -> None:
    """Build an image that a window crosses in a known number of strides."""
    n = k + strides * s - 2 * p
    assert numeric.output_side(n, k, s, p) == note.definition("o").exact(n=n, k=k, s=s, p=p) == strides + 1
