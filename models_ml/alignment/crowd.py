"""What a project's groups say about each other.

In a list of loose phrases, many mean the same, so a term that others claim is more likely. In a
vocabulary, each entry means something else, so such a term is less likely. The surest groups
show which kind of list this is.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from models_ml.storage import Floats, Integers

SURE = 0.9
# Counts as this many collisions at the rate of chance, so that a short list moves nothing.
PRIOR_COLLISIONS = 5
# Like phrases have like candidates, which alone moves the log odds by about this much.
CHANCE = 0.8
STEEPNESS = 1.5
PULL_RANGE = (-3.0, 1.5)


class Crowd(NamedTuple):
    claims: Floats  # For each term, about how many groups surely mean it.
    pull: float  # Positive where groups share terms, and negative where they compete for them.

    def pack(self) -> dict[str, Any]:
        """Return plain values, without the claims that are too small to matter."""
        terms = np.flatnonzero(self.claims > 0.001)
        claims = self.claims[terms].astype(float).round(4)
        return {"terms": terms.tolist(), "claims": claims.tolist(), "pull": self.pull}

    @classmethod
    def unpack(cls, size: int, packed: Mapping[str, Any] | None) -> "Crowd":
        claims = np.zeros(size, np.float32)
        if packed:
            claims[packed["terms"]] = packed["claims"]
        return cls(claims, packed["pull"] if packed else 0.0)

    def others(self, terms: Integers, probabilities: Floats) -> Floats:
        """Return the claims on some groups' terms, less those groups' own."""
        others: Floats = (self.claims[terms] - probabilities**2).clip(0)
        return others


def survey(size: int, blocks: Sequence[tuple[Integers, Floats]]) -> Crowd:
    """Take each group's terms with their probabilities, as judged from that group alone."""
    if not blocks:
        return Crowd.unpack(size, None)
    terms, probabilities = (np.vstack(arrays) for arrays in zip(*blocks, strict=True))
    claims = np.bincount(terms.ravel(), probabilities.ravel() ** 2, size).astype(np.float32)
    won = probabilities > SURE
    taken = np.bincount(terms[won], minlength=size)[terms] - won > 0
    rivals = probabilities * (probabilities < probabilities.max(axis=1, keepdims=True))
    rivals /= rivals.sum(axis=1, keepdims=True) + 1e-30
    by_chance = ((rivals * taken).sum() + 0.5) / (len(terms) + 5)
    prior = PRIOR_COLLISIONS / by_chance
    observed = (taken[won].sum() + PRIOR_COLLISIONS) / (won.sum() + prior)
    gap = _log_odds(observed) - _log_odds(by_chance)
    pull = math.copysign(STEEPNESS * max(abs(gap) - CHANCE, 0), gap)
    return Crowd(claims, float(np.clip(pull, *PULL_RANGE)))


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
