"""Dot products of chosen pairs of sparse rows. Importing SciPy would take longer than the work."""

from typing import NamedTuple

import numpy as np

from models_ml.ragged import gather
from models_ml.storage import Arrays, Floats, Integers


class Entries(NamedTuple):
    """The cells of a sparse matrix, in order of row."""

    rows: Integers
    columns: Integers
    weights: Floats


def build_rows(name: str, entries: Entries, size: int) -> Arrays:
    """Return the arrays that `SparseRows` reads under the same `name`."""
    return {
        f"{name}_row_starts": np.searchsorted(entries.rows, np.arange(size + 1)),
        f"{name}_row_columns": entries.columns.astype(np.int32),
        f"{name}_row_weights": entries.weights.astype(np.float32),
        f"{name}_width": np.array([entries.columns.max(initial=0) + 1]),
    }


class SparseRows:
    def __init__(self, name: str, arrays: Arrays) -> None:
        self._starts, self._columns = arrays[f"{name}_row_starts"], arrays[f"{name}_row_columns"]
        self._weights, self._width = arrays[f"{name}_row_weights"], arrays[f"{name}_width"][0]

    def products(self, other: Entries, theirs: Integers, ours: Integers) -> Floats:
        """Multiply each row `theirs[i]` of a few other rows by the row `ours[i]`."""
        # The other rows become a dense table of the columns that they use, and one of zeros.
        used, places = np.unique(other.columns, return_inverse=True)
        table = np.zeros((theirs.max() + 1, len(used) + 1), np.float32)
        table[other.rows, places] = other.weights
        narrowed = np.full(self._width, len(used), np.int32)
        narrowed[used] = np.arange(len(used))
        cells, runs = gather(self._starts, ours)
        looked_up = np.repeat(theirs * table.shape[1], runs.sizes)
        looked_up += narrowed.take(self._columns.take(cells))
        terms = table.take(looked_up) * self._weights.take(cells)
        products, filled = np.zeros(len(ours), np.float32), runs.sizes > 0
        products[filled] = np.add.reduceat(terms, runs.firsts[filled])
        return products
