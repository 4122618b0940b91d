"""Why a formula has no meaning."""

from typing import Literal

from derive.terms import Shape, Span

UNCLEAR_COMMA = 'a comma beside "or" may mean "and" or "or"'
Place = Literal[
    "a sum", "a product", "a relation", "a membership", "a call", "an evaluation", "a block matrix",
    "an operation", "an operation on square matrices",
]  # fmt: skip


class Unreadable(Exception):
    """The notation is not understood, which says nothing against the formula."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message, span)
        self.message, self.span = message, span

    def __str__(self) -> str:
        return self.message


class Undeclared(Unreadable):
    """`name` has no `Let` and no `Define`."""

    def __init__(self, name: str, span: Span | None = None) -> None:
        super().__init__(f"${name}$ is not declared", span)
        self.name = name
        self.args = (name, span)


class Clash(Unreadable):
    """The `shapes` at `span` cannot match in this kind of `place`.

    It is `guessed` if an inferred shape took part, and `broadcast` if NumPy would accept the operation.
    """

    def __init__(
        self,
        message: str,
        span: Span | None = None,
        *,
        place: Place = "an operation",
        shapes: tuple[Shape, ...] = (),
        guessed: bool = False,
        broadcast: bool = False,
    ) -> None:
        super().__init__(message, span)
        self.place, self.shapes, self.guessed, self.broadcast = place, shapes, guessed, broadcast


class Irregular(Unreadable):
    """The terms around some dots follow no pattern."""
