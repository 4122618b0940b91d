"""A fresh Z3 context, for the prover and the evaluator alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import process_time
from typing import Any

MAX_SECONDS = 0.5


@contextmanager
def z3_context() -> Iterator[Any]:
    """A context of its own keeps an answer independent of the questions asked before.

    Z3's `rlimit` counts some work too lightly to stop it, so a question is also interrupted after so much
    processor time, which a busy machine does not use up.
    """
    import z3

    context, finished, start = z3.Context(), Event(), process_time()

    def watch() -> None:
        while not finished.wait(0.05):
            if process_time() - start > MAX_SECONDS:
                context.interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield context
    finally:
        finished.set()
        watcher.join()
