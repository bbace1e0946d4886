"""Crude word stems, and how much of one text's stems another has. Rare ones weigh more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models_ml.storage import Arrays, Floats, Integers, pack_texts, unpack_texts
from models_ml.text.clashes import FILLERS
from models_ml.text.sparse import Entries, SparseRows, build_rows

STEM_LENGTH = 6


def stems(key: str) -> list[str]:
    """Return the distinct stems of a normalised text, without those of filler words."""
    words = key.split()
    telling = [word for word in words if word not in FILLERS] or words
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in telling)
    return list(dict.fromkeys(word[:STEM_LENGTH] for word in singular))


def rarity(holders: Integers, texts: int) -> NDArray[np.floating[Any]]:
    """Return the inverse document frequency, smoothed so that it is finite and positive."""
    return 1 + np.log((1 + texts) / (1 + holders))


def build_stems(keys: Sequence[str]) -> Arrays:
    """Return the arrays that `StemIndex` reads."""
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(stem, len(columns)))
        for row, key in enumerate(keys)
        for stem in stems(key)
    ]
    rows, held = np.array(cells, np.int64).reshape(-1, 2).T
    # The last rarity is that of any stem that no text holds.
    rarities = rarity(np.bincount(held, minlength=len(columns) + 1), len(keys)).astype(np.float32)
    return {
        "stems": pack_texts(columns),
        "stem_rarities": rarities,
        "stem_totals": np.bincount(rows, rarities[held], len(keys)).clip(1).astype(np.float32),
        **build_rows("stem", Entries(rows, held, rarities[held]), len(keys)),
    }


class StemIndex:
    def __init__(self, arrays: Arrays) -> None:
        self._columns = {stem: column for column, stem in enumerate(unpack_texts(arrays["stems"]))}
        self._rarities, self._totals = arrays["stem_rarities"], arrays["stem_totals"]
        self._rows = SparseRows("stem", arrays)

    def coverage(
        self, keys: Sequence[str], texts: Integers, indexed: Integers
    ) -> tuple[Floats, Floats]:
        """For each pair, return the shared part of `keys[texts[i]]`, and that of `indexed[i]`."""
        column = self._columns.get
        cells = [(row, column(stem, -1)) for row, key in enumerate(keys) for stem in stems(key)]
        rows, held = np.array(cells, np.int64).reshape(-1, 2).T
        totals = np.bincount(rows, self._rarities[held], len(keys)).clip(1).astype(np.float32)
        known = held >= 0
        entries = Entries(rows[known], held[known], np.ones(known.sum(), np.float32))
        shared = self._rows.products(entries, texts, indexed)
        return np.divide(shared, totals[texts]), np.divide(shared, self._totals[indexed])
