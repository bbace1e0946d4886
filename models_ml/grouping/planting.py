"""Learn what a fault looks like in this project, from faults planted in a copy of its groups."""

import numpy as np

from models_ml.odds import Features, Linear, Named, log_odds, sigmoid, weigh

FEWEST_PLANTED = 8
USUAL_WEIGHT = 50  # The usual rate counts for so many cases.
SLIPS = 0.01


def learn_from_planted(model: Linear, real: Features, planted: Features, usual: float) -> Named:
    """Return weights whose odds allow for how common the fault is among the real cases.

    The model's start has even odds. Real cases serve as sound ones, less those that seem faulty.
    """
    count, examples = len(real["base"]), len(planted["base"])
    weights, rate = model.start, usual
    faulty = sigmoid(weigh(real, weights) + log_odds(np.array(rate)))
    luck = np.random.default_rng(0).random(count)
    for _ in range(3 if min(count, examples) >= FEWEST_PLANTED else 0):
        sound = luck >= faulty
        features = {name: np.concatenate([real[name][sound], planted[name]]) for name in real}
        tilt = float(np.log(examples / max(sound.sum(), 1)))
        tilted = model._replace(start=_shifted(model.start, tilt))
        is_planted = np.arange(len(features["base"])) >= sound.sum()
        weights = _shifted(tilted.fit(features, is_planted, SLIPS), -tilt)
        odds = weigh(real, weights)
        for _ in range(10):
            faulty = sigmoid(odds + log_odds(np.array(rate)))
            rate = float(faulty.sum() + usual * USUAL_WEIGHT) / (count + USUAL_WEIGHT)
    return _shifted(weights, float(log_odds(np.array(rate))))


def _shifted(weights: Named, by: float) -> Named:
    return {**weights, "base": weights["base"] + by}
