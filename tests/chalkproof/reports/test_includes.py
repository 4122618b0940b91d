"""A course in several LaTeX files."""

import pytest

BOOK = r"\documentclass{beamer} \input{preamble} \begin{document} %s \end{document}"
PARTS = {
    "preamble.tex": r"\usetheme{Madrid} \newcommand{\R}{\mathbb{R}}",
    "ch/one.tex": r"\begin{frame}{Twice}\label{twice} Let $a \in \R$. Claim: $$a + a = 2a$$ \end{frame}",
    "ch/two.tex": r"\begin{frame}{More} By \ref{twice}, Claim: $$a + a + a = 3a$$ \end{frame}",
    "ch/words.tex": r"\section{Outlook} Only words.",
}
CHAPTERS = r"\input{ch/one} \include{ch/two} \input{ch/words}"


def topics(tmp_path):
    return sorted(path.stem for path in (tmp_path / "reports").glob("topic-*.md"))


def test_a_main_file_and_its_chapters_are_one_topic(report, tmp_path):
    run = report({"main.tex": BOOK % CHAPTERS, **PARTS})
    assert run.status == 0, run.output
    assert [(claim["id"], claim["verdict"], claim["uses"]) for claim in run.claims.values()] == [
        ("twice", "proved", []),
        ("more", "proved", ["twice"]),
    ]
    assert topics(tmp_path) == ["topic-main"]


@pytest.mark.parametrize("order", ["", 'topics = ["slides", "handout"]'])
def test_what_two_files_include_is_claimed_once(report, tmp_path, order):
    both = dict.fromkeys(("handout.tex", "slides.tex"), BOOK % rf"\input{{bare}} {CHAPTERS}")
    run = report({**both, **PARTS, "bare.tex": "Claim: $$1 + 1 = 2$$", "chalkproof.toml": order})
    assert run.status == 0, run.output
    assert [claim["verdict"] for claim in run.claims.values()] == ["proved"] * 3
    assert topics(tmp_path) == ["topic-handout", "topic-slides"]


def test_files_that_include_each_other_are_still_notes(report):
    run = report({"a.tex": r"\section{A} Claim: $$1 < 2$$ \input{b}", "b.tex": r"\section{B} \input{a}"})
    assert list(run.claims) == ["a"]
