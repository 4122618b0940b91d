"""Patterns that match whole words."""

import re


def any_of(*lines: str) -> re.Pattern[str]:
    return re.compile(r"(?<![a-z])(?:" + "|".join(lines) + r")(?![a-z])")
