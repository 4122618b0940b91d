"""Soft margins, a kernel machine and three classes."""

from typing import TYPE_CHECKING

import numpy as np

import numeric
from chalkproof import Note, figure
from proofs.drawing import GREY, boundary_and_margin, frame, grid, labelled_points, rings, two_clouds

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@figure("soft-kkt")
def a_low_and_a_high_cost(note: Note, fig: "Figure") -> None:
    """Cheap slack buys a wide margin with many points inside it. Dear slack leaves few."""
    X, y = two_clouds(seed=5, each=18, offset=(1.2, 0.6), spread=0.9)
    for ax, C in zip(fig.subplots(1, 2), (0.1, 10), strict=True):
        w, b, alpha = numeric.soft_margin_svm(X, y, C)
        share = np.round(alpha / C, 5)
        frame(ax, (-3.6, 3.6, -3.4, 3.4), f"C = {C}")
        boundary_and_margin(ax, grid(ax) @ w + b)
        labelled_points(ax, X, y)
        rings(ax, X[(share > 0) & (share < 1)], "0 < α < C")
        rings(ax, X[share == 1], "α = C", marker="D")
    fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)


@figure("hinge-equivalence")
def hinge_above_the_error_count(note: Note, fig: "Figure") -> None:
    """The two sums of the last claim, for a single point. The hinge is convex, and never below the count."""
    errors, hinge, _ = note.formula().sides
    ax, scores = fig.subplots(), np.linspace(-1.5, 2.5, 81)
    for side, style, steps, label in [
        (hinge, "-", "default", "hinge loss"),
        (errors, "--", "steps-pre", "error"),
    ]:
        losses = [side(x=[[score]], y=[1], w=[1], b=0) for score in scores]
        ax.plot(scores, losses, style, drawstyle=steps, label=label)
    ax.set(xlabel="signed score y f(x)", ylabel="loss")
    ax.legend()


@figure("kernel-examples")
def two_kernels_on_xor(note: Note, fig: "Figure") -> None:
    """No line separates these classes. Both kernels do, each with a boundary of its own shape."""
    corners = np.repeat([[1, 1], [-1, -1], [1, -1], [-1, 1]], 8, axis=0)
    X, y = corners + 0.35 * np.random.default_rng(2).normal(size=corners.shape), corners.prod(axis=1)
    kernels = {
        "quadratic": lambda points: numeric.polynomial_kernel(points, X, 2),
        "Gaussian": lambda points: numeric.gaussian_kernel(points, X, 0.8),
    }
    for ax, (name, kernel) in zip(fig.subplots(1, 2), kernels.items(), strict=True):
        alpha, b = numeric.kernel_svm(kernel(X), y, 10)
        frame(ax, (-2.5, 2.5, -2.5, 2.5), f"{name} kernel")
        boundary_and_margin(ax, numeric.kernel_scores(kernel(grid(ax)), y, alpha, b))
        labelled_points(ax, X, y)
        rings(ax, X[numeric.support_vectors(alpha)], "support vector")
    fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)


@figure("multiclass-hinge")
def three_classes(note: Note, fig: "Figure") -> None:
    """Each class holds the wedge in which its score is highest. Ringed points have a positive loss."""
    y = np.arange(45) % 3
    centres = np.array([[0, 1.7], [-1.9, -0.9], [1.9, -0.9]])
    X = centres[y] + 0.75 * np.random.default_rng(1).normal(size=(45, 2))
    W, xi = numeric.multiclass_svm(X, y, 3, 1)
    ax = fig.subplots()
    frame(ax, (-5, 5, -3.4, 3.6))
    for k, marker in enumerate("os^"):
        ax.plot(*X[y == k].T, marker, markersize=4, label=f"class {k + 1}")
        # Along this ray the other two classes tie, and both are ahead of class k.
        ray = np.linalg.solve([W[k - 1] - W[k - 2], W[k - 1] - W[k]], [0, 1])
        ax.plot(*np.outer(ray / np.linalg.norm(ray), [0, 10]), color=GREY)
    rings(ax, X[xi > 1e-6], "positive loss")
    fig.legend(loc="outside lower center", ncols=4)
