"""Render a report as Markdown for GitHub, as `claims.json`, and as a site that opens from disk."""

import json
import shlex
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from chalkproof.checking import proofs
from chalkproof.course.results import FigureResult
from chalkproof.documents.model import slug
from chalkproof.reports import graph, wording
from chalkproof.reports.model import Entry, Report, Topic
from chalkproof.reports.text import Text, github_math, html_math, plain
from chalkproof.stored import CLAIMS

NEARBY = 40  # Claims in the sidebar. With them all, the site would grow as the square of the course.
MARKS = {"proved": "✓", "conditional": "◐", "tested": "≈", "unchecked": "?", "refuted": "✗"}
MEANINGS = {
    "proved": "holds for every value and every size",
    "conditional": "proved wherever both sides are defined",
    "tested": "held on every case tried, but has no proof here",
    "unchecked": "could not be decided",
    "refuted": "false, with a counterexample",
}
MATHJAX = {"tex-svg-full.js": "es5/tex-svg-full.js", "ui/safe.js": "es5/ui/safe.js", "LICENSE": "LICENSE"}


def markdown_files(report: Report) -> dict[str, bytes]:
    text = Text(report.links, report.images, ".md")
    templates = _templates(report, text, text=text.markdown, line=text.markdown_line, math=github_math)
    pages = dict(_pages(report, templates, "markdown", ".md"))
    pages["graph.svg"] = templates.get_template("graph.svg").render().encode()
    return pages | _pictures(report) | {"claims.json": _claims_json(report)}


def site_files(report: Report) -> dict[str, bytes]:
    text = Text(report.links, report.images, ".html")
    templates = _templates(report, text, text=text.html, line=text.html_line, math=html_math)
    pages = dict(_pages(report, templates, "html", ".html"))
    pages |= {f"static/{file.name}": file.read_bytes() for file in (files(__package__) / "static").iterdir()}
    mathjax = files("mathjax") / "static" / "mathjax"
    pages |= {f"static/mathjax/{name}": (mathjax / source).read_bytes() for name, source in MATHJAX.items()}
    return pages | _pictures(report) | {"static/search-index.js": _search_index(report, text)}


def _templates(report: Report, links: Text, /, **filters: Any) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(("html", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= filters | {
        "plain": plain,
        "slug": slug,
        "quote": shlex.quote,
        "error": _error_size,
        "proof_of": proofs.proof_of,
        "condensed": proofs.condensed,
        "finding": wording.finding,
        "equations": wording.equations,
    }
    templates.globals |= {
        "report": report,
        "marks": MARKS,
        "meanings": MEANINGS,
        "tally": report.tally,
        "address": lambda entry: links.address(f"#{entry.id}"),
        "figure_file": _figure_file,
        "picture": partial(graph.picture, report),
        "box_size": (graph.WIDTH, graph.HEIGHT),
        "graph_style": (files(__package__) / "static" / "verdicts.css").read_text(encoding="utf-8"),
    }
    return templates


def _pages(report: Report, templates: Environment, folder: str, suffix: str) -> Iterator[tuple[str, bytes]]:
    def page(template: str, name: str, **values: object) -> tuple[str, bytes]:
        rendered = templates.get_template(f"{folder}/{template}{suffix}").render(page=name, **values)
        return name + suffix, rendered.encode()

    for name in ("index", "errata"):
        yield page(name, name)
    turns = _neighbours(report.topics) | _neighbours(report.claims.values())
    for topic in report.topics:
        yield page("topic", topic.page, topic=topic, nearby=topic.claims[:NEARBY], **turns[topic.page])
        for position, claim in enumerate(topic.claims):
            start = max(0, min(position - NEARBY // 2, len(topic.claims) - NEARBY))
            nearby = topic.claims[start : start + NEARBY]
            yield page("claim", claim.page, topic=topic, claim=claim, nearby=nearby, **turns[claim.page])


def _neighbours(pages: Iterable[Topic | Entry]) -> dict[str, dict[str, Topic | Entry | None]]:
    row = [None, *pages, None]
    return {here.page: {"before": row[at - 1], "after": row[at + 1]} for at, here in enumerate(row) if here}


def _error_size(error: float | None) -> str:
    """One digit, since the rest is noise that would differ between machines."""
    return "not measured" if error is None else f"{error:.0e}" if error else "0"


def _figure_file(figure: FigureResult) -> str:
    return f"figures/{slug(figure.claim)}-{slug(figure.name)}.svg"


def _pictures(report: Report) -> dict[str, bytes]:
    figures = (figure for entry in report.entries for figure in entry.figures if figure.passed)
    return {_figure_file(figure): figure.svg for figure in figures} | report.images


def _claims_json(report: Report) -> bytes:
    claims = [
        {
            "id": claim.id,
            "verdict": claim.verdict,
            "erratum": claim.erratum,
            "uses": claim.uses,
            "cross_checks": [
                {"name": check.name, "cases": check.cases, "passed": check.passed}
                for check in claim.cross_checks
            ],
            "page": f"{claim.page}.md",
            "title": claim.title,
            "topic": topic.title,
            "source": claim.source,
            "stands": claim.stands,
            "rests_on": {weak.id: weak.verdict for weak in report.rests_on(claim)},
        }
        for topic in report.topics
        for claim in topic.claims
    ]
    return CLAIMS.encode(claims=claims)


def _search_index(report: Report, text: Text) -> bytes:
    """A script, since a page opened from disk may not fetch JSON. The previews of claims read it too."""
    found = [
        {
            "id": entry.id,
            "address": text.address(f"#{entry.id}") if entry.page else f"{topic.page}.html#{slug(entry.id)}",
            "title": plain(entry.title),
            "topic": plain(topic.title),
            "verdict": entry.verdict if entry.page else "",
            "erratum": entry.erratum,
            "formula": entry.statements[-1].latex if entry.statements else "",
            "text": plain(" ".join((entry.source, entry.text, entry.correction))),
        }
        for topic in report.topics
        for entry in topic.entries
        if entry.page or entry.text
    ]
    return f"window.searchIndex = {json.dumps(found)};\nwindow.verdictMarks = {json.dumps(MARKS)};\n".encode()
