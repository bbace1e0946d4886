"""Rank an index's terms for groups of phrases: retrieve, compare, vote and calibrate."""

from collections.abc import Iterator, Sequence

import numpy as np

from models_ml.alignment import blend, reranker
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.crowd import Crowd, survey
from models_ml.alignment.examples import Example
from models_ml.alignment.features import compare
from models_ml.alignment.index import TermIndex
from models_ml.alignment.levels import at_level
from models_ml.alignment.memory import Memory
from models_ml.alignment.queries import Queries
from models_ml.alignment.reranker import Case, Weights
from models_ml.alignment.retrieval import nominate, shortlists
from models_ml.alignment.vote import Votes, count_votes
from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import Runs
from models_ml.text.encoders import Encoder

SHORTLIST = 40
PHRASES_PER_BLOCK = 1024  # The encoder batches texts of one length, so it likes many at once.
KEPT_FEATURES = (
    *("exact", "name_trigrams", "name_covered", "phrase_covered", "no_term_like"),
    *("name_meaning", "centre_meaning", "definition_meaning", "parent_meaning"),
    *reranker.FROM_DECISIONS,
)

Groups = Sequence[Sequence[str]]


class Ranker:
    """Safe to share between threads."""

    def __init__(
        self,
        index: TermIndex,
        encoder: Encoder | None,
        *,
        examples: Sequence[Example] = (),
        weights: Weights | None = None,
        level: int | None = None,
    ) -> None:
        """Rank lexically without an encoder. With one, add its vectors if the index lacks them."""
        if level is not None:
            index.hierarchy.check_level(level)
        self.index, self._encoder, self.level = index, encoder, level
        self._vectors = index.vectors(encoder) if encoder else None
        self._blend = self._vectors.blend if self._vectors else blend.LEXICAL
        self.start = reranker.WITH_ENCODER if encoder else reranker.LEXICAL
        self.weights = weights or self.start
        self._memory = Memory(index, encoder, examples, level is not None) if examples else None
        self._allowed = None if level is None else index.hierarchy.reaching(level)

    def rank(
        self,
        groups: Groups,
        *,
        top: int = 10,
        crowd: Crowd | None = None,
        own: Sequence[int] | None = None,
        progress: Progress = ignore_progress,
    ) -> list[list[Candidate]]:
        """Return each group's best candidates, best first. An empty group has none.

        Without a `crowd`, the groups given here are the crowd. `own` gives each group's place
        among the examples, or -1: a group is ranked as if it had not been decided.
        """
        blocks = list(self.votes(groups, own=own, top=top, progress=progress))
        crowd = crowd or self.survey(blocks)
        ranked = (each for votes in blocks for each in self._candidates(votes, crowd, top))
        return [next(ranked) if group else [] for group in groups]

    def votes(
        self,
        groups: Groups,
        *,
        own: Sequence[int] | None = None,
        top: int = 0,
        progress: Progress = ignore_progress,
    ) -> Iterator[Votes]:
        """Yield the votes of the groups that have phrases, a block of them at a time."""
        size = min(max(SHORTLIST, top), len(self.index.term_ids))
        done, total = 0, sum(map(len, groups))
        for block in _blocks(groups):
            progress(done, total)
            owners = [own[place] if own else -1 for place in block]
            votes = self._vote([groups[place] for place in block], owners, size)
            done += len(votes.choices)
            yield votes
        progress(total, total)

    def survey(self, blocks: Sequence[Votes] | Iterator[Votes]) -> Crowd:
        judged = [(votes.terms, reranker.alone(votes, self.start)) for votes in blocks]
        return survey(len(self.index.term_ids), judged)

    def case(self, votes: Votes, crowd: Crowd) -> Case:
        return reranker.make_case(self.index, votes, crowd, self.start, self.level is not None)

    def _vote(self, groups: Groups, owners: list[int], size: int) -> Votes:
        index, vectors = self.index, self._vectors
        memory = self._memory if self._memory and self._memory.texts else None
        runs, own = Runs.of(np.array([len(group) for group in groups])), np.array(owners)
        queries = Queries.of([text for group in groups for text in group], self._encoder)
        nominations = [nominate(index, vectors, queries, size)]
        if memory:
            neighbours = memory.neighbours(queries, own[runs.owners])
            nominations.append(memory.nominate(neighbours))
        terms = shortlists(nominations, runs, size)
        if self._allowed is not None and (lost := ~self._allowed[terms].any(axis=1)).any():
            deep = nominate(index, vectors, queries, size, self._allowed)
            terms[lost] = shortlists([deep], runs, size)[lost]
        comparison, precedents = compare(index, vectors, queries, terms[runs.owners]), None
        if memory:
            closeness = comparison.features["closeness"]
            features, precedents = memory.compare(neighbours, terms[runs.owners], closeness)
            comparison.features.update(features)
        votes = count_votes(runs, terms, comparison, precedents, self._blend, KEPT_FEATURES)
        if memory:
            votes.features["times_chosen"] = memory.times_chosen(terms, own)
        return votes

    def _candidates(self, votes: Votes, crowd: Crowd, top: int) -> Iterator[list[Candidate]]:
        probabilities = reranker.probabilities(self.case(votes, crowd), self.weights)
        order = np.argsort(-probabilities, axis=1, kind="stable")
        decided = self._memory.texts if self._memory else []
        for group, places in enumerate(order[:, : top if self.level is None else None]):
            found = votes.candidates(
                self.index, decided, group, places, probabilities[group, places]
            )
            yield found if self.level is None else at_level(self.index, found, self.level)[:top]


def _blocks(groups: Groups) -> Iterator[list[int]]:
    block: list[int] = []
    phrases = 0
    for place, group in enumerate(groups):
        if group:
            block.append(place)
            phrases += len(group)
        if phrases >= PHRASES_PER_BLOCK:
            yield block
            block, phrases = [], 0
    if block:
        yield block
