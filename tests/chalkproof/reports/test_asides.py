"""Citations, web links and footnotes of LaTeX notes on a page."""

import pytest


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"As in~\cite{cover_65,b}.", "As in [cover_65, b]."),
        (r"See \citep[e.g.][p.~3]{v} or \textcite*[Thm 2]{w}.", "See [e.g. v, p. 3] or [w, Thm 2]."),
        (r"See \cite{<b>}\nocite{x}.", "See [&lt;b&gt;]."),
        (
            r"At \url{https://example.org/a_b}.",
            'At <a href="https://example.org/a_b">https://example.org/a_b</a>.',
        ),
        (r"\href{https://example.org/(a)\#b}{Here}.", '<a href="https://example.org/%28a%29#b">Here</a>.'),
        (r"\href{code.py}{Here}.", "<a>Here</a>."),
        (r"A word\footnote[2]{On $x$.} ends.", 'A word (On <span class="math">x</span>.) ends.'),
    ],
)
def test_an_aside_is_shown(report, written, shown):
    assert f"<p>{shown}</p>" in report({"notes.tex": written}).page("html/topic-notes.html")


def test_an_aside_is_no_part_of_a_sentence_that_is_checked(report):
    notes = r"""\section{Root} Let $a \in \mathbb{R}$ \cite{b}. Assume $a > 0$ \url{https://example.org}.
        Claim \citep[see][p.~3]{v}: $$\sqrt{a^2} = a$$"""
    assert report({"notes.tex": notes}).claims["root"]["verdict"] == "proved"
