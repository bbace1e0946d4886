"""Compare phrases with every name, and keep the few terms that are worth a closer look."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from models_ml.alignment.index import TermIndex
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder
from models_ml.text.normalise import normalise

NGRAM_SHARE = 0.2
# Bounds the matrices of phrases by names, whatever the ontology's size.
CELLS_PER_BATCH = 6_000_000


class Query(NamedTuple):
    """A phrase, and its cosines to every name. Without an encoder, trigrams stand in for it."""

    key: str
    vector: Floats | None
    ngrams: Floats
    meanings: Floats
    exact_names: Sequence[int]

    def closeness(self, names: Integers | slice = slice(None)) -> Floats:
        return NGRAM_SHARE * self.ngrams[names] + (1 - NGRAM_SHARE) * self.meanings[names]


def batch_size(index: TermIndex) -> int:
    return min(256, max(1, CELLS_PER_BATCH // len(index.name_keys)))


def make_queries(
    index: TermIndex, encoder: Encoder | None, texts: Sequence[str]
) -> Iterator[Query]:
    """Yield a query for each text, working a batch at a time."""
    size = batch_size(index)
    for start in range(0, len(texts), size):
        batch = texts[start : start + size]
        keys = [normalise(text) for text in batch]
        meanings = ngrams = index.ngrams.cosines(keys)
        if encoder:
            vectors = encoder.encode(batch)
            meanings = vectors @ index.vectors(encoder).names.T
        for row, key in enumerate(keys):
            vector = vectors[row] if encoder else None
            yield Query(key, vector, ngrams[row], meanings[row], index.exact_names(key))


def shortlist(index: TermIndex, queries: Iterable[Query], size: int) -> Integers:
    """Return, in the index's order, the terms whose nearest names are nearest on average."""
    totals = np.zeros(len(index.term_ids), np.float32)
    for query in queries:
        closeness = query.closeness()
        closeness[list(query.exact_names)] += 1
        nearest = np.full_like(totals, -1)
        np.maximum.at(nearest, index.name_terms, closeness)
        totals += nearest
    return np.sort(highest(totals, size))


def highest(scores: Floats, count: int) -> Integers:
    """Return the positions of the highest scores, best first. Ties go to the earlier position."""
    count = min(count, len(scores))
    enough = np.flatnonzero(scores >= np.sort(scores)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]
