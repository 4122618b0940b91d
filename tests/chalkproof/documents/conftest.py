import pytest

from chalkproof.documents.reading import read_document


@pytest.fixture
def read(tmp_path):
    """Read a text as the file `name` of a project that also holds the files in `beside`."""

    def read(text, name="notes.md", beside=None, **options):
        for other, content in {**(beside or {}), name: text}.items():
            (tmp_path / other).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / other).write_bytes(content.encode())
        return read_document(tmp_path / name, **{"root": tmp_path, **options})

    return read


@pytest.fixture
def formulas(read):
    return lambda *args, **options: [" ".join(math.text.split()) for math in read(*args, **options).formulas]
