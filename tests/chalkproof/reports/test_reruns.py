"""Runs in processes of their own: the same bytes each time, and no stale result."""

import os
import subprocess
import sys

import pytest

from chalkproof.cli import main

COUNT_RUNS = "\nimport sys\nprint('the course was imported', file=sys.stderr)\n"


@pytest.fixture
def run(tmp_path):
    main(["init", str(tmp_path / "course")])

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
    course = contents(tmp_path / "course")
    assert run("--no-cache", "--out", "a", PYTHONHASHSEED="1").returncode == 0
    assert run("--no-cache", "--out", "b", PYTHONHASHSEED="2").returncode == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "course") == course
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "course"]


def test_a_result_is_reused_until_a_note_or_an_imported_module_changes(run, tmp_path):
    library, checks, notes = (
        tmp_path / "library.py",
        tmp_path / "course/checks.py",
        tmp_path / "course/notes.md",
    )
    library.write_text("SIGN = 1\n")
    (tmp_path / "course/figures.py").unlink()
    checks.write_text(
        checks.read_text().replace("w -= eta", "w -= library.SIGN * eta") + "import library" + COUNT_RUNS
    )
    assert "was imported" in run().stderr
    (tmp_path / "reports/index.md").unlink()
    again = run()
    assert (again.returncode, again.stderr) == (0, "")
    assert (tmp_path / "reports/index.md").exists()

    notes.write_text(notes.read_text().replace("Many steps", "More steps"))
    assert run().returncode == 0
    assert "More steps" in (tmp_path / "reports/index.md").read_text()
    library.write_text("SIGN = -1\n")
    assert run().returncode == 1
