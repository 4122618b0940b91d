import pytest

from chalkproof.reports.text import Text

LINKS = {"bound": ("bound", ""), "setting": ("topic-a", "setting")}
markdown, html = Text(LINKS, {}, ".md").markdown, Text(LINKS, {"figures/a.png": b""}, ".html").html


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"Let $x_i < \{1\}$.", r"Let $`x_i < \{1\}`$."),
        ("So\n\n$$\na_1 < b\n$$\n\nholds", "So\n\n```math\na_1 < b\n```\n\nholds"),
        ("[the $n$ bound](#bound), [it](#setting)", "[the $`n`$ bound](bound.md), [it](topic-a.md#setting)"),
        ("[code](checks.py) [web](https://example.org)", "code [web](https://example.org)"),
        (r"`$a<b$` costs \$5 <script>", r"`$a<b$` costs \$5 &lt;script>"),
        ("$[a](b)$", "$`[a](b)`$"),
    ],
)
def test_markdown_for_github(written, shown):
    assert markdown(written) == shown


@pytest.mark.parametrize(
    "written",
    [
        "<script>go()</script>",
        "$</span><script>go()</script>$",
        "[a](javascript:go())",
        "![a](https://example.org/a.png)",
    ],
)
def test_an_authors_text_never_becomes_active(written):
    assert not any(active in html(written) for active in ("<script", "href=", "<img"))


def test_links_and_pictures_that_are_published_are_kept():
    shown = html("[b](#bound) ![a](figures/a.png)")
    assert '<a href="bound.html">b</a>' in shown
    assert '<img src="figures/a.png" alt="a"' in shown
