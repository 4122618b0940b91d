"""Match the values that Python passes by name to the symbols of a formula."""

import keyword
import re
from collections.abc import Iterable
from typing import Any

from derive.terms import Symbol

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
