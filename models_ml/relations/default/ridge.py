"""Score relation types by how much a pair resembles the pairs that have them."""

import numpy as np

from models_ml.storage import Floats


class Ridge:
    """Weighted ridge regression, in which no row's score depends on its own target."""

    def __init__(self, rows: Floats, weights: Floats, penalty: float) -> None:
        self._rows, self._used = rows, np.flatnonzero(weights > 0.02)
        self._weights, used = weights[self._used, None], rows[self._used]
        scaled = used * np.sqrt(self._weights)
        if len(used) < rows.shape[1]:
            inner = scaled @ scaled.T + penalty * np.eye(len(used), dtype=np.float32)
            self._solver = scaled.T @ np.linalg.inv(inner) * np.sqrt(self._weights.T)
        else:
            outer = scaled.T @ scaled + penalty * np.eye(rows.shape[1], dtype=np.float32)
            self._solver = np.linalg.inv(outer) @ (used * self._weights).T
        self._own = np.einsum("ij,ji->i", used, self._solver)[:, None]

    def scores(self, targets: Floats) -> Floats:
        known = targets[self._used]
        known = known - (known * self._weights).sum(axis=0) / max(self._weights.sum(), 1e-6)
        scores: Floats = self._rows @ (self._solver @ known)
        scores[self._used] = (scores[self._used] - self._own * known) / (1 - self._own)
        return scores
