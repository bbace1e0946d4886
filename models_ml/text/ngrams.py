"""TF-IDF cosines over the character trigrams of each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.storage import Arrays, Floats, Integers
from models_ml.text.stems import rarity

CODE_POINT_BITS = 21
SPACE = ord(" ")


class _Counts(NamedTuple):
    """How often texts hold trigrams: one entry a pair, in order of trigram and then of text."""

    distinct: Integers  # The trigrams as sorted integers.
    grams: Integers  # Positions in `distinct`.
    texts: Integers
    counts: Integers

    def unit_weights(self, holders: Integers, indexed: int) -> Floats:
        rarities = np.array([rarity(count, indexed) for count in holders.tolist()])
        weights = (1 + np.log(self.counts)) * rarities[self.grams]
        lengths = np.sqrt(np.bincount(self.texts, weights**2))
        scaled: Floats = (weights / lengths[self.texts]).astype(np.float32)
        return scaled


def build_ngrams(keys: Sequence[str]) -> Arrays:
    """Return the arrays that `NgramIndex` reads."""
    found = _count_trigrams(keys)
    holders = np.bincount(found.grams)
    return {
        "grams": found.distinct,
        "gram_starts": np.cumsum([0, *holders]),
        "gram_texts": found.texts,
        "gram_weights": found.unit_weights(holders, len(keys)),
    }


class NgramIndex:
    """Compares normalised texts with the `size` texts that the arrays were built from."""

    def __init__(self, arrays: Arrays, size: int) -> None:
        self._grams, self._starts = arrays["grams"], arrays["gram_starts"]
        self._texts, self._weights = arrays["gram_texts"], arrays["gram_weights"]
        self._size = size

    def cosines(self, keys: Sequence[str]) -> Floats:
        """Return a row for each text, and a column for each indexed one."""
        found = _count_trigrams(keys)
        firsts = self._starts[np.searchsorted(self._grams, found.distinct, "left")]
        ends = self._starts[np.searchsorted(self._grams, found.distinct, "right")]
        # Unknown trigrams count toward a text's length, or one familiar word would match fully.
        weights = found.unit_weights(ends - firsts, self._size)
        spans = list(map(slice, firsts.tolist(), ends.tolist()))
        cosines = np.zeros((len(keys), self._size), np.float32)
        for pair in np.argsort(found.texts, kind="stable").tolist():
            row, span = cosines[found.texts[pair]], spans[found.grams[pair]]
            np.add.at(row, self._texts[span], weights[pair] * self._weights[span])
        return cosines


def _count_trigrams(keys: Sequence[str]) -> _Counts:
    joined = "".join(f" {key} " for key in keys)
    points = np.frombuffer(joined.encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.repeat(np.arange(len(keys)), [len(key) + 2 for key in keys])
    codes = (points[:-2] << 2 * CODE_POINT_BITS) | (points[1:-1] << CODE_POINT_BITS) | points[2:]
    in_word = points[1:-1] != SPACE
    distinct, grams = np.unique(codes[in_word], return_inverse=True)
    pairs, counts = np.unique(grams * len(keys) + owners[1:-1][in_word], return_counts=True)
    return _Counts(distinct, pairs // len(keys), pairs % len(keys), counts)
