"""From votes to probabilities: which term it is if any fits, times whether any does.

Both are linear in named features. The weights here serve until decisions support better ones.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models_ml.alignment.crowd import Crowd
from models_ml.alignment.index import TermIndex
from models_ml.alignment.vote import Votes
from models_ml.odds import sigmoid, softmax, weigh
from models_ml.storage import Floats

# Even an identical name sometimes means something else.
CEILING = 0.995
# In log odds, how far a term that all the phrases name stays ahead of those that they do not.
EXACT_LEAD = 1
FROM_DECISIONS = ("example_gain", "example_like", "example_share", "example_same", "rejected")


@dataclass(frozen=True)
class Weights:
    """In log odds for each unit of a feature. A feature that is not named has none."""

    which: Mapping[str, float]
    whether: Mapping[str, float]


_DECISIONS = {
    "example_gain": 14,
    "example_like": 2,
    "example_share": 1,
    "example_same": 10,
    "rejected": -8,
}
_WHETHER = {"best": 8, "size": 0.6, "crowded": 1, "no_term_like": -6, "at_level": 1}
WITH_ENCODER = Weights({"blend": 26, **_DECISIONS}, {"base": 0.3, **_WHETHER})
LEXICAL = Weights({"blend": 20, **_DECISIONS}, {"base": 1, **_WHETHER, "best": 6.5})
# The score at which `base` is the log odds that a term fits.
MIDDLING = 0.6


class Case(NamedTuple):
    """Votes in the setting of their project."""

    features: dict[str, Floats]
    shifts: Floats  # The crowd's part of the log odds.
    sizes: Floats
    at_level: bool


def alone(votes: Votes, start: Weights) -> Floats:
    """Return probabilities that depend neither on other groups nor on decisions."""
    blend = votes.features["blend"]
    odds = start.whether["base"] + start.whether["best"] * (blend.max(axis=1) - MIDDLING)
    return softmax(start.which["blend"] * blend) * sigmoid(odds)[:, None]


def make_case(index: TermIndex, votes: Votes, crowd: Crowd, start: Weights, at_level: bool) -> Case:
    features = votes.features | {name: trait[votes.terms] for name, trait in index.traits.items()}
    chosen = features.pop("times_chosen", np.zeros_like(features["blend"]))
    claimed = np.log1p(3 * (crowd.others(votes.terms, alone(votes, start)) + chosen))
    features |= {"claimed": claimed, "chosen": np.log1p(chosen)}
    shifts: Floats = np.float32(crowd.pull) * claimed
    if crowd.pull < 0:  # A group that names a term, or was matched to it, does not lose it.
        shifts *= (features["exact"] + features.get("example_same", 0)) == 0
    return Case(features, shifts, votes.groups.sizes.astype(np.float32), at_level)


def probabilities(case: Case, weights: Weights) -> Floats:
    shares = which_term(case, weights.which)
    odds = weigh(whether_features(case, shares), weights.whether)
    result: Floats = CEILING * shares * sigmoid(odds)[:, None]
    return result


def which_term(case: Case, weights: Mapping[str, float]) -> Floats:
    general = {name: weight for name, weight in weights.items() if name not in FROM_DECISIONS}
    odds = case.shifts + weigh(case.features, general)
    named = case.features["exact"] == 1
    best_other = odds.max(axis=1, keepdims=True, where=~named, initial=-1e9)
    odds = np.where(named, np.maximum(odds, best_other + EXACT_LEAD), odds)
    return softmax(odds + weigh(case.features, {n: weights.get(n, 0) for n in FROM_DECISIONS}))


def whether_features(case: Case, shares: Floats) -> dict[str, Floats]:
    """Describe each group by what says that some term fits it."""
    features, ones = case.features, np.ones(len(shares), np.float32)
    fit = features["blend"] + weigh(features, {"example_gain": 0.8, "example_same": 0.3})
    fit -= weigh(features, {"rejected": 0.5})
    return {
        "base": ones,
        "best": fit.max(axis=1) - MIDDLING,
        "named": (shares * features["exact"]).sum(axis=1),
        "clear": shares.max(axis=1),
        # The more phrases, the more of them are loosely worded, which lowers the best score.
        "size": np.log(case.sizes),
        # How much of the group's probability is left once its rivals have taken their terms.
        "crowded": -np.log((shares * np.exp(-case.shifts.clip(max=0))).sum(axis=1)),
        "no_term_like": weigh(features, {"no_term_like": 1})[:, 0],
        "at_level": ones * case.at_level,
    }
