from markdown_it import MarkdownIt

from chalkproof.checking.proofs import condensed
from derive.outcome import Line

GIVEN, HALF = Line("given", "x > 0"), Line("expand", "a = c")


def test_a_line_takes_over_one_that_only_restates_it():
    proof = Line("it fits", "a = b", (GIVEN, Line("algebra", "a = b", (HALF,))))
    assert condensed((proof,)) == (Line("it fits; algebra", "a = b", (GIVEN, HALF)),)


def test_the_same_formula_under_a_case_stays():
    proof = (Line("by cases", "a = b", (Line("case", "x = 0"), Line("algebra", "a = b"))),)
    assert condensed(proof) == proof


def test_a_page_gives_the_goal_as_written_and_folds_the_deeper_lines(report):
    notes = r"""
        ## Doubling

        Let $a_t \in \mathbb{R}$ for $t \in \mathbb{N}$. Assume $a_{t+1} = 2 a_t$ for all $t$.
        Claim, by induction on $t$: $$a_t=a_0\cdot2^t$$
    """
    page = report({"notes.md": notes}).page("doubling.md")
    assert r"$`a_t = a_0\cdot2^t`$ — induction" in page
    html = MarkdownIt().render(page)
    assert "<summary>Why</summary>\n<ol>" in html
    assert "&lt;" not in html
