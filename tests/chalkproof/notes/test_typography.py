"""Each paragraph of typography.txt is a title, and then claims with the verdict of each of their steps."""

from pathlib import Path

import pytest

from chalkproof.checking.verdicts import judge_claim
from derive.decide import decide

PARAGRAPHS = Path(__file__).with_name("typography.txt").read_text(encoding="utf-8").strip().split("\n\n")
CLAIMS = [line.split(": ", 1) for paragraph in PARAGRAPHS for line in paragraph.splitlines()[1:]]


@pytest.mark.parametrize(("verdicts", "claim"), CLAIMS, ids=[claim for _, claim in CLAIMS])
def test_a_claim_is_read_as_it_is_shown(verdicts, claim, notes):
    steps = notes(f"Let $a, b \\in \\mathbb{{R}}$.\nClaim:\n$${claim}$$").steps
    assert [judge_claim(step, decide).verdict for step in steps] == verdicts.split()
