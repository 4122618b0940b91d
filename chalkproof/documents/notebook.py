"""Find the Markdown cells of a notebook, and where each character stands in its JSON."""

import json
import re
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from chalkproof.documents.model import Source
from chalkproof.documents.tokens import Excerpt
from chalkproof.errors import UserError

_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\r|\\.")


class _Located(str):
    span: tuple[int, int]


def markdown_cells(source: Source) -> list[Excerpt]:
    notebook = _parse(source)
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise UserError("not a notebook in format 4: it has no list of cells", source.path, 1)
    return [
        _text(cell, source) for cell in cells if cell.get("cell_type") == "markdown" and cell.get("source")
    ]


def _parse(source: Source) -> Any:
    def located(text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = scanstring(text, start, strict)
        string = _Located(value)
        string.span = (start, end - 1)
        return string, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = located
    decoder.scan_once = py_make_scanner(decoder)
    try:
        return decoder.decode(source.text)
    except json.JSONDecodeError as error:
        raise UserError(f"a broken notebook: {error.msg}", source.path, error.lineno) from None
    except (RecursionError, ValueError):
        raise UserError(
            "a broken notebook: its JSON is nested too deeply or too long", source.path, 1
        ) from None


def _text(cell: dict[str, Any], source: Source) -> Excerpt:
    strings = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
    if not all(isinstance(string, _Located) for string in strings):
        line = source.text.count("\n", 0, cell["cell_type"].span[0]) + 1
        raise UserError("a broken notebook: the source of this cell is not text", source.path, line)
    lines = [Excerpt.of(source).cut(*string.span).unescape(_ESCAPE, _character) for string in strings]
    offsets = [offset for line in lines for offset in line.offsets[:-1]]
    return Excerpt("".join(line.text for line in lines), source, [*offsets, lines[-1].offsets[-1]])


def _character(escape: re.Match[str]) -> str:
    character = json.loads(f'"{escape[0]}"')
    return "" if character == "\r" else character.encode(errors="replace").decode()
