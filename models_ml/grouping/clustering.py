"""Gather like phrases into proposed groups."""

import numpy as np

from models_ml.grouping.search import gathered, partition
from models_ml.grouping.space import Space
from models_ml.odds import sigmoid
from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Integers
from models_ml.text.clashes import sketch

LEAST_LIKENESS = 0.55  # The mean cosine across two clusters that are joined.
CELL_SIZE = 2500  # Linkage takes the square of this in memory.
APART = 1e9


def cluster(space: Space, rows: Integers, progress: Progress = ignore_progress) -> list[Integers]:
    """Return positions in `rows`, the most typical first. Phrases that clash are kept apart."""
    clusters: list[Integers] = []
    cells = partition(space.vectors, rows, CELL_SIZE)[1] if len(rows) else []
    for done, cell in enumerate(cells):
        progress(done, len(cells))
        for part in np.array_split(cell, len(cell) // (2 * CELL_SIZE) + 1):
            labels = _labels(space, rows[part])
            for members in gathered(labels, labels.max() + 1):
                clusters.append(part[members][typical_first(space, rows[part[members]])])
    return clusters


def purity(space: Space, rows: Integers) -> float:
    """Return the share of a cluster's phrases that can be expected to belong together."""
    if len(rows) == 1:
        return 1
    total = space.vectors[rows].sum(axis=0)
    cohesion = (total @ total - len(rows)) / (len(rows) * (len(rows) - 1))
    return float(sigmoid(1.8 + 7 * (cohesion - 0.7) - 0.3 * np.log(len(rows) / 2)))


def typical_first(space: Space, rows: Integers) -> Integers:
    """Order positions so that the first makes a good name: central, and short."""
    vectors = space.vectors[rows]
    words = np.array([space.keys[row].count(" ") + 1 for row in rows])
    return np.argsort(0.05 * words - vectors @ vectors.mean(axis=0), kind="stable")


def _labels(space: Space, rows: Integers) -> Integers:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(rows) == 1:
        return np.zeros(1, np.int64)
    vectors = space.vectors[rows]
    distances = (1 - vectors @ vectors.T).clip(0)
    says, contradicts, _ = np.array([sketch(space.keys[row]) for row in rows], np.uint64).T
    # Two phrases that are far apart never meet anyway.
    ones, others = np.nonzero(np.triu(distances < 1.25 - LEAST_LIKENESS, 1))
    may_clash = (says[ones] & contradicts[others] | says[others] & contradicts[ones]) > 0
    for one, other in zip(ones[may_clash].tolist(), others[may_clash].tolist(), strict=True):
        if space.clashes(rows[one], rows[other]):
            distances[one, other] = APART
    tree = linkage(distances[np.triu(np.ones(distances.shape, bool), 1)], "average")
    return np.asarray(fcluster(tree, 1 - LEAST_LIKENESS, "distance") - 1)
