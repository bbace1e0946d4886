"""Find phrases that are in the wrong group, each judged by the other phrases alone."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.evidence import WHICH_GROUP, Evidence, entropy, gather_evidence
from models_ml.grouping.neighbours import Neighbours
from models_ml.grouping.planting import learn_from_planted
from models_ml.grouping.profiles import Profiles
from models_ml.odds import Linear, Named, sigmoid, weigh
from models_ml.ragged import reordered
from models_ml.storage import Floats, Integers

IS_MISFILED = Linear(
    start={"base": 0, "gap": 5, "mean": -3, "nearest": -8, "size": 0.7, "cohesion": 3},
    spreads={"base": 3, "size": 0.7}
    | dict.fromkeys(["gap", "mean", "nearest", "cohesion", "rival"], 4),
)
USUAL_MISFILED = 0.04
NEAR_MISSES = 0.05  # The share of mistakes that go to a similar group, and not to any at all.
LESSONS = 4000


class ReassignWeights(NamedTuple):
    which: Named
    misfiled: Named


class Doubts(NamedTuple):
    """For each judged entry of a filing, the other groups with the likeliest first."""

    entries: Integers
    misfiled: Floats  # The probability that it is in the wrong group.
    own_share: Floats
    entropy: Floats
    groups: Integers
    shares: Floats
    likest: Integers


def learn_to_reassign(profiles: Profiles, entries: Integers, near: Neighbours) -> ReassignWeights:
    """Take what `doubt` takes. Most entries are right, which is enough to learn from."""
    filing, chance = profiles.filing, np.random.default_rng(0)
    sample = chance.permutation(len(entries))[:LESSONS]
    rows, own = filing.rows[entries[sample]], filing.groups[entries[sample]]
    near = near.only(sample)
    real = gather_evidence(profiles, rows, near, own)
    which = WHICH_GROUP.fit(real.features, real.groups == own[:, None], 0.005)
    others = real.groups[:, 1:4]
    rivals = others[np.arange(len(rows)), chance.integers(len(others.T), size=len(rows))]
    is_near = chance.random(len(rows)) < NEAR_MISSES
    wrong = np.where(is_near, rivals, chance.choice(profiles.filled, len(rows)))
    strays = np.flatnonzero(filing.entries(rows, wrong) < 0)
    planted = _signs(gather_evidence(profiles, rows, near, wrong))
    planted = {name: values[strays] for name, values in planted.items()}
    misfiled = learn_from_planted(IS_MISFILED, _signs(real), planted, USUAL_MISFILED)
    return ReassignWeights(which, misfiled)


def doubt(
    profiles: Profiles, entries: Integers, near: Neighbours, weights: ReassignWeights
) -> Doubts:
    """Judge entries of groups that have other phrases. There must be another group."""
    filing = profiles.filing
    evidence = gather_evidence(profiles, filing.rows[entries], near, filing.groups[entries])
    shares = evidence.shares(weights.which)
    order = 1 + np.argsort(-shares[:, 1:], axis=1, kind="stable")
    groups, others, likest = reordered(order, evidence.groups, shares, evidence.likest)
    misfiled = sigmoid(weigh(_signs(evidence), weights.misfiled))
    return Doubts(entries, misfiled, shares[:, 0], entropy(shares), groups, others, likest)


def _signs(evidence: Evidence) -> dict[str, Floats]:
    """Describe each phrase's fit to the first group of its line, from a borderline case."""
    features, lines = evidence.features, np.arange(len(evidence.groups))
    rival = 1 + (features["blend"] - 9 * features["absent"])[:, 1:].argmax(axis=1)
    return {
        "base": np.ones(len(lines), np.float32),
        "gap": features["blend"][lines, rival] - features["blend"][:, 0] - 0.35,
        "mean": features["mean"][:, 0] - 0.25,
        "nearest": features["nearest"][:, 0] - 0.3,
        "size": features["size"][:, 0] - 1.5,
        "cohesion": features["cohesion"][:, 0] - 0.5,
        "rival": features["mean"][lines, rival] - 0.5,
    }
