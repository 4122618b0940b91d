"""The pictures that several lectures share: labelled points, level curves and paths."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.arrays import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Window = tuple[float, float, float, float]
GREY, GRID_SIDE = "0.55", 60


def two_clouds(seed: int, each: int, offset: Sequence[float], spread: float) -> tuple[Array, Array]:
    """Gaussian classes in the plane, centred on plus and minus `offset`."""
    y = np.repeat([1.0, -1.0], each)
    return np.outer(y, offset) + spread * np.random.default_rng(seed).normal(size=(2 * each, 2)), y


def frame(ax: "Axes", window: Window, title: str = "") -> None:
    ax.set(xlim=window[:2], ylim=window[2:], aspect="equal", title=title)
    ax.set_axis_off()


def labelled_points(ax: "Axes", X: Array, y: Array) -> None:
    ax.plot(*X[y > 0].T, "o", color="C0", markersize=4, label="class +1")
    ax.plot(*X[y < 0].T, "s", color="C1", markersize=4, label="class −1")


def rings(ax: "Axes", X: Array, label: str, marker: str = "o") -> None:
    ax.plot(*X.T, marker, markersize=10, markerfacecolor="none", color=GREY, label=label)


def grid(ax: "Axes") -> Array:
    """Points in rows, which fill the present window."""
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), GRID_SIDE), np.linspace(*ax.get_ylim(), GRID_SIDE))
    return np.column_stack([across.ravel(), up.ravel()])


def level_curves(ax: "Axes", heights: Array, levels: Sequence[float], **style: Any) -> None:
    """`heights` has a value for each point of `grid(ax)`."""
    ax.contour(
        *np.vstack([grid(ax).T, heights]).reshape(3, GRID_SIDE, GRID_SIDE), levels, colors=GREY, **style
    )


def boundary_and_margin(ax: "Axes", scores: Array) -> None:
    level_curves(ax, scores, [-1, 0, 1], linestyles=["--", "-", "--"], linewidths=[1, 2, 1])


def well(ax: "Axes", H: Array, window: Window, title: str = "") -> None:
    """The level curves of ½ wᵀHw, and its minimum."""
    frame(ax, window, title)
    W = grid(ax)
    level_curves(ax, np.sqrt(np.sum(W @ H * W, axis=1)), range(1, 12), linewidths=0.4)
    ax.plot(0, 0, "+", color=GREY, markersize=10)
