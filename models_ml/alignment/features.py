"""Named measures of how well a phrase fits each term of a shortlist."""

from typing import NamedTuple

import numpy as np

from models_ml.alignment.index import SCOPES, TermIndex, Vectors
from models_ml.alignment.retrieval import Query
from models_ml.storage import Floats, Integers
from models_ml.text.clashes import find_clashes
from ontologies.terms import Scope

CLOSEST_SCOPE = SCOPES.index(Scope.EXACT)


class Comparison(NamedTuple):
    """One phrase against a shortlist. Everything has an entry for each term."""

    features: dict[str, Floats]
    names: Integers  # The term's name that is nearest to the phrase.
    clashes: list[tuple[str, ...]]


class Shortlist:
    def __init__(self, index: TermIndex, vectors: Vectors | None, terms: Integers) -> None:
        self._index, self._vectors, self.terms = index, vectors, terms
        firsts = index.name_starts[terms]
        counts = index.name_starts[terms + 1] - firsts
        self._starts = np.cumsum(counts) - counts
        self._owners = np.repeat(np.arange(len(terms)), counts)
        self._names = np.repeat(firsts - self._starts, counts) + np.arange(len(self._owners))

    def compare(self, query: Query) -> Comparison:
        closeness = query.closeness(self._names)
        for name in query.exact_names:
            closeness[self._names == name] += 1
        names = self._names[np.lexsort((-closeness, self._owners))[self._starts]]
        keys = [self._index.name_keys[name] for name in names.tolist()]
        clashes = [find_clashes(query.key, key) for key in keys]
        exact = np.array([bool(key) and key == query.key for key in keys], np.float32)
        features = {
            "exact": exact,
            "exact_label": exact * (self._index.name_scopes[names] == 0),
            "loose_synonym": (self._index.name_scopes[names] > CLOSEST_SCOPE).astype(np.float32),
            "name_trigrams": self._best(query.ngrams),
            "mean_trigrams": np.add.reduceat(query.ngrams[self._names], self._starts)
            / np.bincount(self._owners),
            "clash": np.array([bool(found) for found in clashes], np.float32),
        }
        if self._vectors and query.vector is not None:
            features |= {
                "name_meaning": self._best(query.meanings),
                "centre_meaning": self._vectors.centres[self.terms] @ query.vector,
                "definition_meaning": self._vectors.definitions[self.terms] @ query.vector,
            }
        return Comparison(features, names, clashes)

    def _best(self, cosines: Floats) -> Floats:
        return np.maximum.reduceat(cosines[self._names], self._starts)
