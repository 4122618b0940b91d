"""Runs in processes of their own: the same bytes each time, and no stale result."""

import os
import subprocess
import sys

import pytest

from chalkproof.cli import main

READS_FOUR_FILES = """
from pathlib import Path
from chalkproof import Certificate, exact
import library

print("the course was imported")
SIGN = library.SIGN * int(Path("course/beside.txt").read_text()) * int(Path("on-import.txt").read_text())

@exact("steps")
def positive(note):
    return Certificate(SIGN * int(Path("in-a-check.txt").read_text()) > 0, "")
"""


@pytest.fixture
def run(tmp_path):
    def run(*options, **variables):
        call = [sys.executable, "-m", "chalkproof", "report", "course", *options]
        environment = os.environ | {"CHALKPROOF_CACHE_DIR": str(tmp_path / "cache"), **variables}
        return subprocess.run(
            call, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=200
        )

    return run


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_two_runs_give_the_same_bytes_and_leave_nothing_else(run, tmp_path):
    main(["init", str(tmp_path / "course")])
    course = contents(tmp_path / "course")
    assert run("--no-cache", "--out", "a", PYTHONHASHSEED="1").returncode == 0
    assert run("--no-cache", "--out", "b", PYTHONHASHSEED="2").returncode == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "course") == course
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "course"]


def test_a_result_is_reused_until_a_note_a_module_or_a_data_file_changes(run, tmp_path):
    files = {
        "course/notes.md": "## Many steps {#steps}\n",
        "course/checks.py": READS_FOUR_FILES,
        "library.py": "SIGN = 1\n",
        **dict.fromkeys(("course/beside.txt", "on-import.txt", "in-a-check.txt"), "1"),
    }
    (tmp_path / "course").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "was imported" in run().stderr
    (tmp_path / "reports/index.md").unlink()
    again = run()
    assert (again.returncode, again.stderr) == (0, "")
    assert (tmp_path / "reports/index.md").exists()

    (tmp_path / "course/notes.md").write_text("## More steps {#steps}\n")
    assert run().returncode == 0
    assert "More steps" in (tmp_path / "reports/index.md").read_text()
    for flips, name in enumerate(list(files)[2:], start=1):
        (tmp_path / name).write_text(files[name].replace("1", "-1"))
        assert run().returncode == flips % 2, name


def test_python_that_would_skip_the_assertions_is_refused(run, tmp_path):
    main(["init", str(tmp_path / "course")])
    done = run(PYTHONOPTIMIZE="1")
    assert done.returncode == 2
    assert "no check could fail" in done.stderr
