"""Estimate how much of a project an ontology has terms for, without encoding all its names."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from models_ml.alignment.branches import Branch, best_branches
from models_ml.alignment.index import TermIndex
from models_ml.alignment.queries import Queries, closeness
from models_ml.alignment.retrieval import CELLS_PER_BATCH, highest
from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

# Raise this when the same sample would give other figures.
METHOD = 1
SAMPLED_GROUPS = 250
PHRASES_PER_GROUP = 3
NAMES_PER_PHRASE = 5
FEW_NAMES = 1000  # Encoding these costs no more than encoding what a sample retrieves.
USUAL_NAMES = 10_000
# A term this little behind a group's nearest serves its branch as well.
CLOSE_SECOND = 0.1
EXAMPLES = 4


class Sampled(NamedTuple):
    phrases: Sequence[str]  # The most mentioned first.
    weight: float


class Coverage(TypedDict):
    share: float
    fits: list[tuple[str, str]]  # A phrase, and its term's label.
    misfits: list[str]
    branches: list[Branch]


class Curve(NamedTuple):
    """From the closeness of a group's nearest name to the chance that it has a term."""

    even: float  # The closeness that gives even odds, among USUAL_NAMES.
    steepness: float
    # Among more names, some come nearer by luck. Each tenfold moves `even` by this much.
    luck: float

    def chances(self, near: Floats, names: int) -> Floats:
        even = self.even + self.luck * np.log10(max(names, FEW_NAMES) / USUAL_NAMES)
        return np.asarray(1 / (1 + np.exp(self.steepness * (even - near))), np.float32)


BY_MEANING = Curve(even=0.68, steepness=20, luck=0.04)
BY_SPELLING = Curve(even=0.64, steepness=20, luck=0.05)


def draw(mentions: Sequence[int], size: int = SAMPLED_GROUPS) -> dict[int, float]:
    """Return the places of a sample of groups, and the weight that each has in it.

    A group weighs the logarithm of its mentions, so that a few common ones do not decide alone.
    """
    weights = 1 + np.log(np.maximum(np.array(mentions, np.float64), 1))
    if len(weights) <= size:
        return dict(enumerate(weights.tolist()))
    ends = np.cumsum(weights)
    drawn = np.searchsorted(ends, (np.arange(size) + 0.5) * ends[-1] / size)
    places, times = np.unique(drawn, return_counts=True)
    return dict(zip(places.tolist(), map(float, times), strict=True))


def coverage(
    index: TermIndex,
    encoder: Encoder | None,
    sample: Sequence[Sampled],
    progress: Progress = ignore_progress,
) -> Coverage:
    """Go by spelling without an encoder. The sample, and each of its groups, must have phrases."""
    texts = [text for group in sample for text in group.phrases]
    names, near = _compare(index, encoder, texts, progress)
    curve = BY_MEANING if encoder else BY_SPELLING
    supports, pairs, first = [], [], 0
    for group in sample:
        rows = near[first : first + len(group.phrases)]
        by_name = rows.max(axis=0)
        close = np.flatnonzero(by_name >= by_name.max() - CLOSE_SECOND)
        support: dict[int, float] = defaultdict(float)
        chances = curve.chances(by_name[close], len(index.name_keys))
        for term, chance in zip(index.name_terms[names[close]].tolist(), chances, strict=True):
            support[term] = max(support[term], float(chance))
        supports.append(support)
        best = int(by_name.argmax())
        label = index.label(int(index.name_terms[names[best]]))
        pairs.append((group.phrases[int(rows[:, best].argmax())], label))
        first += len(group.phrases)
    weights = np.array([group.weight for group in sample])
    weights /= weights.sum()
    covered = np.array([max(support.values()) for support in supports])
    return Coverage(
        share=float(weights @ covered),
        fits=[pairs[place] for place in _telling(covered, weights)],
        misfits=[sample[place].phrases[0] for place in _telling(1 - covered, weights)],
        branches=best_branches(index, supports, weights),
    )


def _compare(
    index: TermIndex, encoder: Encoder | None, texts: Sequence[str], progress: Progress
) -> tuple[Integers, Floats]:
    """Return the names that any phrase retrieves, and how near every phrase is to each.

    A phrase thus also meets the names that other phrases found, which it may not resemble.
    """
    queries = Queries.of(texts, encoder)
    batches = list(slices(len(texts), max(1, CELLS_PER_BATCH // len(index.name_keys))))
    names = np.arange(len(index.name_keys))
    if len(names) > FEW_NAMES:
        rows = (row for batch in batches for row in index.ngrams.cosines(queries.keys[batch]))
        names = np.unique([highest(row, NAMES_PER_PHRASE) for row in rows])
    trigrams = np.vstack([index.ngrams.cosines(queries.keys[batch])[:, names] for batch in batches])
    meaning = None
    if encoder and queries.vectors is not None:
        vectors = encoder.encode([index.name_texts[name] for name in names], progress)
        meaning = queries.vectors @ vectors.T
    return names, closeness(trigrams, meaning)


def _telling(chances: Floats, weights: Floats) -> list[int]:
    """Return a few groups for which it is likely: sure ones first, then the weightiest."""
    likely = np.flatnonzero(chances > 0.5).tolist()
    return sorted(likely, key=lambda place: (chances[place] < 0.9, -weights[place]))[:EXAMPLES]
