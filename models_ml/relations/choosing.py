"""Pick the edges to propose out of the scored pairs."""

from collections.abc import Sequence

import numpy as np

from models_ml.grouping.rule import PROPOSED
from models_ml.relations.entailment import Entailments
from models_ml.relations.study import Study
from models_ml.relations.values import UNRELATED, Edge, Pair, Proposal
from models_ml.storage import Floats

DOUBTFUL = 0.25
ALTERNATIVES = 4


def chosen_edges(study: Study, pairs: Sequence[Pair], probabilities: Floats) -> list[Proposal]:
    """Leave out what is settled, and what would follow from surer proposals. Surest first."""
    problem, names = study.problem, study.classes[:-1]
    rows = {pair[:2]: row for row, pair in enumerate(pairs)}
    unrelated = {frozenset((e.head, e.tail)) for e in problem.examples if e.relation == UNRELATED}
    denied, linked = set(problem.denied), {(edge.head, edge.tail) for edge in study.edges}
    holding, listed = Entailments(problem.types, study.edges), set[tuple[str, frozenset[int]]]()
    # A rejection holds for the same edge under its other name.
    mirrors = {mirror for edge in denied for mirror in holding.both_ways(edge)}

    def options(head: int, tail: int) -> list[tuple[Edge, float]]:
        shares = probabilities[rows[head, tail]].tolist() if (head, tail) in rows else []
        found = (
            (Edge(head, name, tail), share) for name, share in zip(names, shares, strict=False)
        )
        return [each for each in found if each[0] not in mirrors]

    best, proposals = probabilities[:, :-1].max(axis=1), []
    for row in np.argsort(-best, kind="stable")[: (best >= DOUBTFUL).sum()].tolist():
        head, tail, _ = pairs[row]
        forward, ends = options(head, tail), frozenset((head, tail))
        if not forward or (head, tail) in linked or ends in unrelated:
            continue
        edge, confidence = max(forward, key=lambda each: each[1])
        is_repeat = confidence < PROPOSED and (edge.relation, ends) in listed
        if (
            confidence < DOUBTFUL
            or is_repeat
            or holding.follows(edge)
            or holding.closes_cycle(edge)
        ):
            continue
        if confidence >= PROPOSED:
            holding.add(edge)
        listed.add((edge.relation, ends))
        others = [each for each in [*forward, *options(tail, head)] if each[0] != edge]
        others.sort(key=lambda each: -each[1])
        proposals.append(Proposal(edge, confidence, tuple(others[:ALTERNATIVES])))
    return proposals


def typed_pairs(study: Study, pairs: Sequence[Pair], probabilities: Floats) -> list[Proposal]:
    proposals = []
    for (head, tail, _), shares in zip(pairs, probabilities.tolist(), strict=True):
        edges = (Edge(head, name, tail) for name in study.classes)
        first, *others = sorted(zip(edges, shares, strict=True), key=lambda each: -each[1])
        proposals.append(Proposal(*first, tuple(others[:ALTERNATIVES])))
    return proposals
