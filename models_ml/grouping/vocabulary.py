"""Let an ontology say whether a phrase is new: is its term one that its likely groups have?"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from models_ml.grouping.assign import Placement
from models_ml.odds import log_odds, sigmoid

WEIGHT = 1  # In log odds, for a term that is certain.
MOST_ASKED = 3000  # Ranking terms is slow, so only the most doubtful phrases are looked up.
LIKELY_GROUPS = 2

Terms = Mapping[str, float]  # The probability of each term.


class Vocabulary(NamedTuple):
    of_phrases: Callable[[Sequence[str]], list[Terms]]
    of_groups: Callable[[Sequence[int]], list[Terms]]


def consult(placement: Placement, texts: Sequence[str], vocabulary: Vocabulary) -> Placement:
    odds = log_odds(placement.new)
    asked = np.argsort(np.abs(odds), kind="stable")[:MOST_ASKED]
    likely = placement.groups[asked, :LIKELY_GROUPS]
    groups = np.unique(likely).tolist()
    held = dict(zip(groups, vocabulary.of_groups(groups), strict=True))
    found = vocabulary.of_phrases([texts[line] for line in asked])
    for line, theirs, terms in zip(asked, likely.tolist(), found, strict=True):
        if any(held[group] for group in theirs):
            for term, share in terms.items():
                taken = min(1, 2 * max(held[group].get(term, 0) for group in theirs))
                odds[line] += WEIGHT * share * (1 - 2 * taken)
    return placement._replace(new=sigmoid(odds))
