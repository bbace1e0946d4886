"""Rank a corpus's phrases by whether they are of the same kind as some examples.

Contexts and meaning teach each other. The examples' contexts point to more phrases; the meaning
that those share points to more again, and so on for a few rounds.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.extraction.candidates import Candidates
from models_ml.extraction.contexts import Contexts
from models_ml.odds import sigmoid, weigh
from models_ml.storage import Floats

BELIEVED = (4, 12)  # In each round, so many of the best for each example count as examples too.
MOST_BELIEVED = 300
DOUBT = 2.5  # With so many examples, it is even whether the kind has been understood.
NEAREST_EXAMPLES = 3
RIDGE = 10
FORM = {"whole": 0.15, "count": 0.55, "joined": -1.2, "longer": -1.5, "unwanted": -1}
FIRST = FORM | {"near": 1, "context": 0.5, "whole": 0.4, "count": 0.3}
LATER = FORM | {"near": 0.7, "context": 0.8, "kind": 0.6}
UNSEEDED = FORM | {"special": 1, "whole": 0.3, "count": 1}
EVEN_ODDS, STEEPNESS = 1.7, 1.1
ALIKE = 0.5  # A cosine above which a crossed phrase speaks against another.


class Examples(NamedTuple):
    """Phrases with their vectors. They need not occur in the corpus."""

    texts: Sequence[str]
    vectors: Floats


class Finder:
    """Takes at least one candidate, with unit vectors, and the mean of everyday words' vectors."""

    def __init__(self, candidates: Candidates, vectors: Floats, everyday: Floats) -> None:
        self._found, self._vectors, self._everyday = candidates, vectors, everyday
        self._words = np.array([_length(text) for text in candidates.texts], np.float32)
        self._contexts = Contexts(candidates.contexts)
        counts = candidates.counts.astype(np.float32)
        self._form = {
            "whole": _standard((candidates.whole * counts + 0.3) / (counts + 1)),
            # In a large corpus every candidate is common.
            "count": np.log(counts / np.median(counts)).clip(-2, 3),
            "joined": candidates.joined,
        }
        self._centred = vectors - vectors.mean(axis=0)
        self._trust = np.sqrt(self._contexts.mentions).clip(max=4).astype(np.float32)
        self._spread = (self._centred.T * self._trust) @ self._centred
        self._spread += RIDGE * np.eye(len(self._spread), dtype=np.float32)

    def rank(self, wanted: Examples, unwanted: Examples) -> Floats:
        """Return each candidate's probability."""
        return self._like(wanted, unwanted) if wanted.texts else self._characteristic(unwanted)

    def _like(self, wanted: Examples, unwanted: Examples) -> Floats:
        ticked, crossed = self._found.find(wanted.texts), self._found.find(unwanted.texts)
        cosines = np.sort(self._vectors @ wanted.vectors.T, axis=1)[:, -NEAREST_EXAMPLES:]
        belief = np.zeros(len(cosines), np.float32)
        belief[ticked] = 1
        features = self._form | {
            "near": _standard(cosines.mean(axis=1)),
            "longer": (self._words - max(map(_length, wanted.texts))).clip(0, 2),
            "unwanted": self._against(unwanted, cosines[:, -1]),
            "context": _standard(self._contexts.fit(belief)),
        }
        score = weigh(features, FIRST)
        for believed in BELIEVED:
            score[crossed] = -9
            edge = np.sort(score)[
                -min(believed * len(wanted.texts), MOST_BELIEVED, len(score) // 8 + 1)
            ]
            belief = sigmoid(2 * (score - edge))
            belief[ticked] = 1
            context = self._contexts.fit(belief)
            taught = _standard(context)
            taught[crossed] = -5
            direction = np.linalg.solve(self._spread, self._centred.T @ (self._trust * taught))
            features |= {
                "context": _standard(context),
                "kind": _standard(self._centred @ direction),
            }
            score = weigh(features, LATER)
        understood = len(wanted.texts) / (len(wanted.texts) + DOUBT)
        return understood * sigmoid(STEEPNESS * (score - EVEN_ODDS))

    def _characteristic(self, unwanted: Examples) -> Floats:
        """Prefer short, whole and common phrases that are far from everyday words."""
        features = self._form | {
            "special": -_standard(self._vectors @ self._everyday),
            "longer": (self._words - 3).clip(0),
            "unwanted": self._against(unwanted, np.zeros_like(self._words)),
        }
        return sigmoid(STEEPNESS * (weigh(features, UNSEEDED) - 3 * EVEN_ODDS))

    def _against(self, unwanted: Examples, nearest_wanted: Floats) -> Floats:
        nearest = (self._vectors @ unwanted.vectors.T).max(axis=1, initial=0)
        return np.asarray(10 * (nearest - np.maximum(nearest_wanted, ALIKE)).clip(0))


def _standard(values: NDArray[np.floating[Any]]) -> Floats:
    """Long tails are drawn in, or a narrow kind of phrase would seem certain."""
    return np.asarray(3.5 * np.tanh((values - values.mean()) / (values.std() + 1e-6) / 3.5), "f")


def _length(text: str) -> int:
    return len(text.split())
