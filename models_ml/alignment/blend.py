"""A fixed way from the features of a phrase and a term to one score, from about 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models_ml.storage import Floats

# How far a term that a phrase names exactly stays ahead of those that it does not.
EXACT_LEAD = 0.02


@dataclass(frozen=True)
class Blend:
    weights: Mapping[str, float]

    def score(self, features: Mapping[str, Floats]) -> Floats:
        """Take and return arrays with a row for each phrase and a column for each term."""
        scores: Floats = np.zeros_like(features["exact"])
        for name, weight in self.weights.items():
            scores += weight * features[name]
        exact = features["exact"] > 0
        best_other = scores.max(axis=1, keepdims=True, where=~exact, initial=-1)
        worst_exact = scores.min(axis=1, keepdims=True, where=exact, initial=2)
        scores += exact * np.maximum(0, best_other + EXACT_LEAD - worst_exact)
        return scores


WITH_ENCODER = Blend(
    {
        "name_meaning": 0.35,
        "centre_meaning": 0.3,
        "definition_meaning": 0.2,
        "parent_meaning": 0.04,
        "name_trigrams": 0.13,
        "name_covered": 0.03,
        "same_words": 0.08,
        "same_numbers": 0.15,
        "exact": 0.1,
        "exact_label": 0.05,
        "spells_out": 0.4,
        "clash": -0.22,
    },
)
WITHOUT_DEFINITIONS = Blend({**WITH_ENCODER.weights, "name_meaning": 0.55, "definition_meaning": 0})
LEXICAL = Blend(
    {
        "name_trigrams": 0.5,
        "mean_trigrams": 0.2,
        "name_covered": 0.15,
        "phrase_covered": 0.15,
        "same_words": 0.08,
        "same_numbers": 0.15,
        "exact": 0.15,
        "exact_label": 0.05,
        "spells_out": 0.3,
        "clash": -0.45,
    },
)
