"""Average-link matching: the mean similarity between a phrase and a class's instances."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.classic.costs import Meter
from models_ml.storage import Floats

Rows = Any  # A dense or a sparse matrix.


class AverageLink:
    """Similarity is a dot product, so its mean is the product with the class's mean row."""

    def __init__(
        self, classes: Classes, instances: Rows, queries: Callable[[Sequence[str]], Rows]
    ) -> None:
        self._classes, self._instances, self._queries = classes, instances, queries
        self._means: dict[int | None, Rows] = {}

    def score(self, keys: Sequence[str], level: int | None, meter: Meter) -> Floats:
        if level not in self._means:
            targets = self._classes.targets(level)
            shares = sparse.diags_array((1 / self._classes.sizes[targets]).astype(np.float32))
            self._means[level] = shares @ self._classes.members[targets] @ self._instances
        scores = self._queries(keys) @ self._means[level].T
        return np.asarray(scores.toarray() if sparse.issparse(scores) else scores)
