"""Turn sentences into the tensors that the network takes."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch

from models_ml.relations.bolt.sentences import Sentence
from models_ml.storage import Floats
from models_ml.text.normalise import normalise
from models_ml.text.word2vec import DIMENSIONS, WordVectors

SPARE_ROWS = 4096  # Random vectors, for punctuation and the words that word2vec has not seen.
LETTERS, LONGEST_WORD = 1024, 20
# Lengths of a word vector and of the longest distance. Two numbers must be heard beside 200.
VECTOR_LENGTH, FARTHEST = 4, 6


class Batch(NamedTuple):
    rows: torch.Tensor  # Of each distinct word, among the word vectors.
    letters: torch.Tensor  # Of each distinct word.
    words: torch.Tensor  # Sentences by places: which distinct word stands there.
    distances: torch.Tensor  # Sentences by places by the two concepts.
    lengths: torch.Tensor


class Inputs:
    def __init__(self, vectors: WordVectors, device: str) -> None:
        self._vectors, self.device = vectors, device
        self._codes: dict[str, list[int]] = {}

    def table(self, generator: torch.Generator) -> torch.Tensor:
        spare = torch.randn(SPARE_ROWS, DIMENSIONS, generator=generator)
        table = torch.cat([spare, torch.tensor(self._vectors.vectors)])
        return VECTOR_LENGTH * torch.nn.functional.normalize(table)

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        lengths = np.array([len(sentence.words) for sentence in sentences])
        words = np.zeros((len(sentences), lengths.max()), np.int64)
        distinct: dict[str, int] = {}
        for line, sentence in zip(words, sentences, strict=True):
            numbers = [distinct.setdefault(word, len(distinct)) for word in sentence.words]
            line[: len(numbers)] = numbers
        codes = np.array([self._code(word) for word in distinct])
        parts = codes[:, 0], codes[:, 1:], words, _distances(sentences, lengths.max()), lengths
        return Batch(*(torch.tensor(part, device=self.device) for part in parts))

    def _code(self, word: str) -> list[int]:
        """Return a word's row, then its letters."""
        if word not in self._codes:
            rows = self._vectors.rows(normalise(word))
            row = SPARE_ROWS + rows[0] if rows else crc32(ascii(word).encode()) % SPARE_ROWS
            letters = [1 + ord(letter) % (LETTERS - 1) for letter in word[-LONGEST_WORD:]]
            self._codes[word] = [row, *letters, *[0] * (LONGEST_WORD - len(letters))]
        return self._codes[word]


def _distances(sentences: Sequence[Sentence], width: int) -> Floats:
    """Signed, 0 within the concept, and growing fastest close to it."""
    bounds = np.array([[(each[0], each[-1]) for each in (s.head, s.tail)] for s in sentences])
    places = np.arange(width)[None, :, None]
    steps = places - places.clip(bounds[:, None, :, 0], bounds[:, None, :, 1])
    return np.asarray(FARTHEST * steps / (np.abs(steps) + 2), np.float32)
