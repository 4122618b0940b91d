"""Lay out an acyclic graph on a grid, with each node to the right of those that it uses.

Each connected part is drawn in layers, and the parts are packed side by side. An edge that skips a column
gets a slot of its own there, so that it never runs through a node.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

import networkx as nx

Cell = tuple[int, float]
LANE = 0.25  # The height of an edge's slot, where a node's is 1.
SWEEPS = 4


@dataclass
class Layout:
    """Cells are a column and the middle of a row. An edge lists its cells, both ends included."""

    columns: int
    rows: float = 0
    nodes: dict[str, Cell] = field(default_factory=dict)
    edges: dict[tuple[str, str], list[Cell]] = field(default_factory=dict)


def lay_out(graph: nx.DiGraph, least_columns: int) -> Layout:
    parts = [_lay_out_part(part) for part in _connected_parts(graph)]
    whole = Layout(max(least_columns, *(part.columns for part in parts), 0))
    skyline = [0.0] * whole.columns
    for part in sorted(parts, key=lambda part: -part.columns):
        fits = range(max(least_columns - part.columns, 0) + 1)
        top, left = min((max(skyline[start : start + part.columns]), start) for start in fits)
        skyline[left : left + part.columns] = [top + part.rows] * part.columns
        whole.nodes |= {node: (left + column, top + row) for node, (column, row) in part.nodes.items()}
        for edge, cells in part.edges.items():
            whole.edges[edge] = [(left + column, top + row) for column, row in cells]
    whole.rows = max(skyline, default=0)
    return whole


def _connected_parts(graph: nx.DiGraph) -> list[nx.DiGraph]:
    """Built in the graph's own order, since that of a set or a subgraph view changes from run to run."""
    components = list(nx.weakly_connected_components(graph))
    parts = [nx.DiGraph() for _ in components]
    part_of = {node: part for part, nodes in zip(parts, components, strict=True) for node in nodes}
    for node in graph:
        part_of[node].add_node(node)
    for used, user in graph.edges:
        part_of[used].add_edge(used, user)
    return parts


def _lay_out_part(graph: nx.DiGraph) -> Layout:
    column = {node: k for k, layer in enumerate(nx.topological_generations(graph)) for node in layer}
    for node in graph:
        if not graph.in_degree(node) and graph.out_degree(node):
            column[node] = min(column[user] for user in graph[node]) - 1
    chains = {
        (used, user): [used, *((used, k) for k in range(column[used] + 1, column[user])), user]
        for used, user in graph.edges
    }
    slots = nx.DiGraph()
    slots.add_nodes_from(graph)
    for chain in chains.values():
        slots.add_edges_from(pairwise(chain))
    column |= {slot: slot[1] for slot in slots if slot not in graph}
    layers: list[list[Hashable]] = [[] for _ in range(max(column.values()) + 1)]
    for slot in slots:
        layers[column[slot]].append(slot)
    height = {slot: 1 if slot in graph else LANE for slot in slots}
    row = _rows(slots, layers, height)
    return Layout(
        len(layers),
        max(row[slot] + height[slot] / 2 for slot in slots),
        {node: (column[node], row[node]) for node in graph},
        {edge: [(column[slot], row[slot]) for slot in chain] for edge, chain in chains.items()},
    )


def _rows(
    slots: nx.DiGraph, layers: list[list[Hashable]], height: dict[Hashable, float]
) -> dict[Hashable, float]:
    """Sweep to and fro, moving each slot towards the mean of its neighbours in the column just placed."""
    tallest = max(sum(height[slot] for slot in layer) for layer in layers)
    row = {slot: float(k) for layer in layers for k, slot in enumerate(layer)}
    forwards, backwards = (slots.pred, layers), (slots.succ, layers[::-1])
    for neighbours, order in [*[forwards, backwards] * SWEEPS, forwards]:
        for layer in order:
            wanted = {slot: fmean(row[other] for other in neighbours[slot] or [slot]) for slot in layer}
            layer.sort(key=wanted.__getitem__)
            top, still_to_place = 0.0, sum(height[slot] for slot in layer)
            for slot in layer:
                top = min(max(top, wanted[slot] - height[slot] / 2), tallest - still_to_place)
                row[slot] = top + height[slot] / 2
                top, still_to_place = top + height[slot], still_to_place - height[slot]
    return row
