"""The shapes of the layers of a convolutional network, for square inputs."""

from collections.abc import Iterable
from typing import NamedTuple

from numeric.errors import InputError
from numeric.scalars import whole


class Layer(NamedTuple):
    """A convolution has `filters`. A pooling layer has none, and keeps the depth."""

    kernel: int
    stride: int = 1
    padding: int = 0
    filters: int | None = None


ALEXNET = (
    Layer(11, 4, 0, filters=96),
    Layer(3, 2),
    Layer(5, 1, 2, filters=256),
    Layer(3, 2),
    Layer(3, 1, 1, filters=384),
    Layer(3, 1, 1, filters=384),
    Layer(3, 1, 1, filters=256),
    Layer(3, 2),
)


def output_side(side: int, kernel: int, stride: int, padding: int) -> int:
    """The number of places for the window along one side. The last must end at the padded edge."""
    room = whole("side", side, least=1) - whole("kernel", kernel, least=1) + 2 * whole("padding", padding)
    if room < 0:
        raise InputError(f"a kernel of {kernel} does not fit in a side of {side} with padding {padding}")
    if room % whole("stride", stride, least=1):
        raise InputError(f"the stride {stride} does not divide {side} - {kernel} + 2*{padding} = {room}")
    return room // stride + 1


def layer_shapes(side: int, depth: int, layers: Iterable[Layer]) -> list[tuple[int, int]]:
    """`(side, depth)` after each layer."""
    shapes, depth = [], whole("depth", depth, least=1)
    for layer in layers:
        side = output_side(side, layer.kernel, layer.stride, layer.padding)
        if layer.filters is not None:
            depth = whole("filters", layer.filters, least=1)
        shapes.append((side, depth))
    return shapes
