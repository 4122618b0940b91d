"""Draw a course's figure as SVG, in one style and with the same bytes every time."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler("color", COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.figsize": (7, 3.8),
    "font.size": 10,
    "legend.frameon": False,
    "mathtext.fontset": "cm",
    "svg.hashsalt": "chalkproof",
}


def draw(function: Callable[[Figure], None]) -> bytes:
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure()
        function(figure)
        assert figure.axes or figure.artists or figure.texts, (
            "nothing was drawn on the figure that was passed in"
        )
        svg = BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
