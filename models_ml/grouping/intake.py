"""Train for a batch of new phrases, and place it.

The groups label their own training data: hide a phrase, and its group is the right answer; hide
the group, and the answer is "a new concept".
"""

from collections.abc import Iterator

import numpy as np

from models_ml.grouping.assign import (
    IS_NEW,
    MOST_COMPANY,
    Assigner,
    AssignWeights,
    Placement,
    Sighting,
)
from models_ml.grouping.evidence import WHICH_GROUP, joined
from models_ml.grouping.filing import Filing
from models_ml.grouping.space import Space
from models_ml.odds import Flags, log_odds, sigmoid
from models_ml.progress import Progress, Stages, ignore_progress, ignore_stages
from models_ml.storage import Floats, Integers

USUAL_NEW, USUAL_WEIGHT = 1 / 3, 30  # The share that fits no group, worth so many phrases.
MOST_NEW = 0.8  # The same where there are hardly any groups.
OWN_ERROR = 0.07  # How far the model may misjudge that share, however large the batch.
HIDDEN_GROUPS, HIDDEN_PHRASES = 0.4, (0.15, MOST_COMPANY / (1 + MOST_COMPANY))
UNEVENNESS = 6  # The lower, the more one group's share of the new phrases differs from another's.
LESSONS, MAX_ROUNDS, FEWEST_LESSONS = 2000, 8, 10
SLIPS = 0.005


def place_batch(
    space: Space, filing: Filing, rows: Integers, stages: Stages = ignore_stages
) -> tuple[Placement, AssignWeights]:
    """Take distinct rows, and a filing with entries. The weights place single rows alike."""
    weights = learn_to_assign(space, filing, len(rows), stages("Learning from the groups"))
    placement = Assigner(space, filing).place(rows, rows, weights, stages("Ranking groups"))
    shift = batch_shift(placement.new[~np.isin(rows, filing.rows)], len(filing.rows))
    weights = weights._replace(new={**weights.new, "base": weights.new["base"] + shift})
    return placement._replace(new=sigmoid(log_odds(placement.new) + shift)), weights


def learn_to_assign(
    space: Space, filing: Filing, unfiled: int, progress: Progress = ignore_progress
) -> AssignWeights:
    """Fit weights for a batch of so many unfiled phrases."""
    sightings, answers, hidden, concepts = [], [], [], set[int]()
    for sighting, own, is_new in _lessons(space, filing, unfiled):
        sightings.append(sighting)
        answers.append(sighting.evidence.groups == own[:, None])
        hidden.append(is_new)
        concepts.update(own[is_new].tolist())
        progress(min(sum(map(len, hidden)), LESSONS), LESSONS)
    new = np.concatenate(hidden) if hidden else np.zeros(0, bool)
    if (~new).sum() < FEWEST_LESSONS:
        return AssignWeights()
    width = min(each.shape[1] for each in answers)
    right = np.vstack([each[:, :width] for each in answers])
    lines = joined([{n: f[:, :width] for n, f in s.evidence.features.items()} for s in sightings])
    found = right.any(axis=1)
    which = WHICH_GROUP.fit({name: f[found] for name, f in lines.items()}, right[found], SLIPS)
    if len(concepts) < FEWEST_LESSONS:
        return AssignWeights(which)
    features = joined([each.novelty(each.evidence.shares(which)) for each in sightings])
    weights = IS_NEW.fit(features, new, SLIPS)
    taught, usual = log_odds(np.array([new.mean(), USUAL_NEW]))
    return AssignWeights(which, weights | {"base": weights["base"] + float(usual - taught)})


def batch_shift(new: Floats, filed: int) -> float:
    """Estimate a batch's own share of new concepts, as a shift of every phrase's log odds."""
    # A few groups cover little of a batch that dwarfs them.
    likely = np.clip(len(new) / (len(new) + 10 * filed), USUAL_NEW, MOST_NEW)
    odds, shift = log_odds(new), np.float32(0)
    for _ in range(10):
        excess = (sigmoid(odds + shift) - likely).sum() / (len(new) + USUAL_WEIGHT)
        excess -= np.clip(excess, -OWN_ERROR, OWN_ERROR)
        share, usual = log_odds(np.array([likely + excess, USUAL_NEW]))
        shift = share - usual
    return float(shift)


def _lessons(
    space: Space, filing: Filing, unfiled: int
) -> Iterator[tuple[Sighting, Integers, Flags]]:
    """Hide groups and phrases. Yield how they look, their groups, and whether those are hidden."""
    chance, count, given = np.random.default_rng(0), filing.group_count, 0
    fitting = max(unfiled - 1, 0) * (1 - USUAL_NEW)
    wanted = fitting / (fitting + len(filing.rows))
    share = float(np.clip(wanted, *HIDDEN_PHRASES))
    for _ in range(MAX_ROUNDS):
        # A concept that has not come up yet is likely to be a rare one.
        is_new = (chance.random(count) * filing.sizes**0.7 < HIDDEN_GROUPS)[filing.groups]
        rates = chance.beta(UNEVENNESS * share, UNEVENNESS * (1 - share), count)
        luck = chance.random(len(filing.rows))
        luckiest = np.zeros(count)
        np.maximum.at(luckiest, filing.groups, luck)
        hidden = is_new | (luck < np.minimum(rates, luckiest)[filing.groups])
        kept = filing.only(~hidden)
        if given >= LESSONS or not hidden.any() or hidden.all():
            continue
        # Of a new concept's phrases, a batch may bring all or only one.
        arrives = ~is_new | (luck >= (luckiest * chance.random(count))[filing.groups])
        away = chance.permutation(np.flatnonzero(hidden & arrives))
        # They have as much company as the real batch has.
        company = away[: round(len(away) * min(1, wanted / share))]
        asked = away[:LESSONS]
        given += len(asked)
        sighting = Assigner(space, kept).sight(filing.rows[asked], filing.rows[company])
        yield sighting, filing.groups[asked], is_new[asked]
