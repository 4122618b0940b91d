"""The one message for an id that is not in the notes, wherever it was written."""

from collections.abc import Iterable

from chalkproof.errors import suggestion


class UnknownId(LookupError):
    """A mistake in the course, which says nothing about any claim."""


def unknown_id(name: str, known: Iterable[str]) -> str:
    return f"unknown id `{name}`: no section has it{suggestion(name, known)}"
