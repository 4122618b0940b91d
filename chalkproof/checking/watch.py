"""Check again whenever a file is saved."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from click import clear, echo

from chalkproof.checking.discovery import Stamps, find_notes, stamp
from chalkproof.checking.results import Run
from chalkproof.errors import UserError
from chalkproof.settings import SETTINGS_FILES

# Polling also sees saves on network and container mounts, and includes outside the watched folders.
POLL_SECONDS = 0.2


def keep_checking(paths: Sequence[Path], check_once: Callable[[], Run]) -> NoReturn:
    """Run until Ctrl-C. A fault in the settings or the baseline is shown, and the watch goes on."""
    sources: list[str] = []
    while True:
        before = _stamps(paths, sources)
        clear()
        try:
            sources = [source for file in check_once().files for source in file.sources]
        except UserError as error:
            echo(f"error: {error}", err=True)
        # A file that was known keeps its earlier stamp, so a save during the check is not missed.
        seen = _stamps([], sources) | before
        echo("Watching for changes. Press Ctrl-C to stop.", err=True)
        while _stamps(paths, [*sources, *seen]) == seen:
            time.sleep(POLL_SECONDS)


def _stamps(paths: Sequence[Path], sources: Iterable[str]) -> Stamps:
    files = [*map(Path, sources)]
    for path in paths:
        folder = path.absolute()
        files += [above / name for above in (folder, *folder.parents) for name in SETTINGS_FILES]
    with suppress(UserError):
        files += find_notes(paths)
    return {os.path.abspath(file): found for file in files if (found := stamp(file))}
