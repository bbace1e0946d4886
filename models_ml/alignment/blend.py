"""A fixed way from named features to scores, and from scores to probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models_ml.storage import Floats

# The share of a group's score that comes from the phrase that fits best; the rest is the mean.
BEST_PHRASE_SHARE = 0.25
# How far a term that a phrase names exactly stays ahead of those that it does not.
EXACT_LEAD = 0.02
# Even an identical name sometimes means something else.
CEILING = 0.99


@dataclass(frozen=True)
class Blend:
    weights: Mapping[str, float]
    temperature: float  # A lead of this much makes a term e times as likely as another.
    no_term: float  # With this as the best score, it is as likely as not that no term fits.
    no_term_spread: float  # Each step of this size above it makes a fit e times as likely.

    def score(self, features: Mapping[str, Floats]) -> Floats:
        """Return one phrase's score for each term."""
        scores: Floats = np.zeros_like(features["exact"])
        for name, weight in self.weights.items():
            scores += weight * features[name]
        exact = features["exact"] > 0
        if exact.any() and not exact.all():
            scores[exact] += max(0, scores[~exact].max() + EXACT_LEAD - scores[exact].min())
        return scores

    def probabilities(self, scores: Floats) -> Floats:
        """Take a row of scores for each phrase of a group, and return one for the group."""
        pooled = (1 - BEST_PHRASE_SHARE) * scores.mean(0) + BEST_PHRASE_SHARE * scores.max(0)
        odds = np.exp((pooled - pooled.max()) / self.temperature)
        any_fits = CEILING / (1 + np.exp((self.no_term - pooled.max()) / self.no_term_spread))
        probabilities: Floats = any_fits * odds / odds.sum()
        return probabilities


WITH_ENCODER = Blend(
    {
        "name_meaning": 0.4,
        "centre_meaning": 0.3,
        "definition_meaning": 0.15,
        "name_trigrams": 0.1,
        "name_covered": 0.05,
        "same_words": 0.08,
        "same_numbers": 0.15,
        "exact": 0.1,
        "exact_label": 0.05,
        "clash": -0.2,
    },
    temperature=0.04,
    no_term=0.5,
    no_term_spread=0.12,
)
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
        "clash": -0.4,
    },
    temperature=0.05,
    no_term=0.45,
    no_term_spread=0.15,
)
