"""Train a new model, and judge it against the present one on decisions that neither has seen."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models_ml.alignment.crowd import Crowd
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.refit import SLIPS, Flags, refit
from models_ml.alignment.learning.tuning import tuned_encoder
from models_ml.alignment.ranker import Groups, Ranker
from models_ml.alignment.reranker import Case, Weights, probabilities
from models_ml.alignment.vote import Votes
from models_ml.progress import Stages
from models_ml.text.encoders import Encoder

HELD_BACK = 5  # One decision in so many.
MIN_DECISIONS = 20  # With fewer, nothing trains on them, and all serve to judge.
MAX_JUDGED = 5000


class Model(NamedTuple):
    encoder: Encoder | None
    weights: Weights | None = None  # None stands for the starting weights.


class Score(NamedTuple):
    judged: int
    first: int  # How many of those had the curator's choice first.
    surprise: float  # The mean of minus the log of the probability that it was given.

    def is_no_worse_than(self, other: "Score") -> bool:
        return self.first >= other.first and self.surprise <= other.surprise


@dataclass(frozen=True)
class Outcome:
    model: Model  # The best new one, even if it lost.
    score: Score
    rival: Score  # The present model's.
    crowd: Crowd
    tuned: tuple[Encoder, ...]  # Every encoder that was tuned on the way.

    @property
    def won(self) -> bool:
        return self.score.is_no_worse_than(self.rival)

    @property
    def verdict(self) -> str:
        new, old = self.score, self.rival
        if not new.judged:
            return "There are no decisions to check it on yet."
        counts = (
            f"Of {new.judged:,} decisions that it had not seen, the new model had "
            f"{new.first:,} first and the one before {old.first:,}"
        )
        if self.won:
            return f"{counts}, so it takes over."
        reason = "" if new.first < old.first else ", but its confidence was less apt"
        return f"{counts}{reason}, so it is not used."


@dataclass(frozen=True, kw_only=True)
class Training:
    index: TermIndex
    groups: Groups  # All of the project's, decided or not.
    examples: Sequence[Example]
    level: int | None
    cache: Path
    stages: Stages

    def run(self, present: Model, base: Encoder | None, *, tune: bool) -> Outcome:
        """Start from `base`, so that the result depends on the decisions and not on their story."""
        taught, judged = self._split()
        crowd_of = cache(self._survey)
        encoders = [base]
        if base and tune:
            encoders = [first := tuned_encoder(self.index, base, (), self.cache, self.stages)]
            if lessons := [each for each in taught if each.matches or each.rejections]:
                encoders.append(tuned_encoder(self.index, first, lessons, self.cache, self.stages))
        # The first encoder has not seen these decisions, so it makes its real mistakes on them.
        teacher = Ranker(self.index, encoders[0], examples=taught, level=self.level)
        cases = self._cases(teacher, crowd_of(encoders[0]), taught, "Learning", own=True)
        weights = refit(cases, teacher.start) if cases else teacher.start

        @cache
        def trial(encoder: Encoder | None) -> list[tuple[Case, Flags]]:
            ranker = Ranker(self.index, encoder, examples=taught, level=self.level)
            return self._cases(ranker, crowd_of(encoder), judged, "Checking", own=False)

        def score(model: Model) -> Score:
            start = Ranker(self.index, model.encoder).start
            return _score(trial(model.encoder), model.weights or start)

        options = [weights, Weights(teacher.start.which, weights.whether)]
        scored = [(score(m), m) for e in encoders[::-1] for m in (Model(e, w) for w in options)]
        rival = score(present)
        best, model = min(scored, key=lambda s: (not s[0].is_no_worse_than(rival), s[0].surprise))
        tuned = tuple(encoder for encoder in encoders if encoder and encoder is not base)
        return Outcome(model, best, rival, crowd_of(model.encoder), tuned)

    def _split(self) -> tuple[list[Example], list[Example]]:
        """The same decisions are held back every time, so no model has ever trained on them."""
        if len(self.examples) < MIN_DECISIONS:
            return [], list(self.examples)
        taught, judged = [], []
        for example in sorted(self.examples):
            key = zlib.crc32(min(example.phrases, default="").encode())
            (judged if key % HELD_BACK == 0 else taught).append(example)
        return taught, judged

    def _survey(self, encoder: Encoder | None) -> Crowd:
        ranker = Ranker(self.index, encoder)
        return ranker.survey(ranker.votes(self.groups, progress=self.stages("Reading the groups")))

    def _cases(
        self, ranker: Ranker, crowd: Crowd, examples: Sequence[Example], title: str, *, own: bool
    ) -> list[tuple[Case, Flags]]:
        places = [
            place
            for place, each in enumerate(examples)
            if each.phrases and (each.no_term or self.index.find(each.matches))
        ]
        places = places[:: len(places) // MAX_JUDGED + 1]
        if not places:
            return []
        blocks = ranker.votes(
            [examples[place].phrases for place in places],
            own=places if own else None,
            progress=self.stages(title),
        )
        waiting = (examples[place] for place in places)
        return [
            (ranker.case(votes, crowd), self._right(votes, [next(waiting) for _ in votes.terms]))
            for votes in blocks
        ]

    def _right(self, votes: Votes, examples: Sequence[Example]) -> Flags:
        """At a level, a term is right if it leads up to the same place as the chosen one."""

        def ends(term: int) -> set[int]:
            return {term, *(self.index.hierarchy.at_level(term, self.level) if self.level else ())}

        right = np.zeros(votes.terms.shape, bool)
        for row, example in enumerate(examples):
            wanted = set().union(*map(ends, self.index.find(example.matches)))
            right[row] = [not wanted.isdisjoint(ends(term)) for term in votes.terms[row].tolist()]
        return right


def _score(cases: Sequence[tuple[Case, Flags]], weights: Weights) -> Score:
    judged, first, surprise = 0, 0, 0.0
    for case, right in cases:
        given = probabilities(case, weights)
        of_choice = np.where(right.any(axis=1), (given * right).sum(axis=1), 1 - given.sum(axis=1))
        judged += len(right)
        first += int(np.take_along_axis(right, given.argmax(axis=1)[:, None], axis=1).sum())
        surprise -= float(np.log(of_choice + SLIPS).sum())
    return Score(judged, first, surprise / max(judged, 1))
