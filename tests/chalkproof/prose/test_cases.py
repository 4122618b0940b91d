import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_notes(case, verdicts):
    found = set(verdicts(case["text"], case.get("suffix", ".md")))
    if case["expect"] == "true":
        assert found == {"proved"}
    else:
        assert ("suspect" in found) == (case["expect"] == "false")
    assert "refuted" not in found
