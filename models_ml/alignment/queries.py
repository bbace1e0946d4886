"""Phrases in the forms in which they are compared."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from models_ml.storage import Floats
from models_ml.text.encoders import Encoder
from models_ml.text.normalise import normalise

# The part of spelling in how near two texts are. The rest is meaning.
NGRAM_SHARE = 0.2


class Queries(NamedTuple):
    keys: Sequence[str]  # The normalised texts.
    vectors: Floats | None

    @classmethod
    def of(cls, texts: Sequence[str], encoder: Encoder | None) -> Self:
        keys = [normalise(text) for text in texts]
        if encoder is None:
            return cls(keys, None)
        vectors = encoder.recall(texts)
        vectors[[not key for key in keys]] = 0  # Mere punctuation means nothing.
        return cls(keys, vectors)

    def part(self, rows: slice) -> "Queries":
        return Queries(self.keys[rows], None if self.vectors is None else self.vectors[rows])


def closeness(trigrams: Floats, meaning: Floats | None) -> Floats:
    """Join two kinds of cosine into one measure, from about 0 to 1, of how near texts are."""
    return trigrams if meaning is None else NGRAM_SHARE * trigrams + (1 - NGRAM_SHARE) * meaning
