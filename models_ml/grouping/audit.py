"""Look for misfiled phrases, for groups that are one, and for groups that are two."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.evidence import Option, options
from models_ml.grouping.filing import Filing
from models_ml.grouping.merge import find_twins, learn_to_merge
from models_ml.grouping.neighbours import Neighbours, neighbours
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.reassign import Doubts, ReassignWeights, doubt, learn_to_reassign
from models_ml.grouping.rule import PROPOSED, Rule
from models_ml.grouping.space import Space
from models_ml.grouping.split import FEWEST, find_halves, learn_to_split
from models_ml.odds import Flags, Named
from models_ml.progress import Stages, ignore_stages
from models_ml.storage import Floats, Integers

LEAST_LISTED = 0.02
LEAST_TRUST = 0.05
OPTIONS = 5


class AuditWeights(NamedTuple):
    """A part is empty if there was too little to judge."""

    which: Named = {}
    misfiled: Named = {}
    merge: Named = {}
    split: Named = {}


class Move(NamedTuple):
    row: int
    group: int
    confidence: float  # That it is in the wrong group.
    own_share: float
    entropy: float
    options: list[Option]

    def is_raised_by_paper(self, rule: Rule) -> bool:
        return self.options[0].share > self.own_share or self.entropy > rule.threshold


class Merge(NamedTuple):
    groups: tuple[int, int]
    confidence: float
    likest: tuple[int, int]


class Split(NamedTuple):
    group: int
    confidence: float
    staying: Integers
    leaving: Integers  # The rows of the smaller half.


class Audit(NamedTuple):
    moves: list[Move]
    merges: list[Merge]
    splits: list[Split]
    weights: AuditWeights


def audit(
    space: Space,
    filing: Filing,
    rule: Rule,
    *,
    settled: Flags | None = None,
    stages: Stages = ignore_stages,
) -> Audit:
    """Train on the groups and judge them all. A person has confirmed the `settled` entries."""
    entries, found, weights = _judged(filing, np.arange(len(filing.rows)), settled), None, None
    if len(entries):
        progress = stages("Comparing phrases")
        near = neighbours(space.vectors, filing.rows[entries], filing.rows, progress)
        progress = stages("Judging phrases")
        # The second time, suspects no longer blur their groups.
        for done in range(2):
            progress(done, 2)
            profiles = Profiles(space.vectors, filing)
            weights = learn_to_reassign(profiles, entries, near)
            found = doubt(profiles, entries, near, weights)
            filing = distrusted(filing, entries, found.misfiled)
        progress(2, 2)
    stages("Comparing groups")
    groups = np.arange(filing.group_count)
    return _conclude(space, filing, rule, found, groups, AuditWeights(*weights or ()))


def audit_again(
    space: Space,
    filing: Filing,
    rule: Rule,
    weights: AuditWeights,
    *,
    entries: Integers,
    groups: Integers,
    settled: Flags,
) -> Audit:
    """Judge a few entries and groups. The filing's trust comes from what was found before."""
    entries, found = _judged(filing, entries, settled), None
    if len(entries):
        near: Neighbours = neighbours(space.vectors, filing.rows[entries], filing.rows)
        profiles = Profiles(space.vectors, filing)
        if not weights.which:
            weights = AuditWeights(*learn_to_reassign(profiles, entries, near))
        found = doubt(profiles, entries, near, ReassignWeights(weights.which, weights.misfiled))
        filing = distrusted(filing, entries, found.misfiled)
    return _conclude(space, filing, rule, found, groups, weights)


def distrusted(filing: Filing, entries: Integers, misfiled: Floats) -> Filing:
    trust = filing.trust.copy()
    trust[entries] = (1 - misfiled).clip(LEAST_TRUST)
    return filing._replace(trust=trust)


def _judged(filing: Filing, entries: Integers, settled: Flags | None) -> Integers:
    """A group's only phrase is not misfiled, though the group may need merging."""
    sizes = filing.sizes
    wanted = (sizes[filing.groups] > 1) & (np.count_nonzero(sizes) > 1)
    return entries[(wanted if settled is None else wanted & ~settled)[entries]]


def _conclude(
    space: Space,
    filing: Filing,
    rule: Rule,
    found: Doubts | None,
    groups: Integers,
    weights: AuditWeights,
) -> Audit:
    """Groups are compared without their strays, and with full trust in the rest."""
    sound = filing.only(filing.trust > 1 - PROPOSED)
    profiles = Profiles(space.vectors, sound._replace(trust=np.ones_like(sound.trust)))
    sizes, merges, splits = sound.sizes[groups], [], []
    if len(profiles.filled) > 1 and sizes.any():
        weights = weights._replace(merge=weights.merge or learn_to_merge(profiles))
        twins = find_twins(space, profiles, groups[sizes > 0], weights.merge)
        merges = [
            Merge((pair[0], pair[1]), same, (likest[0], likest[1]))
            for pair, same, likest in zip(*(part.tolist() for part in twins), strict=True)
            if same >= LEAST_LISTED
        ]
    if (sizes >= FEWEST).any():
        weights = weights._replace(split=weights.split or learn_to_split(profiles))
        halves = find_halves(profiles, groups[sizes >= FEWEST], weights.split)
        for group, two, centres in zip(*halves, strict=True):
            rows = sound.members(group)
            side = (space.vectors[rows] @ centres.T).argmax(axis=1)
            leaving = rows[side == np.bincount(side, minlength=2).argmin()]
            if two >= LEAST_LISTED and len(leaving) > 1:
                staying = np.setdiff1d(rows, leaving)
                splits.append(Split(int(group), float(two), staying, leaving))
    return Audit(_moves(filing, found, rule, merges) if found else [], merges, splits, weights)


def _moves(filing: Filing, found: Doubts, rule: Rule, merges: list[Merge]) -> list[Move]:
    rows, own = filing.rows[found.entries], filing.groups[found.entries]
    is_elsewhere = found.shares[:, 0] > found.own_share
    # Of a phrase's two groups, the one that fits it worse is probably a mistake.
    is_twin = is_elsewhere & (filing.entries(rows, found.groups[:, 0]) >= 0)
    # If the two are one group, a merge says it better.
    same = {frozenset(merge.groups) for merge in merges if merge.confidence >= PROPOSED}
    for line in np.flatnonzero(is_twin):
        is_twin[line] = frozenset((own[line], found.groups[line, 0])) not in same
    misfiled = np.maximum(found.misfiled, is_twin * PROPOSED)
    listed = is_elsewhere | (misfiled >= LEAST_LISTED) | (found.entropy > rule.threshold)
    return [
        Move(
            int(rows[line]),
            int(own[line]),
            float(misfiled[line]),
            float(found.own_share[line]),
            float(found.entropy[line]),
            options(found.groups[line], found.shares[line], found.likest[line], OPTIONS),
        )
        for line in np.flatnonzero(listed).tolist()
    ]
