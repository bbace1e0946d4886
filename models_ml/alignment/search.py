"""Find terms by a text that may still be half typed."""

import numpy as np

from models_ml.alignment.index import TermIndex
from models_ml.alignment.retrieval import Query, highest
from models_ml.storage import Floats, Integers

# Below this, a name shares too little with the text to be worth showing.
MIN_CLOSENESS = 0.25


def find_names(index: TermIndex, query: Query, limit: int) -> Integers:
    """Return a name for each of the best terms: exact, then completing every word, then near."""
    scores = query.closeness() + 2 * _completions(index, query.key)
    scores[query.exact_names] += 2
    by_term = np.maximum.reduceat(scores, index.name_starts[:-1])
    terms = [term for term in highest(by_term, limit) if by_term[term] >= MIN_CLOSENESS]
    spans = [index.name_starts[term : term + 2] for term in terms]
    return np.array([first + scores[first:end].argmax() for first, end in spans], np.int64)


def _completions(index: TermIndex, key: str) -> Floats:
    """Return 1 for each name in which every word of `key` starts some word, else 0."""
    complete = np.ones(len(index.name_keys), np.float32)
    for prefix in set(key.split()):
        holders = np.zeros_like(complete)
        holders[index.words.with_prefix(prefix)] = 1
        complete *= holders
    return complete
