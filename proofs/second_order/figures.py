"""Three ways down the same well."""

from typing import TYPE_CHECKING

import numpy as np

import numeric
from chalkproof import Note, figure
from proofs.drawing import well

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("conjugacy")
def line_search_conjugate_gradients_and_newton(note: Note, fig: "Figure") -> None:
    """Steepest descent turns at right angles for ever. Conjugate gradients need two steps, and Newton one."""
    H, start = np.array([[1.0, -1.0], [-1.0, 7.0]]), [-7, -0.1]
    ax = fig.subplots()
    well(ax, H, (-7.6, 1.4, -2.7, 1.7))
    for iterates, steps, style, label in [
        (numeric.steepest_descent_iterates(lambda w: w @ H @ w / 2, H.dot, start), 16, ".-", "line search"),
        (numeric.conjugate_gradient_iterates(H, [0, 0], start), 2, "s--", "conjugate gradients"),
        (numeric.newton_iterates(H.dot, lambda _: H, start), 1, "^:", "Newton"),
    ]:
        ax.plot(*numeric.path(iterates, steps).T, style, markersize=5, label=label)
    fig.legend(loc="outside lower center", ncols=3)
