"""Run tasks on every core, in forked workers, so that one that hangs or crashes costs only itself.

A task's limit is on processor time, which a busy machine does not use up. The kernel ends the worker when it
is reached, so the limit also holds inside a solver written in C.
"""

import gc
import os
import resource
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

MEMORY_BYTES = 1 << 30
OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Joining a job that another worker began repeats its set-up, which a short job would not repay.
SHARE_AFTER_SECONDS = 0.02


class Task(NamedTuple):
    """A call to make in a worker. The function, its arguments and its result are pickled.

    `setup` loads what the tasks of a job share, in time of its own. It must have ended well once before,
    since the parent also calls it, for the workers that replace lost ones to start with what it keeps.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    setup: "Task | None" = None


@dataclass(frozen=True, slots=True)
class Lost:
    """Stands for the result of a task that did not return."""

    reason: str


# A job yields batches of tasks, is sent the results of each batch in order, and returns its own result.
# Its tasks go to one worker for as long as the others have work, so they can share what it has loaded.
Job = Generator[list[Task], list[Any], Any]


def run_jobs(jobs: Iterable[Job], workers: int | None = None) -> Iterator[tuple[int, Any]]:
    """Yield the position and the result of each job as it ends. No process starts until there is a task."""
    pool = _Pool((_Progress(number, job) for number, job in enumerate(jobs)), workers or cores())
    try:
        while pool.assign() or pool.finished:
            while pool.finished:
                yield pool.finished.popleft()
            pool.collect()
    finally:
        for worker in pool.workers:
            worker.stop()


def run_tasks(tasks: Iterable[Task], workers: int | None = None) -> list[Any]:
    """The result of each independent task, or `Lost`."""

    def alone(task: Task) -> Job:
        return (yield [task])[0]

    results = dict(run_jobs(map(alone, tasks), workers))
    return [results[number] for number in sorted(results)]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class _Progress:
    number: int
    job: Job
    waiting: deque[tuple[int, Task]] = field(default_factory=deque)
    results: dict[int, Any] = field(default_factory=dict)
    batch_size: int = 0
    batch_started: float = 0
    has_lost_a_worker: bool = False


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = Pipe()
        self.process = get_context("fork").Process(target=_serve, args=(far_end, self.pipe), daemon=True)
        self.process.start()
        far_end.close()
        self.job: _Progress | None = None
        self.running: tuple[int, Task] | None = None

    def begin(self, job: _Progress) -> None:
        self.job, self.running = job, job.waiting.popleft()
        with suppress(OSError):  # It was killed while idle, which `receive` then finds.
            self.pipe.send(self.running[1])

    def receive(self, task: Task) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
        if self.process.exitcode == -signal.SIGPROF:
            return Lost(f"not decided in time (the limit is {task.seconds:g} s of processor time)")
        return Lost(f"the worker that held it was ended (status {self.process.exitcode})")

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@dataclass
class _Pool:
    fresh: Iterator[_Progress]
    size: int
    workers: list[_Worker] = field(default_factory=list)
    active: list[_Progress] = field(default_factory=list)
    finished: deque[tuple[int, Any]] = field(default_factory=deque)

    def assign(self) -> bool:
        """Give work to idle workers, starting more where there is room. Is any job unfinished?"""
        for worker in sorted(self.workers, key=lambda worker: not (worker.job and worker.job.waiting)):
            if not worker.running and (job := self._work_for(worker.job)):
                worker.begin(job)
        while len(self.workers) < self.size and (job := self._work_for(None)):
            if job.has_lost_a_worker and (setup := job.waiting[0][1].setup):
                with suppress(Exception):  # The worker meets the same error, and reports it.
                    setup.function(*setup.arguments)
            self.workers.append(_Worker())
            self.workers[-1].begin(job)
        return bool(self.active)

    def collect(self) -> None:
        busy = {worker.pipe: worker for worker in self.workers if worker.running}
        may_share = len(busy) < self.size and any(job.waiting for job in self.active)
        ready = wait(list(busy), SHARE_AFTER_SECONDS / 2 if may_share else None) if busy else []
        for worker in (worker for pipe, worker in busy.items() if pipe in ready):
            assert worker.job and worker.running
            job, (slot, task) = worker.job, worker.running
            job.results[slot], worker.running = worker.receive(task), None
            if isinstance(job.results[slot], Lost):  # It may have been left in any state.
                worker.stop()
                self.workers.remove(worker)
                job.has_lost_a_worker = True
            if len(job.results) == job.batch_size:
                self._advance(job, [job.results[slot] for slot in range(job.batch_size)])

    def _work_for(self, own: _Progress | None) -> _Progress | None:
        if own and own.waiting:
            return own
        tended = [worker.job for worker in self.workers]
        for job in self.active:
            if job.waiting and job not in tended:
                return job
        for job in self.fresh:
            self.active.append(job)
            self._advance(job, None)
            if job.waiting:
                return job
        long_ago = time.monotonic() - SHARE_AFTER_SECONDS
        slow = [job for job in self.active if job.waiting and job.batch_started < long_ago]
        return max(slow, key=lambda job: len(job.waiting), default=None)

    def _advance(self, job: _Progress, results: list[Any] | None) -> None:
        try:
            batch = next(job.job) if results is None else job.job.send(results)
            while not batch:
                batch = job.job.send([])
        except StopIteration as end:
            self.active.remove(job)
            self.finished.append((job.number, end.value))
            return
        job.waiting, job.results = deque(enumerate(batch)), {}
        job.batch_size, job.batch_started = len(batch), time.monotonic()


def _serve(pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()  # So that the pipe ends, and the worker with it, if the parent is killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    _cap_memory()
    gc.freeze()  # The collector would copy each page of the parent by visiting it.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(pipe.recv()))


def _attempt(task: Task) -> Any:
    if task.setup and isinstance(lost := _attempt(task.setup), Lost):
        return lost
    signal.setitimer(signal.ITIMER_PROF, task.seconds)
    try:
        return task.function(*task.arguments)
    except MemoryError:
        return Lost(f"it needs more than {MEMORY_BYTES >> 20} MB of memory")
    except RecursionError:
        return Lost("it is nested too deeply")
    except Exception as error:
        if os.environ.get("CHALKPROOF_TRACEBACK"):
            import traceback

            traceback.print_exc()
        return Lost(f"internal error ({type(error).__name__}: {str(error)[:200]})")
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _cap_memory() -> None:
    """Allow MEMORY_BYTES beyond what the parent held. Only Linux has the count and enforces the limit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each thread would reserve a share of the cap.
    with suppress(OSError, ValueError):
        held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (held + MEMORY_BYTES,) * 2)
