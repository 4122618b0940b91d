import json
import textwrap
import zipfile

import pytest

from chalkproof.cli import main

EXERCISES = '''
import numpy as np
from hypothesis import strategies as st

from chalkproof import Exercise, array, assert_close, number
from chalkproof.strategies import vectors

double = Exercise(
    "double(x)",
    contract="Return twice the vector x.",
    inputs=st.fixed_dictionaries({"x": vectors((20, 30))}),
    cases=3,
    examples=[{"x": np.ones(1)}],
    returns={"twice": array(lambda x: len(x))},
    reference=lambda x: x + x,
)


@double.property("doubling")
def is_the_sum(x, twice):
    """Twice x is x + x."""
    assert_close(twice, x + x, what="twice x")


@double.property("signs")
def keeps_signs(x, twice):
    """No sign changes."""
    return (x * twice >= 0).all()


@double.misconception
def triples(x, twice):
    """That is three times x."""
    assert_close(twice, 3 * x)


square = Exercise(
    "square(n)",
    contract="Return n times n.",
    inputs=st.fixed_dictionaries({"n": st.integers(3, 5000)}),
    cases=4,
    returns={"area": number},
    reference=lambda n: n * n,
    points=2,
)


@square.property("squaring")
def is_the_product(n, area):
    assert_close(area, n * n)
'''


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "notes.md").write_text("# Doubling\n")
    (folder / "exercises.py").write_text(EXERCISES)
    return folder


class Classroom:
    """A folder of submissions for the small course."""

    def __init__(self, folder, course, capsys):
        self.folder, self.course, self.capsys = folder, course, capsys
        folder.mkdir()

    def add(self, name, content):
        """Text or bytes is a file, a list is a notebook's cells, and a dict is a zip or a folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict) and name.endswith(".zip"):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, inside in content.items():
                    archive.writestr(member, self._bytes(inside))
        elif isinstance(content, dict):
            for member, inside in content.items():
                self.add(f"{name}/{member}", inside)
        else:
            path.write_bytes(self._bytes(content))
        return path

    def edit_course(self, old, new):
        """Go on with a copy, since the tests share the course."""
        self.course = self.folder.with_name("course")
        self.course.mkdir()
        (self.course / "exercises.py").write_text(EXERCISES.replace(old, new))

    def _bytes(self, content):
        if isinstance(content, list):
            cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in content]
            return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *cells]}).encode()
        return content if isinstance(content, bytes) else textwrap.dedent(content).encode()

    def run(self, *options, path=None):
        """Keeps the exit status, and returns what was printed."""
        call = ["grade", path or self.folder, "--course", self.course, *options]
        self.status = main(list(map(str, call)))
        printed, self.errors = self.capsys.readouterr()
        return printed

    def grade(self, *options, path=None):
        """Each submission by its file's name, with each exercise's result under that exercise's name."""
        printed = self.run("--format", "json", *options, path=path)
        assert self.status in (0, 1), self.errors
        return {
            entry["path"].rpartition("/")[2]: entry
            | {result["name"]: result for result in entry["exercises"]}
            for entry in json.loads(printed)["submissions"]
        }


@pytest.fixture
def room(tmp_path, course, capsys, monkeypatch):
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return Classroom(tmp_path / "class", course, capsys)
