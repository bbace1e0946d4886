"""Place phrases on a plane, so that like ones lie together."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from models_ml.grouping.search import nearest
from models_ml.storage import Floats

LANDMARKS = 4000  # t-SNE places these, and the others settle beside their nearest.
AXES = 64


def lay_out(vectors: Floats) -> Floats:
    """Return a point in the unit square for each row."""
    chance, count = np.random.default_rng(0), len(vectors)
    points = chance.random((count, 2)).astype(np.float32)
    if count > 3:
        order = chance.permutation(count)
        marks, others = order[:LANDMARKS], order[LANDMARKS:]
        reduced = PCA(min(AXES, len(marks) - 1), random_state=0).fit_transform(vectors[marks])
        perplexity = min(20, (len(marks) - 1) / 3)
        model = TSNE(
            perplexity=perplexity, metric="cosine", max_iter=400, angle=0.8, random_state=0
        )
        points[marks] = model.fit_transform(reduced)
        places, cosines = nearest(vectors, others, vectors, marks, 1)
        reach = points[marks].std() / 25 * np.sqrt((1.02 - cosines).clip(0))
        points[others] = points[marks[places[:, 0]]] + reach * chance.normal(size=(len(others), 2))
    points -= points.min(axis=0, initial=np.inf)
    return np.asarray(points / points.max(initial=1e-9), np.float32)
