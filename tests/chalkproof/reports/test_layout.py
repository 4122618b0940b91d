from itertools import combinations

import networkx as nx
import pytest

from chalkproof.reports.layout import lay_out


@pytest.mark.parametrize("seed", range(5))
def test_no_node_overlaps_another_or_lies_on_an_edge(seed):
    graph = nx.DiGraph()
    graph.add_nodes_from(map(str, range(100)))
    graph.add_edges_from((str(a), str(b)) for a, b in nx.gnm_random_graph(100, 90, seed).edges)
    layout = lay_out(graph, 5)
    for (column, row), (other_column, other_row) in combinations(layout.nodes.values(), 2):
        assert column != other_column or abs(row - other_row) >= 1
    for (used, user), cells in layout.edges.items():
        assert (cells[0], cells[-1]) == (layout.nodes[used], layout.nodes[user])
        assert [column for column, _ in cells] == list(range(cells[0][0], cells[-1][0] + 1))
        for column, row in cells[1:-1]:
            assert all(abs(row - at) > 0.5 for beside, at in layout.nodes.values() if beside == column)


def test_unconnected_claims_fill_rows():
    layout = lay_out(nx.empty_graph(list("abcdefg"), nx.DiGraph), 5)
    assert (layout.columns, layout.rows) == (5, 2)
