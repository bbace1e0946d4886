"""Make more sentences from a few, by replacing words around the two concepts."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from models_ml.extraction.function_words import OPENING, function_words
from models_ml.relations.bolt import wordnet
from models_ml.relations.bolt.sentences import Sentence, split_words
from models_ml.relations.bolt.trigrams import RAREST, Trigrams
from models_ml.text.normalise import normalise
from models_ml.text.word2vec import WordVectors

MOST_REPLACED = 2
CHOICES = 8
ODDS = [0.5**rank for rank in range(CHOICES)]

Substitutes = Callable[[Sequence[str], int], list[str]]  # For a place among words, best first.


class Augmenter:
    def __init__(self, texts: Sequence[str], vectors: WordVectors) -> None:
        split = [split_words(text) for text in texts]
        counts = Counter(word for words in split for word in words if word.isalpha())
        joining = function_words(list(counts), np.array([*counts.values()])) if counts else ()
        self._words = [
            word
            for (word, count), joins in zip(counts.items(), joining, strict=True)
            if count >= RAREST and len(word) > 2 and not joins and word not in OPENING
        ]
        self._rows = {word: row for row, word in enumerate(self._words)}
        self._vectors = vectors.average([normalise(word) for word in self._words])
        self._trigrams = Trigrams(split, self._rows)
        self._synonyms = wordnet.synonyms(self._words)
        self._nearest: dict[str, list[str]] = {}
        self._ways: list[Substitutes] = [self.by_trigram, self.by_vector]
        if self._synonyms:
            self._ways.append(self.by_synonym)

    def variants(self, sentence: Sentence, tries: int, chance: random.Random) -> Iterator[Sentence]:
        """Take the ways in turn. Each try changes words in different parts of the sentence."""
        parts = self._replaceable(sentence)
        for way in islice(cycle(self._ways), tries):
            words = list(sentence.words)
            for part in chance.sample(parts, min(MOST_REPLACED, len(parts))):
                place = chance.choice(part)
                if options := way(sentence.words, place):
                    (words[place],) = chance.choices(options, ODDS[: len(options)])
            if tuple(words) != sentence.words:
                yield sentence._replace(words=tuple(words))

    def by_trigram(self, words: Sequence[str], place: int) -> list[str]:
        return self._trigrams.substitutes(words, place, CHOICES)

    def by_synonym(self, words: Sequence[str], place: int) -> list[str]:
        return self._synonyms.get(words[place], [])[:CHOICES]

    def by_vector(self, words: Sequence[str], place: int) -> list[str]:
        if (word := words[place]) not in self._nearest:
            own = self._rows[word]
            best = np.argsort(self._vectors @ -self._vectors[own], kind="stable")[: CHOICES + 1]
            self._nearest[word] = [self._words[row] for row in best if row != own][:CHOICES]
        return self._nearest[word]

    def _replaceable(self, sentence: Sentence) -> list[list[int]]:
        """Return the places to the left of the concepts, between them and to their right."""
        parts: dict[int, list[int]] = {}
        concepts = sentence.head, sentence.tail
        for place, word in enumerate(sentence.words):
            if word in self._rows and not any(place in concept for concept in concepts):
                passed = sum(place > concept.start for concept in concepts)
                parts.setdefault(passed, []).append(place)
        return list(parts.values())
