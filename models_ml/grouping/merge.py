"""Find pairs of groups that cannot be told apart."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.evidence import joined
from models_ml.grouping.filing import Filing
from models_ml.grouping.planting import learn_from_planted
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.samples import compare_sides, sample_blocks
from models_ml.grouping.search import nearest
from models_ml.grouping.space import Space
from models_ml.odds import Linear, Named, sigmoid, weigh
from models_ml.storage import Floats, Integers

# Planted halves are smaller than real groups, so weights fitted one by one would learn sizes.
SAMENESS = {"mixing": 4.8, "lead": 8, "gap": -2.5}
ARE_ONE = Linear({"base": 0, "sameness": 1}, {"base": 1, "sameness": 0.1})
CLASH = -4
USUAL_TWINS = 0.02
PARTNERS, SAMPLE, LESSONS = 2, 24, 1500


class Twins(NamedTuple):
    pairs: Integers
    same: Floats  # The probability that the two are one group.
    likest: Integers  # The row in each that is nearest to the other.


def learn_to_merge(profiles: Profiles) -> Named:
    filing, chance = profiles.filing, np.random.default_rng(0)
    real = _signs(profiles, _pairs(profiles, chance.permutation(profiles.filled)[:LESSONS]))[0]
    halves = []
    large = chance.permutation(np.flatnonzero(filing.sizes > 3))[:LESSONS]
    # In turns, so that most of a halved group's rivals are whole.
    for groups in filter(len, (large[::2], large[1::2])):
        labels, added = filing.groups.copy(), filing.group_count + np.arange(len(groups))
        for group, half in zip(groups, added, strict=True):
            entries = chance.permutation(np.arange(len(labels))[filing.span(group)])
            labels[entries[: chance.integers(2, len(entries) - 1)]] = half
        halved = Profiles(profiles.vectors, Filing.of(filing.rows, labels, added[-1] + 1))
        halves.append(_signs(halved, np.stack([groups, added], axis=1))[0])
    planted = joined(halves) if halves else {"base": real["base"][:0]}
    return learn_from_planted(ARE_ONE, real, planted, USUAL_TWINS)


def find_twins(space: Space, profiles: Profiles, groups: Integers, weights: Named) -> Twins:
    """Compare some of the filled groups with those nearest to them. There must be two."""
    pairs = _pairs(profiles, groups)
    signs, likest = _signs(profiles, pairs)
    clashing = np.array([bool(space.clashes(*rows)) for rows in likest.tolist()], np.float32)
    return Twins(pairs, sigmoid(weigh(signs, weights) + CLASH * clashing), likest)


def _pairs(profiles: Profiles, groups: Integers) -> Integers:
    centres, filled = profiles.centres, profiles.filled
    partners = filled[nearest(centres, groups, centres, filled, PARTNERS + 1)[0]]
    pairs = np.stack(np.broadcast_arrays(groups[:, None], partners), axis=2).reshape(-1, 2)
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)


def _signs(profiles: Profiles, pairs: Integers) -> tuple[dict[str, Floats], Integers]:
    parts, cases, likest = [], [], []
    for block in sample_blocks(profiles.vectors, profiles.filing, pairs, SAMPLE):
        width = len(block.rows.T) // 2
        first = np.broadcast_to(np.arange(2 * width) < width, block.rows.shape)
        sides = compare_sides(block, first, profiles.cohesion)
        gap = (sides.within.mean(axis=1) - sides.across) / (1.1 - sides.across)
        # Single phrases have nothing to mix with, and are judged by their own likeness.
        known, alike = 1 - sides.smaller**-2, ((sides.closest - 0.75) / 0.2).clip(0)
        mixing = known * sides.mixing.clip(max=1.1) + (1 - known) * alike
        parts.append({"gap": gap - 0.1, "mixing": mixing * (1 - 0.5 / sides.smaller) - 0.45})
        closest = block.cosines[:, :width, width:].reshape(len(gap), -1).argmax(axis=1)
        places = np.stack([closest // width, width + closest % width], axis=1)
        likest.append(np.take_along_axis(block.rows, places, 1))
        cases.append(block.cases)
    order = np.argsort(np.concatenate(cases))
    signs = {name: values[order] for name, values in joined(parts).items()}
    sameness = weigh(signs | {"lead": _lead(profiles, pairs)}, SAMENESS)
    return {"base": np.ones_like(sameness), "sameness": sameness}, np.vstack(likest)[order]


def _lead(profiles: Profiles, pairs: Integers) -> Floats:
    """How much nearer the two are to each other than to any third group."""
    centres, filled = profiles.centres, profiles.filled
    groups, inverse = np.unique(pairs, return_inverse=True)
    places, cosines = nearest(centres, groups, centres, filled, 3)
    places, cosines = places[inverse], cosines[inverse]
    is_third = (filled[places][..., None] != pairs[:, None, None]).all(axis=3)
    third = cosines.max(axis=2, where=is_third, initial=0.5).mean(axis=1)
    between = np.array([centres[one] @ centres[other] for one, other in pairs], np.float32)
    return np.asarray(between - third - 0.05)
