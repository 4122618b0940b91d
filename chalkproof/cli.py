"""The command line. A subcommand's module is imported only when it is called."""

import os
import sys
from pkgutil import resolve_name
from typing import Annotated

import typer

from chalkproof.errors import UserError

# Each is a Typer command that returns its exit status, or None for 0.
COMMANDS = {
    "check": "chalkproof.checking.command:check",
    "report": "chalkproof.reports.command:report",
    "grade": "chalkproof.grading.command:grade",
    "exercise": "chalkproof.grading.command:exercise",
    "init": "chalkproof.course.starter:init",
}

UNUSABLE = 2


def main(arguments: list[str] | None = None) -> int:
    """Run a subcommand and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return _run(arguments)
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"error: {UserError(error.strerror or str(error), error.filename)}", file=sys.stderr)
    return UNUSABLE


def _run(arguments: list[str]) -> int:
    statuses: list[int] = []
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(result_callback=lambda status, **_: statuses.append(status or 0))(_chalkproof)
    called = arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS
    for name in called:
        app.command(name)(resolve_name(COMMANDS[name]))
    try:
        app(arguments, prog_name="chalkproof")
    except SystemExit as stop:
        if stop.code or not statuses:
            return int(stop.code or 0)
    _flush_output()
    return statuses[0]


def _flush_output() -> None:
    """Meet a full disk here, where it gets a message, and not while the interpreter shuts down."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"chalkproof {version('chalkproof')}")
        raise typer.Exit


def _chalkproof(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check the mathematics of a machine-learning course, and grade code against it."""
