"""Join the comparisons of a group's phrases into candidates with their evidence."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from models_ml.alignment.blend import Blend
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.features import Comparison
from models_ml.alignment.index import SCOPES, TermIndex


class Vote:
    """Terms are known here by their place in the shortlist."""

    def __init__(self, index: TermIndex, blend: Blend, comparisons: Sequence[Comparison]) -> None:
        self._index, self._comparisons = index, comparisons
        scores = np.array([blend.score(each.features) for each in comparisons])
        exact = np.array([each.features["exact"] for each in comparisons]) > 0
        probabilities = blend.probabilities(scores)
        self.order: list[int] = np.argsort(-probabilities, kind="stable").tolist()
        self._confidences: list[float] = probabilities.tolist()
        self._exact: list[bool] = exact.max(axis=0).tolist()
        # The phrase that shows each term best: one that names it, else the closest.
        self._witnesses: list[int] = np.lexsort((scores, exact), axis=0)[-1].tolist()
        self._voters = defaultdict(list)
        for phrase, place in enumerate(scores.argmax(axis=1).tolist()):
            self._voters[place].append(phrase)

    def candidate(self, place: int, name: int | None = None) -> Candidate:
        """Describe a term, showing `name` or else the one that matched best."""
        index = self._index
        if name is None:
            name = int(self._comparisons[self._witnesses[place]].names[place])
        term = int(index.name_terms[name])
        clashes = (clash for each in self._comparisons for clash in each.clashes[place])
        return Candidate(
            term_id=index.term_ids[term],
            label=index.label(term),
            confidence=self._confidences[place],
            matched_text=index.name_texts[name],
            matched_scope=SCOPES[index.name_scopes[name]],
            exact=self._exact[place],
            voters=tuple(self._voters[place]),
            clashes=tuple(dict.fromkeys(clashes)),
            ambiguous=self._exact[place] and len(index.exact_names(index.name_keys[name])) > 1,
        )
