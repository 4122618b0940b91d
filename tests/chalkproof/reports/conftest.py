import json
from textwrap import dedent
from types import SimpleNamespace

import pytest

from chalkproof.cli import main


@pytest.fixture
def report(tmp_path, capsys, monkeypatch):
    """Write a course with these files, and run `report` on it."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        for name, text in files.items():
            path = tmp_path / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text).lstrip("\n"))
        status = main(["report", "course", "--no-cache", *options])
        printed, index = capsys.readouterr(), tmp_path / "reports" / "claims.json"
        return SimpleNamespace(
            status=status,
            output=printed.out + printed.err,
            claims={claim["id"]: claim for claim in json.loads(index.read_text())["claims"]}
            if index.exists()
            else None,
            page=lambda name: (tmp_path / "reports" / name).read_text(),
        )

    return run
