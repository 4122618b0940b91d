"""`chalkproof init`: a small working course to start from."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from chalkproof.cli import PATH
from chalkproof.errors import UserError


@click.command(short_help="Write a small course to start from.")
@click.argument("folder", type=PATH, metavar="DIR")
def init(folder: Path) -> None:
    """Write a small course: a note, a cross-check, a figure, an exercise and its settings."""
    samples = {file.name.removesuffix(".in"): file for file in (files(__package__) / "sample").iterdir()}
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, but a course is a folder", folder)
    if taken := sorted(name for name in samples if (folder / name).exists() or (folder / name).is_symlink()):
        raise UserError(f"already holds {', '.join(taken)}, so nothing was written", folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(samples):
        (folder / name).write_bytes(samples[name].read_bytes())
        click.echo(f"Wrote {folder / name}")
    click.echo(f"\nNext: chalkproof report {shlex.quote(str(folder))}")
