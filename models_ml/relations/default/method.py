"""The default method: signs of each pair, then rounds in which all pairs inform each other."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from models_ml.odds import softmax
from models_ml.progress import Progress, Stages
from models_ml.relations.default.consensus import Consensus
from models_ml.relations.default.learning import Scorer
from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.rounds import Rounds
from models_ml.relations.default.shading import shade
from models_ml.relations.default.table import Table
from models_ml.relations.default.tabulating import tabulate
from models_ml.relations.default.transfer import helps, source_odds
from models_ml.relations.default.trial import held_out_quality
from models_ml.relations.default.views import by_cue, views
from models_ml.relations.default.weights import Start
from models_ml.relations.method import Reading, WordWeights
from models_ml.relations.study import Study
from models_ml.relations.values import IS_A, UNRELATED, Pair, Quality, RelationType, Sighting
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

HOPELESS = 0.03  # A candidate that is less likely than this to be related takes no part in rounds.


class DefaultMethod:
    """It learns as it reads, since the pairs to be judged are half of its evidence."""

    def __init__(self, encoder: Encoder | None, start: Start) -> None:
        self.encoder, self.start = encoder, start

    def fit(self, study: Study, stages: Stages) -> Self:
        self._study, self._types = study, list(study.problem.types)
        if self.start.is_discovering and IS_A not in study.classes:
            # Most related pairs are is-a, and would else be taken for one of the other types.
            self._types.append(RelationType(IS_A))
        self.is_hierarchy_ = np.array([each.name == IS_A for each in self._types])
        return self

    def read(self, pairs: Sequence[Pair], stages: Stages) -> Reading:
        study, types = self._study, self._types
        rows = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
        lessons = Lessons.of(study.problem, [*(each.name for each in types), UNRELATED], rows)
        self.table_ = tabulate(study, types, list(rows), self.encoder, stages("Reading the pairs"))
        odds = self._odds_alone()
        probabilities = softmax(odds)
        self.kept_ = kept = self._worth_judging(probabilities, lessons)
        self.lessons_ = lessons._replace(rows=kept.searchsorted(lessons.rows))
        table = self.table_.only(kept)
        self.rounds_ = self._prepare(table, odds[kept])
        self.is_source_used_ = self._consult_source(table, stages("Learning from the source"))
        progress = stages("Judging the pairs")
        for done, each in enumerate(islice(self.rounds_.run(self.lessons_), self.start.rounds)):
            progress(done, self.start.rounds)
            probabilities[kept] = each.probabilities
        described = self.rounds_.views
        if self.start.is_discovering:
            described = by_cue(described, table, self.encoder)
        asked, own = np.array([rows[pair] for pair in pairs]), len(study.problem.types)
        features = np.zeros((len(pairs), described.shape[1]), np.float32)
        is_kept = np.isin(asked, kept)
        features[is_kept] = described[kept.searchsorted(asked[is_kept])]
        unrelated = probabilities[:, own:].sum(axis=1, keepdims=True)
        return Reading(np.hstack([probabilities[:, :own], unrelated])[asked], features)

    @cached_property
    def quality_(self) -> Quality:
        return held_out_quality(self.rounds_, self.lessons_)

    def weigh_words(self, claims: Sequence[tuple[Sighting, str]]) -> list[WordWeights]:
        return shade(claims, self._types, self.encoder)

    def _odds_alone(self) -> Floats:
        odds = Scorer.of(self.start.alone, self.is_hierarchy_).odds(
            self.table_.signs | self.table_.typed
        )
        others = ~self.is_hierarchy_  # They share the chance of being related in another way.
        odds[:, :-1] -= others * np.log(max(others.sum(), 1))
        return odds

    def _worth_judging(self, probabilities: Floats, lessons: Lessons) -> Integers:
        study, table = self._study, self.table_
        if not self.start.is_discovering:
            return np.arange(len(table.pairs))
        is_kept = probabilities[:, -1] < 1 - HOPELESS
        is_kept |= [bool(cue and cue.verb) for cue in table.cues]
        is_kept |= [
            study.difference(head, tail) in study.differences for head, tail, _ in table.pairs
        ]
        is_kept[[0, *lessons.rows]] = True  # Rounds need at least one pair.
        return np.flatnonzero(is_kept)

    def _prepare(self, table: Table, odds: Floats) -> Rounds:
        study, start = self._study, self.start
        weights, lift = dict(start.together), start.lift * (not study.expects_unrelated)
        weights["base"] = (weights["base"][0] + lift, weights["base"][1] + lift)
        is_compared = study.expects_unrelated and not start.is_discovering
        hierarchy = int(self.is_hierarchy_.argmax()) if self.is_hierarchy_.any() else None
        return Rounds(
            Scorer.of(weights, self.is_hierarchy_, has_unrelated_examples=is_compared),
            Consensus(study, table, hierarchy),
            views(table, self.encoder),
            table.signs | table.typed | {"first": odds[:, :-1]},
            start.temper,
            softmax(np.hstack([odds[:, :-1] + lift, odds[:, -1:]])),
        )

    def _consult_source(self, table: Table, progress: Progress) -> bool:
        source = self._study.source
        said = source_odds(source, self._types, table, self.encoder, progress) if source else None
        if said is not None and helps(said, self.lessons_):
            self.rounds_.fixed["source"] = said
        return "source" in self.rounds_.fixed
