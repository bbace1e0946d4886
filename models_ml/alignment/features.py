"""Named measures of how well a phrase fits each term of a shortlist."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.alignment.index import LABEL, TermIndex, Vectors
from models_ml.alignment.retrieval import Meaning, Query
from models_ml.storage import Arrays, Floats, Integers
from models_ml.text.clashes import find_clashes, numbers_in
from models_ml.text.stems import rarity, stems

WHOLE = 0.9999  # A share of 1, after rounding errors.


class Comparison(NamedTuple):
    """One phrase against a shortlist. Everything has an entry for each term."""

    features: dict[str, Floats]
    names: Integers  # The term's name that is nearest to the phrase.
    clashes: list[tuple[str, ...]]  # With that name.


class Shortlist:
    def __init__(self, index: TermIndex, vectors: Vectors | None, terms: Integers) -> None:
        self._index, self._vectors, self._terms = index, vectors, terms
        firsts = index.name_starts[terms]
        self._counts = index.name_starts[terms + 1] - firsts
        # All the terms' names in one row, where each term's run starts, and whose each name is.
        self._starts = np.cumsum(self._counts) - self._counts
        self._owners = np.repeat(np.arange(len(terms)), self._counts)
        self._names = (firsts - self._starts)[self._owners] + np.arange(len(self._owners))

    def compare(self, query: Query) -> Comparison:
        closeness = query.closeness(self._names) + _among(self._names, query.exact_names)
        names = self._names[np.lexsort((-closeness, self._owners))[self._starts]]
        keys = [self._index.name_keys[name] for name in names.tolist()]
        clashes = [find_clashes(query.key, key) for key in keys]
        exact, numbers = _among(names, query.exact_names), numbers_in(query.key)
        trigrams = query.trigrams[self._names]
        measures = {
            "exact": exact,
            "exact_label": exact & (self._index.name_scopes[names] == LABEL),
            "name_trigrams": self._best(trigrams),
            "mean_trigrams": np.add.reduceat(trigrams, self._starts) / self._counts,
            "same_numbers": [bool(numbers) and numbers == numbers_in(key) for key in keys],
            "clash": [bool(found) for found in clashes],
            **self._word_features(query.key),
            **self._meaning_features(query.meaning),
        }
        features = {name: np.asarray(values, np.float32) for name, values in measures.items()}
        return Comparison(features, names, clashes)

    def _word_features(self, key: str) -> Arrays:
        """Measure the share of each side's words that the other has. Rare words weigh more."""
        index = self._index
        holders = [index.stems.holding(stem) for stem in stems(key) or [""]]
        weights = np.array([[rarity(len(names), len(index.name_keys))] for names in holders])
        shared = weights * [_among(self._names, names) for names in holders]
        of_name = shared.sum(axis=0) / index.name_weights[self._names]
        of_phrase = shared / weights.sum()
        return {
            "name_covered": self._best(of_name),
            "phrase_covered": self._best(of_phrase).sum(axis=0),
            "same_words": self._best(np.minimum(of_name, of_phrase.sum(axis=0)) > WHOLE),
        }

    def _meaning_features(self, meaning: Meaning | None) -> Arrays:
        if meaning is None or self._vectors is None:
            return {}
        return {
            "name_meaning": self._best(meaning.names[self._names]),
            "centre_meaning": self._vectors.centres[self._terms] @ meaning.vector,
            "definition_meaning": meaning.definitions[self._terms],
        }

    def _best(self, by_name: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(by_name, self._starts, axis=-1)


def _among(names: Integers, rising: Integers) -> NDArray[np.bool]:
    """Do what `np.isin` does, without its cost for each call."""
    return rising.searchsorted(names, "left") < rising.searchsorted(names, "right")
