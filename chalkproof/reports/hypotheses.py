"""The sentences under which the steps of a passage were checked."""

import re
from collections import defaultdict

from chalkproof.course.passages import Passage
from chalkproof.documents.model import Math
from chalkproof.notes.model import Sentence

LIST_OF_DECLARATIONS = re.compile(r"Let \$[^$]+\$((,|,? and) \$[^$]+\$)*\.?")
LETTER = re.compile(r"\\[A-Za-z]+|[^\W\d_]")


def hypotheses_of(passage: Passage) -> list[str]:
    """Each assumption in force, and what gave a meaning to the names in it and in the steps. In Markdown."""
    assumed: set[object] = set()
    declared: dict[object, set[str]] = defaultdict(set)
    for step in passage.steps.values():
        hypotheses, entries = step.context.hypotheses, step.context.scope.entries
        assumed.update(hypothesis.sentence for hypothesis in hypotheses)
        keys = {*step.reading.uses, *(key for hypothesis in hypotheses for key in hypothesis.uses)}
        for key in reversed(list(entries)):  # A name comes after those that it was built from.
            if key in keys:
                keys |= entries[key].uses
                declared[entries[key].origin].update(LETTER.findall(key))
    return [
        sentence.markdown if sentence in assumed else _trimmed(sentence, declared[sentence])
        for _, sentence in passage.notes.sentences
        if sentence in assumed or sentence in declared
    ]


def _trimmed(sentence: Sentence, letters: set[str]) -> str:
    """Without the declarations that play no part, which may since have been replaced."""
    if LIST_OF_DECLARATIONS.fullmatch(" ".join(sentence.markdown.split())):
        subjects = {math: re.split(r"\\in\b|:", math.text)[0] for math in sentence.formulas}
        kept = [
            _only(math, letters) for math, names in subjects.items() if letters & {*LETTER.findall(names)}
        ]
        if kept and kept != [math.markdown for math in subjects]:
            return f"Let {' and '.join(kept)}."
    return sentence.markdown


def _only(declaration: Math, letters: set[str]) -> str:
    """Of several plain names in one set, those that are among the letters."""
    listed, sign, where = declaration.text.partition(r"\in ")
    names = [name.strip() for name in listed.split(",")]
    if not all(map(LETTER.fullmatch, names)) or letters.issuperset(names):
        return declaration.markdown
    return f"${', '.join(name for name in names if name in letters)} {sign}{where.strip()}$"
