"""The paper's concept graph: which concepts occur together, and which of those pairs matter."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from models_ml.progress import Progress, ignore_progress
from models_ml.relations.betweenness import edge_betweenness
from models_ml.relations.occurrences import Occurrences
from models_ml.relations.values import Concept, Sighting

ENOUGH_KNOWN = 5  # With fewer known pairs in the graph, their betweenness says too little.
KNOWN_LOST = 0.1  # The share of known pairs that may fall below the threshold.
# Pairs kept for each concept in the graph: without enough known pairs, and at most.
USUAL_PAIRS, MOST_PAIRS = 4, 8
STEPS = 1000  # Of progress, for each half of the work.


class Link(NamedTuple):
    count: int  # type: ignore[assignment]
    pmi: float  # Never below 0.
    betweenness: float  # 0 without a positive PMI, and 1 for a concept's only edge.


class ConceptGraph:
    """Pairs are unordered. Where they are listed, the lower number comes first."""

    def __init__(self, occurrences: Occurrences, progress: Progress = ignore_progress) -> None:
        self._occurrences = occurrences
        self._size = size = len(occurrences.counts)
        table = sparse.csr_array((size, size), dtype=np.int32)
        for ends in occurrences.close_pairs():
            progress(0, 1)
            table += sparse.csr_array((np.ones(ends.shape[1], np.int32), tuple(ends)), table.shape)
        table.sum_duplicates()
        cells = table.tocoo()
        self._ends, self._counts = np.stack(cells.coords, axis=1), cells.data
        self._keys = self._ends @ np.array([size, 1], np.int64)
        by_chance = occurrences.counts[self._ends].prod(axis=1) / max(occurrences.words, 1)
        self._pmi = np.log(self._counts / by_chance).clip(0).astype(np.float32)
        self._betweenness = np.zeros_like(self._pmi)
        edges = self._pmi > 1e-6
        self._betweenness[edges] = edge_betweenness(self._ends[edges], self._pmi[edges], progress)

    def __len__(self) -> int:
        """Count the pairs that occur together at all."""
        return len(self._keys)

    def link(self, one: int, other: int) -> Link | None:
        """Return None if the two never occur together."""
        key = min(one, other) * self._size + max(one, other)
        at = int(self._keys.searchsorted(key))
        if at == len(self) or self._keys[at] != key:
            return None
        return Link(int(self._counts[at]), float(self._pmi[at]), float(self._betweenness[at]))

    def sightings(self, head: int, tail: int, most: int = 3) -> list[Sighting]:
        """Return distinct texts: first those with both in one sentence, and the closest."""
        return self._occurrences.sightings(head, tail, most) if self.link(head, tail) else []

    def threshold(self, known_pairs: Iterable[tuple[int, int]] = ()) -> float:
        """Learn the betweenness that most pairs reach which are known to be related."""
        links = (self.link(*pair) for pair in {(min(pair), max(pair)) for pair in known_pairs})
        known = [link.betweenness for link in links if link and link.betweenness]
        if len(known) >= ENOUGH_KNOWN:
            return float(np.quantile(known, KNOWN_LOST, method="lower"))
        usual = np.sort(self._betweenness)[::-1][: self._allowance(USUAL_PAIRS)]
        return float(usual[-1]) if len(usual) else 0

    def kept(self, known_pairs: Iterable[tuple[int, int]] = ()) -> list[tuple[int, int]]:
        """Return the pairs that reach the threshold, the highest betweenness first."""
        passes = (self._betweenness >= self.threshold(known_pairs)) & (self._betweenness > 0)
        edges = np.flatnonzero(passes)
        best = edges[np.argsort(-self._betweenness[edges], kind="stable")]
        return [(a, b) for a, b in self._ends[best[: self._allowance(MOST_PAIRS)]].tolist()]

    def _allowance(self, pairs_a_concept: int) -> int:
        return pairs_a_concept * int(np.count_nonzero(np.bincount(self._ends.ravel())))


def corpus_graph(
    concepts: Sequence[Concept], passages: Sequence[str], progress: Progress = ignore_progress
) -> ConceptGraph:
    def half(which: int) -> Progress:
        return lambda done, total: progress(which * STEPS + STEPS * done // total, 2 * STEPS)

    return ConceptGraph(Occurrences(concepts, passages, half(0)), half(1))
