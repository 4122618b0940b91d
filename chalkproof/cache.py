"""Earlier results, kept in the user's cache folder under a hash of all that they depend on.

The caller's key names the inputs. This module adds our own code and the libraries that decide verdicts. An
entry is one file, renamed into place and led by a checksum, so runs can share the cache and a damaged entry
is a miss. Store nothing that depends on the clock, such as a timeout.
"""

import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

OWN_PACKAGES = ("chalkproof", "derive", "numeric")
LIBRARIES = ("sympy", "z3", "flint", "numpy", "scipy", "cvxpy", "hypothesis", "markdown_it", "matplotlib")
UNUSED_SECONDS = 7 * 24 * 3600
CHECKSUM_BYTES = sha256().digest_size
Value = TypeVar("Value")


def key_of(*parts: object) -> str:
    """A key for bytes, and for plain data whose `repr` says all about it."""
    digest = sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class Cache:
    """With no folder it neither reads nor writes."""

    folder: Path | None = None

    def get(self, key: str) -> Any:
        """The stored value, or None."""
        if self.folder is None:
            return None
        try:
            data = (self.folder / key).read_bytes()
        except OSError:
            return None
        checksum, payload = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
        return pickle.loads(payload) if checksum == _checksum(key, payload) else None

    def put(self, key: str, value: object) -> None:
        """Store a value that can be pickled. A full or read-only disk costs only the entry."""
        if self.folder is None:
            return
        payload = pickle.dumps(value)
        draft = self.folder / f"{key}.{os.getpid()}"
        try:
            draft.write_bytes(_checksum(key, payload) + payload)
            draft.replace(self.folder / key)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def remembered(self, key: Callable[[], str], compute: Callable[[], Value]) -> Value:
        """The stored value, or else the computed one, which is stored. It may be None."""
        if self.folder is None:
            return compute()
        name = key()
        if (stored := self.get(name)) is None:
            stored = (compute(),)
            self.put(name, stored)
        return stored[0]


def open_cache(name: str, enabled: bool = True) -> Cache:
    """The cache of one kind of result. `CHALKPROOF_CACHE_DIR` moves it, and `--no-cache` disables it."""
    if not enabled:
        return Cache()
    version = _home() / f"code-{code_fingerprint()[:24]}"
    try:
        if not version.exists():
            version.mkdir(mode=0o700, parents=True, exist_ok=True)
            _remove_unused_versions(version.parent)
        version.touch()
        (version / name).mkdir(exist_ok=True)
    except OSError:
        return Cache()
    return Cache(version / name)


@cache
def code_fingerprint() -> str:
    """Changes when Python, one of our files or an installed library does."""
    stamps: list[object] = [sys.version]
    for name in OWN_PACKAGES + LIBRARIES:
        spec = find_spec(name)
        if spec is not None and spec.origin is not None:
            files = _files_in(os.path.dirname(spec.origin)) if name in OWN_PACKAGES else [spec.origin]
            stamps += [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in files]
    return key_of(stamps)


def _files_in(package: str) -> list[str]:
    found = []
    for folder, folders, names in os.walk(package):
        folders[:] = [name for name in folders if name != "__pycache__"]
        found += [os.path.join(folder, name) for name in names]
    return sorted(found)


def _home() -> Path:
    if chosen := os.environ.get("CHALKPROOF_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("chalkproof")


def _remove_unused_versions(home: Path) -> None:
    for version in home.glob("code-" + "[0-9a-f]" * 24):
        if time.time() - version.stat().st_mtime > UNUSED_SECONDS:
            shutil.rmtree(version, ignore_errors=True)


def _checksum(key: str, payload: bytes) -> bytes:
    return sha256(key.encode() + payload).digest()
