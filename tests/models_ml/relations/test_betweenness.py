import networkx as nx
import numpy as np
import pytest

from models_ml.relations import betweenness
from models_ml.relations.betweenness import edge_betweenness


def weighted(graph):
    ends = np.array(graph.edges)
    return ends, np.random.default_rng(1).uniform(0.5, 4, len(ends)).astype(np.float32)


def by_networkx(ends, weights):
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, float(w)) for pair, w in zip(ends, weights, strict=True))
    found = nx.edge_current_flow_betweenness_centrality(graph, normalized=False, weight="weight")
    # networkx halves the sum over pairs.
    values = {frozenset(pair): 2 * value / (len(graph) - 1) for pair, value in found.items()}
    return np.array([values[frozenset(pair)] for pair in ends])


def test_a_small_graph_is_exact():
    ends, weights = weighted(nx.karate_club_graph())

    assert edge_betweenness(ends, weights) == pytest.approx(by_networkx(ends, weights), rel=1e-4)


@pytest.mark.parametrize("band", [0, 1000], ids=["iterated", "factorised"])
@pytest.mark.parametrize(
    "graph", [nx.barabasi_albert_graph(300, 3, seed=0), nx.grid_2d_graph(5, 60)], ids=str
)
def test_an_estimate_is_close_and_repeatable(graph, band, monkeypatch):
    monkeypatch.setattr(betweenness, "EXACT_NODES", 0)
    monkeypatch.setattr(betweenness, "NARROW_BAND", band)
    ends, weights = weighted(nx.convert_node_labels_to_integers(graph))
    found, truth = edge_betweenness(ends, weights), by_networkx(ends, weights)

    assert np.median(abs(found / truth - 1)) < 0.08
    assert np.corrcoef(found, truth)[0, 1] > 0.97
    assert np.array_equal(found, edge_betweenness(ends, weights))


def test_pieces_of_any_size_share_one_scale():
    pieces = [nx.path_graph(2), nx.star_graph(3), nx.star_graph(40), nx.complete_graph(3)]
    values = edge_betweenness(np.array(nx.disjoint_union_all(pieces).edges), np.ones(47))

    assert values == pytest.approx([1] * 44 + [2 / 3] * 3)
