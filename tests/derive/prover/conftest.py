import pytest

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes


@pytest.fixture
def problem_of(tmp_path):
    """Statements are written as notes, which are far easier to read than terms."""

    def read(setting, formula):
        path = tmp_path / "notes.md"
        path.write_text(f"{setting}\nClaim:\n$${formula}$$\n", encoding="utf-8")
        (step,) = read_notes(read_document(path)).steps
        (problem,) = step.problems
        return problem

    return read
