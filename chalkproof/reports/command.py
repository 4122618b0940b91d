"""`chalkproof report`. A run with nothing changed imports no mathematics and reads no note."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import click

from chalkproof.cache import key_of, open_cache
from chalkproof.checking.discovery import Stamps, files_in, stamp
from chalkproof.cli import NO_CACHE, PATH
from chalkproof.course.files import course_root
from chalkproof.errors import UserError
from chalkproof.publishing import publish, require_folder
from chalkproof.settings import load_settings
from chalkproof.stored import REPORT_MANIFEST
from chalkproof.terminal import progress_bar


@dataclass(frozen=True)
class Finished:
    """All that a run prints and writes. It can be reused while its `inputs` are as they were."""

    status: int
    text: str
    markdown: dict[str, bytes]
    site: dict[str, bytes]
    inputs: Stamps
    reusable: bool

    @property
    def is_stale(self) -> bool:
        return any(stamp(path) != known for path, known in self.inputs.items())


@click.command(short_help="Check a course and write a page for each claim.")
@click.argument("course", required=False, type=PATH)
@click.option(
    "--out", type=PATH, default="reports", show_default=True, help="Where to write the pages and html/."
)
@click.option("--only", multiple=True, metavar="ID", help="Check only these claims, and write nothing.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Chooses the inputs of the cross-checks.")
@NO_CACHE
def report(course: Path | None, out: Path, only: tuple[str, ...], seed: int, no_cache: bool) -> int:
    """Check a course, running its Python, and write a page for each claim.

    COURSE is a folder of notes. The default is the built-in course.
    """
    root = course_root(course)
    if root == out.resolve() and not only:
        raise UserError("is the course itself; give --out a folder of its own", out)
    require_folder(out)
    command = _command(course, seed)
    cache = open_cache("report", enabled=not no_cache)
    key = key_of(root, Path.cwd(), command, only)
    state = key_of(load_settings(root), [(path, stamp(path)) for path in files_in(root)])
    stored_state, finished = cache.get(key) or ("", None)
    if finished is None or stored_state != state or finished.is_stale:
        finished = _run(root, command, list(only), seed, use_cache=not no_cache)
        if finished.reusable:
            cache.put(key, (state, finished))
    click.echo(finished.text)
    if not only:
        # The site has a manifest of its own, since it is not committed with the rest.
        publish(REPORT_MANIFEST, {out: finished.markdown, out / "html": finished.site})
        click.echo(f"Wrote {out / 'index.md'}, and the site at {out / 'html' / 'index.html'}")
    return finished.status


def _command(course: Path | None, seed: int) -> str:
    """Pages are published, so they name the course by a relative path or else by its folder's name."""
    words = ["chalkproof", "report"]
    if course is not None:
        root, here = course.resolve(), Path.cwd()
        words.append(root.relative_to(here).as_posix() if root.is_relative_to(here) else root.name)
    return shlex.join(words + ["--seed", str(seed)] * bool(seed))


def _run(root: Path, command: str, only: list[str], seed: int, use_cache: bool) -> Finished:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The workers already fill the cores.
    from chalkproof.course.loading import load_course
    from chalkproof.reports import pages, terminal
    from chalkproof.reports.run import check_course

    course = load_course(root)
    with progress_bar() as progress:
        checked = check_course(course, command, only, seed, use_cache, progress)
    entries = checked.claims if only else checked.report.entries
    status = int(bool(checked.steps.exit_status) or not all(entry.stands for entry in entries))
    return Finished(
        status,
        terminal.render(course, entries, checked.steps, each=bool(only)),
        {} if only else pages.markdown_files(checked.report),
        {} if only else pages.site_files(checked.report),
        checked.inputs,
        reusable=not any(step.lost for step in checked.steps.steps)
        and not any(result.lost for entry in entries for result in entry.results),
    )
