from pathlib import Path

import pytest

from chalkproof.checking.repair.search import find_repair
from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from chalkproof.prose.judging import judge_prose
from chalkproof.prose.steps import all_steps
from derive.decide import decide


@pytest.fixture
def steps():
    def prose_steps(text, suffix=".md"):
        notes = read_notes(read_document(Path(f"notes{suffix}"), text=text))
        return [step for step in all_steps(notes) if step.role == "prose"]

    return prose_steps


@pytest.fixture
def judged(steps):
    return lambda *args: [judge_prose(step, decide, find_repair) for step in steps(*args)]


@pytest.fixture
def verdicts(judged):
    return lambda *args: ["suspect" if each.evidence else each.outcome.verdict for each in judged(*args)]
