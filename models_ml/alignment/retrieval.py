"""Compare phrases with every name, and keep the few terms that are worth a closer look."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from models_ml.alignment.index import TermIndex
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder
from models_ml.text.normalise import normalise

NGRAM_SHARE = 0.2
DEFINITION_WEIGHT = 0.4
# Bounds the matrices of phrases by names, whatever the ontology's size.
CELLS_PER_BATCH = 5_000_000
# The encoder batches texts of one length, so it is faster when it sees many at once.
TEXTS_PER_ENCODING = 1024


class Meaning(NamedTuple):
    """A phrase's vector, and its cosines."""

    vector: Floats
    names: Floats
    definitions: Floats


class Query(NamedTuple):
    key: str
    exact_names: Integers
    trigrams: Floats  # The cosine to each name.
    meaning: Meaning | None

    def closeness(self, names: Integers | slice = slice(None)) -> Floats:
        """Return a new array that says, from about 0 to 1, how near each name is."""
        if self.meaning is None:
            return self.trigrams[names].copy()
        return NGRAM_SHARE * self.trigrams[names] + (1 - NGRAM_SHARE) * self.meaning.names[names]


def batch_size(index: TermIndex) -> int:
    return min(256, max(1, CELLS_PER_BATCH // len(index.name_keys)))


def make_queries(
    index: TermIndex, encoder: Encoder | None, texts: Sequence[str]
) -> Iterator[Query]:
    """Yield a query for each text, working a batch at a time."""
    for block in _slices(len(texts), TEXTS_PER_ENCODING):
        keys = [normalise(text) for text in texts[block]]
        meanings = _meanings(index, encoder, texts[block], keys) if encoder else repeat(None)
        for batch in _slices(len(keys), batch_size(index)):
            for key, trigrams in zip(keys[batch], index.ngrams.cosines(keys[batch]), strict=True):
                yield Query(key, index.exact_names(key), trigrams, next(meanings))


def shortlist(index: TermIndex, queries: Iterable[Query], size: int) -> Integers:
    """Return, in the index's order, the terms that are nearest to the phrases on average."""
    totals = np.zeros(len(index.term_ids), np.float32)
    for query in queries:
        closeness = query.closeness()
        closeness[query.exact_names] += 1
        nearest = np.full_like(totals, -1)
        np.maximum.at(nearest, index.name_terms, closeness)
        totals += nearest
        if query.meaning:
            totals += DEFINITION_WEIGHT * query.meaning.definitions
    return np.sort(highest(totals, size))


def highest(scores: Floats, count: int) -> Integers:
    """Return the positions of the highest scores, best first. Ties go to the earlier position."""
    count = min(count, len(scores))
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def _meanings(
    index: TermIndex, encoder: Encoder, texts: Sequence[str], keys: Sequence[str]
) -> Iterator[Meaning]:
    known, encoded = index.vectors(encoder), encoder.encode(texts)
    encoded[[not key for key in keys]] = 0  # Mere punctuation means nothing.
    for batch in _slices(len(encoded), batch_size(index)):
        vectors = encoded[batch]
        yield from map(Meaning, vectors, vectors @ known.names.T, vectors @ known.definitions.T)


def _slices(total: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, total, size))
