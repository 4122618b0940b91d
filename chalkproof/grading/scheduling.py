"""Grade a class on every core or on a cluster, with only a few submissions in memory at a time."""

import multiprocessing
import os
import signal
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from chalkproof.cache import Cache, key_of
from chalkproof.checking.discovery import stamp
from chalkproof.errors import UserError
from chalkproof.grading.class_inputs import ClassInputs
from chalkproof.grading.results import ExerciseResult, Graded
from chalkproof.grading.submissions import Submission, Unreadable, read_files
from chalkproof.grading.worker import Assignment, Job, grade_job, release

QUEUED_PER_WORKER = 4
CONNECT_SECONDS = 10
Workers = tuple[Executor, int]


def grade_class(
    submissions: list[Submission], assignment: Assignment, inputs: ClassInputs, cache: Cache, workers: Workers
) -> Iterator[tuple[int, Graded]]:
    """Each submission's position and results, as they come. Each is cached at once, so a run can resume."""
    executor, count = workers
    running: dict[Future[Graded], tuple[int, str]] = {}

    def finished(leaving: int) -> Iterator[tuple[int, Graded]]:
        while running:
            done = wait(running, None if len(running) > leaving else 0, FIRST_COMPLETED).done
            if not done:
                return
            for future in done:
                position, key = running.pop(future)
                if not future.result().libraries:
                    cache.put(key, future.result())
                yield position, future.result()

    for position, submission in enumerate(submissions):
        try:
            job = _job(submission, assignment, inputs)
        except Unreadable as problem:
            yield position, _unread(assignment, str(problem))
            continue
        if graded := cache.get(key := _key(job)):
            yield position, graded
        else:
            running[executor.submit(grade_job, job)] = position, key
            yield from finished(leaving=count * QUEUED_PER_WORKER)
    yield from finished(leaving=0)


def _job(submission: Submission, assignment: Assignment, inputs: ClassInputs) -> Job:
    files = read_files(submission)
    mentioned = [name for name in assignment.names if any(name.encode() in text for text in files.values())]
    return Job(assignment, files, {name: inputs.of(name) for name in mentioned})


def _unread(assignment: Assignment, problem: str) -> Graded:
    return Graded(tuple(ExerciseResult(name, "missing") for name in assignment.names), (problem,))


def _key(job: Job) -> str:
    """Installing any library changes the stamp of the folder that holds them."""
    assignment = replace(job.assignment, course=None, policy=replace(job.assignment.policy, private=()))
    libraries = stamp(sysconfig.get_path("purelib"))
    return key_of(assignment, libraries, *job.inputs.values(), list(job.files), *job.files.values())


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    if count == 1:
        try:
            yield _Inline(), 1
        finally:
            release()
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stopped, stop = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _end_with_the_run, (stopped, stop))
    try:
        yield pool, count
        pool.shutdown()
    except BrokenExecutor:
        raise UserError("a worker was killed; run again to resume") from None
    finally:
        stop.close()
        pool.shutdown(cancel_futures=True)


def _end_with_the_run(stopped: Any, stop: Any) -> None:
    """The pipe closes when the run ends, however it does. A launcher in turn ends with its worker."""

    def watch() -> None:
        stopped.poll(None)
        os._exit(1)

    stop.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Inline(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **options))
        return future


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask gives the work of a lost worker to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError("--scheduler needs Dask: install chalkproof with its `dask` extra") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
        except KilledWorker:
            raise UserError("the cluster keeps losing workers; run again to resume") from None
