"""The `check` command."""

from functools import partial
from pathlib import Path

from click import Choice, argument, command, echo, option

from chalkproof.checking.baseline import apply_baseline, update_baseline
from chalkproof.checking.formats import as_annotations, as_json
from chalkproof.checking.results import Run
from chalkproof.checking.run import check_paths
from chalkproof.checking.terminal import render
from chalkproof.cli import JOBS, NO_CACHE, PATH
from chalkproof.errors import UserError
from chalkproof.settings import load_settings
from chalkproof.terminal import printable, progress_bar

RENDERERS = {"text": render, "json": as_json, "github": as_annotations}


@command
@argument("given", nargs=-1, type=PATH, metavar="[PATH]...")
@option("--format", "output", type=Choice(list(RENDERERS)), default="text", help="How to print the results.")
@option("--strict", is_flag=True, help="Also fail on a Claim that is left unchecked.")
@option("--verbose", "-v", is_flag=True, help="Show every step, with its proof.")
@option("--diff", is_flag=True, help="Print the repairs as a patch. No file is changed.")
@option("--baseline", type=PATH, metavar="FILE", help="Fail only on findings that are not in this file.")
@option("--update-baseline", "accept", is_flag=True, help="Put all findings in the baseline.")
@option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@JOBS
@NO_CACHE
def check(
    given: tuple[Path, ...],
    output: str,
    strict: bool,
    verbose: bool,
    diff: bool,
    baseline: Path | None,
    accept: bool,
    watch: bool,
    jobs: int | None,
    no_cache: bool,
) -> int:
    """Check the steps in lecture notes.

    Each PATH is a file of Markdown, LaTeX or Beamer, a notebook, or a folder. The default is this folder.
    """
    paths = given or (Path(),)
    if diff and output != "text":
        raise UserError(f"`--diff` prints a patch, so it cannot be used with `--format {output}`")
    if accept and watch:
        raise UserError("`--update-baseline` would accept every new slip under `--watch`; run it once, alone")

    def check_once() -> Run:
        accepted = baseline or load_settings(paths[0]).baseline
        if accept and accepted is None:
            raise UserError("`--update-baseline` needs `--baseline FILE`, or `baseline` in the settings")
        with progress_bar() as bar:
            progress = partial(bar, "Checking the notes")
            run = check_paths(
                paths, strict=strict, use_cache=not no_cache, proofs=verbose, jobs=jobs, progress=progress
            )
        if accepted is not None:
            if accept:
                update_baseline(run, accepted)
            run = apply_baseline(run, accepted)
        _print(run, output, verbose, diff)
        return run

    if watch:
        from chalkproof.checking.watch import keep_checking

        keep_checking(paths, check_once)
    return check_once().exit_status


def _print(run: Run, output: str, verbose: bool, diff: bool) -> None:
    """Where standard output is for a program, what a person must see goes to the error stream."""
    echo(RENDERERS[output](run, verbose), err=diff)
    if output == "json":
        for notice in (notice for notice in run.notices if notice.unusable):
            echo(printable(f"error: {notice.place}: {notice.message}"), err=True)
    if diff:
        from chalkproof.checking.patch import as_patch

        echo(as_patch(run), nl=False)
