"""How each sign, bracket and number is spelt in LaTeX."""

import re
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from derive.terms import Num


class Level(IntEnum):
    """How tightly a formula holds together. A `SCRIPTED` one can take no further superscript."""

    IMPLICATION, OR, AND, RELATION, SUM, PRODUCT, SCRIPTED, ATOM = range(8)


class Text(NamedTuple):
    """An `open` formula ends in an operator, such as a sum, that would take in a factor written after it."""

    source: str
    level: Level = Level.ATOM
    open: bool = False


CONSTANTS = {"pi": r"\pi", "e": "e", "infinity": r"\infty"}
INFIX = {
    "eq": ("=", Level.RELATION),
    "ne": (r"\ne", Level.RELATION),
    "lt": ("<", Level.RELATION),
    "le": (r"\le", Level.RELATION),
    "gt": (">", Level.RELATION),
    "ge": (r"\ge", Level.RELATION),
    "given": (r"\mid", Level.RELATION),
    "and": (r"\land", Level.AND),
    "or": (r"\lor", Level.OR),
    "implies": (r"\implies", Level.IMPLICATION),
    "iff": (r"\iff", Level.IMPLICATION),
    "hadamard": (r"\odot", Level.PRODUCT),
}
FENCES = {
    "abs": ("|", "|", ""),
    "norm": (r"\|", r"\|", ""),
    "norm1": (r"\|", r"\|", "_1"),
    "norm_inf": (r"\|", r"\|", r"_\infty"),
    "floor": (r"\lfloor ", r" \rfloor", ""),
    "ceil": (r"\lceil ", r" \rceil", ""),
    "dot": (r"\langle ", r" \rangle", ""),
}
FUNCTIONS = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "arctan", "det", "max", "min")},
    **{name: rf"\operatorname{{{name}}}" for name in ("abs", "sign", "erf", "diag")},
    "gamma": r"\Gamma",
    "trace": r"\operatorname{tr}",
    "diagonal_of": r"\operatorname{diag}",
    "variance": r"\operatorname{Var}",
    "covariance": r"\operatorname{Cov}",
    "not": r"\lnot",
}
BRACKETED = {"expect": r"\mathbb{E}", "indicator": r"\mathbb{1}"}
SUPERSCRIPTS = {"transpose": r"\top", "inverse": "-1"}
OPERATORS = {
    "sum": r"\sum",
    "product": r"\prod",
    "min": r"\min",
    "max": r"\max",
    "argmin": r"\arg\min",
    "argmax": r"\arg\max",
}
TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin)")


def fence(left: str, inside: str, right: str) -> str:
    if TALL.search(inside) or left in ("|", r"\|") and "|" in inside:
        return rf"\left{left.strip()} {inside} \right{right.strip()}"
    return f"{left}{inside}{right}"


def script(mark: str, source: str) -> str:
    single = len(source) == 1 or source[:1] == "\\" and source[1:].isalpha()
    return source and (f"{mark}{source}" if single else f"{mark}{{{source}}}")


def numeral(number: Num) -> Text:
    size = abs(number.value)
    if size.denominator == 1:
        source = str(Decimal(size.numerator))
    elif number.span and 10 ** (places := size.denominator.bit_length()) % size.denominator == 0:
        whole, decimals = divmod(int(size * 10**places), 10**places)  # the author wrote a decimal
        source = f"{whole}.{decimals:0{places}}".rstrip("0")
    else:
        source = rf"\frac{{{Decimal(size.numerator)}}}{{{Decimal(size.denominator)}}}"
    if number.value < 0:
        return Text(f"-{source}", Level.SUM)
    return Text(source, Level.SCRIPTED if source.startswith(r"\frac") else Level.ATOM)


def between(low: str, name: str, high: str, low_open: bool = False, high_open: bool = False) -> str:
    if low and not high:
        return f"{name} > {low}" if low_open else rf"{name} \ge {low}"
    before, after = (" < " if is_open else r" \le " for is_open in (low_open, high_open))
    return (low and low + before) + name + (high and after + high)
