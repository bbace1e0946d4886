"""BOLT-K as a method of predicting relations."""

import random
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np

from models_ml.progress import Stages, ignore_stages
from models_ml.ragged import Runs
from models_ml.relations.bolt.augmentation import Augmenter
from models_ml.relations.bolt.domains import Domain
from models_ml.relations.bolt.lessons import split, stated
from models_ml.relations.bolt.sentences import Sentence, sentences
from models_ml.relations.bolt.settings import Settings
from models_ml.relations.method import Reading, WordWeights
from models_ml.relations.study import Study
from models_ml.relations.values import Example, Pair, Quality, Sighting
from models_ml.text.word2vec import train_word_vectors

MOST_TEXT = 2_000_000  # Characters of each domain, for the word vectors and the trigrams.
WHOLE = Settings()


class BoltK:
    def __init__(self, cache: Path, settings: Settings = WHOLE, texts: Sequence[str] = ()) -> None:
        """`texts` teach it words. Give the sentences of the pairs that it will be asked about."""
        self.cache, self.settings, self.texts = cache, settings, texts

    def fit(self, study: Study, stages: Stages) -> Self:
        from models_ml.relations.bolt.training import Trainer

        self._study, chance = study, random.Random(self.settings.seed)
        source = study.source if self.settings.transfer else None
        texts = _texts(study, self.texts) + (_texts(source, ()) if source else [])
        vectors = train_word_vectors(texts, cache=self.cache, progress=stages("Learning words"))
        augmenter = Augmenter(texts, vectors) if self.settings.augmentation else None
        progress = stages("Training BOLT-K")
        taught, held = split(study.problem.examples)
        target = Domain(study, taught, augmenter, chance)
        other = Domain(source, source.problem.examples, None, chance) if source else None
        self._trainer = Trainer(vectors, target, other, self.settings)
        if target:
            self._trainer.train(list(stated(study, held or taught)), progress)
        self.quality_, self.is_source_used_ = self._quality(held), bool(target and other)
        if held:
            self._trainer.close(Domain(study, study.problem.examples, augmenter, chance), progress)
        return self

    def read(self, pairs: Sequence[Pair], stages: Stages) -> Reading:
        """A pair with several texts gets their mean."""
        progress, texts = stages("Reading the pairs"), []
        for pair in pairs:
            progress(0, 1)
            texts.append(sentences(self._study, pair))
        reading = self._trainer.read([each for found in texts for each in found], progress)
        runs = Runs.of(np.array([len(found) for found in texts], np.int64))
        return Reading(*map(runs.mean, reading))

    def weigh_words(self, claims: Sequence[tuple[Sighting, str]]) -> list[WordWeights]:
        """Give the attention, which is the same for every relation."""
        texts = [Sentence.of(sighting) for sighting, _ in claims]
        return [
            tuple(zip(text.spans, (weights / weights.max()).tolist(), strict=True))
            for text, weights in zip(texts, self._trainer.word_weights(texts), strict=True)
        ]

    def _quality(self, held: Sequence[Example]) -> Quality:
        pairs = [Pair(each.head, each.tail, each.sentence) for each in held]
        shares = self.read(pairs, ignore_stages).probabilities
        answers = [self._study.classes[place] for place in shares.argmax(axis=1)]
        right = sum(said == each.relation for said, each in zip(answers, held, strict=True))
        return Quality(len(held), right, float(shares.max(axis=1).sum()) / max(len(held), 1))


def _texts(study: Study, more: Sequence[str]) -> list[str]:
    """Return the examples' sentences, then a sample of the definitions and the corpus."""
    problem = study.problem
    others = [*map(study.entry, range(len(problem.concepts))), *problem.passages, *more]
    random.Random(0).shuffle(others)
    fitting = bisect(list(accumulate(map(len, others))), MOST_TEXT)
    given = [each.sentence for each in problem.examples if each.sentence]
    return given + others[:fitting]
