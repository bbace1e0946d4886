"""Rank groups for phrases that are in none, and say whether any fits."""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.evidence import WHICH_GROUP, Evidence, entropy, gather_evidence, joined
from models_ml.grouping.filing import Filing
from models_ml.grouping.lens import through_lens
from models_ml.grouping.neighbours import neighbours
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.space import Space
from models_ml.odds import Flags, Linear, Named, sigmoid, weigh
from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import reordered, slices
from models_ml.storage import Floats, Integers

# Features are measured from a middling phrase, so `base` is the log odds of one.
IS_NEW = Linear(
    start={"base": -1.3, "fit": -3, "company": 5, "entropy": 0.3, "far": 12},
    spreads={"base": 0.7, "fit": 0.3, "company": 0.5, "entropy": 0.05, "words": 0.2, "far": 8},
)
MOST_COMPANY = 1.5  # Unfiled phrases for each filed one. Lessons cannot have more.
FAR = 0.35  # A cosine under which phrases hardly ever belong together.
CHECKED_FOR_CLASHES = 4  # The first groups of a line.
CEILING = 0.995


class AssignWeights(NamedTuple):
    which: Named = WHICH_GROUP.start
    new: Named = IS_NEW.start


class Placement(NamedTuple):
    """For each phrase, a line of groups with the likeliest first."""

    groups: Integers
    shares: Floats  # Given that one of them fits.
    likest: Integers
    clashing: Flags
    new: Floats  # The probability that none fits.
    entropy: Floats


class Sighting(NamedTuple):
    evidence: Evidence
    company: Floats  # How much of each phrase other unfiled ones explain, beyond their share.
    words: Floats

    def novelty(self, shares: Floats) -> dict[str, Floats]:
        features = self.evidence.features
        return {
            "base": np.ones(len(shares), np.float32),
            "fit": (shares * (features["vote"] + features["centre"])).sum(axis=1) - 0.9,
            "far": (FAR - features["nearest"].max(axis=1)).clip(0),
            "company": self.company,
            "entropy": entropy(shares) - 1,
            "words": np.log(self.words / 3),
        }


class Assigner:
    """Needs at least one entry in the filing."""

    def __init__(self, space: Space, filing: Filing, lensed: Floats | None = None) -> None:
        self._space, self._filing = space, filing
        self._vectors = through_lens(space, filing) if lensed is None else lensed
        self._lensed = Profiles(self._vectors, filing)
        self._plain = Profiles(space.vectors, filing)

    def place(
        self,
        rows: Integers,
        unfiled: Integers,
        weights: AssignWeights,
        progress: Progress = ignore_progress,
    ) -> Placement:
        """Place some of the `unfiled` rows."""
        most = int(MOST_COMPANY * len(self._filing.rows))
        company = np.random.default_rng(0).permutation(np.setdiff1d(unfiled, self._filing.rows))
        sighting = self.sight(rows, company[:most], progress)
        evidence = sighting.evidence
        shares = evidence.shares(weights.which)
        new = sigmoid(weigh(sighting.novelty(shares), weights.new))
        self._add_twins(rows, evidence, shares, new)
        order = np.argsort(-shares, axis=1, kind="stable")
        lines = (evidence.groups, shares, evidence.likest, evidence.features["clash"] > 0)
        groups, shares, likest, clashing = reordered(order, *lines)
        return Placement(groups, shares, likest, clashing, new, entropy(shares))

    def sight(
        self, rows: Integers, company: Integers, progress: Progress = ignore_progress
    ) -> Sighting:
        filed = self._filing.rows
        near = neighbours(self._vectors, rows, filed, progress)
        evidence = gather_evidence(self._lensed, rows, near)
        blocks = slices(len(rows), 512)
        plain = joined([self._plain.compare(rows[b], evidence.groups[b]) for b in blocks])
        clash = np.zeros(evidence.groups.shape, np.float32)
        for line, place in np.argwhere(evidence.likest[:, :CHECKED_FOR_CLASHES] >= 0).tolist():
            clash[line, place] = bool(self._space.clashes(rows[line], evidence.likest[line, place]))
        evidence.features.update(lens=evidence.features["centre"] - plain["centre"], clash=clash)
        filed = filed[np.unique(near.places)]  # No other filed phrase can be among the nearest.
        everyone = neighbours(self._vectors, rows, np.concatenate([filed, company]))
        words = np.array([self._space.keys[row].count(" ") + 1 for row in rows], np.float32)
        explained = (everyone.weights * (everyone.places >= len(filed))).sum(axis=1)
        expected = np.float32(len(company) / (len(company) + len(self._filing.rows)))
        return Sighting(evidence, explained - expected, words)

    def _add_twins(self, rows: Integers, evidence: Evidence, shares: Floats, new: Floats) -> None:
        """A phrase that is already in some groups belongs to one of them."""
        filing = self._filing
        for line in np.flatnonzero(np.isin(rows, filing.rows)).tolist():
            groups, homes = evidence.groups[line], filing.groups[filing.rows == rows[line]]
            if not np.isin(groups, homes).any():
                groups[-1] = homes[0]
            is_home = np.isin(groups, homes)
            among = (shares[line] + 0.1) * is_home
            shares[line] = (1 - CEILING) * shares[line] + CEILING * among / among.sum()
            evidence.likest[line, is_home] = rows[line]
            evidence.features["clash"][line, is_home] = new[line] = 0
