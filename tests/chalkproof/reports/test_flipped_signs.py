"""The checks can fail: one wrong sign, in a copy of the project, fails the claim that depends on it."""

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


def report_in(folder):
    call = [sys.executable, "-m", "chalkproof", "report", "proofs", "--only", CLAIM, "--no-cache"]
    return subprocess.run(call, cwd=folder, capture_output=True, text=True, timeout=300)


def test_the_claim_stands_as_it_is():
    assert report_in(CHECKOUT).returncode == 0


@pytest.mark.parametrize(("file", "right", "wrong"), FLIPS.values(), ids=FLIPS)
def test_a_flipped_sign_fails_the_run_and_names_the_claim(tmp_path, file, right, wrong):
    for package in {"proofs", Path(file).parts[0]}:
        shutil.copytree(CHECKOUT / package, tmp_path / package)
    text = (tmp_path / file).read_text(encoding="utf-8")
    assert right in text
    (tmp_path / file).write_text(text.replace(right, wrong, 1), encoding="utf-8")
    done = report_in(tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"Not as expected: {CLAIM}" in done.stdout
