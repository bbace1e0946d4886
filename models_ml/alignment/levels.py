"""Answer at any level of the hierarchy: a term's probability also counts for all above it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from models_ml.alignment.candidates import Candidate
from models_ml.alignment.index import TermIndex


class Descent(NamedTuple):
    path: list[Candidate]  # From the top, the terms that are settled.
    choices: list[Candidate]  # The terms directly under the last of them, best first.


def at_level(index: TermIndex, candidates: Iterable[Candidate], level: int) -> list[Candidate]:
    """Take candidates best first. One with two ancestors at the level counts for both."""
    return _summed(index, candidates, lambda term: index.hierarchy.at_level(term, level))


def descend(
    index: TermIndex,
    candidates: Sequence[Candidate],
    thresholds: Sequence[float],
    chosen: Sequence[str] | None = None,
) -> Descent:
    """Go down from the top while the best term passes its level's threshold.

    The last threshold also serves for deeper levels. With `chosen`, follow those terms instead.
    """
    path: list[Candidate] = []
    while True:
        choices = _under(index, candidates, path)
        if chosen is None:
            threshold = thresholds[min(len(path), len(thresholds) - 1)]
            step = [best for best in choices[:1] if best.confidence >= threshold]
        else:
            step = [each for each in choices if each.term_id in chosen[len(path) : len(path) + 1]]
        if not step:
            return Descent(path, choices)
        path += step


def _under(
    index: TermIndex, candidates: Sequence[Candidate], path: Sequence[Candidate]
) -> list[Candidate]:
    if not path:
        return at_level(index, candidates, 1)
    hierarchy, above = index.hierarchy, [index.positions[step.term_id] for step in path]

    def children_toward(term: int) -> list[int]:
        fresh = hierarchy.lineage(term).difference(above)  # A cycle leads back onto the path.
        return sorted(each for each in fresh if above[-1] in hierarchy.parents(each))

    return _summed(index, candidates, children_toward)


def _summed(
    index: TermIndex, candidates: Iterable[Candidate], owners: Callable[[int], list[int]]
) -> list[Candidate]:
    members = defaultdict(list)
    for candidate in candidates:
        for owner in owners(index.positions[candidate.term_id]):
            members[owner].append(candidate)
    summed = [_standing_for(index, owner, under) for owner, under in members.items()]
    return sorted(summed, key=lambda candidate: -candidate.confidence)


def _standing_for(index: TermIndex, term: int, members: list[Candidate]) -> Candidate:
    best, term_id = members[0], index.term_ids[term]
    return replace(
        best,
        term_id=term_id,
        label=index.label(term),
        confidence=sum(member.confidence for member in members),
        voters=tuple(sorted(voter for member in members for voter in member.voters)),
        via="" if best.term_id == term_id else best.label,
    )
