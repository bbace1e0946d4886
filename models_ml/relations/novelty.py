"""Find pairs that fit no known relation type, and gather those that resemble each other."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.search import gathered
from models_ml.grouping.space import unit
from models_ml.odds import Flags
from models_ml.storage import Floats, Integers

FEWEST_KNOWN = 3  # A forest can tell nothing from fewer rows.
FEWEST_MEMBERS = 3
TREES = 100  # With 256 rows a tree, the setting of the forest's authors.
FOLDS = 5
NEIGHBOURS, DISTANCE_WEIGHT = 3, 3
STRANGE = 0.9  # So about a tenth of the pairs of known types look new.
MOST_CLUSTERED = 2500  # Linkage takes the square of this in memory.
# Clusters are joined if their mean cosine comes near that of the closest tenth of all pairs,
# within these limits. No one value would do: cosines fall as features grow wider.
CLOSEST_SHARE, NEAR, LIKENESS_LIMITS = 0.1, 0.6, (0.15, 0.5)


class Cluster(NamedTuple):
    members: list[int]  # Rows of the pairs, the most typical first.
    score: float  # From 0 to 1: how strange its members are, and how alike. Not a probability.


def strangeness(known: Floats, pairs: Floats, *, forest_alone: bool = False) -> Floats:
    """Return, for each pair, the share of known pairs that are less odd.

    The paper asks an isolation forest alone. But that splits only within the range of its rows,
    so a few rows show it little of what lies beyond. Distance from them therefore counts too.
    """
    known = np.unique(known, axis=0) if len(known) else known
    if len(known) < FEWEST_KNOWN or not len(pairs):
        return np.zeros(len(pairs), np.float32)
    judges = {_isolation: 1} if forest_alone else {_isolation: 1, _distance: DISTANCE_WEIGHT}
    usual, odd = np.zeros(len(known)), np.zeros(len(pairs))
    for judge, weight in judges.items():
        of_known, of_pairs = judge(known, pairs)
        scale = weight / max(float(np.concatenate([of_known, of_pairs]).std()), 1e-9)
        usual += scale * of_known
        odd += scale * of_pairs
    return np.asarray(np.sort(usual).searchsorted(odd) / len(known), np.float32)


def flag_novel(known: Floats, pairs: Floats, *, forest_alone: bool = False) -> Flags:
    """Take feature rows of pairs whose types are known, and say which others fit none."""
    return strangeness(known, pairs, forest_alone=forest_alone) > STRANGE


def novel_clusters(known: Floats, pairs: Floats) -> list[Cluster]:
    """Return the best cluster first."""
    strange = strangeness(known, pairs)
    flagged = np.flatnonzero(strange > STRANGE)
    flagged = flagged[np.argsort(-strange[flagged], kind="stable")[:MOST_CLUSTERED]]
    if len(flagged) < FEWEST_MEMBERS:
        return []
    # Pairs are alike if they differ from the known ones in the same way.
    vectors = unit(pairs[flagged] - known.mean(axis=0))
    clusters = []
    for members in _alike(vectors):
        if (size := len(members)) >= FEWEST_MEMBERS:
            likeness = (vectors[members] @ vectors[members].sum(axis=0) - 1) / (size - 1)
            rows = flagged[members[np.argsort(-likeness, kind="stable")]]
            score = strange[rows].mean() * np.sqrt(likeness.mean()) * size / (size + FEWEST_MEMBERS)
            clusters.append(Cluster(rows.tolist(), float(score.clip(0, 1))))
    return sorted(clusters, key=lambda cluster: -cluster.score)


def _isolation(known: Floats, pairs: Floats) -> tuple[Floats, Floats]:
    """A forest finds its own rows the least odd, so each is scored by one that lacks it."""
    from sklearn.ensemble import IsolationForest

    count = min(FOLDS, len(known))
    folds = np.random.default_rng(0).permutation(len(known)) % count
    usual, scores = np.zeros(len(known), np.float32), []
    for fold in range(count):
        forest = IsolationForest(n_estimators=TREES, random_state=fold).fit(known[folds != fold])
        usual[folds == fold] = -forest.score_samples(known[folds == fold])
        scores.append(-forest.score_samples(pairs))
    return usual, np.mean(scores, axis=0)


def _distance(known: Floats, pairs: Floats) -> tuple[Floats, Floats]:
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(known) - 1)).fit(known)
    return search.kneighbors()[0].mean(axis=1), search.kneighbors(pairs)[0].mean(axis=1)


def _alike(vectors: Floats) -> list[Integers]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = squareform((1 - vectors @ vectors.T).clip(0), checks=False)
    likeness = np.clip(NEAR * (1 - np.quantile(distances, CLOSEST_SHARE)), *LIKENESS_LIMITS)
    labels = fcluster(linkage(distances, "average"), 1 - likeness, "distance") - 1
    return list(gathered(labels, labels.max() + 1))
