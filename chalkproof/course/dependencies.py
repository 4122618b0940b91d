"""Learn which files a course's Python depends on, so that its results are never reused stale."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from chalkproof.checking.discovery import Stamps, stamp

INSTALLED = (os.path.join(sys.prefix, ""), os.path.join(sys.base_prefix, ""))
NOT_DATA = (*INSTALLED, "/proc/", "/sys/", "/dev/")
# An audit hook cannot be removed, so there is one, and it serves whoever is listening.
_listeners: list[Stamps] = []


@contextmanager
def files_used() -> Iterator[Stamps]:
    """Once the block ends, this holds each file that it opened to read and each module imported so far."""
    _listen()
    used: Stamps = {}
    _listeners.append(used)
    try:
        yield used
    finally:
        _listeners.pop()
    used |= {file: stamp(file) for file in _module_files() if file not in used}


@cache
def _listen() -> None:
    sys.addaudithook(_note_reading)


def _note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _listeners and not isinstance(arguments[0], int):
        path, flags = os.path.abspath(os.fsdecode(arguments[0])), arguments[2]
        if not (flags & os.O_WRONLY or path.startswith(NOT_DATA) or path.endswith(".pyc")):
            _listeners[-1].setdefault(path, stamp(path))


def _module_files() -> Iterator[str]:
    """Every module that a user could edit, and the top of each installed package, which an upgrade renews."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not ("." in name and file.startswith(INSTALLED)):
            yield file
