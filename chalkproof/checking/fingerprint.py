"""A cache key for terms and whatever holds them."""

from dataclasses import fields, is_dataclass
from functools import cache

from chalkproof.cache import key_of
from derive.terms import Definition, Symbol


def fingerprint(*values: object) -> str:
    """Equal for values that differ only in their spans and in the identity of their symbols.

    A symbol is numbered where it first occurs, so two symbols with one name stay apart.
    """
    numbers: dict[Symbol | Definition, int] = {}
    written: list[object] = []
    pending = list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, Symbol | Definition):
            if value in numbers:
                written.append(("seen", numbers[value]))
                continue
            numbers[value] = len(numbers)
        kind: type = type(value)
        if isinstance(value, tuple | list):
            written.append(("items", len(value)))
            pending += value
        elif (names := _compared_fields(kind)) is not None:
            written.append(("a", kind.__name__))
            pending += [getattr(value, name) for name in names]
        else:
            written.append(sorted(value) if isinstance(value, frozenset) else value)
    return key_of(written)


@cache
def _compared_fields(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind) if field.compare) if is_dataclass(kind) else None
