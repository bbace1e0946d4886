"""What a way of predicting relations must do."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

from models_ml.progress import Stages
from models_ml.relations.study import Study
from models_ml.relations.values import Pair, Quality, Sighting, Span
from models_ml.storage import Floats

WordWeights = tuple[tuple[Span, float], ...]


class Reading(NamedTuple):
    probabilities: Floats  # A row for each pair as directed, and a column for each `Study.classes`.
    features: Floats  # A row for each pair. Pairs that are related alike lie close together.


class Method(Protocol):
    is_source_used_: bool  # This and the quality are known after `read`.

    @property
    def quality_(self) -> Quality: ...

    def fit(self, study: Study, stages: Stages) -> Self: ...

    def read(self, pairs: Sequence[Pair], stages: Stages) -> Reading:
        """Take all pairs at once, since they may inform each other."""

    def weigh_words(self, claims: Sequence[tuple[Sighting, str]]) -> list[WordWeights]:
        """Say how much each word of a sighting counts for a relation, from 0 to 1."""
