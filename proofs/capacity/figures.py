"""Cover's curve, with exact counts on it."""

from typing import TYPE_CHECKING

import numpy as np

import numeric
from chalkproof import Note, figure

from .checks import curve_points

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("cover-formula")
def covers_curve(note: Note, fig: "Figure") -> None:
    """The separable fraction of all labellings. Lines are the formula, and rings are exact counts."""
    ax, formula = fig.subplots(), note.formula().right
    for N, style, counted in [(2, ":", True), (4, "--", True), (25, "-", False)]:
        sizes = range(1, 4 * N + 1)
        load = np.array(sizes) / N
        (line,) = ax.plot(load, [formula.exact(P=P, N=N) / 2**P for P in sizes], style, label=f"N = {N}")
        if counted:
            fractions = [numeric.count_separable(curve_points(P, N)) / 2**P for P in sizes]
            ax.plot(load, fractions, "o", color=line.get_color(), markerfacecolor="none")
    ax.set(xlabel="points for each dimension, P / N", ylabel="separable fraction")
    ax.set(xticks=range(5), yticks=[0, 0.5, 1])
    ax.legend()
