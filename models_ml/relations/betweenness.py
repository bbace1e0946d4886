"""Edge current-flow betweenness: exact in small pieces of a graph, and estimated in large ones.

An edge's value is the current through it, summed over all pairs of its piece's nodes and divided
by the nodes less one. So a node's only edge has 1 in a piece of any size, and pieces compare.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers

EXACT_NODES, EXACT_WORK = 2000, 100_000_000  # Work is nodes times edges.
BLOCK = 32  # Circuits that are solved at once.
# Fewer edges get more blocks: they are cheaper, and single nodes matter more in them.
FEWEST_BLOCKS, MOST_BLOCKS, SAMPLED_WORK = 3, 16, 2_000_000
TOLERANCE, MOST_ROUNDS = 1e-4, 200
NARROW_BAND = 200
CELLS = 2_000_000  # Of a table of currents.

Doubles = NDArray[np.float64]


def edge_betweenness(
    ends: Integers, weights: Floats, progress: Progress = ignore_progress
) -> Floats:
    """Take a row of two nodes for each edge, and its positive weight. No edge may repeat."""
    values = np.ones(len(ends), np.float32)
    if not len(ends):
        return values
    pieces = csgraph.connected_components(_adjacency(ends, weights))[1][ends[:, 0]]
    order = np.argsort(pieces, kind="stable")
    done = 0
    for edges in np.split(order, np.flatnonzero(np.diff(pieces[order])) + 1):

        def report(share: float, before: int = done, size: int = len(edges)) -> None:
            progress(before + int(share * size), len(ends))

        report(0)
        if len(edges) > 1:
            nodes, local = np.unique(ends[edges], return_inverse=True)
            piece = local.astype(np.int32), weights[edges].astype(np.float64)
            is_small = len(nodes) <= EXACT_NODES and len(nodes) * len(edges) <= EXACT_WORK
            values[edges] = exact(*piece) if is_small else estimated(*piece, report)
        done += len(edges)
    return values


def exact(ends: Integers, weights: Doubles) -> Doubles:
    """Brandes and Fleischer's method, for a connected graph."""
    size = int(ends.max()) + 1
    adjacency = _adjacency(ends, weights).toarray()
    potentials = np.linalg.inv(np.diag(adjacency.sum(axis=1)) - adjacency + 1 / size)
    # Over sorted values, the sum of all absolute differences is a weighted sum.
    signs = 2.0 * np.arange(size) - (size - 1)
    totals = [
        np.sort(potentials[ends[part, 0]] - potentials[ends[part, 1]]) @ signs
        for part in slices(len(ends), CELLS // size)
    ]
    return np.asarray(weights * np.concatenate(totals) / (size - 1))


def estimated(ends: Integers, weights: Doubles, report: Callable[[float], None]) -> Doubles:
    """Sample pairs of a source and a sink, in a connected graph.

    A sample would mostly miss an edge's own two nodes, which drive much of its current. Their
    part equals its weight times its effective resistance, and that is estimated apart, from
    random currents along all edges (Spielman and Srivastava).
    """
    size, chance = int(ends.max()) + 1, np.random.default_rng(0)
    solve = _solver(_adjacency(ends, weights))
    blocks = int(np.clip(SAMPLED_WORK // len(ends), FEWEST_BLOCKS, MOST_BLOCKS))
    # Each node takes its turn before any takes a second.
    terminals = np.resize(chance.permutation(size), (blocks, 2, BLOCK))
    resistances, drops = np.zeros((2, len(ends)))
    for block, (sources, sinks) in enumerate(terminals):
        fed = np.zeros((size, 2 * BLOCK))
        fed[sources, np.arange(BLOCK)] += 1
        fed[sinks, np.arange(BLOCK)] -= 1
        for column in range(BLOCK, 2 * BLOCK):
            noise = np.sqrt(weights) * (2 * chance.integers(2, size=len(ends), dtype=np.int8) - 1)
            fed[:, column] = np.bincount(ends[:, 0], noise, size)
            fed[:, column] -= np.bincount(ends[:, 1], noise, size)
        potentials = solve(fed, partial(report, block / blocks))
        is_far = fed[:, :BLOCK] == 0
        for part in slices(len(ends), CELLS // BLOCK):
            one, other = ends[part].T
            gaps = np.abs(potentials[one] - potentials[other])
            drops[part] += (gaps[:, :BLOCK] * (is_far[one] & is_far[other])).sum(axis=1)
            resistances[part] += (gaps[:, BLOCK:] ** 2).sum(axis=1)
    return np.asarray(weights * (resistances + drops * size / 2) / (blocks * BLOCK))


def _adjacency(ends: Integers, weights: NDArray[Any]) -> sparse.csr_array:
    size = int(ends.max()) + 1
    one_way = sparse.csr_array((weights, (ends[:, 0], ends[:, 1])), shape=(size, size))
    return one_way + one_way.T


def _solver(adjacency: sparse.csr_array) -> Callable[[Doubles, Callable[[], None]], Doubles]:
    """Return what finds the potentials for columns of currents, by conjugate gradients."""
    degrees = adjacency.sum(axis=1)
    degrees[degrees.argmax()] *= 2  # A leak to ground gives the equations one solution.
    diagonal = sparse.diags_array(degrees)
    laplacian = (diagonal - adjacency).tocsr()
    # Long thin graphs converge slowly, but factorise cheaply. Of others, only a tree does.
    tree = csgraph.minimum_spanning_tree(-adjacency)
    rough = laplacian if _bandwidth(adjacency) <= NARROW_BAND else diagonal + tree + tree.T
    factors = linalg.splu(sparse.csc_array(rough), "MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def solve(fed: Doubles, tick: Callable[[], None]) -> Doubles:
        def by_column(apply: Callable[[Doubles], Doubles]) -> linalg.LinearOperator:
            return linalg.LinearOperator(
                (fed.size, fed.size), lambda flat: apply(flat.reshape(fed.shape)), dtype=float
            )

        lengths = np.linalg.norm(fed, axis=0).clip(1e-9)
        flat, _ = linalg.cg(
            by_column(laplacian.dot),
            (fed / lengths).ravel(),
            rtol=TOLERANCE,
            maxiter=MOST_ROUNDS,
            M=by_column(factors.solve),
            callback=lambda _: tick(),
        )
        return np.asarray(flat.reshape(fed.shape) * lengths)

    return solve


def _bandwidth(adjacency: sparse.csr_array) -> int:
    places = np.argsort(csgraph.reverse_cuthill_mckee(adjacency, symmetric_mode=True))
    nearest = np.minimum.reduceat(places[adjacency.indices], adjacency.indptr[:-1])
    return int((places - nearest).max())
