"""What terms, and whatever holds them, have in common when one text is read twice."""

from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from functools import cache

from derive.terms import Definition, Symbol


def structure(*values: object) -> tuple[Hashable, ...]:
    """Plain data, equal for values that differ only in their spans and in the identity of their symbols.

    A symbol is numbered where it first occurs, so two symbols with one name stay apart.
    """
    numbers: dict[Symbol | Definition, int] = {}
    written: list[Hashable] = []
    pending = list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, (Symbol, Definition)):
            if value in numbers:
                written.append(("seen", numbers[value]))
                continue
            numbers[value] = len(numbers)
        kind: type = type(value)
        if isinstance(value, (tuple, list)):
            written.append(("items", len(value)))
            pending += value
        elif (names := _compared_fields(kind)) is not None:
            written.append(("a", kind.__name__))
            pending += [getattr(value, name) for name in names]
        else:
            written.append(tuple(sorted(value)) if isinstance(value, frozenset) else value)
    return tuple(written)


@cache
def _compared_fields(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind) if field.compare) if is_dataclass(kind) else None
