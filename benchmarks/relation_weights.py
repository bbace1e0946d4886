"""Fit the starting weights of the default relation method, and print them.

    python benchmarks/relation_weights.py SUITE...

Give suites from relation_suites.py, all of one task. The public suites must stay out of it.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from models_ml.odds import Flags, softmax
from models_ml.relations.default.table import Columns
from models_ml.relations.entailment import Entailments
from models_ml.relations.values import Edge, Pair, RelationType


class Case(NamedTuple):
    signs: Columns
    right: Flags
    is_hierarchy: Flags
    offset: float  # Of the types other than is-a.
    weights: np.ndarray


def fit(cases, start, fixed, penalty):
    """Minimise the log loss from `start`. Each suite counts alike. Weights in `fixed` stay."""
    names = list(start)
    first = np.array([start[name] for name in names], float).T
    is_free = np.array([[(name, kind) not in fixed for name in names] for kind in (0, 1)])
    designs = [_design(case, names) for case in cases]
    scale = np.sqrt(np.mean([(each**2).mean(axis=(0, 1)) for each in designs], axis=0)).clip(0.1)

    def loss(flat):
        moves = flat.reshape(2, -1) / scale * is_free
        weights, total, slope = (
            np.float32(first + moves),
            penalty * (moves**2).sum(),
            2 * penalty * moves,
        )
        for case, design in zip(cases, designs, strict=True):
            kinds = (~case.is_hierarchy).astype(int)
            odds = np.stack(
                [d @ weights[k] + k * case.offset for d, k in zip(design, kinds, strict=True)], 1
            )
            shares = softmax(np.pad(odds, [(0, 0), (0, 1)]).astype(np.float32))
            hit = (shares * case.right).sum(axis=1, keepdims=True)
            total -= (case.weights * np.log(hit[:, 0])).sum(dtype=float)
            errors = (shares - shares * case.right / hit) * case.weights[:, None]
            for column, kind in enumerate(kinds):
                slope[kind] += errors[:, column] @ design[column]
        return total, (slope / scale * is_free).ravel()

    found = minimize(
        loss, np.zeros(first.size), jac=True, method="L-BFGS-B", options={"maxiter": 120}
    )
    weights = (first + found.x.reshape(2, -1) / scale * is_free).T.round(1) + 0
    return dict(zip(names, map(tuple, weights.tolist()), strict=True))


def _design(case, names):
    size, types = len(case.right), len(case.is_hierarchy)
    design = np.zeros((types, size, len(names)), np.float32)
    for place, name in enumerate(names):
        if name in case.signs:
            design[..., place] = case.signs[name].reshape(size, -1).T
    return design


def answers(study, pairs: list[Pair], gold: set[Edge]) -> Flags:
    """An edge that only follows from stated ones is neither right nor wrong."""
    names = study.classes[:-1]
    implied = Entailments([RelationType(name, transitive=True) for name in names], gold)
    stated = np.array([[Edge(h, name, t) in gold for name in names] for h, t, _ in pairs])
    follows = np.array([[implied.follows(Edge(h, name, t)) for name in names] for h, t, _ in pairs])
    is_unrelated = ~stated.any(axis=1, keepdims=True)
    return np.hstack([stated | (follows & is_unrelated), is_unrelated])
