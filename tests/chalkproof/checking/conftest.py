import json
from pathlib import Path
from typing import NamedTuple

import pytest

from chalkproof.cli import main


class Answer(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def steps(self):
        return json.loads(self.out)["steps"]

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.steps]


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Write the files into a fresh project and run `chalkproof check` there."""
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / "cache"))

    def run(files, *options):
        for name, text in ({"notes.md": files} if isinstance(files, str) else files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Answer(main(["check", *options]), *capsys.readouterr())

    return run
