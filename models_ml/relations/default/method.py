"""The default method: signs of each pair, then rounds in which all pairs inform each other."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from models_ml.odds import softmax
from models_ml.progress import Stages
from models_ml.relations.default import weights
from models_ml.relations.default.consensus import Consensus
from models_ml.relations.default.learning import Scorer
from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.views import views
from models_ml.relations.default.rounds import Rounds
from models_ml.relations.default.shading import shade
from models_ml.relations.default.table import Table, tabulate
from models_ml.relations.default.transfer import helps, source_odds
from models_ml.relations.default.trial import held_out_quality
from models_ml.relations.method import Reading, WordWeights
from models_ml.relations.study import Study
from models_ml.relations.values import IS_A, UNRELATED, Pair, Quality, RelationType, Sighting
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder

HOPELESS = 0.03  # A candidate that is less likely than this to be related takes no part in rounds.
TAKEN_AS_RELATED = 6  # Log odds, for given pairs where no example is unrelated.


class DefaultMethod:
    """It learns as it reads, since the pairs to be judged are half of its evidence."""

    def __init__(self, encoder: Encoder | None, *, is_discovering: bool) -> None:
        self.encoder, self.is_discovering = encoder, is_discovering
        self.weights = weights.DISCOVERING if is_discovering else weights.TYPING

    def fit(self, study: Study, stages: Stages) -> Self:
        self._study, self._types = study, list(study.problem.types)
        if self.is_discovering and IS_A not in study.classes:
            # Most related pairs are is-a, and would else be taken for one of the other types.
            self._types.append(RelationType(IS_A))
        return self

    def read(self, pairs: Sequence[Pair], stages: Stages) -> Reading:
        study, types = self._study, self._types
        rows = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
        lessons = Lessons.of(study.problem, [*(each.name for each in types), UNRELATED], rows)
        if all(pair.sentence for pair in pairs):
            self.weights = weights.READING
        self.table_ = tabulate(study, types, list(rows), self.encoder, stages("Reading the pairs"))
        self.is_hierarchy_ = np.array([each.name == IS_A for each in types])
        odds = self._first_odds()
        probabilities = softmax(odds)
        is_kept = (probabilities[:, -1] < 1 - HOPELESS) | (not self.is_discovering)
        is_kept[[0, *lessons.rows]] = True
        self.kept_ = kept = np.flatnonzero(is_kept)
        self.lessons_ = lessons._replace(rows=kept.searchsorted(lessons.rows))
        self.rounds_ = self._prepare(self.table_.only(kept), odds[kept], stages)
        progress = stages("Judging the pairs")
        for done, each in enumerate(islice(self.rounds_.run(self.lessons_), self.weights.rounds)):
            progress(done, self.weights.rounds)
            probabilities[kept] = each.probabilities
        features = np.zeros((len(rows), self.rounds_.views.shape[1]), np.float32)
        features[kept] = self.rounds_.views
        asked, own = [rows[pair] for pair in pairs], len(study.problem.types)
        unrelated = probabilities[:, own:].sum(axis=1, keepdims=True)
        return Reading(np.hstack([probabilities[:, :own], unrelated])[asked], features[asked])

    @cached_property
    def quality_(self) -> Quality:
        return held_out_quality(self.rounds_, self.lessons_)

    def weigh_words(self, claims: Sequence[tuple[Sighting, str]]) -> list[WordWeights]:
        return shade(claims, self._types, self.encoder)

    def _first_odds(self) -> Floats:
        scorer = Scorer.of(self.weights.alone, self.is_hierarchy_, False)
        odds = scorer.odds(self.table_.signs | self.table_.typed)
        others = ~self.is_hierarchy_
        odds[:, :-1] -= others * np.log(max(others.sum(), 1))
        return odds

    def _prepare(self, table: Table, odds: Floats, stages: Stages) -> Rounds:
        study, hierarchy = self._study, np.flatnonzero(self.is_hierarchy_).tolist()
        compares = study.expects_unrelated and not self.is_discovering
        scorer = Scorer.of(self.weights.together, self.is_hierarchy_, compares)
        if not study.expects_unrelated:
            raised = scorer.weights["base"] + TAKEN_AS_RELATED
            scorer = scorer._replace(weights={**scorer.weights, "base": raised})
        rounds = Rounds(
            scorer,
            Consensus(study, table, hierarchy[0] if hierarchy else None),
            views(table, self.encoder),
            table.signs | table.typed | {"first": odds[:, :-1]},
            softmax(odds)
            if study.expects_unrelated
            else np.pad(softmax(odds[:, :-1]), [(0, 0), (0, 1)]),
        )
        progress = stages("Learning from the source")
        said = study.source and source_odds(
            study.source, self._types, table, self.encoder, progress
        )
        self.is_source_used_ = said is not None and helps(said, self.lessons_)
        if said is not None and self.is_source_used_:
            rounds.fixed["source"] = said
        return rounds
