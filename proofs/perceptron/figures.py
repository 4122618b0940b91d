"""The perceptron's updates against their bound."""

from typing import TYPE_CHECKING

import numpy as np

import numeric
from chalkproof import Note, figure

from .checks import radius, widest_separator

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("mistake-bound")
def updates_against_the_bound(note: Note, fig: "Figure") -> None:
    """Each dot is a run on random data, with a gap of its own. The bound is safe, and seldom tight."""
    rng, bound = np.random.default_rng(0), note.formula().right
    runs = []
    for gap in np.geomspace(0.01, 3, 60):
        Z, y = rng.normal(size=(30, 4)), np.ones(30)
        Z[:, 0] = np.abs(Z[:, 0]) * np.sqrt(gap) + gap
        best, R = widest_separator(Z, y), radius(Z)
        updates = numeric.perceptron(Z, y, 1, 10_000)[1]
        runs.append((numeric.margin(Z, y, best, 0) / R, bound(w_star=best, z=Z, R=R), updates))
    margins, bounds, counts = np.array(sorted(runs)).T
    ax = fig.subplots()
    ax.loglog(margins, bounds, "-", color="C1", label="the bound")
    ax.loglog(margins, counts, "o", color="C0", markersize=4, label="updates made")
    ax.set(xlabel="best margin, as a fraction of R", ylabel="updates M")
    ax.legend()
