"""Places in a document, as plain data that outlives it."""

import os
from pathlib import Path

from chalkproof.checking.results import Place
from chalkproof.documents import model


def place_of(place: model.Place) -> Place:
    """A place that spans lines is cut at the end of the first."""
    source = place.source.line_text(place.line)
    width = min(place.end - place.start, len(source) - place.column + 1)
    return Place(shown(place.path), place.line, place.column, max(width, 1), source, place.cell)


def shown(path: Path | str) -> str:
    """A path as it is printed: relative if it is inside the working directory."""
    full = Path(os.path.abspath(path))
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)
