from markdown_it import MarkdownIt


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
