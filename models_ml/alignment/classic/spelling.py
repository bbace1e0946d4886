"""TF-IDF vectors in which a word also matches those within two edits of it."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

MAX_EDITS = 2


class FuzzyWords:
    def __init__(self, keys: Sequence[str]) -> None:
        # scikit-learn refuses an empty vocabulary, so an empty name counts as an empty word.
        model = TfidfVectorizer(analyzer=lambda key: key.split(" "), dtype=np.float32)
        self.instances = sparse.csr_array(model.fit_transform(keys))
        self._words: list[str] = model.get_feature_names_out().tolist()
        self._rarities = model.idf_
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
        near = extract(
            word, self._words, scorer=Levenshtein.distance, score_cutoff=MAX_EDITS, limit=None
        )
        closeness = {}
        for other, edits, column in sorted(near, key=lambda found: found[2]):
            if edits < (shorter := min(len(word), len(other))):
                closeness[column] = 1 - edits / shorter  # As in Lucene's fuzzy query.
        if not closeness:
            return {}
        # A rare misspelling must not outweigh the word itself.
        most = self._rarities[max(closeness, key=closeness.__getitem__)]
        return {c: share * min(most, self._rarities[c]) for c, share in closeness.items()}
