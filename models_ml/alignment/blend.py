"""A fixed way from named features to scores, and from scores to probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models_ml.storage import Floats


@dataclass(frozen=True)
class Blend:
    weights: Mapping[str, float]
    temperature: float  # A lead of this much makes a term e times as likely as another.
    no_term: float  # The score at which a term is as likely as none at all.

    def score(self, features: Mapping[str, Floats]) -> Floats:
        return np.sum([weight * features[name] for name, weight in self.weights.items()], axis=0)

    def probabilities(self, scores: Floats) -> Floats:
        """Take a row of scores for each phrase of a group, and return one for the group."""
        odds = np.exp((scores.mean(axis=0, dtype=np.float64) - self.no_term) / self.temperature)
        return odds / (1 + odds.sum())


WITH_ENCODER = Blend(
    {
        "name_meaning": 0.4,
        "centre_meaning": 0.3,
        "definition_meaning": 0.15,
        "name_trigrams": 0.15,
        "exact": 0.1,
        "clash": -0.1,
    },
    temperature=0.04,
    no_term=0.65,
)
LEXICAL = Blend({"name_trigrams": 1, "exact": 0.2, "clash": -0.3}, temperature=0.08, no_term=0.7)
