"""The judge's hold on a child: start it, talk to it within limits, and end it."""

import errno
import json
import os
import pickle
import selectors
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from multiprocessing import Pipe
from multiprocessing.reduction import send_handle
from pathlib import Path
from typing import Any, NoReturn

import psutil
from platformdirs import user_cache_path

from chalkproof.errors import UserError
from chalkproof.grading.sandbox import policy as limits
from chalkproof.grading.sandbox.policy import Policy

TICK = 0.1
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1"),
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "2",
    "MPLBACKEND": "Agg",
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class Stopped(Exception):
    """The child died or passed a limit."""

    def __init__(self, message: str, status: str = "error") -> None:
        super().__init__(message)
        self.status = status


class Launcher:
    """Starts one child at a time, in a scratch folder that holds just its submission."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        home = Path(tempfile.mkdtemp(prefix="chalkproof-")).resolve()
        self.scratch = home / "scratch"
        self.scratch.mkdir()
        self._control, theirs = Pipe()
        inherited = {
            "HOME": str(home),
            "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
            "MPLCONFIGDIR": str(user_cache_path("chalkproof") / "matplotlib"),
            "PYTHONPATH": os.pathsep.join(_import_path()),
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.launcher", str(theirs.fileno()), str(home)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=home,
            env=ENVIRONMENT | {name: value for name, value in inherited.items() if value},
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()
        if problem := self._ask((policy, self.scratch)):
            self.close()
            raise UserError(
                f"this system cannot confine student code ({problem}). That takes Linux 6.2 or later with "
                "Landlock and libseccomp. To run code that you trust, such as your own, add --trust"
            )

    def start(self, files: Mapping[str, bytes], libraries: list[str], patience: float) -> "Child":
        """`patience` is the total over the exercises."""
        self._fill_scratch(files)
        ours, theirs = socket.socketpair()
        with theirs:
            return Child(self, self._ask((libraries, patience), theirs), ours)

    def end_child(self) -> int:
        """Return its exit code."""
        code = self._ask("end")
        self._renew_scratch()
        return code

    def _fill_scratch(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            try:
                (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (self.scratch / name).write_bytes(content)
            except OSError as error:
                self._renew_scratch()
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise
                raise Stopped(f"its file {name[:80]!r} cannot be unpacked ({error.strerror})") from None

    def _renew_scratch(self) -> None:
        """It is replaced, not emptied, since a child may have made it hard to empty."""
        used = self.scratch.rename(Path(tempfile.mkdtemp(dir=self.scratch.parent), "used"))
        self.scratch.mkdir()
        try:
            shutil.rmtree(used.parent)
        except (OSError, RecursionError):
            subprocess.run(["rm", "-rf", "--", used.parent], capture_output=True, check=False)

    def close(self) -> None:
        self._control.close()
        self._process.wait()

    def _ask(self, request: object, channel: socket.socket | None = None) -> Any:
        try:
            self._control.send(request)
            if channel:
                send_handle(self._control, channel.fileno(), self._process.pid)
            return self._control.recv()
        except (EOFError, ConnectionError):
            raise UserError("the process that starts student code has died; run again to resume") from None


def _import_path() -> list[str]:
    """Ours, without the working directory, where a student's `numpy.py` might lie."""
    here = (os.getcwd(), "")
    return [*(folder for folder in sys.path if folder not in here), str(Path(__file__).parents[3])]


class Child:
    """Its time is CPU time plus time asleep. Waiting for a core is free, so load changes no grade."""

    def __init__(self, launcher: Launcher, pid: int, channel: socket.socket) -> None:
        self._launcher, self._channel, self._process = launcher, channel, psutil.Process(pid)
        self._selector = selectors.DefaultSelector()
        self._selector.register(channel, selectors.EVENT_READ)
        channel.setblocking(False)
        self._incoming, self._outgoing = bytearray(), b""
        self._code: int | None = None
        self._cpu = self._spent = self._waited = self._allowed = self._deadline = 0.0
        self._checked = time.monotonic()

    def request(self, message: object, seconds: float) -> None:
        """Start a piece of work, which may take this long in all."""
        self._account()
        self._allowed, self._deadline = seconds, self._spent + seconds
        self._outgoing += pickle.dumps(message)

    def receive(self, seconds: float) -> dict[str, Any]:
        """The next message, which is the student's to forge and so is only ever read as plain data."""
        started = None
        while b"\n" not in self._incoming:
            self._transfer()
            if time.monotonic() - self._checked >= TICK:
                self._account()
                started = self._spent if started is None else started
                self._enforce(self._spent - started, seconds)
        line, _, self._incoming = self._incoming.partition(b"\n")
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise Stopped("it wrote to the grader's own channel") from None

    def end(self) -> int:
        if self._code is None:
            self._selector.close()
            self._code = self._launcher.end_child()
            self._channel.close()
        return self._code

    def _transfer(self) -> None:
        try:
            if self._outgoing:
                with suppress(BlockingIOError):
                    self._outgoing = self._outgoing[self._channel.send(self._outgoing) :]
            before = time.monotonic()
            ready = self._selector.select(TICK / 20 if self._outgoing else TICK)
            self._waited += time.monotonic() - before
            if ready:
                self._incoming += self._channel.recv(2**16) or self._died()
        except ConnectionError:
            self._died()
        if len(self._incoming) > limits.REPLY_BYTES:
            raise Stopped(f"its result is larger than {limits.REPLY_BYTES // limits.MEGABYTE} MB")

    def _died(self) -> NoReturn:
        code = self.end()
        raise Stopped(f"it crashed Python ({signal.strsignal(-code)})" if code < 0 else "it ended Python")

    def _account(self) -> None:
        with self._process.oneshot():
            cpu = sum(self._process.cpu_times()[:2])
            asleep = self._process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self._spent += max(cpu - self._cpu, min(self._waited, 2 * TICK) if asleep else 0)
        self._cpu, self._waited, self._checked = cpu, 0.0, time.monotonic()

    def _enforce(self, elapsed: float, seconds: float) -> None:
        if elapsed > seconds:
            raise Stopped(f"it was still running after {seconds:g} s of CPU time", "timeout")
        if self._spent > self._deadline:
            raise Stopped(f"it took over {self._allowed:g} s of CPU time in all", "timeout")
        if self._process.num_threads() > limits.THREADS:
            raise Stopped(f"it started more than {limits.THREADS} threads")
        if _is_overfull(self._launcher.scratch):
            megabytes = limits.SCRATCH_BYTES // limits.MEGABYTE
            raise Stopped(f"it wrote more than {megabytes} MB or {limits.SCRATCH_FILES} files")


def _is_overfull(scratch: Path) -> bool:
    """A folder that we cannot look into counts as full."""
    folders, files, size = [str(scratch)], 0, 0
    try:
        while folders and files <= limits.SCRATCH_FILES:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
                for entry in islice(entries, limits.SCRATCH_FILES + 1):
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
    except OSError:
        return True
    return files > limits.SCRATCH_FILES or size > limits.SCRATCH_BYTES
