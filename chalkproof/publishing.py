"""Put a set of files into a folder that may also hold the user's own.

A manifest lists each file that we wrote with a digest of its content. Only a file that still matches is ever
replaced or removed. Each command has a manifest of its own, so that none removes the files of another.
"""

import re
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from chalkproof.errors import UserError
from chalkproof.stored import MANIFEST

RESERVED_PAGES = ("index", "errata", "readme")
Digests = dict[str, list[str]]


@dataclass(frozen=True)
class _Plan:
    """`during` admits both the old and the new content, so that a run killed midway can be run again."""

    manifest: Path
    files: Mapping[str, bytes]
    writes: list[str]
    removals: list[str]
    during: Digests
    after: Digests


def publish(manifest: str, trees: Mapping[Path, Mapping[str, bytes]]) -> None:
    """Make each folder hold its files. All are written aside first, and then only renamed into place.

    `manifest` is its name in each folder. One file's content is held at a time, so a mapping may make each
    when it is asked for.
    """
    plans = [_plan(folder / manifest, files) for folder, files in trees.items()]
    first = plans[0].manifest.parent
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


def require_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, but a folder is needed", folder)


def page_name(title: str, taken: set[str]) -> str:
    """A name that is safe in a path and in a link, and unlike those taken even where case is ignored."""
    page = base = re.sub(r"[^\w.-]+", "-", title).strip(".-")[:80] or "page"
    count = 1
    while page.casefold() in taken:
        count += 1
        page = f"{base}-{count}"
    taken.add(page.casefold())
    return page


def _contents(plan: _Plan) -> Iterator[tuple[Path, bytes | None]]:
    """What to put at each path, in order, with None for a removal."""
    manifest, folder = plan.manifest, plan.manifest.parent
    if plan.writes or plan.removals:
        yield manifest, _manifest(plan.during)
    yield from ((folder / name, None) for name in plan.removals)
    yield from ((folder / name, plan.files[name]) for name in plan.writes)
    yield manifest, _manifest(plan.after)


def _plan(manifest: Path, files: Mapping[str, bytes]) -> _Plan:
    folder = manifest.parent
    require_folder(folder)
    before = MANIFEST.read(manifest, _digests) if manifest.exists() else {}
    after = {name: [_digest(files[name])] for name in sorted(files)}
    writes = []
    for name in files:
        found = _digest_at(folder, name)
        if found in after[name]:
            continue
        if found is not None and found not in before.get(name, ()):
            whose = (
                "was edited after chalkproof wrote it"
                if name in before
                else "was not written by this command"
            )
            raise UserError(
                f"{whose}, so nothing was written; move it, or choose another --out", folder / name
            )
        writes.append(name)
    removals = [name for name in before if name not in files and _digest_at(folder, name) in before[name]]
    during = {name: before.get(name, []) + after.get(name, []) for name in before | after}
    return _Plan(manifest, files, writes, removals, during, after)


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
    return MANIFEST.encode(files={name: " ".join(found) for name, found in digests.items()})


def _digests(manifest: dict[str, Any]) -> Digests:
    return {name: digests.split() for name, digests in manifest["files"].items()}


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
