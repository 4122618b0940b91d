from pathlib import Path

import pytest

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes


@pytest.fixture
def notes():
    def read(text, suffix=".md"):
        return read_notes(read_document(Path("notes" + suffix), text=text))

    return read
