"""The checks can fail: one wrong sign, in a copy of the project, fails the claim that depends on it.

The runs share a cache, so they also show that no earlier result hides the change.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
CLAIM = "momentum-unroll"
FLIPS = {
    "note": ("proofs/descent/notes.md", r"= -\eta \sum_{k=0}^t", r"= \eta \sum_{k=0}^t"),
    "algorithm": ("numeric/descent.py", "+ alpha *", "- alpha *"),
    "rule": ("derive/derivations/recurrences.py", "closed + outside", "closed - outside"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for package in ("derive", "numeric", "proofs/descent"):
        shutil.copytree(CHECKOUT / package, folder / package)
    for shared in (CHECKOUT / "proofs").glob("*.py"):
        shutil.copy(shared, folder / "proofs")
    return folder


def report_in(folder):
    call = [sys.executable, "-B", "-m", "chalkproof", "report", "proofs", "--only", CLAIM]
    environment = os.environ | {"CHALKPROOF_CACHE_DIR": str(folder / "cache")}
    return subprocess.run(call, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def test_the_claim_stands_as_it_is(project):
    assert report_in(project).returncode == 0


@pytest.mark.parametrize(("file", "right", "wrong"), FLIPS.values(), ids=FLIPS)
def test_a_flipped_sign_fails_the_run_and_names_the_claim(project, request, file, right, wrong):
    text = (project / file).read_text(encoding="utf-8")
    assert right in text
    request.addfinalizer(lambda: (project / file).write_text(text, encoding="utf-8"))
    (project / file).write_text(text.replace(right, wrong, 1), encoding="utf-8")
    done = report_in(project)
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"Not as expected: {CLAIM}" in done.stdout
