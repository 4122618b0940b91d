"""Any text gives a document whose places lie in the file."""

import os
import random
from pathlib import Path

import pytest

from chalkproof.documents.reading import read_document

SPACED = r"""
    { } { } [ ] $ $ $$ \[ \] \( \) \\( # #1 #2 ## % < > <2-> * _ ^ & \\ \ ` ``` ::: --- ===
    \a \b \c \a \b x 12 α ² − \def \let \newcommand \renewcommand [1] [2] \DeclareMathOperator
    \def\a{ \def\b#1{ \newcommand{\c}[2][ \newenvironment{e} \begin{e} \end{e} \NewDocumentCommand
    \begin \end \begin{align} \end{align} \begin{frame} \end{frame} \begin{proof} \frame \section
    \only \alt \alert \label \item \input \iffalse \fi \intertext \ensuremath \verb \' \ref \hspace
    <!-- --> {math} {prf:lemma}
"""
PIECES = [*SPACED.split(), "Let ", "\n", "\n\n", " ", "    ", "# ", "chalkproof: ignore"]
CASES = int(os.environ.get("FUZZ_CASES", 1500))


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_random_text(name, tmp_path):
    draw = random.Random(0)
    for _ in range(CASES):
        text = "".join(draw.choices(PIECES, k=draw.randint(1, 40)))
        document = read_document(Path(tmp_path, name), text=text)
        for math in document.formulas:
            assert len(math.starts) == len(math.ends) == len(math.text), text
            assert all(
                0 <= start <= end <= len(text) for start, end in zip(math.starts, math.ends, strict=True)
            )
        assert all(message.place.line >= 1 for message in document.messages)
        assert isinstance(document.root.markdown, str)
