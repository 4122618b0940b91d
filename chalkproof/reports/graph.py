"""The dependency graph as boxes and curves, ready for the SVG template."""

from dataclasses import dataclass
from itertools import pairwise
from textwrap import wrap

import networkx as nx

from chalkproof.reports.layout import Cell, lay_out
from chalkproof.reports.model import Entry, Report
from chalkproof.reports.text import plain

WIDTH, HEIGHT = 184, 62
COLUMN, ROW = WIDTH + 36, HEIGHT + 12
LETTERS = 25


@dataclass(frozen=True)
class Box:
    """A `visitor` belongs elsewhere, and is drawn because a claim here is joined to it."""

    claim: Entry
    x: float
    y: float
    lines: list[str]
    rests_on: str
    visitor: bool


@dataclass(frozen=True)
class Curve:
    """`weakness` is the weakest verdict that it carries to the claim at its end, if not `proved`."""

    used: str
    user: str
    path: str
    weakness: str


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    boxes: list[Box]
    curves: list[Curve]


def picture(report: Report, claims: list[Entry], columns: int = 5, with_users: bool = False) -> Picture:
    """The claims with those that they use, and if asked with those that use them."""
    graph = nx.DiGraph()
    graph.add_nodes_from(claim.id for claim in claims)
    for claim in claims:
        graph.add_edges_from((used, claim.id) for used in claim.uses)
        graph.add_edges_from((claim.id, user.id) for user in report.used_by(claim) if with_users)
    layout = lay_out(graph, columns)
    own = set(claims)
    boxes = [
        _box(report, report.claims[name], layout.nodes[name], report.claims[name] not in own)
        for name in graph
    ]
    curves = [
        Curve(used, user, _path(cells), _weakness(report, report.claims[used], report.claims[user]))
        for (used, user), cells in layout.edges.items()
    ]
    return Picture(layout.columns * COLUMN - (COLUMN - WIDTH), layout.rows * ROW, boxes, curves)


def _box(report: Report, claim: Entry, cell: Cell, visitor: bool) -> Box:
    lines = wrap("† " * claim.erratum + plain(claim.title), LETTERS, max_lines=2, placeholder="…")
    weak = report.rests_on(claim)
    return Box(
        claim, cell[0] * COLUMN, cell[1] * ROW - HEIGHT / 2, lines, weak[0].verdict if weak else "", visitor
    )


def _weakness(report: Report, used: Entry, user: Entry) -> str:
    carried = [used, *report.rests_on(used)]
    return next((claim.verdict for claim in report.rests_on(user) if claim in carried), "")


def _path(cells: list[Cell]) -> str:
    """Curve across each gap between columns, and run straight through a column that is skipped."""
    path = f"M{cells[0][0] * COLUMN + WIDTH} {cells[0][1] * ROW:g}"
    for (_, above), (column, row) in pairwise(cells):
        end = column * COLUMN
        middle = end - (COLUMN - WIDTH) / 2
        path += f"C{middle:g} {above * ROW:g} {middle - 6:g} {row * ROW:g} {end - 7} {row * ROW:g}"
        path += f"H{end - 1 if column == cells[-1][0] else end + WIDTH}"
    return path
