"""The one error that users see as a message and not as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class UserError(Exception):
    """The call or a file is unusable. The command line prints it, with its place, and exits with status 2."""

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known: the one that was probably meant, if any."""
    return "".join(f"; did you mean `{close}`?" for close in get_close_matches(name, list(known), n=1))
