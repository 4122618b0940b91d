"""A clean interpreter that loads the class's libraries once, and forks a child for each submission.

It never holds a course, a result or a student's file, so a child finds none in the memory it inherits.
"""

import gc
import os
import shutil
import signal
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle
from pathlib import Path

import psutil

from chalkproof.grading.sandbox import child
from chalkproof.grading.sandbox.confine import Confinement, set_limits
from chalkproof.grading.sandbox.policy import Policy


def serve(judge: Connection) -> None:
    """Send why we cannot confine, or "". Then answer each request with a child's id, and its exit code."""
    policy, scratch = judge.recv()
    try:
        confinement = _tried_confinement(policy, scratch) if policy.confined else None
    except Exception as error:
        judge.send(str(error) or type(error).__name__)
        return
    judge.send("")
    while True:
        libraries, patience = judge.recv()
        channel = recv_handle(judge)
        _preload(libraries)
        in_use = psutil.Process().memory_info().vms
        if (pid := os.fork()) == 0:
            try:
                judge.close()
                os.setsid()
                _enter(policy, confinement, scratch, in_use, patience)
                child.serve(channel, scratch, policy)
            finally:
                os._exit(1)
        os.close(channel)
        try:
            judge.send(pid)
            judge.recv()
        finally:
            code = _end(pid)
        judge.send(code)


def _tried_confinement(policy: Policy, scratch: Path) -> Confinement:
    """A kernel may offer the calls and still refuse them, so a child that does nothing else tries first."""
    confinement = Confinement(policy, scratch)
    if (pid := os.fork()) == 0:
        try:
            confinement.enter()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        raise OSError("the kernel refused Landlock or seccomp")
    return confinement


def _preload(libraries: list[str]) -> None:
    for name in libraries:
        if name not in sys.modules:
            with suppress(Exception):
                import_module(name)
    gc.freeze()  # Or the child's collector would copy every page that it walks.


def _enter(
    policy: Policy, confinement: Confinement | None, scratch: Path, in_use: int, patience: float
) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
    if sys.platform == "linux":
        set_limits(policy, in_use, patience)
    if confinement:
        confinement.enter()


def _end(pid: int) -> int:
    """An unconfined child may have started processes, which share its group."""
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        serve(Connection(int(sys.argv[1])))
    shutil.rmtree(sys.argv[2], ignore_errors=True)
    os._exit(0)
