"""The kinds of edit that stay evidence of a slip in spite of a doubt."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from chalkproof.checking.repair.edit import Kind

Kinds = frozenset[str]
ANY: Kinds = frozenset(get_args(Kind))
# A fact stated in words can remove a term, a power or a transpose. It seldom turns a sign or a number.
BLATANT: Kinds = frozenset({"sign", "number", "constant", "count", "power"})
# These stay evidence beside a formula that was not read, since few facts would explain them.
SELDOM_EXPLAINED = BLATANT | {"exponent", "inverse", "function"}


class Excuse(NamedTuple):
    """Why a step that fails may be right. It is still suspect if an edit that this `leaves` mends it.

    One that `is_about_calls` leaves no edit of what a function or a derivative acts on. One of
    the fullest reading `binds_other_readings` unless those that leave out its definition are free of it.
    """

    reason: str
    leaves: Kinds = frozenset()
    is_about_calls: bool = False
    binds_other_readings: bool = True


def about_calls(reason: str) -> Excuse:
    """Unknown quantities that cancel after an edit outside them would do so whatever they are."""
    return Excuse(reason, frozenset({"sign", "constant"}), is_about_calls=True)


def left_by(excuses: Iterable[Excuse]) -> Kinds:
    return ANY.intersection(*(excuse.leaves for excuse in excuses))


def unread(what: str, leaves: Kinds = frozenset()) -> Excuse:
    return Excuse(f'it may rest on what could not be read: "{what}"', leaves)
