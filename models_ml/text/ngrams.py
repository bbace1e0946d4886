"""TF-IDF cosines over the character trigrams of each word."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from models_ml.storage import Arrays, Floats, Integers

CODE_POINT_BITS = 21
SPACE = ord(" ")


class NgramIndex:
    """Compares normalised texts with a fixed list of them."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._grams, self._idf = arrays["grams"], arrays["gram_idf"]
        self._postings = csr_array(
            (arrays["gram_weights"], arrays["gram_texts"], arrays["gram_starts"]),
            shape=tuple(arrays["gram_shape"]),
        )

    @classmethod
    def build(cls, texts: Sequence[str]) -> Self:
        grams, counts = _count_trigrams(texts)
        idf = _idf(np.bincount(counts.indices, minlength=len(grams)), len(texts))
        postings = _weigh(counts, idf).T.tocsr()
        return cls(
            {
                "grams": grams,
                "gram_idf": idf,
                "gram_weights": postings.data,
                "gram_texts": postings.indices.astype(np.int32),
                "gram_starts": postings.indptr.astype(np.int32),
                "gram_shape": np.array(postings.shape),
            }
        )

    def cosines(self, texts: Sequence[str]) -> Floats:
        """Return a row for each text, and a column for each indexed one."""
        grams, counts = _count_trigrams(texts)
        known = np.isin(grams, self._grams)
        rows = np.searchsorted(self._grams, grams[known])
        # Unknown trigrams count toward a text's length, or one familiar word would match fully.
        idf = _idf(np.zeros(len(grams), np.int64), self._postings.shape[1])
        idf[known] = self._idf[rows]
        cosines: Floats = (_weigh(counts, idf)[:, known] @ self._postings[rows]).toarray()
        return cosines


def _count_trigrams(texts: Sequence[str]) -> tuple[Integers, csr_array]:
    """Return the distinct trigrams as sorted integers, and how often each text has each."""
    joined = "".join(f" {text} " for text in texts)
    points = np.frombuffer(joined.encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) + 2 for text in texts])
    codes = (points[:-2] << 2 * CODE_POINT_BITS) | (points[1:-1] << CODE_POINT_BITS) | points[2:]
    in_word = points[1:-1] != SPACE
    grams, columns = np.unique(codes[in_word], return_inverse=True)
    places = (owners[1:-1][in_word], columns.astype(np.int32))
    return grams, csr_array((np.ones(len(columns), np.float32), places), (len(texts), len(grams)))


def _idf(frequencies: Integers, texts: int) -> Floats:
    idf: Floats = (1 + np.log((1 + texts) / (1 + frequencies))).astype(np.float32)
    return idf


def _weigh(counts: csr_array, idf: Floats) -> csr_array:
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)
