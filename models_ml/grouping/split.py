"""Find groups that hold two meanings."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.evidence import joined
from models_ml.grouping.filing import Filing
from models_ml.grouping.planting import learn_from_planted
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.samples import Block, compare_sides, sample_blocks
from models_ml.grouping.search import nearest
from models_ml.grouping.space import unit
from models_ml.odds import Flags, Linear, Named, sigmoid, weigh
from models_ml.storage import Floats, Integers

ARE_TWO = Linear(
    start={"base": 0, "across": -10, "closest": -6, "within": 5, "smaller": 2, "between": 1.2},
    spreads={"base": 3, "across": 4, "closest": 4, "within": 4, "smaller": 1, "between": 1},
)
USUAL_FUSED = 0.04
NEAR_MISSES = 0.2  # The share of fused groups whose two meanings are neighbours.
FEWEST = 4  # Two phrases make a meaning. One is a stray.
SAMPLE, LESSONS, RIVALS = 48, 1000, 30


class Halves(NamedTuple):
    groups: Integers
    two: Floats  # The probability that the group holds two meanings.
    centres: Floats  # Of each half.


def learn_to_split(profiles: Profiles) -> Named:
    filing, chance = profiles.filing, np.random.default_rng(0)
    real = _signs(profiles, chance.permutation(np.flatnonzero(filing.sizes >= FEWEST))[:LESSONS])[0]
    able = np.flatnonzero(filing.sizes > 1)
    ones = chance.choice(able, min(2 * len(able), LESSONS))
    near = able[nearest(profiles.centres, ones, profiles.centres, able, 6)[0][:, -1]]
    others = np.where(chance.random(len(ones)) < NEAR_MISSES, near, chance.choice(able, len(ones)))
    fused = [
        np.union1d(filing.members(one), filing.members(other))
        for one, other in zip(ones, others, strict=True)
        if one != other
    ]
    fused = [rows[:: len(rows) // (2 * SAMPLE) + 1] for rows in fused if len(rows) >= FEWEST]
    planted = {"base": real["base"][:0]}
    if fused:
        labels = np.repeat(np.arange(len(fused)), [len(rows) for rows in fused])
        copy = Filing.of(np.concatenate(fused), labels, len(fused))
        planted = _signs(profiles, np.arange(len(fused)), copy)[0]
    return learn_from_planted(ARE_TWO, real, planted, USUAL_FUSED)


def find_halves(profiles: Profiles, groups: Integers, weights: Named) -> Halves:
    """Take at least one group, each with `FEWEST` phrases or more."""
    signs, centres = _signs(profiles, groups)
    return Halves(groups, sigmoid(weigh(signs, weights)), centres)


def _signs(
    profiles: Profiles, groups: Integers, planted: Filing | None = None
) -> tuple[dict[str, Floats], Floats]:
    filing, parts = planted or profiles.filing, []
    centres = np.zeros((len(groups), 2, profiles.vectors.shape[1]), np.float32)
    order = []
    for block in sample_blocks(profiles.vectors, filing, groups[:, None], SAMPLE):
        first = _best_cut(block)
        sides = compare_sides(block, first, profiles.cohesion)
        masks = np.stack([first, ~first], axis=1) & block.there[:, None]
        centres[block.cases] = unit(masks.astype(np.float32) @ profiles.vectors[block.rows])
        order.append(block.cases)
        parts.append(
            {
                "base": np.ones_like(sides.across),
                "across": sides.across - 0.25,
                "closest": sides.closest - 0.45,
                "within": sides.within.min(axis=1) - 0.45,
                "smaller": np.log(sides.smaller / 3),
            }
        )
    back = np.argsort(np.concatenate(order))
    signs = {name: values[back] for name, values in joined(parts).items()}
    return signs | {"between": _between(profiles, centres, 1 if planted is None else 1.5)}, centres


def _between(profiles: Profiles, centres: Floats, own: float) -> Floats:
    """Count the groups that are nearer to a half than the other half is, less its `own`."""
    flat = centres.reshape(2 * len(centres), -1)
    cosines = nearest(flat, np.arange(len(flat)), profiles.centres, profiles.filled, RIVALS)[1]
    apart = (centres[:, 0] * centres[:, 1]).sum(axis=1)
    nearer = (cosines.reshape(len(centres), 2, -1) > apart[:, None, None]).sum(axis=2)
    most = np.log(cosines.shape[1])  # Among few groups, few can lie between.
    return np.asarray(np.log1p((nearer - own).clip(0)).mean(axis=1) - 0.5 * most, np.float32)


def _best_cut(block: Block) -> Flags:
    """Try every cut along the main axes, and keep the one whose sides differ most."""
    there = block.there.astype(np.float32)
    sizes = there.sum(axis=1, keepdims=True)
    means = (block.cosines @ there[..., None]) / sizes[..., None]
    middle = (there[:, None] @ means) / sizes[..., None]
    centred = block.cosines - means - means.transpose(0, 2, 1) + middle
    centred *= there[:, None] * there[:, :, None]
    axes = np.linalg.eigh(centred)[1][..., -2:].transpose(0, 2, 1)
    ranks = np.where(block.there[:, None], axes, 9).argsort(axis=2).argsort(axis=2)
    cuts = ranks[:, :, None] < np.arange(2, len(there.T) - 1)[:, None]
    cuts = cuts.reshape(len(there), -1, len(there.T))
    masks = cuts * there[:, None]
    left = masks.sum(axis=2)
    spread = ((masks @ centred) * masks).sum(axis=2) / (left * (sizes - left)).clip(1)
    best = np.where(sizes - left >= 2, spread, -1).argmax(axis=1)
    return np.asarray(cuts[np.arange(len(cuts)), best])
