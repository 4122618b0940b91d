"""Match the values that Python passes by name to the symbols of a formula."""

import keyword
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from derive.terms import ONE, Symbol, Term, Var

Values = dict[Symbol, Any]

ACCENT = re.compile(r"\\(?:wide|over)?(hat|bar|line|tilde|dot|ddot|check)\s*(\{[^{}]*\}|\\[A-Za-z]+|\w)")
FONT = re.compile(r"\\(?:math\w+|text\w*|boldsymbol|bm|operatorname|vec)(?![A-Za-z])")
WORDS = {"*": " star ", r"\ast": " star ", "'": " prime ", "+": " plus ", "-": " minus "}


def python_name(latex: str) -> str:
    r"""`\eta` is eta, `\lambda` lambda_, `w^*` w_star, `\bar x` x_bar, `d'` d_prime, `\Delta w` Delta_w."""
    text = ACCENT.sub(
        lambda accent: f" {accent[2]} {accent[1].replace('line', 'bar')} ", FONT.sub(" ", latex)
    )
    for sign, word in WORDS.items():
        text = text.replace(sign, word)
    name = "_".join(re.findall(r"[^\W_]+", text))
    return name + "_" * keyword.iskeyword(name)


def names_of(symbols: Iterable[Symbol]) -> dict[Symbol, str]:
    """Where one letter names both a single value and a family, the family's name ends in `_i`."""
    names = {symbol: python_name(symbol.name) for symbol in symbols}
    singles = {name for symbol, name in names.items() if not symbol.ranges}
    return {
        symbol: f"{name.rstrip('_')}_i" if symbol.ranges and name in singles else name
        for symbol, name in names.items()
    }


def axes_of(symbol: Symbol) -> list[Term | None]:
    """The length of each axis of its array: the indices of a family, and then rows and columns."""
    indices = [high if low == ONE else None for low, high in symbol.ranges]
    return [*indices, *(size for size in symbol.shape if size != ONE)]


def sizes_in(values: Values) -> dict[Symbol, int]:
    """The symbols whose values the shapes of the arrays give away."""
    sizes: dict[Symbol, int] = {}
    for symbol, value in values.items():
        axes = axes_of(symbol)
        if axes and not callable(value) and len(shape := np.shape(value)) == len(axes):
            sizes = {
                axis.symbol: n for axis, n in zip(axes, shape, strict=True) if isinstance(axis, Var)
            } | sizes
    return sizes
