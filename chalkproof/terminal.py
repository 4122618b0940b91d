"""What every command's terminal output shares."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

QUIET_SECONDS = 0.3
Progress = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is."""


def printable(line: str) -> str:
    """Other people's text, with a space for each character that a terminal would obey or not show."""
    return line if line.isprintable() else "".join(each if each.isprintable() else " " for each in line)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or f'{noun}s'}"


def tally(counts: Counter[str], order: Sequence[str]) -> str:
    """To follow a total, as in ": 2 proved, 1 tested". It is empty if nothing was counted."""
    listed = ", ".join(f"{counts[kind]} {kind}" for kind in order if counts[kind])
    return listed and f": {listed}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on the error stream, if that is a terminal. A quick run never loads it."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(_shown_bar()))

        def update(doing: str, done: int, total: int) -> None:
            if sys.stderr.isatty() and time.monotonic() - started >= QUIET_SECONDS:
                bar()(doing, done, total)

        yield update


@contextmanager
def _shown_bar() -> Iterator[Progress]:
    """It starts no thread and takes over no stream, since workers are forked while it is up."""
    from rich import console, progress

    with progress.Progress(
        *progress.Progress.get_default_columns(),
        progress.MofNCompleteColumn(),
        console=console.Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("")
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, refresh=True
        )
