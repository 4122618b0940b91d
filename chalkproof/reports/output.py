"""Put a set of files into a folder that may also hold the user's own.

A manifest lists each file that we wrote with a digest of its content. Only a file that still matches is ever
replaced or removed. The site keeps a manifest of its own, since it is not committed with the rest.
"""

import json
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from chalkproof.errors import UserError

MANIFEST = ".chalkproof-report.json"
VERSION = 1
Digests = dict[str, list[str]]


@dataclass(frozen=True)
class _Plan:
    """`during` admits both the old and the new content, so that a run killed midway can be run again."""

    folder: Path
    files: Mapping[str, bytes]
    writes: list[str]
    removals: list[str]
    during: Digests
    after: Digests


def publish(trees: Mapping[Path, Mapping[str, bytes]]) -> None:
    """Make each folder hold its files. All are written aside first, and then only renamed into place.

    One file's content is held at a time, so a mapping may make each when it is asked for.
    """
    plans = [_plan(folder, files) for folder, files in trees.items()]
    first = plans[0].folder
    first.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=first, prefix=".draft-") as drafts:
        changes = []
        for number, (target, content) in enumerate(change for plan in plans for change in _contents(plan)):
            changes.append((target, content is None))
            if content is not None:
                Path(drafts, str(number)).write_bytes(content)
                target.parent.mkdir(parents=True, exist_ok=True)
        with _uninterrupted():
            for number, (target, is_removal) in enumerate(changes):
                if is_removal:
                    target.unlink()
                else:
                    Path(drafts, str(number)).replace(target)


def _contents(plan: _Plan) -> Iterator[tuple[Path, bytes | None]]:
    """What to put at each path, in order, with None for a removal."""
    manifest = plan.folder / MANIFEST
    if plan.writes or plan.removals:
        yield manifest, _manifest(plan.during)
    yield from ((plan.folder / name, None) for name in plan.removals)
    yield from ((plan.folder / name, plan.files[name]) for name in plan.writes)
    yield manifest, _manifest(plan.after)


def _plan(folder: Path, files: Mapping[str, bytes]) -> _Plan:
    before = _read_manifest(folder)
    after = {name: [_digest(files[name])] for name in sorted(files)}
    writes = []
    for name in files:
        found = _digest_at(folder, name)
        if found in after[name]:
            continue
        if found is not None and found not in before.get(name, ()):
            whose = (
                "was edited after chalkproof wrote it" if name in before else "was not written by chalkproof"
            )
            raise UserError(
                f"{whose}, so nothing was written; move it, or choose another --out", folder / name
            )
        writes.append(name)
    removals = [name for name in before if name not in files and _digest_at(folder, name) in before[name]]
    during = {name: before.get(name, []) + after.get(name, []) for name in before | after}
    return _Plan(folder, files, writes, removals, during, after)


def _digest(content: bytes) -> str:
    """Git may change line endings on checkout, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _digest_at(folder: Path, name: str) -> str | None:
    """None if nothing is there, and no digest's equal if it is not a plain file inside the folder."""
    path = folder / name
    if path.is_symlink() or not path.resolve().is_relative_to(folder.resolve()):
        return "elsewhere"
    try:
        return _digest(path.read_bytes())
    except FileNotFoundError:
        return None
    except (IsADirectoryError, NotADirectoryError):
        return "not a file"


def _manifest(digests: Digests) -> bytes:
    files = {name: " ".join(found) for name, found in digests.items()}
    return json.dumps({"version": VERSION, "files": files}, indent=1).encode() + b"\n"


def require_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, but the reports need a folder", folder)


def _read_manifest(folder: Path) -> Digests:
    path = folder / MANIFEST
    require_folder(folder)
    if not path.exists():
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        stored = json.loads(path.read_bytes())
        if stored["version"] == VERSION:
            return {name: digests.split() for name, digests in stored["files"].items()}
    raise UserError("is damaged or from a later version; restore it, or choose another --out", path)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a polite kill until the block ends."""
    caught: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(stop, lambda number, _: caught.append(number)) for stop in stops]
    try:
        yield
    finally:
        for stop, handler in zip(stops, handlers, strict=True):
            signal.signal(stop, handler)
        if caught:
            signal.raise_signal(caught[0])
