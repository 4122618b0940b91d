"""The command line. A subcommand's module is imported only when it is called."""

import os
import sys
from pathlib import Path
from pkgutil import resolve_name

import click

from chalkproof.errors import UserError

# Each is a Click command that returns its exit status, or None for 0.
COMMANDS = {
    "check": "chalkproof.checking.command:check",
    "report": "chalkproof.reports.command:report",
    "grade": "chalkproof.grading.command:grade",
    "exercise": "chalkproof.grading.command:exercise",
    "init": "chalkproof.course.starter:init",
}
FORKING = ("check", "report", "grade")
NO_FORK = "needs Linux or macOS. On Windows use WSL; students can also call `chalkproof.check_solution`"
UNUSABLE = 2
INTERRUPTED = 130

# What subcommands share. A path that cannot be read is theirs to report, so that the others go on.
PATH = click.Path(path_type=Path, readable=False)
JOBS = click.option(
    "--jobs", "-j", type=click.IntRange(1), metavar="N", help="Workers; one per core if unset."
)
NO_CACHE = click.option("--no-cache", is_flag=True, help="Neither read nor write earlier results.")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in FORKING and not hasattr(os, "fork"):  # Its module could not even be imported.
            return _unavailable(cmd_name)
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None


def _unavailable(name: str) -> click.Command:
    @click.command(name, help="Needs Linux or macOS.", context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1)
    def refuse(arguments: tuple[str, ...]) -> None:
        raise UserError(f"`{name}` {NO_FORK}")

    return refuse


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chalkproof", message="%(prog)s %(version)s")
def chalkproof() -> None:
    """Check the mathematics of a machine-learning course, and grade code against it."""


def main(arguments: list[str] | None = None) -> int:
    """Run a subcommand and return its exit status."""
    try:
        return chalkproof.main(arguments, "chalkproof", standalone_mode=False) or 0
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        error.show()
    except UserError as error:
        click.echo(f"error: {error}", err=True)
    except OSError as error:
        click.echo(f"error: {UserError(error.strerror or str(error), error.filename)}", err=True)
        _drop_unwritable_output()
    return UNUSABLE


def _drop_unwritable_output() -> None:
    """On a full disk Python would try it again while it shuts down, and change the exit status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
