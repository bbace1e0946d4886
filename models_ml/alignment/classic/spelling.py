"""TF-IDF vectors in which a word also matches those within two edits of it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

MAX_EDITS = 2
BINS = 32


class FuzzyWords:
    def __init__(self, keys: Sequence[str]) -> None:
        # scikit-learn refuses an empty vocabulary, so an empty name counts as an empty word.
        model = TfidfVectorizer(analyzer=lambda key: key.split(" "), dtype=np.float32)
        self.instances = sparse.csr_array(model.fit_transform(keys))
        self._words: list[str] = model.get_feature_names_out().tolist()
        self._rarities = model.idf_
        self._letters = np.array([_letter_counts(word) for word in self._words], np.int16)
        self._variants: dict[str, dict[int, float]] = {}

    def queries(self, keys: Sequence[str]) -> sparse.csr_array:
        """Return a row of length 1 for each normalised text; 0 if no word comes near."""
        rows = sparse.lil_array((len(keys), len(self._words)), dtype=np.float32)
        for row, key in enumerate(keys):
            for word in key.split():
                if word not in self._variants:
                    self._variants[word] = self._weigh_variants(word)
                for column, weight in self._variants[word].items():
                    rows[row, column] += weight
        return sparse.csr_array(normalize(rows.tocsr()))

    def _weigh_variants(self, word: str) -> dict[int, float]:
        # An edit changes at most two counts, which rules out most words at little cost.
        gaps = np.abs(self._letters - np.array(_letter_counts(word), np.int16)).sum(axis=1)
        closeness = {}
        for column in np.flatnonzero(gaps <= 2 * MAX_EDITS).tolist():
            other = self._words[column]
            shorter = min(len(word), len(other))
            if (edits := _edit_distance(word, other)) <= min(MAX_EDITS, shorter - 1):
                closeness[column] = 1 - edits / shorter  # As in Lucene's fuzzy query.
        if not closeness:
            return {}
        # A rare misspelling must not outweigh the word itself.
        most = self._rarities[max(closeness, key=closeness.__getitem__)]
        return {c: share * min(most, self._rarities[c]) for c, share in closeness.items()}


def _letter_counts(word: str) -> list[int]:
    counts = [0] * BINS
    for letter in word:
        counts[ord(letter) % BINS] += 1
    return counts


def _edit_distance(one: str, other: str) -> int:
    """Levenshtein's distance, exact up to MAX_EDITS."""
    costs = list(range(len(other) + 1))
    for done, letter in enumerate(one, 1):
        above, costs = costs, [done]
        for place, rival in enumerate(other):
            costs.append(min(above[place] + (letter != rival), above[place + 1] + 1, costs[-1] + 1))
        if min(costs) > MAX_EDITS:
            break
    return costs[-1]
