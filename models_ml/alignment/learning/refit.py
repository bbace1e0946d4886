"""Move the reranker's weights toward what decisions say, as far as there is evidence for it."""

from collections.abc import Mapping, Sequence

import numpy as np

from models_ml.alignment.reranker import (
    Case,
    Weights,
    whether_features,
    which_term,
)
from models_ml.odds import Choices, Flags, moved, stacked, weigh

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
FOLDS = 5
# A choice that no weights could explain, such as a slip of the hand, must not pull them far.
SLIPS = 0.01


def refit(cases: Sequence[tuple[Case, Flags]], start: Weights) -> Weights:
    """Take decided groups with their right terms. A part moves only if cross-validation agrees."""
    among = []
    for case, right in cases:
        odds = np.log(which_term(case, start.which) + 1e-30)
        options = Choices(odds, stacked(case.features, WHICH_SPREADS), right)
        among.append(options.only(right.sum(axis=1) > 0))
    which = _validated(start.which, among, WHICH_SPREADS)
    yes_or_no = []
    for case, right in cases:
        features = whether_features(case, which_term(case, which))
        odds, columns = weigh(features, start.whether), stacked(features, WHETHER_SPREADS)
        yes_or_no.append(Choices.yes_or_no(odds, columns, right.sum(axis=1) > 0))
    return Weights(which, _validated(start.whether, yes_or_no, WHETHER_SPREADS))


def _validated(
    start: Mapping[str, float], parts: Sequence[Choices], spreads: Mapping[str, float]
) -> Mapping[str, float]:
    if sum(len(part.odds) for part in parts) < 2 * FOLDS:
        return start
    choices = Choices(*map(np.concatenate, zip(*parts, strict=True)))
    folds = [np.arange(len(choices.odds)) % FOLDS == fold for fold in range(FOLDS)]
    unseen = sum(choices.only(f).likelihood(choices.only(~f).fit(SLIPS), SLIPS) for f in folds)
    if unseen <= choices.likelihood(np.zeros(len(spreads), np.float32), SLIPS):
        return start
    return moved(start, spreads, choices.fit(SLIPS))
