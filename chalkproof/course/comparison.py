"""Compare what code computed with what a claim says, and keep a record of how close it came."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass
class Record:
    """What one run of a cross-check saw. An error is relative to the claimed value, or to 1 if more."""

    worst_error: float | None = None
    formulas: dict[str, None] = field(default_factory=dict)
    sizes: dict[str, set[int]] = field(default_factory=dict)

    def describe_sizes(self, shapes: dict[str, set[tuple[int, ...]]]) -> str:
        """The sizes in the formulas that were evaluated, or else the shapes of the arrays that were drawn."""
        named = {name: {(size,) for size in sizes} for name, sizes in self.sizes.items()}
        return ", ".join(f"{name} {_span(seen)}" for name, seen in (named or shapes).items())


def _span(shapes: Set[tuple[int, ...]]) -> str:
    least, most = ("×".join(str(end(axis)) for axis in zip(*shapes, strict=False)) for end in (min, max))
    return f"= {least}" if least == most else f"from {least} to {most}"


_current: ContextVar[Record | None] = ContextVar("record", default=None)


@contextmanager
def recording() -> Iterator[Record]:
    record = Record()
    token = _current.set(record)
    try:
        yield record
    finally:
        _current.reset(token)


def record_formula(latex: str, sizes: dict[str, int]) -> None:
    if record := _current.get():
        record.formulas[latex] = None
        for name, size in sizes.items():
            record.sizes.setdefault(name, set()).add(size)


def assert_close(got: ArrayLike, claimed: ArrayLike, tolerance: float = 1e-9, *, what: str = "") -> None:
    """Fail unless each entry of `got` is within `tolerance * max(1, largest claimed entry)` of the claim."""
    ours, theirs = _arrays(got, claimed, what)
    with np.errstate(invalid="ignore"):
        gap = np.where(ours == theirs, 0.0, np.abs(ours - theirs))
    _judge(gap, theirs, tolerance, what, ours, "but the claim gives")


def assert_at_most(got: ArrayLike, bound: ArrayLike, tolerance: float = 1e-9, *, what: str = "") -> None:
    """Fail if an entry of `got` is above `bound` by more than `tolerance * max(1, largest bound)`."""
    ours, theirs = _arrays(got, bound, what)
    with np.errstate(invalid="ignore"):
        gap = np.where(ours <= theirs, 0.0, ours - theirs)
    _judge(gap, theirs, tolerance, what, ours, "but the claim allows at most")


def _arrays(got: ArrayLike, claimed: ArrayLike, what: str) -> tuple[NDArray, NDArray]:
    ours, theirs = (np.squeeze(np.asarray(side, dtype=float)) for side in (got, claimed))
    if ours.shape != theirs.shape and ours.ndim and theirs.ndim:
        raise AssertionError(
            f"{what or 'the result'} has shape {ours.shape}, but the claim has {theirs.shape}"
        )
    return ours, theirs


def _judge(gap: NDArray, claimed: NDArray, tolerance: float, what: str, got: NDArray, verb: str) -> None:
    scale = np.max(np.abs(claimed), initial=1.0, where=np.isfinite(claimed))
    error = float(np.max(gap, initial=0.0) / scale)
    if not error <= tolerance:  # Written so that NaN fails.
        raise AssertionError(f"{what or 'the result'} is {got.tolist()}, {verb} {claimed.tolist()}")
    if record := _current.get():
        record.worst_error = max(error, record.worst_error or 0.0)
