"""The likeliest groups for phrases, and what speaks for each. A phrase never speaks for itself."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.grouping.neighbours import Neighbours
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.search import NOWHERE, nearest
from models_ml.odds import Linear, Named, softmax, weigh
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers

CANDIDATES = 14
# `nearest`, the cosine of the group's nearest phrase, adds nothing to these.
BLEND = {"vote": 1, "centre": 1, "mean": 0.3, "cohesion": -0.4, "size": -0.03}
# Fitting more weights than these to a project's own groups made answers worse.
WHICH_GROUP = Linear({"blend": 7, "clash": -2, "absent": -100}, {"blend": 3, "lens": 3})


class Option(NamedTuple):
    group: int
    share: float
    likest: int


class Evidence(NamedTuple):
    """A line of candidate groups for each phrase."""

    groups: Integers
    likest: Integers  # The row of each group's nearest phrase, or -1 if it is no neighbour.
    features: dict[str, Floats]

    def shares(self, weights: Named) -> Floats:
        """Return the probability of each group, given that one of them is right."""
        return softmax(weigh(self.features, weights))


def gather_evidence(
    profiles: Profiles, rows: Integers, near: Neighbours, own: Integers | None = None
) -> Evidence:
    """`near` has the filing's entries as its pool. A row's `own` group comes first in its line."""
    filled = profiles.filled
    places, cosines = nearest(profiles.vectors, rows, profiles.centres, filled, CANDIDATES)
    blocks = [
        _block(
            profiles,
            rows[span],
            near.only(span),
            (filled[places[span]], cosines[span]),
            None if own is None else own[span],
        )
        for span in slices(len(rows), 512)
    ]
    groups, likest, features = zip(*blocks, strict=True)
    return Evidence(np.vstack(groups), np.vstack(likest), joined(features))


def options(groups: Integers, shares: Floats, likest: Integers, most: int) -> list[Option]:
    """Turn the start of one line into plain values."""
    parts = (each[:most].tolist() for each in (groups, shares, likest))
    return list(map(Option, *parts))


def joined(parts: Sequence[dict[str, Floats]]) -> dict[str, Floats]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def entropy(shares: Floats) -> Floats:
    """In bits: 0 for certainty, 1 for an even choice between two."""
    return np.asarray((shares * np.log2(1 / shares.clip(1e-12))).sum(axis=1))


def _block(
    profiles: Profiles,
    rows: Integers,
    near: Neighbours,
    central: tuple[Integers, Floats],
    own: Integers | None,
) -> Evidence:
    filing, (by_centre, closeness) = profiles.filing, central
    voters, trust = filing.groups[near.places], filing.trust[near.places]
    offered = np.hstack([by_centre, voters, *([] if own is None else [own[:, None]])])
    votes = ((offered[..., None] == voters[:, None]) @ (near.weights * trust)[..., None])[..., 0]
    merit = votes + closeness[:, -1:]
    merit[:, : closeness.shape[1]] += closeness - closeness[:, -1:]
    if own is not None:
        merit[offered == own[:, None]] = 99
    merit[np.tril(offered[..., None] == offered[:, None], -1).any(axis=2)] = -99  # Repeats.
    best = np.argsort(-merit, axis=1, kind="stable")[:, : by_centre.shape[1]]
    groups = np.take_along_axis(offered, best, 1)
    features = profiles.compare(rows, groups)
    features["vote"] = np.take_along_axis(votes, best, 1)
    features["blend"] = weigh(features, BLEND)
    speaks = (groups[..., None] == voters[:, None]) & (near.cosines > NOWHERE)[:, None]
    cosines = np.where(speaks, (near.cosines * trust)[:, None], NOWHERE)
    features["nearest"] = np.maximum(cosines.max(axis=2), features["mean"])
    likest = filing.rows[np.take_along_axis(near.places, cosines.argmax(axis=2), 1)]
    return Evidence(groups, np.where(speaks.any(axis=2), likest, -1), features)
