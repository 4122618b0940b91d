"""Run a cross-check under Hypothesis, and tell what it saw."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption

from chalkproof.course.comparison import Record, recording
from chalkproof.course.evidence import CrossCheck
from chalkproof.course.note import Note
from chalkproof.course.user_code import pytest_failures_as_assertions

PHASES = (hypothesis.Phase.generate, hypothesis.Phase.shrink)


@dataclass
class Trial:
    """`cases` passed before `error`, if there was one. `failing_input` is the smallest that gave it.

    The function itself has `failed`, or else the error came from a strategy.
    """

    record: Record
    cases: int = 0
    shapes: dict[str, set[tuple[int, ...]]] = field(default_factory=dict)
    error: Exception | None = None
    failed: bool = False
    failing_input: str = ""


def try_cases(check: CrossCheck, note: Note, seed: int) -> Trial:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        parent=hypothesis.settings.get_profile("default"),
        max_examples=check.cases,
        database=None,
        deadline=None,
        phases=PHASES,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.tuples(*check.strategies.values()))
    def attempt(values: tuple[Any, ...]) -> None:
        drawn = dict(zip(check.strategies, values, strict=True))
        try:
            with pytest_failures_as_assertions():
                _require_nothing_or_true(check.function(note, **deepcopy(drawn)))
        except UnsatisfiedAssumption:
            raise
        except Exception:
            trial.failed = True
            trial.failing_input = "\n".join(
                f"{name} = {value!r}" for name, value in _leaves(drawn, plain=True)
            )
            raise
        if not trial.failed:
            trial.cases += 1
            for name, value in _leaves(drawn):
                if isinstance(value, np.ndarray) and value.ndim:
                    trial.shapes.setdefault(name, set()).add(value.shape)

    with recording() as record, draws_from_seed_alone():
        trial = Trial(record)
        try:
            attempt()
        except Unsatisfiable:
            trial.error = AssertionError("no input met its assumptions, so nothing was tested")
        except Exception as error:
            trial.error = error
    return trial


def _require_nothing_or_true(returned: object) -> None:
    """A check that returns its comparison, where it should assert it, must not pass whatever happens."""
    if returned is not None and not isinstance(returned, bool | np.bool_):
        raise TypeError(
            f"a cross-check asserts and returns nothing, but this gave a {type(returned).__name__}"
        )
    if returned is not None and not returned:
        raise AssertionError("it returned False")


@contextmanager
def draws_from_seed_alone() -> Iterator[None]:
    """Hypothesis also draws the constants of whichever local modules are imported, and has no setting for it.

    That would make a result depend on the other checks that the same worker happened to run first.
    """
    from hypothesis.internal.conjecture import providers

    with patch.object(providers, "_get_local_constants", providers.Constants):
        yield


def _leaves(drawn: dict[str, Any], plain: bool = False) -> Iterator[tuple[str, Any]]:
    """Each value by its name, with named tuples opened. With `plain`, arrays are given as lists."""
    for name, value in drawn.items():
        if hasattr(value, "_asdict"):
            yield from _leaves({f"{name}.{key}": part for key, part in value._asdict().items()}, plain)
        else:
            yield name, value.tolist() if plain and isinstance(value, np.ndarray | np.generic) else value
