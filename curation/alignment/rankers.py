"""A model version, ready to rank a project's groups."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from django.conf import settings

from curation.alignment.examples import all_texts, examples_of, flattened
from curation.alignment.models import BY_SPELLING, ModelVersion, Target
from curation.corpus.documents import corpus_sample
from curation.history.recording import last_change
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.crowd import Crowd
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.likeness import group_vectors
from models_ml.alignment.ranker import SHORTLIST, Ranker
from models_ml.alignment.reranker import Weights
from models_ml.progress import Progress
from models_ml.text.encoders import Encoder

CANDIDATES = 10

Texts = Mapping[int, Sequence[str]]  # By the id of the group.


class GroupRanker(Protocol):
    tag: str
    known: int  # The id of the last change that the latest results reflect.

    def rank(self, texts: Texts) -> list[tuple[list[Candidate], bytes]]:
        """Return each group's candidates, and its vector if there is one."""
        ...


def weights_of(version: ModelVersion | None) -> Weights | None:
    return Weights(**version.weights) if version and version.weights else None


class DefaultRanker:
    """It takes in new decisions before each call. Without a version, it goes by spelling."""

    def __init__(
        self,
        target: Target,
        index: TermIndex,
        version: ModelVersion | None,
        encoder: Encoder | None,
    ) -> None:
        self._target, self._index, self._encoder = target, index, encoder
        self.tag, self.known = version.tag if version else BY_SPELLING, -1
        self._weights = weights_of(version)
        self._crowd = Crowd.unpack(len(index.term_ids), version.crowd if version else None)

    def rank(self, texts: Texts) -> list[tuple[list[Candidate], bytes]]:
        if (latest := last_change(self._target.project)) != self.known:
            self._learn(examples_of(self._target))
            self.known = latest
        groups = list(texts.values())
        ranked = self._ranker.rank(
            groups,
            top=_top(self._target),
            crowd=self._crowd,
            own=[self._places.get(group, -1) for group in texts],
        )
        vectors = group_vectors(self._encoder, groups) if self._encoder else [b""] * len(groups)
        return list(zip(ranked, vectors, strict=True))

    def _learn(self, examples: Mapping[int, Example]) -> None:
        self._places = {group: place for place, group in enumerate(examples)}
        self._ranker = Ranker(
            self._index,
            self._encoder,
            examples=list(examples.values()),
            weights=self._weights,
            level=self._target.level,
        )


class PaperRanker:
    """One of the paper's methods, freshly fitted."""

    def __init__(
        self, target: Target, index: TermIndex, version: ModelVersion, progress: Progress
    ) -> None:
        from models_ml.alignment.classic.fitting import fit_method

        self._target, self.tag, self.known = target, version.tag, last_change(target.project)
        self.method = fit_method(
            version.method,
            index,
            cache=settings.CACHE_FOLDER,
            phrases=flattened(all_texts(target)),
            examples=[Example(tuple(texts), tuple(ids)) for texts, ids in version.lessons],
            corpus=corpus_sample(target.project),
            level=target.level,
            progress=progress,
        )

    def rank(self, texts: Texts) -> list[tuple[list[Candidate], bytes]]:
        top, level = _top(self._target), self._target.level
        return [(each, b"") for each in self.method.rank([*texts.values()], top=top, level=level)]


def _top(target: Target) -> int:
    """Going level by level adds up many small probabilities."""
    return SHORTLIST if target.thresholds else CANDIDATES
