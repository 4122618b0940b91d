"""Install outside the checkout, and use every command as a lecturer would."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
PROJECT = (
    "chalkproof",
    "derive",
    "numeric",
    "proofs",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
)
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")
SOLUTION = "def descend(curvature, w0, eta, steps):\n    return w0 * (1 - eta * curvature) ** (steps + {})\n"


def call(*words, cwd, status=0):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))
    }
    environment["CHALKPROOF_CACHE_DIR"] = str(cwd / ".cache")
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    call(sys.executable, "-m", "pip", "wheel", *OFFLINE, ".", cwd=source)
    return next(source.glob("*.whl"))


def git_url(source):
    call("git", "init", "--quiet", cwd=source)
    call("git", "add", ".", cwd=source)
    call(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "All", cwd=source
    )
    return f"git+{source.as_uri()}"


def install(package, tmp_path):
    """A fresh environment that borrows the dependencies of this one, so that no network is needed."""
    source, home = tmp_path / "source", tmp_path / "environment"
    source.mkdir()
    for name in PROJECT:
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, source / name)
    venv.create(home, symlinks=True)
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = (home / "bin/python", "-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-compile")
    call(*pip, package(source), cwd=tmp_path)
    shutil.rmtree(source)
    assert str(home) in call(home / "bin/python", "-c", "import proofs; print(proofs.__file__)", cwd=tmp_path)
    return home / "bin/chalkproof"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_init_report_check_and_grade_in_a_row(package, tmp_path):
    chalkproof = install(package, tmp_path)
    call(chalkproof, "init", "course", cwd=tmp_path)
    assert "2 proved" in call(chalkproof, "report", "course", cwd=tmp_path)
    assert (tmp_path / "reports/html/many-steps.html").exists()
    assert "3 proved" in call(chalkproof, "check", "course", cwd=tmp_path)
    assert "update-gain: proved" in call(chalkproof, "report", "--only", "update-gain", cwd=tmp_path)

    (tmp_path / "right.py").write_text(SOLUTION.format(0))
    (tmp_path / "wrong.py").write_text(SOLUTION.format(1))
    grade = (chalkproof, "grade", "right.py", "wrong.py", "--course", "course", "--format", "json", "--trust")
    graded = json.loads(call(*grade, cwd=tmp_path, status=1))["submissions"]
    assert [submission["exercises"][0]["status"] for submission in graded] == ["passed", "failed"]
