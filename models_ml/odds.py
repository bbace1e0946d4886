"""Models that are linear in named features: log odds, probabilities, and fitting from a start."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.storage import Floats

ROUNDS = 12

Flags = NDArray[np.bool]
Features = Mapping[str, Floats]
Named = Mapping[str, float]


def weigh(features: Features, weights: Named) -> Floats:
    total = np.zeros(next(iter(features.values())).shape, np.float32)
    for name, weight in weights.items():
        if name in features:
            total += weight * features[name]
    return total


def softmax(odds: Floats) -> Floats:
    powers = np.exp((odds - odds.max(axis=1, keepdims=True)).clip(-60))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def sigmoid(odds: Floats) -> Floats:
    probability: Floats = 1 / (1 + np.exp(-odds.clip(-60, 60)))
    return probability


def log_odds(probabilities: Floats) -> Floats:
    held = probabilities.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(held / (1 - held)), np.float32)


def stacked(features: Features, spreads: Named) -> Floats:
    """A spread is how far a weight is expected to lie from its start."""
    return np.stack([weigh(features, {name: spread}) for name, spread in spreads.items()], -1)


def moved(start: Named, spreads: Named, moves: Floats) -> dict[str, float]:
    steps = zip(spreads.items(), moves.tolist(), strict=True)
    return {**start, **{n: round(start.get(n, 0) + by * move, 3) for (n, by), move in steps}}


class Choices(NamedTuple):
    """Rows of options, with the log odds that they have under the starting weights."""

    odds: Floats
    features: Floats  # The last axis follows the spreads.
    right: Flags

    @classmethod
    def yes_or_no(cls, odds: Floats, features: Floats, yes: Flags) -> "Choices":
        columns = [(odds, 0 * odds), (features, 0 * features), (yes, ~yes)]
        return cls(*(np.stack(pair, axis=1) for pair in columns))

    def only(self, rows: Flags) -> "Choices":
        return Choices(self.odds[rows], self.features[rows], self.right[rows])

    def shares(self, moves: Floats) -> Floats:
        return softmax(self.odds + self.features @ moves)

    def likelihood(self, moves: Floats, slips: float) -> float:
        return float(np.log((self.shares(moves) * self.right).sum(axis=1) + slips).sum())

    def fit(self, slips: float) -> Floats:
        """Newton's method on the likelihood, with a standard normal prior on each move.

        An answer that is less probable than `slips` counts as a slip, and pulls little.
        """
        size = self.features.shape[-1]
        moves = np.zeros(size, np.float32)
        for _ in range(ROUNDS):
            shares = self.shares(moves)
            hit = (shares * self.right).sum(axis=1, keepdims=True)
            centred = self.features - np.einsum("gk,gkf->gf", shares, self.features)[:, None]
            flat = centred.reshape(-1, size)
            slope = (shares * self.right / (hit + slips)).ravel() @ flat - moves
            bend = (flat * shares.reshape(-1, 1)).T @ flat + np.eye(size, dtype=np.float32)
            step = np.linalg.solve(bend, slope)
            moves += step / max(1, np.abs(step).max())
        return moves


class Linear(NamedTuple):
    """Weights that serve without any data, and how far data may move each."""

    start: Named
    spreads: Named

    def fit(self, features: Features, right: Flags, slips: float) -> dict[str, float]:
        """Learn a choice among columns or, if `right` has none, a yes or no."""
        build = Choices.yes_or_no if right.ndim == 1 else Choices
        choices = build(weigh(features, self.start), stacked(features, self.spreads), right)
        return moved(self.start, self.spreads, choices.fit(slips))
