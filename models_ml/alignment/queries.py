"""Phrases in the forms in which they are compared."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from models_ml.ragged import Runs
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder, unit_vectors
from models_ml.text.initials import initials_of_phrase
from models_ml.text.normalise import normalise

# The part of spelling in how near two texts are. The rest is meaning.
NGRAM_SHARE = 0.2
# A slash between words, and not one as in `mg/dl`, `and/or` or `1/2`.
BETWEEN_ALTERNATIVES = re.compile(r"(?<=[^\W\d]{4})\s*/\s*(?=[^\W\d]{4})")


class Queries(NamedTuple):
    keys: Sequence[str]  # The normalised texts.
    initials: Sequence[str]
    vectors: Floats | None

    @classmethod
    def of(cls, texts: Sequence[str], encoder: Encoder | None) -> Self:
        keys = [normalise(text) for text in texts]
        initials = [initials_of_phrase(text) for text in texts]
        if encoder is None:
            return cls(keys, initials, None)
        vectors = encoder.recall(texts)
        if split := {row: p for row, text in enumerate(texts) if (p := _alternatives(text))}:
            parts = encoder.recall([part for parts in split.values() for part in parts])
            means = Runs.of(np.array([len(parts) for parts in split.values()])).mean(parts)
            vectors[list(split)] = unit_vectors(vectors[list(split)] + unit_vectors(means))
        vectors[[not key for key in keys]] = 0  # Mere punctuation means nothing.
        return cls(keys, initials, vectors)

    def part(self, rows: slice) -> "Queries":
        vectors = None if self.vectors is None else self.vectors[rows]
        return Queries(self.keys[rows], self.initials[rows], vectors)


def closeness(trigrams: Floats, meaning: Floats | None) -> Floats:
    """Join two kinds of cosine into one measure, from about 0 to 1, of how near texts are."""
    return trigrams if meaning is None else NGRAM_SHARE * trigrams + (1 - NGRAM_SHARE) * meaning


def _alternatives(text: str) -> list[str]:
    """An encoder reads `waiter/waitress` better when it also sees each word alone."""
    parts = BETWEEN_ALTERNATIVES.split(text)
    return parts if len(parts) > 1 else []
