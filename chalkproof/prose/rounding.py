"""Whether a step may fail only because its numbers are rounded."""

import re
from fractions import Fraction

from chalkproof.formulas.syntax import parts
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import is_constant
from chalkproof.prose.selection import sides
from derive.outcome import Counterexample

CLOSE = Fraction(1, 10)
LARGE = 1000  # Three rounded terms may miss their rounded total by one.
_NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")


def has_long_decimal(step: ProseStep) -> bool:
    """Beside names, a decimal with two places or more may stand for any number near it."""
    return not all(map(is_constant, sides(step))) and any(_places(number) > 1 for number in _numbers(step))


def is_rounded(step: ProseStep, example: Counterexample) -> bool:
    """Has the step no names, and is each number on the right what rounding could make of the left?"""
    if not all(map(is_constant, sides(step))):
        return False
    result = sides(step)[1].text
    places = [_places(number) for number in ([result] if "." in result else _numbers(step)) if "." in number]
    left, right = (_entries(value) for value in (example.left, example.right))
    if not left or len(left) != len(right):
        return bool(places)
    gap, size = max(abs(a - b) for a, b in zip(left, right, strict=True)), max(map(abs, left))
    is_close = gap <= CLOSE * size
    if places:
        return is_close or gap < Fraction(1, 10 ** min(places))
    whole, *others = right
    is_whole = not others and whole.denominator == 1
    is_total = gap == 1 and size >= LARGE and any(len(parts(side, "sum")) > 2 for side in sides(step))
    return is_whole and (gap < (1 if whole else CLOSE) or is_close and whole % 100 == 0 or is_total)


def _numbers(step: ProseStep) -> list[str]:
    return [node.text for side in sides(step) for node in side.walk() if node.kind == "number"]


def _places(number: str) -> int:
    return len(number.partition(".")[2])


def _entries(value: str) -> list[Fraction]:
    """Those of a number or matrix as the evaluator writes it, or none if it is written in another way."""
    is_plain = not _NUMBER.sub("", value).strip("[], ")
    return list(map(Fraction, _NUMBER.findall(value))) if is_plain else []
