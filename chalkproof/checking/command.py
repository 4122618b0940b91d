"""The `check` command."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from chalkproof.checking.baseline import apply_baseline, update_baseline
from chalkproof.checking.formats import as_annotations, as_json
from chalkproof.checking.results import Run
from chalkproof.checking.run import check_paths
from chalkproof.checking.terminal import render
from chalkproof.errors import UserError
from chalkproof.settings import load_settings


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


RENDERERS = {Format.TEXT: render, Format.JSON: as_json, Format.GITHUB: as_annotations}


def check(
    paths: Annotated[list[Path] | None, Argument(help="Files or folders of notes. [default: .]")] = None,
    output: Annotated[Format, Option("--format", help="How to print the results.")] = Format.TEXT,
    strict: Annotated[bool, Option("--strict", help="Also fail on a Claim that is left unchecked.")] = False,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show every step, with its proof.")] = False,
    diff: Annotated[bool, Option("--diff", help="Print the repairs as a patch. No file is changed.")] = False,
    baseline: Annotated[Path | None, Option(help="Fail only on findings that are not in this file.")] = None,
    accept: Annotated[bool, Option("--update-baseline", help="Put all findings in the baseline.")] = False,
    watch: Annotated[bool, Option("--watch", help="Check again whenever a file is saved.")] = False,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Workers. [default: every core]")] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write earlier results.")] = False,
) -> int:
    """Check the steps in lecture notes: Markdown, LaTeX, Beamer and notebooks."""
    paths = paths or [Path()]
    if diff and output != Format.TEXT:
        raise UserError(f"`--diff` prints a patch, so it cannot be used with `--format {output}`")
    if accept and watch:
        raise UserError("`--update-baseline` would accept every new slip under `--watch`; run it once, alone")

    def check_once() -> Run:
        accepted = baseline or load_settings(paths[0]).baseline
        if accept and accepted is None:
            raise UserError("`--update-baseline` needs `--baseline FILE`, or `baseline` in the settings")
        run = check_paths(
            paths, strict=strict, use_cache=not no_cache, proofs=verbose, jobs=jobs, progress=_show_progress
        )
        if accepted is not None:
            if accept:
                update_baseline(run, accepted)
            run = apply_baseline(run, accepted)
        echo(RENDERERS[output](run, verbose), err=diff)
        if diff:
            from chalkproof.checking.patch import as_patch

            echo(as_patch(run), nl=False)
        return run

    if watch:
        from chalkproof.checking.watch import keep_checking

        keep_checking(paths, check_once)
    return check_once().exit_status


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        echo("\r\x1b[K" + (f"Checked {done} of {total} files\r" if done < total else ""), nl=False, err=True)
