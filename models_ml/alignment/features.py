"""Named measures of how well each phrase fits each term of its shortlist."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.alignment.index import LABEL, TermIndex, Vectors
from models_ml.alignment.queries import Queries, closeness
from models_ml.ragged import gather, slices
from models_ml.storage import Arrays, Floats, Integers
from models_ml.text.clashes import CLASHES, find_clashes, sketch

WHOLE = 0.9999  # A share of 1, after rounding errors.
LEAST_CLASH = 0.25
PAIRS_PER_BATCH = 2500  # Their names' trigrams then stay in the processor's cache.


class Comparison(NamedTuple):
    """Every array has a row for each phrase and a column for each term."""

    features: dict[str, Floats]
    names: Integers  # The term's name that is nearest to the phrase.
    clashes: Integers  # With that name: a bit for each of CLASHES.


def compare(
    index: TermIndex, vectors: Vectors | None, queries: Queries, terms: Integers
) -> Comparison:
    batches = slices(len(terms), max(1, PAIRS_PER_BATCH // terms.shape[1]))
    parts = [_measure(index, vectors, queries.part(rows), terms[rows]) for rows in batches]
    whole = {key: np.concatenate([p[key] for p in parts]).reshape(terms.shape) for key in parts[0]}
    names, clashes = whole.pop("names"), whole.pop("clashes")
    return Comparison({key: v.astype(np.float32) for key, v in whole.items()}, names, clashes)


def _measure(
    index: TermIndex, vectors: Vectors | None, queries: Queries, terms: Integers
) -> Arrays:
    """Measure each phrase against each name of its terms, then keep one value for each term."""
    names, pairs = gather(index.name_starts, terms.ravel())
    phrases = pairs.owners // terms.shape[1]
    trigrams = index.ngrams.pair_cosines(queries.keys, phrases, names)
    of_phrase, of_name = index.stems.coverage(queries.keys, phrases, names)
    by_phrase = np.split(names, pairs.firsts[terms.shape[1] :: terms.shape[1]])
    exact = np.concatenate(list(map(_among, by_phrase, map(index.exact_names, queries.keys))))
    spelled = map(index.initials.holding, queries.initials)
    spells_out = np.concatenate(list(map(_among, by_phrase, spelled)))
    measures, meaning = {}, None
    if vectors is not None and queries.vectors is not None:
        meaning = _cosines(vectors.names, by_phrase, queries.vectors)
        parents = index.hierarchy.first_parents[terms]
        measures = {
            "name_meaning": pairs.best(meaning),
            "centre_meaning": _cosines(vectors.centres, list(terms), queries.vectors),
            "definition_meaning": _cosines(vectors.definitions, list(terms), queries.vectors),
            "parent_meaning": _cosines(vectors.centres, list(parents), queries.vectors),
        }
    near = closeness(trigrams, meaning)
    nearest = pairs.where_best(near + exact)
    clashes, same_numbers = _contradictions(index, queries, phrases[nearest], names[nearest])
    return measures | {
        "names": names[nearest],
        "closeness": near[nearest],
        "exact": exact[nearest],
        "exact_label": exact[nearest] & (index.name_scopes[names[nearest]] == LABEL),
        # It says most where the texts have least else in common.
        "spells_out": pairs.best(spells_out) * (1 - pairs.best(trigrams)),
        "name_trigrams": pairs.best(trigrams),
        "mean_trigrams": pairs.mean(trigrams),
        "name_covered": pairs.best(of_name),
        "phrase_covered": pairs.best(of_phrase),
        "same_words": pairs.best(np.minimum(of_name, of_phrase) > WHOLE),
        "same_numbers": same_numbers,
        "clashes": clashes,
        # The more wording two texts share, the surer it is that they speak of the same thing.
        "clash": (clashes > 0) * (LEAST_CLASH + trigrams[nearest]),
    }


def _contradictions(
    index: TermIndex, queries: Queries, phrases: Integers, names: Integers
) -> tuple[Integers, NDArray[np.bool]]:
    """Return each pair's clashes, and whether it has the same numbers."""
    says, contradicts, numbers = np.array([sketch(key) for key in queries.keys])[phrases].T
    name_says, name_contradicts, name_numbers = index.name_sketches[names].T
    clashes = np.zeros(len(names), np.uint8)
    for pair in np.flatnonzero(says & name_contradicts | contradicts & name_says).tolist():
        for clash in find_clashes(queries.keys[phrases[pair]], index.name_keys[names[pair]]):
            clashes[pair] |= 1 << CLASHES.index(clash)
    return clashes, (numbers != 0) & (numbers == name_numbers)


def _cosines(known: Floats, rows_by_phrase: list[Integers], vectors: Floats) -> Floats:
    pairs = zip(rows_by_phrase, vectors, strict=True)
    return np.concatenate([known.take(rows, axis=0) @ vector for rows, vector in pairs])


def _among(names: Integers, rising: Integers) -> NDArray[np.bool]:
    """Do what `np.isin` does, without its cost for each call."""
    return rising.searchsorted(names, "left") < rising.searchsorted(names, "right")
