import tomllib
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).parent.glob("*.toml"))
CASES = [case for file in FILES for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_notes(case, verdicts):
    found = set(verdicts(case["text"], case.get("suffix", ".md")))
    if case["expect"] == "true":
        assert found == {"proved"}
    elif case["expect"] == "unproved":
        assert found - {"proved", "conditional"}
    else:
        assert ("suspect" in found) == (case["expect"] == "false")
    assert "refuted" not in found
