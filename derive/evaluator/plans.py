"""The fixed schedule of trials: which sizes, which numbers and which special shapes each one draws."""

from dataclasses import dataclass
from typing import Literal

from flint import fmpq

Pattern = Literal["free", "zero", "constant", "alike", "unit", "simplex", "sparse", "definite", "symmetric"]
PATTERNS: tuple[Pattern, ...] = (
    *("free", "free", "zero", "constant", "alike", "alike", "unit", "unit"),
    *("simplex", "sparse", "definite", "symmetric"),
)


def _numbers(text: str) -> tuple[fmpq, ...]:
    return tuple(map(fmpq, text.split()))


GENERIC = _numbers("2 3 5 7 4 -2 -3 -5 -1 1 1/2 3/2 -1/2 -3/2 1/3 2/3 -4/3 5/2")
POSITIVE = _numbers("2 3 5 7 4 1 1/2 3/2 1/3 2/3 5/2 1/4")
TINY = _numbers("0 1 -1 1")
SMALL = _numbers("0 1 -1 2 -2 1 1/2 3")
NEAR_ZERO = _numbers("1/10 -1/10 1/4 -1/4 1/2 -1/2 1/100 9/10 -9/10 0")
WIDE = _numbers("1/1000 -1/100 1/10 1 -1 10 -10 30 100 -100 11/10 9/10")

SHARES = _numbers("1/2 1/3 2/3 1/4 3/4 1/10 9/10 1/50 49/50")


@dataclass(frozen=True, slots=True)
class Plan:
    """`special` is the share of symbols that get a pattern, and `rules` says what generates sequences."""

    smallest: int
    largest: int
    numbers: tuple[fmpq, ...] = GENERIC
    special: float = 0.0
    rules: Literal["none", "equations", "all"] = "equations"
    notable: bool = False  # whether to draw the constants of the formulas too
    solver: bool = False
    period: int = 1  # of the tail of a sequence
    patterns: tuple[Pattern, ...] = PATTERNS


SCHEDULE = (
    Plan(2, 2),
    Plan(1, 1, SMALL),
    Plan(2, 3, POSITIVE),
    Plan(1, 2, TINY, 0.3, "none"),
    Plan(3, 3),
    Plan(1, 2, NEAR_ZERO, rules="none"),
    Plan(1, 1, TINY, 0.5, "all"),
    Plan(2, 2, SMALL, 1.0),
    Plan(1, 1, WIDE),
    Plan(1, 2, SMALL, notable=True, rules="none"),
    Plan(1, 1, SMALL, solver=True, rules="none"),
    Plan(2, 3, SMALL, 0.6, "all"),
    Plan(1, 1, GENERIC, notable=True),
    Plan(3, 4, GENERIC, 0.3),
    Plan(1, 2, WIDE, rules="none"),
    Plan(1, 1, TINY, solver=True, rules="none", period=2),
    Plan(2, 2, SMALL, solver=True, rules="none"),
    Plan(1, 3, TINY, 1.0, "none", period=2),
    Plan(1, 1, NEAR_ZERO),
    Plan(1, 3, POSITIVE, 1.0),
    Plan(1, 3, SMALL, solver=True),
    Plan(2, 2, WIDE, 0.3),
    Plan(5, 8),
    Plan(1, 3, SMALL),
    Plan(1, 8, SMALL, 0.5, notable=True),
)
# Where sampling has found nothing, Z3 gets more tries, at mixed sizes.
SOLVING = (
    *(Plan(1, largest, SMALL, solver=True, rules="none") for largest in (2, 3, 3)),
    Plan(1, 2, SMALL, solver=True, rules="none", period=2),
    *(Plan(1, largest, SMALL, solver=True) for largest in (2, 3, 3, 4)),
    Plan(2, 2, SMALL, solver=True, rules="none", period=2),
)
# A bound that holds only for small sizes most often fails first where all entries are equal.
LARGE_SIZES = tuple(Plan(size, size, (fmpq(1),), 1.0, patterns=("constant",)) for size in (6, 12, 24, 120))
SHRINKING = (
    *(Plan(1, 1, numbers) for numbers in (TINY, SMALL, POSITIVE, GENERIC)),
    Plan(1, 1, SMALL, rules="none"),
    *(Plan(1, 2, numbers) for numbers in (TINY, SMALL, SMALL)),
    Plan(2, 2, SMALL),
    Plan(1, 3, SMALL),
)
