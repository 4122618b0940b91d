"""Check the mathematics of a machine-learning course, and grade code against it.

The names below are all that a course's Python needs. Each is imported on first use, to keep commands quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chalkproof.course.comparison import assert_at_most as assert_at_most
    from chalkproof.course.comparison import assert_close as assert_close
    from chalkproof.course.evidence import Certificate as Certificate
    from chalkproof.course.evidence import cross_check as cross_check
    from chalkproof.course.evidence import derivation as derivation
    from chalkproof.course.evidence import exact as exact
    from chalkproof.course.evidence import figure as figure
    from chalkproof.course.evidence import instances as instances
    from chalkproof.course.formula import Formula as Formula
    from chalkproof.course.note import Note as Note
    from chalkproof.course.note import Notes as Notes
    from chalkproof.grading.answers import array as array
    from chalkproof.grading.answers import boolean as boolean
    from chalkproof.grading.answers import integer as integer
    from chalkproof.grading.answers import number as number
    from chalkproof.grading.exercise import Exercise as Exercise
    from chalkproof.grading.selfcheck import check_solution as check_solution

_HOMES = {
    "assert_at_most": "course.comparison",
    "assert_close": "course.comparison",
    "Certificate": "course.evidence",
    "cross_check": "course.evidence",
    "derivation": "course.evidence",
    "exact": "course.evidence",
    "figure": "course.evidence",
    "instances": "course.evidence",
    "Formula": "course.formula",
    "Note": "course.note",
    "Notes": "course.note",
    "array": "grading.answers",
    "boolean": "grading.answers",
    "integer": "grading.answers",
    "number": "grading.answers",
    "Exercise": "grading.exercise",
    "check_solution": "grading.selfcheck",
}


__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'chalkproof' has no attribute {name!r}")
    return getattr(import_module(f"chalkproof.{_HOMES[name]}"), name)
