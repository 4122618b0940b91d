"""The `%%chalkproof` cell magic, which shows a cell of Markdown and checks its steps in place."""

from pathlib import Path
from typing import Any

from chalkproof.checking.plan import File, Mode
from chalkproof.checking.run import check_files
from chalkproof.checking.terminal import render
from chalkproof.errors import UserError
from chalkproof.settings import load_settings

OPTIONS = {"-v": "verbose", "--verbose": "verbose", "--strict": "strict"}


def load_ipython_extension(shell: Any) -> None:
    """Called by `%load_ext chalkproof.magic`."""
    shell.register_magic_function(check_cell, "cell", "chalkproof")


def check_cell(line: str, cell: str) -> None:
    """Check the derivation in this cell. `-v` shows the proofs, and `--strict` fails an unchecked Claim."""
    from IPython.core.error import UsageError
    from IPython.display import Markdown, display

    if unknown := [option for option in line.split() if option not in OPTIONS]:
        raise UsageError(f"unknown option {unknown[0]}; the options are {', '.join(OPTIONS)}")
    chosen = {OPTIONS[option] for option in line.split()}
    try:
        settings = load_settings(Path.cwd())
    except UserError as error:
        raise UsageError(str(error)) from None
    # The blank line stands for that of the magic, so that line numbers are the cell's.
    run = check_files([File(Path("cell.md"), settings, f"\n{cell}")], Mode(), strict="strict" in chosen)
    display(Markdown(cell))
    print(render(run, verbose="verbose" in chosen))
