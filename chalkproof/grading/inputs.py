"""Draw the inputs that a whole class gets, store them, and shrink one that fails.

Each input is what a strategy makes of seeded random bytes. Hypothesis's own search would not do: its draws
change with the modules that happen to be imported, and it repeats itself, where we want calls that differ.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from random import Random
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy

from chalkproof.grading.exercise import Data, Exercise

BYTES_PER_INPUT = 8192
DRAWS_PER_INPUT = 20
SHRINK_CALLS = 60


@dataclass(slots=True)
class Case:
    """`origin` is the strategy and the seed that drew the data. A listed example has none.

    `accepted` holds a few results that passed, since most of a class returns the very same numbers.
    """

    data: Data
    origin: tuple[int, str] | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    accepted: set[bytes] = field(default_factory=set)


def draw_cases(exercise: Exercise, seed: int) -> list[Case]:
    """The examples and the drawn inputs, simplest first."""
    cases = {_dumps(data): Case(data) for data in exercise.examples}
    strategies = _strategies(exercise)
    share = -(-exercise.cases // len(strategies))
    for index, strategy in enumerate(strategies):
        drawn: list[Data] = []
        test, before = _test(strategy, drawn.append), len(cases)
        for attempt in range(share * DRAWS_PER_INPUT):
            origin = index, f"{seed}/{exercise.name}/{index}/{attempt}"
            if test.hypothesis.fuzz_one_input(_bytes(origin)) is not None:
                cases.setdefault(_dumps(drawn[-1]), Case(drawn[-1], origin))
            if len(cases) - before == share:
                break
        if not drawn:
            raise ValueError(f"the strategy of {exercise.name} rejects nearly every input; build valid ones")
    return sorted(cases.values(), key=lambda case: size(case.data))


def size(data: Data) -> tuple[int, int]:
    """How hard it is to work by hand: the count of numbers, then their digits and any count of steps."""
    steps = sum(abs(value) for value in data.values() if isinstance(value, int))
    entries = sum(value.size if isinstance(value, np.ndarray) else 1 for value in data.values())
    return entries + min(steps, 50), len(_dumps(data)) + steps


def shrink(exercise: Exercise, case: Case, fails: Callable[[Data], bool]) -> None:
    """Call `fails` on ever simpler inputs, from a case on which it holds, a fixed number of times."""
    if case.origin is None:
        return
    calls = count()

    def attempt(data: Data) -> None:
        if next(calls) > SHRINK_CALLS:
            raise _Enough
        if fails(data):
            raise _Fails

    test = _test(_strategies(exercise)[case.origin[0]], attempt)
    try:
        test.hypothesis.fuzz_one_input(_bytes(case.origin))
    except _Fails:
        # That left the failure in the test's database, where an ordinary run finds and shrinks it.
        with suppress(_Fails, _Enough, HypothesisException):
            test()


class _Fails(Exception):
    pass


class _Enough(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


def _strategies(exercise: Exercise) -> Sequence[SearchStrategy[Data]]:
    return [exercise.inputs] if isinstance(exercise.inputs, SearchStrategy) else exercise.inputs


def _bytes(origin: tuple[int, str]) -> bytes:
    return Random(origin[1]).randbytes(BYTES_PER_INPUT)


def _test(strategy: SearchStrategy[Data], body: Callable[[Data], None]) -> Any:
    @settings(
        settings.get_profile("default"),
        database=InMemoryExampleDatabase(),
        phases=[Phase.reuse, Phase.shrink],
        deadline=None,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @given(strategy)
    def test(data: Data) -> None:
        body(data)

    return test


def cases_to_json(cases: list[Case]) -> str:
    return _dumps([{"data": case.data, "origin": case.origin} for case in cases])


def cases_from_json(text: str) -> list[Case]:
    return [
        Case(entry["data"], entry["origin"] and (entry["origin"][0], entry["origin"][1]))
        for entry in json.loads(text, object_hook=_decode)
    ]


@lru_cache(maxsize=100)
def shared_cases(exercise: Exercise, text: str) -> list[Case]:
    """The same objects each time, so that a process and its forks compute each fact of an exercise once."""
    return cases_from_json(text)


def _dumps(value: Any) -> str:
    return json.dumps(value, default=_encode)


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": value.ravel().tolist(), "shape": value.shape, "dtype": value.dtype.name}
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"an input holds numbers, strings, lists and arrays, not a {type(value).__name__}")


def _decode(entry: dict[str, Any]) -> Any:
    if entry.keys() == {"array", "shape", "dtype"}:
        return np.array(entry["array"], entry["dtype"]).reshape(entry["shape"])
    return entry
