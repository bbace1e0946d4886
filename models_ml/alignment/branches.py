"""Find the branches of an ontology in which a project's matches gather."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import TypedDict

import numpy as np

from models_ml.alignment.hierarchy import Hierarchy
from models_ml.alignment.index import TermIndex
from models_ml.storage import Floats

NEARLY_ALL = 0.95
# Fewer matches than this may gather in one branch by chance.
ENOUGH_MATCHES = 5
LEAST_PART = 0.05  # Of the ontology's matches, that another branch must add.
OTHER_BRANCHES = 3


class Branch(TypedDict):
    key: str
    label: str
    size: int  # The terms at and under it.
    share: float
    recommended: bool


def best_branches(
    index: TermIndex, supports: Sequence[Mapping[int, float]], weights: Floats
) -> list[Branch]:
    """Return the smallest branch with nearly all the matches, if any, then those with most.

    `supports` gives each group's chance of having a term, by the term. Weights add up to one.
    """
    chances = _by_branch(index.hierarchy, supports)
    size = cache(partial(_size, index.hierarchy))
    covered = np.array([max(support.values()) for support in supports])
    whole, shares = weights @ covered, {term: weights @ row for term, row in chances.items()}

    def describe(term: int, *, recommended: bool) -> Branch:
        return Branch(
            key=index.term_ids[term],
            label=index.label(term),
            size=size(term),
            share=float(shares[term]),
            recommended=recommended,
        )

    found = []
    if (covered > 0.5).sum() >= ENOUGH_MATCHES:
        holders = [term for term in shares if shares[term] >= NEARLY_ALL * whole]
        if holders and size(top := min(holders, key=size)) < len(index.term_ids):
            found.append(describe(top, recommended=True))
        chances = {term: row for term, row in chances.items() if term not in holders}
    chances = {term: row for term, row in chances.items() if row.max() > 0.5}
    taken = np.zeros(len(supports))
    for _ in range(OTHER_BRANCHES):
        gains = {term: weights @ np.maximum(row - taken, 0) for term, row in chances.items()}
        most = max(gains.values(), default=0)
        if most <= LEAST_PART * whole:
            break
        term = min((term for term in gains if gains[term] >= NEARLY_ALL * most), key=size)
        taken = np.maximum(taken, chances[term])
        if size(term) < len(index.term_ids):
            found.append(describe(term, recommended=False))
    return sorted(found, key=lambda branch: (not branch["recommended"], -branch["share"]))


def _by_branch(hierarchy: Hierarchy, supports: Sequence[Mapping[int, float]]) -> dict[int, Floats]:
    """Return, for each term with narrower ones, every group's best chance at or under it."""
    parents = set(hierarchy.links[1].tolist())
    chances: dict[int, Floats] = defaultdict(lambda: np.zeros(len(supports), np.float32))
    for group, support in enumerate(supports):
        # From the least likely, so that the best chance is written last.
        for term in sorted(support, key=support.__getitem__):
            for above in hierarchy.lineage(term) & parents:
                chances[above][group] = support[term]
    return dict(sorted(chances.items()))


def _size(hierarchy: Hierarchy, root: int) -> int:
    (children, parents), inside = hierarchy.links, np.arange(len(hierarchy.levels)) == root
    while (fresh := children[inside[parents] & ~inside[children]]).size:
        inside[fresh] = True
    return int(inside.sum())
