"""A claim that is partly tested keeps its verdict when it loses a proof, so watch each step."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

NOTES = sorted((Path(__file__).parents[2] / "proofs").glob("*/notes.md"))


@pytest.mark.parametrize("notes", NOTES, ids=lambda path: path.parent.name)
def test_every_claimed_step_is_proved(notes):
    call = [sys.executable, "-m", "chalkproof", "check", "--strict", "--no-cache", "--format", "json", notes]
    done = subprocess.run(call, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    claimed = [step for step in json.loads(done.stdout)["steps"] if step["role"] == "claim"]
    assert claimed
    assert [(step["line"], step["reason"]) for step in claimed if step["verdict"] != "proved"] == []
