"""`chalkproof init`: a small working course to start from."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from chalkproof.errors import UserError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the course.")]) -> None:
    """Write a small course: a note, a cross-check, a figure, an exercise and its settings."""
    samples = {file.name.removesuffix(".in"): file for file in (files(__package__) / "sample").iterdir()}
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, but a course is a folder", folder)
    if taken := sorted(name for name in samples if (folder / name).exists() or (folder / name).is_symlink()):
        raise UserError(f"already holds {', '.join(taken)}, so nothing was written", folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(samples):
        (folder / name).write_bytes(samples[name].read_bytes())
        typer.echo(f"Wrote {folder / name}")
    typer.echo(f"\nNext: chalkproof report {shlex.quote(str(folder))}")
