"""Train new models on a project's decisions, and find the best of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models_ml.alignment.crowd import Crowd
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.refit import refit
from models_ml.alignment.learning.trial import Score, Trial, hold_back, right_terms, score_weights
from models_ml.alignment.learning.tuning import tuned_encoder
from models_ml.alignment.ranker import Groups, Ranker
from models_ml.alignment.reranker import Case, Weights
from models_ml.alignment.vote import Votes
from models_ml.odds import Flags
from models_ml.progress import Stages
from models_ml.text.encoders import Encoder

MAX_CASES = 5000


class Model(NamedTuple):
    encoder: Encoder | None
    weights: Weights | None = None  # None stands for the starting weights.


class Outcome(NamedTuple):
    model: Model  # The best new one, even if it lost.
    trial: Trial
    crowd: Crowd
    tuned: list[Encoder]  # On the ontology, then on the decisions.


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
        taught, judged = hold_back(self.examples)
        crowd_of = cache(self._survey)
        encoders = [base]
        if base and tune:
            encoders = [tuned_encoder(self.index, base, (), self.cache, self.stages)]
            if lessons := [each for each in taught if each.matches or each.rejections]:
                encoders.append(tuned_encoder(self.index, base, lessons, self.cache, self.stages))
        # The first encoder has not seen these decisions, so it makes its real mistakes on them.
        teacher = Ranker(self.index, encoders[0], examples=taught, level=self.level)
        cases = self._cases(teacher, crowd_of(encoders[0]), taught, "Learning", own=True)
        weights = refit(cases, teacher.start) if cases else teacher.start

        @cache
        def unseen(encoder: Encoder | None) -> list[tuple[Case, Flags]]:
            ranker = Ranker(self.index, encoder, examples=taught, level=self.level)
            return self._cases(ranker, crowd_of(encoder), judged, "Checking", own=False)

        def score(model: Model) -> Score:
            if not judged:
                return Score(0, 0)
            return score_weights(unseen(model.encoder), model.weights or teacher.start)

        options = [weights, Weights(teacher.start.which, weights.whether)]
        rival = score(present)
        models = [Model(e, w if w != teacher.start else None) for e in encoders for w in options]
        trials = [Trial(score(model), rival) for model in models]
        best = min(range(len(models)), key=lambda n: (not trials[n].won, trials[n].new.surprise))
        tuned = [encoder for encoder in encoders if encoder and tune]
        return Outcome(models[best], trials[best], crowd_of(models[best].encoder), tuned)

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
        places = places[:: len(places) // MAX_CASES + 1]
        if not places:
            return []
        blocks = ranker.votes(
            [examples[place].phrases for place in places],
            own=places if own else None,
            progress=self.stages(title),
        )
        waiting = (examples[place] for place in places)
        return [(ranker.case(votes, crowd), self._right(votes, waiting)) for votes in blocks]

    def _right(self, votes: Votes, examples: Iterator[Example]) -> Flags:
        rows = votes.terms.tolist()
        return np.array([right_terms(self.index, self.level, next(examples), row) for row in rows])
