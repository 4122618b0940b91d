"""Time whole processes, and describe one comparison."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
CHALKPROOF = str(Path(sys.executable).with_name("chalkproof"))


class BenchmarkError(Exception):
    """A process failed, or gave a wrong answer, so its time means nothing."""


@dataclass(frozen=True, slots=True)
class Run:
    """`cpu` includes the children that the process waited for."""

    seconds: float
    cpu: float
    output: str


@dataclass(frozen=True, slots=True)
class Row:
    """The score is how many times faster we are than the peer or, with no peer, `count` per second."""

    job: str
    ours: float
    peer: str = ""
    theirs: float = 0.0
    target: float = 0.0
    count: int = 0
    note: str = ""

    @property
    def score(self) -> float:
        return (self.theirs if self.peer else self.count) / self.ours


def run(
    *command: str | Path,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    statuses: tuple[int, ...] = (0,),
    repeats: int = 1,
) -> Run:
    """The quickest of some runs of a command, which must exit with one of `statuses`."""
    runs = []
    for _ in range(repeats):
        cpu, start = _children_cpu(), time.perf_counter()
        done = subprocess.run(
            command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True
        )
        runs.append(Run(time.perf_counter() - start, _children_cpu() - cpu, done.stdout))
        if done.returncode not in statuses:
            words = " ".join(map(str, command))
            raise BenchmarkError(f"{words} exited {done.returncode}:\n{(done.stderr or done.stdout)[-2000:]}")
    return min(runs, key=lambda result: result.seconds)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
