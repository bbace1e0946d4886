"""TF-IDF cosines over the character trigrams of each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.storage import Arrays, Floats, Integers
from models_ml.text.sparse import Entries, SparseRows, build_rows
from models_ml.text.stems import rarity

CODE_POINT_BITS = 21
SPACE = ord(" ")
SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class _Counts(NamedTuple):
    """How often texts hold trigrams: one entry a pair, in order of text and then of trigram."""

    distinct: Integers  # The trigrams as sorted integers.
    grams: Integers  # Positions in `distinct`.
    texts: Integers
    counts: Integers

    def unit_weights(self, holders: Integers, indexed: int) -> Floats:
        weights = (1 + np.log(self.counts)) * rarity(holders, indexed)[self.grams]
        lengths = np.sqrt(np.bincount(self.texts, weights**2))
        scaled: Floats = (weights / lengths[self.texts]).astype(np.float32)
        return scaled


def build_ngrams(keys: Sequence[str]) -> Arrays:
    """Return the arrays that `NgramIndex` reads."""
    found = _count_trigrams(keys)
    holders = np.bincount(found.grams)
    weights = found.unit_weights(holders, len(keys))
    by_gram = np.argsort(found.grams, kind="stable")
    return {
        "grams": found.distinct,
        "gram_starts": np.cumsum([0, *holders]),
        "gram_texts": found.texts[by_gram],
        "gram_weights": weights[by_gram],
        **build_rows("gram", Entries(found.texts, found.grams, weights), len(keys)),
    }


def trigram_vectors(keys: Sequence[str], width: int) -> Floats:
    """Hash each text's trigrams into a row whose dot products are close to the true cosines."""
    found = _count_trigrams(keys)
    hashes = found.distinct.astype(np.uint64)
    for _ in range(2):
        hashes = (hashes ^ hashes >> 31) * SCRAMBLER
    columns = (hashes >> 33).astype(np.int64) % (2 * width)
    weights = found.unit_weights(np.bincount(found.grams), len(keys))
    signed = weights * np.where(columns % 2, 1, -1).astype(np.float32)[found.grams]
    vectors = np.zeros((len(keys), width), np.float32)
    np.add.at(vectors, (found.texts, (columns // 2)[found.grams]), signed)
    return vectors


class NgramIndex:
    """Compares normalised texts with the `size` texts that the arrays were built from."""

    def __init__(self, arrays: Arrays, size: int) -> None:
        self._grams, self._starts = arrays["grams"], arrays["gram_starts"]
        self._texts, self._weights = arrays["gram_texts"], arrays["gram_weights"]
        self._rows, self._size = SparseRows("gram", arrays), size

    def cosines(self, keys: Sequence[str]) -> Floats:
        """Return a row for each text, and a column for each indexed one."""
        cosines = np.zeros((len(keys), self._size), np.float32)
        self.add_cosines(keys, cosines, 1)
        return cosines

    def add_cosines(self, keys: Sequence[str], scores: Floats, share: float) -> None:
        texts, grams, weights = self._entries(keys)
        spans = map(slice, self._starts[grams].tolist(), self._starts[grams + 1].tolist())
        for text, span, weight in zip(texts.tolist(), spans, share * weights, strict=True):
            np.add.at(scores[text], self._texts[span], weight * self._weights[span])

    def pair_cosines(self, keys: Sequence[str], texts: Integers, indexed: Integers) -> Floats:
        """Compare each `keys[texts[i]]` with the indexed text `indexed[i]`."""
        return self._rows.products(self._entries(keys), texts, indexed)

    def _entries(self, keys: Sequence[str]) -> Entries:
        found = _count_trigrams(keys)
        places = np.searchsorted(self._grams, found.distinct, "left")
        ends = np.searchsorted(self._grams, found.distinct, "right")
        # Unknown trigrams count toward a text's length, or one familiar word would match fully.
        weights = found.unit_weights(self._starts[ends] - self._starts[places], self._size)
        known = (places < ends)[found.grams]
        return Entries(found.texts[known], places[found.grams[known]], weights[known])


def _count_trigrams(keys: Sequence[str]) -> _Counts:
    joined = "".join(f" {key} " for key in keys)
    points = np.frombuffer(joined.encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.repeat(np.arange(len(keys)), [len(key) + 2 for key in keys])
    codes = (points[:-2] << 2 * CODE_POINT_BITS) | (points[1:-1] << CODE_POINT_BITS) | points[2:]
    in_word = points[1:-1] != SPACE
    distinct, grams = np.unique(codes[in_word], return_inverse=True)
    width = max(len(distinct), 1)
    pairs, counts = np.unique(owners[1:-1][in_word] * width + grams, return_counts=True)
    return _Counts(distinct, pairs % width, pairs // width, counts)
