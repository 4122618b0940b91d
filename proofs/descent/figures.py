"""Descent and momentum in a quadratic well."""

from typing import TYPE_CHECKING

import numpy as np

import numeric
from chalkproof import Note, figure
from proofs.drawing import well

from .checks import last_step

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("well-converges")
def four_learning_rates(note: Note, fig: "Figure") -> None:
    """Twelve steps in a well with the curvatures 1 (across the page) and 5 (up the page)."""
    H = np.diag([1.0, 5.0])
    rates = {0.08: "creeps", 0.2: "steep axis in one step", 0.36: "oscillates", 0.412: "diverges"}
    for ax, (eta, behaviour) in zip(fig.subplots(2, 2).flat, rates.items(), strict=True):
        well(ax, H, (-5, 2.5, -2.2, 2.2), f"η = {eta}: {behaviour}")
        W = numeric.path(numeric.descent_iterates(H.dot, [-4.5, 1], eta), 12)
        ax.plot(*W.T, "o-", color="C0", markersize=3, linewidth=1)


@figure("momentum-rates")
def a_narrow_valley(note: Note, fig: "Figure") -> None:
    """Twenty steps at the same rate. Momentum damps the zigzag, and gets further along the valley."""
    H, start, eta = np.diag([0.6, 24.0]), [-9, 1], 0.08
    for ax, alpha in zip(fig.subplots(2, 1), (0, 0.6), strict=True):
        well(ax, H, (-9.5, 1.5, -1.4, 1.4), f"α = {alpha}" if alpha else "no momentum")
        W = numeric.path(numeric.momentum_iterates(H.dot, start, eta, alpha), 20)
        ax.plot(*W.T, "o-", color="C0", markersize=3, linewidth=1)


@figure("momentum-alternating")
def steps_settle_at_the_effective_rates(note: Note, fig: "Figure") -> None:
    """The size of each step for unit gradients, rate 1 and momentum 0.7. The dashed lines are the limits."""
    ax, rates, times = fig.subplots(), note["momentum-rates"].formula(), range(16)
    for sign, limit, style, label in [
        (1, rates.right, "o-C0", "steady"),
        (-1, rates.left, "s-C1", "flipping"),
    ]:
        sizes = [abs(last_step(np.array([[1], [sign]]), 1, 0.7, t + 1)) for t in times]
        ax.plot(times, sizes, style, markersize=4, label=f"{label} gradient")
        ax.axhline(limit(eta=1, alpha=0.7), color=style[2:], linestyle="--", linewidth=1)
    ax.set(xlabel="time t", ylabel="size of the step", ylim=(0, None), xticks=times[::3])
    ax.legend(loc="center right")
