"""Earlier decisions, found by the phrases that resemble them. They count without any training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.queries import Queries, closeness
from models_ml.alignment.retrieval import CELLS_PER_BATCH, Nominations, highest
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder
from models_ml.text.ngrams import NgramIndex, build_ngrams

MATCH, REJECTION, NO_TERM = range(3)
NEIGHBOURS = 24
# Below this closeness, two phrases say little about each other.
UNRELATED = 0.5
SAME = 0.995


class Neighbours(NamedTuple):
    """For each phrase, a row of the nearest verdicts."""

    entries: Integers
    closeness: Floats


def likeness(near: Floats) -> Floats:
    """From 0 for an unrelated phrase to 1 for the same, rising slowly at first."""
    squared: Floats = ((near - UNRELATED) / (1 - UNRELATED)).clip(0, 1) ** 2
    return squared


class Memory:
    """An entry is one verdict on one phrase. Terms outside the index are left out."""

    def __init__(
        self, index: TermIndex, encoder: Encoder | None, examples: Sequence[Example], at_level: bool
    ) -> None:
        self._hierarchy, self._at_level = index.hierarchy, at_level
        verdicts = [_verdicts(index, example) for example in examples]
        entries = [
            (text, (owner, *verdict))
            for owner, example in enumerate(examples)
            for verdict in verdicts[owner]
            for text in example.phrases
        ]
        self.texts = [text for text, _ in entries]
        facts = np.array([facts for _, facts in entries], np.int64).reshape(-1, 3)
        self._owners, self._kinds, self._terms = facts.T
        self._matches = [[term for kind, term in each if kind == MATCH] for each in verdicts]
        chosen = np.array([term for terms in self._matches for term in terms], np.int64)
        self._times_chosen = np.bincount(chosen, minlength=len(index.term_ids))
        self._known = Queries.of(self.texts, encoder)
        self._ngrams = NgramIndex(build_ngrams(self._known.keys), len(self.texts))

    def neighbours(self, queries: Queries, own: Integers) -> Neighbours:
        """`own` gives each phrase's example, which must not vouch for itself, or else -1."""
        shape = len(own), min(NEIGHBOURS, len(self.texts))
        found = Neighbours(np.empty(shape, np.int64), np.empty(shape, np.float32))
        for rows in slices(len(own), max(1, CELLS_PER_BATCH // len(self.texts))):
            keys, _, vectors = queries.part(rows)
            known = self._known.vectors
            meaning = None if vectors is None or known is None else vectors @ known.T
            near = closeness(self._ngrams.cosines(keys), meaning)
            near[own[rows, None] == self._owners] = 0
            found.entries[rows] = [highest(row, shape[1]) for row in near]
            found.closeness[rows] = np.take_along_axis(near, found.entries[rows], axis=1)
        return found

    def nominate(self, neighbours: Neighbours) -> Nominations:
        is_match = self._kinds[neighbours.entries] == MATCH
        leads = is_match * (neighbours.closeness - UNRELATED / 2).clip(0)
        return Nominations(self._terms[neighbours.entries].clip(0), leads)

    def compare(
        self, neighbours: Neighbours, terms: Integers, name_closeness: Floats
    ) -> tuple[dict[str, Floats], Integers]:
        """Return features of phrases by terms, and the matched entry that is nearest to each."""
        kinds = self._kinds[neighbours.entries][:, None]
        about = terms[:, :, None] == self._terms[neighbours.entries][:, None]
        matched = about & (kinds == MATCH)
        near = neighbours.closeness[:, None]
        like = likeness(near)
        if self._at_level:  # What was rejected stood for every term under it.
            for row, _, place in np.argwhere((kinds == REJECTION) & (like > 0)).tolist():
                rejected = self._terms[neighbours.entries[row, place]]
                lineages = map(self._hierarchy.lineage, terms[row].tolist())
                about[row, :, place] = [rejected in lineage for lineage in lineages]
        nearest = (matched * near).max(axis=2)
        no_term = ((kinds == NO_TERM) * like).max(axis=2)
        features = {
            "example_gain": (nearest - name_closeness).clip(0) * (nearest > 0),
            "example_like": (matched * like).max(axis=2),
            "example_share": (matched * like).sum(axis=2) / (like.sum(axis=2) + 0.1),
            "example_same": (nearest > SAME).astype(np.float32),
            "rejected": ((about & (kinds == REJECTION)) * like).max(axis=2),
            "no_term_like": np.broadcast_to(no_term, terms.shape),
        }
        return features, np.take_along_axis(neighbours.entries, matched.argmax(axis=2), axis=1)

    def times_chosen(self, terms: Integers, own: Integers) -> Floats:
        """Count, for each group's terms, the other groups that were matched to them."""
        counts = self._times_chosen[terms].astype(np.float32)
        for row in np.flatnonzero(own >= 0).tolist():
            for term in self._matches[own[row]]:
                counts[row] -= terms[row] == term
        return counts


def _verdicts(index: TermIndex, example: Example) -> list[tuple[int, int]]:
    verdicts = [(MATCH, term) for term in index.find(example.matches)]
    verdicts += [(REJECTION, term) for term in index.find(example.rejections)]
    return verdicts + [(NO_TERM, -1)] * example.no_term
