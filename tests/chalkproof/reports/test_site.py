"""The site in headless Chromium, opened from disk."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from chalkproof.cli import main
from chalkproof.course import cross_checks
from chalkproof.course.cross_checks import try_cases

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="needs chromium on the PATH")

HOSTILE = r"""
# <img src=x onerror="window.ran = 1">

## <script>window.ran = 1</script> {#markup}

Source: <b onmouseover="window.ran = 1">slide</b>.

<iframe src="index.html"></iframe> [link](javascript:alert(1)) $\text{</span><script>window.ran = 1</script>}$
$\mmlToken{mi}[href="javascript:alert(1)"]{x}$ $\href{javascript:alert(1)}{x}$

Claim:
$$1 + 1 = 2$$
"""
# Shows a page without loading MathJax again, typesets every proof as printing does, and says what is wrong.
INSPECT = """(html) => {
    document.body.innerHTML = html;
    dispatchEvent(new Event("beforeprint"));
    const all = (selector) => [...document.querySelectorAll(selector)];
    return {
        unrendered: all(".math").filter((m) => !m.querySelector("svg") || m.querySelector("[data-mjx-error]"))
            .map((m) => m.dataset.latex ?? m.textContent),
        dollars: all("main :not(.math, .math *, pre, code)").flatMap((e) => [...e.childNodes])
            .filter((n) => n.nodeType === Node.TEXT_NODE && /[$\\\\]/.test(n.data)).map((n) => n.data),
        links: all("[href]").map((a) => a.getAttribute("href"))
            .concat(window.searchIndex.map((e) => e.address)),
        ids: all("[id]").map((element) => element.id),
        overflow: document.documentElement.scrollWidth - innerWidth,
    };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """That of the built-in course. A few cases fill a page, and `pytest proofs` runs them all."""
    out = tmp_path_factory.mktemp("reports")
    with patch.object(
        cross_checks, "try_cases", lambda check, *rest: try_cases(replace(check, cases=3), *rest)
    ):
        assert main(["report", "--no-cache", "--out", str(out)]) == 0
    return out / "html"


@pytest.fixture(scope="module")
def browser(site):  # After the report, whose workers must not be forked from a process with threads.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails on any message in the console, and on any request but for a local file."""
    context, trouble = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("requestfailed", lambda request: trouble.append(request.url))

    def visit(path):
        page.goto(path.as_uri())
        page.wait_for_selector("html[data-ready]")
        return page

    yield visit
    context.close()
    assert trouble == []


def test_on_a_phone_every_page_fits_and_has_no_broken_link_or_formula(site, visit):
    page = visit(site / "index.html")
    page.set_viewport_size({"width": 380, "height": 800})
    pages = {
        path.name: page.evaluate(INSPECT, path.read_text(encoding="utf-8"))
        for path in sorted(site.glob("*.html"))
    }
    assert len(pages) > 80
    for fault in ("unrendered", "dollars", "overflow"):
        assert {name: found[fault] for name, found in pages.items() if found[fault]} == {}
    for name, found in pages.items():
        for link in (urlsplit(link) for link in found["links"] if not link.startswith("http")):
            target = unquote(link.path) or name
            assert (site / target).exists(), (name, link)
            assert not link.fragment or unquote(link.fragment) in pages[target]["ids"], (name, link)


def test_search_leads_to_a_claim(site, visit):
    page = visit(site / "errata.html")
    page.keyboard.press("/")
    page.keyboard.type("mistake bound")
    page.keyboard.press("Enter")
    page.wait_for_url("**/mistake-bound.html")
    page.wait_for_selector("html[data-ready]")
    assert page.inner_text("h1") == "The mistake bound"


def test_the_notes_read_on_from_topic_to_topic(site, visit):
    page = visit(site / "topic-svm.html")
    page.click("#weak-duality .anchor")
    assert page.url.endswith("topic-svm.html#weak-duality")
    page.click("[rel=next]")
    page.wait_for_url("**/topic-conv*.html")
    page.wait_for_selector("html[data-ready]")
    assert page.get_attribute("[rel=prev]", "href") == "topic-svm.html"


def test_the_filter_leaves_one_verdict(site, visit):
    page = visit(site / "index.html")
    page.click("[data-filter=tested]")
    assert set(page.locator(".claims li:visible .badge").all_inner_texts()) == {"≈ tested"}


def test_the_graph_traces_what_a_claim_rests_on(site, visit):
    page = visit(site / "index.html")
    page.hover(".node[data-id=cover-formula]")
    lit = page.eval_on_selector_all(".node:not(.dimmed)", "nodes => nodes.map((node) => node.dataset.id)")
    assert "cover-recursion" in lit
    assert "mistake-bound" not in lit
    assert "on ≈ tested" in page.text_content(".node[data-id=cover-formula]")


def test_pointing_at_a_link_shows_the_claim(site, visit):
    page = visit(site / "cover-formula.html")
    page.hover(".prose a[href='cover-solves.html']")
    assert "✓ proved" in page.inner_text("#preview")
    assert page.is_visible("#preview .math svg")
    page.hover("h1")
    assert not page.is_visible("#preview")


def test_a_proof_opens_from_its_outline(site, visit):
    page = visit(site / "mistake-bound.html")
    assert not page.locator(".proof .rule:visible").count()
    page.click("#unfold")
    assert page.locator(".proof .rule:visible").count() == page.locator(".proof .rule").count() > 0


def test_dark_mode_gives_way_to_white_paper_in_print(site, visit):
    page = visit(site / "index.html")

    def brightness():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])

    page.click("#theme")
    assert brightness() < 50
    page.emulate_media(media="print")
    assert brightness() == 255
    assert not page.is_visible("#contents")


@pytest.fixture(scope="module", autouse=True)
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    Path(folder, "notes.md").write_text(HOSTILE)
    assert main(["report", str(folder), "--no-cache", "--out", str(folder / "reports")]) == 0
    return folder / "reports/html"


def test_text_from_the_notes_stays_text(hostile, visit):
    for path in sorted(hostile.glob("*.html")):
        page = visit(path)
        page.fill("#search", "window")
        assert page.evaluate("window.ran") is None
        assert not page.locator("iframe, body script, [onerror], [onmouseover], [*|href^=javascript]").count()
