"""Compare phrases with every name, and keep the few terms that are worth a closer look."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.alignment.index import TermIndex, Vectors
from models_ml.alignment.queries import NGRAM_SHARE, Queries
from models_ml.ragged import Runs, slices
from models_ml.storage import Floats, Integers

# Bounds the matrix of phrases by names, whatever the ontology's size.
CELLS_PER_BATCH = 5_000_000
# A quick match by spelling or meaning never scores this far above or below another.
OUT_OF_REACH = 4
SPELLED_OUT = 0.5


class Nominations(NamedTuple):
    """Terms that phrases put forward. Each has a row, and says by how much they stand out."""

    terms: Integers
    leads: Floats


def nominate(
    index: TermIndex,
    vectors: Vectors | None,
    queries: Queries,
    count: int,
    allowed: NDArray[np.bool] | None = None,
) -> Nominations:
    """Return each phrase's nearest terms, taking the allowed ones first."""
    terms = np.empty((len(queries.keys), count), np.int64)
    leads = np.empty(terms.shape, np.float32)
    handicaps = None if allowed is None else np.float32(OUT_OF_REACH) * ~allowed[index.name_terms]
    for rows in slices(len(terms), max(1, CELLS_PER_BATCH // len(index.name_keys))):
        scores = _name_scores(index, vectors, queries.part(rows))
        if handicaps is not None:
            scores -= handicaps
        for row, by_name in enumerate(scores, rows.start):
            terms[row], leads[row] = _nearest_terms(index, by_name, count)
    return Nominations(terms, leads)


def shortlists(nominations: list[Nominations], groups: Runs, size: int) -> Integers:
    """Return a row for each group: the terms with most support from its phrases, in order of id."""
    terms, leads = (np.hstack(arrays) for arrays in zip(*nominations, strict=True))
    width = int(terms.max()) + 1
    pairs, places = np.unique(groups.owners[:, None] * width + terms, return_inverse=True)
    support = np.bincount(places.ravel(), leads.ravel())
    order = np.lexsort((-support, pairs // width))
    firsts = np.searchsorted(pairs, np.arange(len(groups.sizes)) * width)
    return np.sort(pairs[order[firsts[:, None] + np.arange(size)]] % width, axis=1)


def highest(scores: Floats, count: int) -> Integers:
    """Return the positions of the highest scores, best first. Ties go to the earlier position."""
    count = min(count, len(scores))
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def _name_scores(index: TermIndex, vectors: Vectors | None, queries: Queries) -> Floats:
    if vectors is None or queries.vectors is None:
        scores = index.ngrams.cosines(queries.keys)
    else:
        scores = queries.vectors @ vectors.blended.T
        index.ngrams.add_cosines(queries.keys, scores, NGRAM_SHARE)
    for row, key in enumerate(queries.keys):
        scores[row, index.exact_names(key)] += 1
        if initials := queries.initials[row]:
            scores[row, index.initials.holding(initials)] += SPELLED_OUT
    return scores


def _nearest_terms(index: TermIndex, by_name: Floats, count: int) -> tuple[Integers, Floats]:
    # Enough labels reach this score, so no name below it matters. Most names are.
    floor = np.partition(by_name.take(index.name_starts[:-1]), -count)[-count]
    names = np.flatnonzero(by_name >= floor)
    terms = index.name_terms[names]
    firsts = np.flatnonzero(np.concatenate(([True], terms[1:] != terms[:-1])))
    scores = np.maximum.reduceat(by_name[names], firsts)
    best = highest(scores, count)
    return terms[firsts[best]], scores[best] - scores[best[-1]]
