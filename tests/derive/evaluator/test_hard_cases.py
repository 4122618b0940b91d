from pathlib import Path

import pytest

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive.evaluator import search

BLOCKS = Path(__file__).with_name("hard_cases.txt").read_text(encoding="utf-8").split("\n= ")[1:]


def problem_of(lines):
    text = "\n".join([*lines[:-1], "Claim:", f"$${lines[-1]}$$"])
    notes = read_notes(read_document(Path("notes.md"), text=text))
    assert not notes.unread and not notes.unbound
    ((problem,),) = (step.problems for step in notes.steps)
    return problem


@pytest.mark.parametrize("block", BLOCKS, ids=[block.split()[1] for block in BLOCKS])
def test_the_search_gives_the_known_answer(block):
    heading, *lines = block.strip().splitlines()
    found = search(problem_of(lines))
    answer = "false" if found.counterexample else "true" if found.defined else "vacuous"
    assert (answer, found.witness) == (heading.split()[0], answer != "vacuous")
