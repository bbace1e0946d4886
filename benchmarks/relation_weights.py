"""Refit the starting weights of the default relation method, and print them.

    python benchmarks/relation_weights.py SUITE...

Give suites from relation_suites.py, all of one task. The public suites must stay out of it.
Weights that are 0 or are listed in BY_HAND keep their values.
"""

import argparse
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from relation_suites import Suite, read_suite
from scipy.optimize import minimize

from models_ml.odds import Flags, softmax
from models_ml.progress import ignore_progress, ignore_stages
from models_ml.relations.candidates import candidate_pairs
from models_ml.relations.default.learning import Weights
from models_ml.relations.default.method import DefaultMethod
from models_ml.relations.default.table import Columns
from models_ml.relations.default.weights import STATEMENTS, Start, start_for
from models_ml.relations.entailment import Entailments
from models_ml.relations.study import Study
from models_ml.relations.values import Edge, RelationType
from models_ml.text.encoders import Encoder
from models_ml.text.sources import ENGLISH
from termloom.cli.inputs import open_encoder

BY_HAND = {*STATEMENTS, "source", "usual", "like_related", "reverse_other"}
BY_HAND |= {"judged_same_verb", "judged_verb_in_text"}
NEUTRAL = {"first": 1, "like_examples": 1, "judged_same_difference": 2}
PENALTY = 3e-4
SAMPLE = 0.25  # Of the unrelated candidates.
FEWEST_EDGES = 250  # A suite with fewer counts for less than the others.


class Case(NamedTuple):
    signs: Columns
    right: Flags
    is_hierarchy: Flags
    offset: float  # Of the types other than is-a.
    weights: np.ndarray


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+")
    suites = [read_suite(folder) for folder in parser.parse_args().suites]
    encoder, start = open_encoder(ENGLISH), start_for(list(suites[0].asked.values()) or None)
    start = start._replace(alone=fit([alone(each, start, encoder) for each in suites], start.alone))
    cases = [case for each in suites for case in together(each, start, encoder)]
    print(f"alone={start.alone}\ntogether={fit(cases, start.together)}")


def alone(suite: Suite, start: Start, encoder: Encoder) -> Case:
    method, right = judged(suite, start._replace(rounds=0), encoder)
    offset = -np.log(max((~method.is_hierarchy_).sum(), 1))
    return sampled(method, method.table_.signs | method.table_.typed, right, offset)


def together(suite: Suite, start: Start, encoder: Encoder) -> list[Case]:
    method, right = judged(suite, start._replace(rounds=0), encoder)
    rounds = islice(method.rounds_.run(method.lessons_), start.rounds)
    cases = [sampled(method, each.signs, right[method.kept_], 0) for each in rounds]
    return [case._replace(weights=case.weights / len(cases)) for case in cases]


def judged(suite: Suite, start: Start, encoder: Encoder) -> tuple[DefaultMethod, Flags]:
    """An edge that only follows from stated ones is neither right nor wrong."""
    study = Study(suite.problem, expects_unrelated=True)
    pairs = list(suite.asked.values()) or candidate_pairs(study, encoder, ignore_progress)
    method = DefaultMethod(encoder, start).fit(study, ignore_stages)
    method.read(pairs, ignore_stages)
    gold, names = {*suite.true_edges(), *study.edges}, study.classes[:-1]
    implied = Entailments([RelationType(name, transitive=True) for name in names], gold)
    edges = [[Edge(head, name, tail) for name in names] for head, tail, _ in method.table_.pairs]
    stated = np.array([[edge in gold for edge in row] for row in edges])
    follows = np.array([[implied.follows(edge) for edge in row] for row in edges])
    is_unrelated = ~stated.any(axis=1, keepdims=True)
    return method, np.hstack(
        [stated | (follows & is_unrelated & start.is_discovering), is_unrelated]
    )


def sampled(method: DefaultMethod, signs: Columns, right: Flags, offset: float) -> Case:
    share, is_related = SAMPLE if method.start.is_discovering else 1, ~right[:, -1]
    kept = is_related | (np.random.default_rng(0).random(len(right)) < share)
    weights = np.where(is_related, 0.1, 0.1 / share) / max(is_related.sum(), FEWEST_EDGES)
    signs = {name: column[kept] for name, column in signs.items()}
    return Case(signs, right[kept], method.is_hierarchy_, offset, np.float32(weights[kept]))


def fit(cases: list[Case], start: Weights) -> Weights:
    """Minimise the log loss, with a penalty on leaving the neutral weights."""
    names = list(start)
    first = np.array([start[name] for name in names], float).T
    is_free = (first != 0) & [name not in BY_HAND for name in names]
    first = np.where(is_free, [NEUTRAL.get(name, 0) for name in names], first)
    if "first" not in start:  # Few pairs are related, and no penalty should hide that.
        first[:, names.index("base")] = start["base"]
    designs = [_design(case, names) for case in cases]
    scale = np.sqrt(np.mean([(each**2).mean(axis=(0, 1)) for each in designs], axis=0)).clip(0.1)

    def loss(flat):
        moves = flat.reshape(2, -1) / scale * is_free
        weights, total, slope = (
            np.float32(first + moves),
            PENALTY * (moves**2).sum(),
            2 * PENALTY * moves,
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


def _design(case: Case, names: list[str]) -> np.ndarray:
    size, types = len(case.right), len(case.is_hierarchy)
    design = np.zeros((types, size, len(names)), np.float32)
    for place, name in enumerate(names):
        if name in case.signs:
            design[..., place] = case.signs[name].reshape(size, -1).T
    return design


if __name__ == "__main__":
    main()
