"""Find terms by a text that may still be half typed."""

from typing import NamedTuple

import numpy as np

from models_ml.alignment.index import TermIndex
from models_ml.alignment.queries import Queries, closeness
from models_ml.alignment.retrieval import highest
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder

# Below this, a name shares too little with the text to be worth showing.
MIN_CLOSENESS = 0.25


class Found(NamedTuple):
    term_id: str
    matched_text: str


def search(index: TermIndex, encoder: Encoder | None, text: str, limit: int = 20) -> list[Found]:
    """List exact names, then those that complete every typed word, then those that are near."""
    keys, _, vectors = Queries.of([text], encoder)
    if not keys[0] or limit < 1:
        return []
    meaning = None
    if encoder and vectors is not None:
        meaning = index.vectors(encoder).names @ vectors[0]
    scores = closeness(index.ngrams.cosines(keys)[0], meaning) + 2 * _completions(index, keys[0])
    scores[index.exact_names(keys[0])] += 2
    by_term = np.maximum.reduceat(scores, index.name_starts[:-1])
    found = []
    for term in highest(by_term, limit):
        if by_term[term] >= MIN_CLOSENESS:
            first, end = index.name_starts[term : term + 2]
            name = first + scores[first:end].argmax()
            found.append(Found(index.term_ids[term], index.name_texts[name]))
    return found


def _completions(index: TermIndex, key: str) -> Floats:
    """Return 1 for each name in which every word of `key` starts some word, else 0."""
    complete = np.ones(len(index.name_keys), np.float32)
    for prefix in set(key.split()):
        holders = np.zeros_like(complete)
        holders[index.words.with_prefix(prefix)] = 1
        complete *= holders
    return complete
