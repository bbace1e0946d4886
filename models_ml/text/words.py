"""Which of a fixed list of normalised texts hold a word, or a word that starts a given way."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np

from models_ml.storage import Arrays, Integers, pack_texts, unpack_texts

LAST_CHARACTER = "\U0010ffff"


class WordIndex:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._words = unpack_texts(arrays["words"])
        self._texts, self._starts = arrays["word_texts"], arrays["word_starts"]

    @classmethod
    def build(cls, texts: Sequence[str]) -> Self:
        holders = defaultdict(list)
        for position, text in enumerate(texts):
            for word in set(text.split()):
                holders[word].append(position)
        words = sorted(holders)
        return cls(
            {
                "words": pack_texts(words),
                "word_texts": np.fromiter(
                    chain.from_iterable(map(holders.__getitem__, words)), np.int32
                ),
                "word_starts": np.cumsum([0, *(len(holders[word]) for word in words)]),
            }
        )

    def with_prefix(self, prefix: str) -> Integers:
        """Return a text's position once for each of its words that starts with `prefix`."""
        first, end = (bisect_left(self._words, edge) for edge in (prefix, prefix + LAST_CHARACTER))
        return self._texts[self._starts[first] : self._starts[end]]
