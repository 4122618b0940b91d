"""Slips of arithmetic, in which one number stands for another that has to be worked out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from chalkproof.checking.repair.edit import Edit, Kind, Site, Splice
from chalkproof.checking.repair.vocabulary import Vocabulary
from chalkproof.formulas.syntax import (
    Node,
    parts,
    spelling,
)

_EXACT = re.compile(r"-?\d{1,30}([/.]\d{1,30})?")


def miscalculated(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """A whole number for the product, sum or difference of two that the formula is worked out from."""
    if site.node.text.isdecimal() and site.role == "value" and not site.is_base:
        kind: Kind = "constant" if site.under("product", "frac") else "number"
        for value in words.results:
            yield from [site.edit(kind, f"this should be {value}", 2.3, value)] * (value != site.node.text)


def wrong_result(result: Node, value: str) -> Iterator[Edit]:
    """A decimal is replaced by a decimal, if the value has one."""
    is_number = all(node.kind in ("number", "signed", "frac") for node in result.walk())
    if is_number and _EXACT.fullmatch(value):
        exact = Fraction(value)
        decimal = Decimal(exact.numerator) / exact.denominator
        fraction = f"{'-' * (exact < 0)}\\frac{{{abs(exact.numerator)}}}{{{exact.denominator}}}"
        is_decimal = exact.denominator == 1 or "." in spelling(result) and decimal == exact
        written = f"{decimal:f}" if is_decimal else fraction
        yield Edit("result", f"this should be {written}", 2, result.span, (Splice(result.span, (written,)),))


def last_number(side: Node) -> Node | None:
    """The term `+ 14` at the end of a polynomial."""
    last = parts(side, "sum")[-1]
    return (
        last if side.kind == "sum" and last.text in ("+", "-") and last.children[0].text.isdecimal() else None
    )


def wrong_last_number(side: Node, left: str, right: str) -> Iterator[Edit]:
    """`left` and `right` are the values of the sides at one point."""
    term = last_number(side)
    if term and _EXACT.fullmatch(left) and _EXACT.fullmatch(right):
        value = Fraction(term.text + term.children[0].text) + Fraction(left) - Fraction(right)
        if value and value.denominator == 1:
            written = f"{'-' if value < 0 else '+'} {abs(value)}"
            yield Edit("number", f"this should be {written}", 2, term.span, (Splice(term.span, (written,)),))
