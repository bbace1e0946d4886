"""Score relation types by how much a pair resembles the pairs that have them."""

import numpy as np

from models_ml.storage import Floats

FAINT = 0.02
MOST_ROWS = 12_000  # More would cost time, and change little.


class Ridge:
    """Weighted ridge regression, in which no row's score depends on its own target."""

    def __init__(self, rows: Floats, weights: Floats, penalty: float) -> None:
        self._rows, self._used = rows, np.flatnonzero(weights > FAINT)
        if (excess := len(self._used) / MOST_ROWS) > 1:
            draws = np.random.default_rng(0).random(len(rows))
            self._used = np.flatnonzero((weights > FAINT) & (draws * excess < weights.clip(1)))
        self._weights, used = weights[self._used, None], rows[self._used]
        weighted = used * self._weights
        inverse = np.linalg.inv(weighted.T @ used + penalty * np.eye(rows.shape[1], dtype="f"))
        self._solver = inverse @ weighted.T
        self._own = np.einsum("ij,ji->i", used, self._solver)[:, None]

    def scores(self, targets: Floats) -> Floats:
        known = targets[self._used]
        known = known - (known * self._weights).sum(axis=0) / max(self._weights.sum(), 1e-6)
        scores: Floats = self._rows @ (self._solver @ known)
        scores[self._used] = (scores[self._used] - self._own * known) / (1 - self._own)
        return scores
