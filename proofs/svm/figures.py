"""The margin and its support vectors."""

from typing import TYPE_CHECKING

import numeric
from chalkproof import Note, figure
from proofs.drawing import boundary_and_margin, frame, grid, labelled_points, rings, two_clouds

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("kkt-slackness")
def margin_and_support_vectors(note: Note, fig: "Figure") -> None:
    """The widest plane. Every support vector is on a dashed line, where the score is $+1$ or $-1$."""
    X, y = two_clouds(seed=3, each=20, offset=(1.9, 0.8), spread=0.7)
    w, b, alpha = numeric.svm(X, y)
    ax = fig.subplots()
    frame(ax, (-5, 5, -3.2, 3.2))
    boundary_and_margin(ax, grid(ax) @ w + b)
    labelled_points(ax, X, y)
    rings(ax, X[numeric.support_vectors(alpha)], "support vector")
    fig.legend(loc="outside lower center", ncols=3)
