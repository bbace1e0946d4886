"""Move the reranker's weights toward what decisions say, as far as there is evidence for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.alignment.reranker import (
    Case,
    Weights,
    softmax,
    weigh,
    whether_features,
    which_term,
)
from models_ml.storage import Floats

# How far each weight is expected to lie from its start, before any decision is seen.
WHICH_SPREADS = {
    **dict.fromkeys(["blend", "example_gain", "example_same", "rejected"], 4),
    **dict.fromkeys(["name_meaning", "centre_meaning", "definition_meaning"], 2),
    **dict.fromkeys(["parent_meaning", "example_like", "example_share"], 2),
    **dict.fromkeys(["exact", "name_trigrams", "name_covered", "phrase_covered", "leaf"], 1),
    **dict.fromkeys(["claimed", "chosen", "label_length"], 0.7),
    **dict.fromkeys(["level", "names"], 0.3),
}
WHETHER_SPREADS = {"base": 1, "best": 2, "named": 1, "clear": 1, "size": 0.3, "crowded": 0.3}
WHETHER_SPREADS |= {"no_term_like": 2}
ROUNDS = 12
FOLDS = 5
# A choice that no weights could explain, such as a slip of the hand, must not pull them far.
SLIPS = 0.01

Flags = NDArray[np.bool]


class _Choices(NamedTuple):
    """Rows of options, with the log odds that they have under the starting weights."""

    odds: Floats
    features: Floats  # The last axis follows the spreads.
    right: Flags

    def only(self, rows: Flags) -> "_Choices":
        return _Choices(self.odds[rows], self.features[rows], self.right[rows])

    def shares(self, moves: Floats) -> Floats:
        return softmax(self.odds + self.features @ moves)

    def likelihood(self, moves: Floats) -> float:
        return float(np.log((self.shares(moves) * self.right).sum(axis=1) + SLIPS).sum())


def refit(cases: Sequence[tuple[Case, Flags]], start: Weights) -> Weights:
    """Take decided groups with their right terms. A part moves only if cross-validation agrees."""
    among = []
    for case, right in cases:
        odds = np.log(which_term(case, start.which) + 1e-30)
        options = _Choices(odds, _stack(case.features, WHICH_SPREADS), right)
        among.append(options.only(right.sum(axis=1) > 0))
    which = _moved(start.which, among, WHICH_SPREADS)
    yes_or_no = []
    for case, right in cases:
        features = whether_features(case, which_term(case, which))
        odds, stacked = weigh(features, start.whether), _stack(features, WHETHER_SPREADS)
        fits = right.any(axis=1)
        columns = [(odds, 0 * odds), (stacked, 0 * stacked), (fits, ~fits)]
        yes_or_no.append(_Choices(*(np.stack(pair, axis=1) for pair in columns)))
    return Weights(which, _moved(start.whether, yes_or_no, WHETHER_SPREADS))


def _stack(features: Mapping[str, Floats], spreads: Mapping[str, float]) -> Floats:
    return np.stack([weigh(features, {name: spread}) for name, spread in spreads.items()], -1)


def _moved(
    start: Mapping[str, float], parts: Sequence[_Choices], spreads: Mapping[str, float]
) -> Mapping[str, float]:
    if sum(len(part.odds) for part in parts) < 2 * FOLDS:
        return start
    choices = _Choices(*map(np.concatenate, zip(*parts, strict=True)))
    folds = [np.arange(len(choices.odds)) % FOLDS == fold for fold in range(FOLDS)]
    unseen = sum(choices.only(fold).likelihood(_fit(choices.only(~fold))) for fold in folds)
    if unseen <= choices.likelihood(np.zeros(len(spreads), np.float32)):
        return start
    moves = zip(spreads.items(), _fit(choices).tolist(), strict=True)
    return {**start, **{n: round(start.get(n, 0) + by * move, 3) for (n, by), move in moves}}


def _fit(choices: _Choices) -> Floats:
    """Newton's method on the likelihood, with a standard normal prior on each move."""
    size = choices.features.shape[-1]
    moves = np.zeros(size, np.float32)
    for _ in range(ROUNDS):
        shares = choices.shares(moves)
        hit = (shares * choices.right).sum(axis=1, keepdims=True)
        centred = choices.features - np.einsum("gk,gkf->gf", shares, choices.features)[:, None]
        flat = centred.reshape(-1, size)
        slope = (shares * choices.right / (hit + SLIPS)).ravel() @ flat - moves
        bend = (flat * shares.reshape(-1, 1)).T @ flat + np.eye(size, dtype=np.float32)
        step = np.linalg.solve(bend, slope)
        moves += step / max(1, np.abs(step).max())
    return moves
