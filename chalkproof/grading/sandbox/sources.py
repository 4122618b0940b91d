"""Split a script or a notebook into top-level statements, so that a broken one costs only itself."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

PASTED = str.maketrans({"\N{NO-BREAK SPACE}": " ", "\N{MINUS SIGN}": "-", "\N{ZERO WIDTH SPACE}": None})
MAGICS = {
    r"%time[ \t]+": "",
    r"%pylab\b.*": "import numpy, matplotlib; from pylab import *",
    r"%run[ \t]+(?:-\w[ \t]+)?(?:\./)?(\w+)(?:\.py)?[ \t]*$": r"from \2 import *",
    r"(?:%{1,2}[a-z]|![^=\n]).*": "pass",
}
"""What stands for each at the start of a line. Group 1 is the indent."""
STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
MOST_PIECES = 40
"""How many unindented lines a string or a bracket may span in a file that does not parse as a whole."""


@dataclass(frozen=True, slots=True)
class Cell:
    """A script, or one cell of a notebook. `label` is its file name in tracebacks."""

    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Unparsed:
    lineno: int
    text: str
    error: Exception


def read_cells(path: Path, label: str) -> list[Cell]:
    """Raises ValueError for a file that is neither."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as UTF-8")
    if path.suffix.lower() != ".ipynb":
        return [Cell(label, text.translate(PASTED))]
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        sources = [(number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"it is not a valid notebook ({type(error).__name__}: {error})") from None
    return [Cell(f"{label}, cell {number}", source.translate(PASTED)) for number, source in sources]


def statements(cell: Cell) -> Iterator[ast.stmt | Unparsed]:
    """`import a, b` comes as two, since one may be missing."""
    for statement in _parsed(cell.text):
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        else:
            yield statement


def _parsed(text: str) -> Iterator[ast.stmt | Unparsed]:
    whole = _parse(text, 0)
    if isinstance(whole, list):
        yield from whole
        return
    lines = textwrap.dedent(text).split("\n")
    starts = [0, *(k for k in range(1, len(lines)) if STARTS_STATEMENT.match(lines[k])), len(lines)]
    done = 0
    for index, start in enumerate(starts[:-1]):
        if start >= done:
            done, found = _next_statements(lines, start, starts[index + 1 : index + 1 + MOST_PIECES])
            yield from found


def _next_statements(
    lines: list[str], start: int, ends: list[int]
) -> tuple[int, Sequence[ast.stmt | Unparsed]]:
    """The shortest run of lines that parses, and where it ends. If none does, the first piece is broken."""
    broken = []
    for end in ends:
        text = "\n".join(lines[start:end])
        # As written first, since a line inside brackets may start with the operator %.
        if not isinstance(parsed := _parse(text, start), list):
            parsed = _parse(_without_magics(text), start)
        if isinstance(parsed, list):
            return end, parsed
        broken.append(parsed)
    return ends[0], broken[:1]


def _without_magics(text: str) -> str:
    for magic, python in MAGICS.items():
        text = re.sub(rf"^([ \t]*){magic}", rf"\g<1>{python}", text, flags=re.MULTILINE)
    return text


def _parse(text: str, offset: int) -> list[ast.stmt] | Unparsed:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Unparsed(offset + (getattr(error, "lineno", None) or 1), text, error)
    return (ast.increment_lineno(tree, offset) if offset else tree).body
