"""Patterns that find the signs of `vocabulary` in text that has not been cut into tokens."""

import re
from collections.abc import Iterable

from chalkproof.formulas.vocabulary import IMPLICATIONS, RELATIONS


def _any_of(spellings: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    ended = (re.escape(each) + "(?![A-Za-z])" * each[-1].isalpha() for each in longest_first)
    return re.compile(f"(?:{'|'.join(ended)})")


def _named(*names: str) -> list[str]:
    return [spelt for spelt, name in RELATIONS.items() if name in names]


COMPARISON = _any_of(_named("eq", "ne", "lt", "le", "gt", "ge"))
# A colon is more often punctuation.
RELATION = _any_of(RELATIONS.keys() - _named("colon"))
SIGN = _any_of({*RELATIONS, *IMPLICATIONS} - {*_named("colon")})
