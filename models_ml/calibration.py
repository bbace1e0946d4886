"""Correct a model's probabilities by how its earlier suggestions fared."""

from collections.abc import Sequence

import numpy as np

from models_ml.odds import Linear, log_odds, sigmoid, weigh
from models_ml.storage import Floats

# It starts by trusting the model, and every verdict moves it a little.
CORRECTION = Linear({"base": 0, "odds": 1}, {"base": 0.5, "odds": 0.15})
SLIPS = 0.01


def calibrated(scores: Sequence[float], verdicts: Sequence[tuple[float, bool]]) -> list[float]:
    """A verdict is a score, and whether that suggestion was right."""
    weights = CORRECTION.start
    if verdicts:
        judged, right = zip(*verdicts, strict=True)
        weights = CORRECTION.fit(_features(judged), np.array(right), SLIPS)
    return [round(each, 5) for each in sigmoid(weigh(_features(scores), weights)).tolist()]


def _features(scores: Sequence[float]) -> dict[str, Floats]:
    odds = log_odds(np.array(scores, np.float32))
    return {"base": np.ones_like(odds), "odds": odds}
