"""Rational numbers, kept as `int` where they are whole, which is many times quicker."""

from __future__ import annotations

from fractions import Fraction

Rational = int | Fraction


def tidy(number: Rational) -> Rational:
    return number.numerator if number.denominator == 1 else number


def magnitude(number: Rational) -> Rational:
    """`abs`, which mypy cannot type on a union."""
    return -number if number < 0 else number


def quotient(top: Rational, bottom: Rational) -> Rational:
    return top * bottom if bottom in (1, -1) else tidy(Fraction(top, bottom))
