"""Score phrases by whether they occur among the same words as some examples."""

import numpy as np
from scipy.sparse import csr_array

from models_ml.extraction.candidates import CONTEXTS_A_MENTION
from models_ml.storage import Floats

CAUTION = 5  # A context starts as if so many phrases had shown it to be an ordinary one.
FLOOR = 0.15  # One odd context says little against a phrase.


class Contexts:
    def __init__(self, counts: csr_array) -> None:
        cells = counts.tocoo()
        self._rows, self._counts, self._size = cells.row, cells.data, counts.shape[0]
        self._columns = np.unique(cells.col, return_inverse=True)[1]
        self.mentions = np.bincount(cells.row, cells.data, self._size) / CONTEXTS_A_MENTION
        # A common phrase says more about a context than a rare one, but not in proportion.
        self._says = cells.data / np.sqrt(self.mentions)[cells.row]
        self._others = np.bincount(self._columns, self._says)[self._columns] - self._says

    def fit(self, belief: Floats) -> Floats:
        """Take how far each phrase is an example. Return the mean log lift of its contexts."""
        own = self._says * belief[self._rows]
        usual = max(own.sum() / max(self._says.sum(), 1), 1e-9)
        theirs = np.bincount(self._columns, own)[self._columns] - own
        lift = np.log((theirs + CAUTION * usual) / (self._others + CAUTION) / usual + FLOOR)
        total = np.bincount(self._rows, lift * self._counts, self._size)
        return np.asarray(total / CONTEXTS_A_MENTION / (self.mentions + 0.7), np.float32)
