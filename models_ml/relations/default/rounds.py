"""Judge pairs again and again, each time in the light of the answers for all the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models_ml.odds import Flags, log_odds, sigmoid, softmax
from models_ml.relations.default.consensus import Consensus
from models_ml.relations.default.learning import RULED_OUT, Scorer
from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.ridge import Ridge
from models_ml.relations.default.table import Columns
from models_ml.storage import Floats

EXAMPLE_WEIGHT = 3  # An example counts as this many guesses.
EXAMPLES_PENALTY, GUESSES_PENALTY = 1, 3
FEW = 5  # Beyond this many, more examples of a type count for less each.


class Round(NamedTuple):
    signs: Columns
    probabilities: Floats


class Rounds(NamedTuple):
    scorer: Scorer
    consensus: Consensus
    views: Floats
    fixed: Columns  # The signs that no answer changes.
    temper: float
    start: Floats  # The probabilities of each pair by itself.

    def run(self, lessons: Lessons) -> Iterator[Round]:
        """Yield rounds without end. No pair's signs depend directly on its own answer."""
        known, allowed = lessons.known(len(self.start)), lessons.allowed(len(self.start))
        is_known, types = known.sum(axis=1) > 0, known[:, :-1]
        is_judged = is_known | ((~allowed).sum(axis=1) > 0)
        balance = np.sqrt(FEW / types.sum(axis=0).clip(FEW))
        taught = Ridge(self.views, types @ balance, EXAMPLES_PENALTY).scores(types)
        fixed = self.fixed | {"like_examples": taught} | self.consensus.echoes(types, is_judged)
        weights = np.where(is_judged, EXAMPLE_WEIGHT, 1).astype(np.float32)
        every = Ridge(self.views, weights, GUESSES_PENALTY)
        probabilities, pace = self.start * allowed, 1.0
        while True:
            shares = np.where(is_known[:, None], known, probabilities)[:, :-1]
            signs = fixed | self._signs(shares, weights)
            signs["like_related"] = every.scores(shares)
            fresh = _among(self.scorer.taught(signs, lessons).odds(signs), allowed)
            # Half steps keep two rivals from swapping places in every round.
            probabilities, pace = pace * fresh + (1 - pace) * probabilities, 0.5
            yield Round(signs, _tempered(probabilities, self.temper))

    def _signs(self, shares: Floats, weights: Floats) -> Columns:
        related = shares.sum(axis=1)
        guessed = Ridge(self.views, related * weights, GUESSES_PENALTY)
        alike = guessed.scores(shares / related[:, None].clip(1e-6))
        signs = {"like_guesses": alike / max(float(alike.std()), 0.02)}
        return signs | self.consensus.signs(shares, weights)


def _tempered(probabilities: Floats, by: float) -> Floats:
    """Draw the likeliest type towards a half. The other classes share what that leaves."""
    if by == 1:
        return probabilities
    likeliest = np.arange(len(probabilities)), probabilities[:, :-1].argmax(axis=1)
    before = probabilities[likeliest]
    after = sigmoid(by * log_odds(before))
    tempered = probabilities * ((1 - after) / (1 - before).clip(1e-6))[:, None]
    tempered[likeliest] = after
    return np.asarray(tempered / tempered.sum(axis=1, keepdims=True))


def _among(odds: Floats, allowed: Flags) -> Floats:
    return softmax(np.where(allowed, odds, RULED_OUT))
