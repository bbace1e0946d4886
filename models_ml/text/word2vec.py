"""Word vectors that gensim learns from the texts at hand, kept in the cache folder."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import numpy as np

from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Arrays, Floats, load_arrays, pack_texts, save_arrays, unpack_texts
from models_ml.text.normalise import normalise

FORMAT = 1  # Raise this when the same sentences would give other vectors.
DIMENSIONS = 200
# Little text needs more passes: as many as it takes to read ENOUGH_WORDS.
MIN_EPOCHS, MAX_EPOCHS, ENOUGH_WORDS = 15, 100, 2_000_000
SETTINGS = {"sg": 1, "window": 5, "negative": 5}
FIRST_RATE, LAST_RATE = 0.05, 0.0001
MAX_SENTENCE = 1_000  # gensim drops the end of a very long sentence, so those are cut up.
WORDS_A_CALL = 100_000  # gensim cannot be stopped within a call.


class WordVectors:
    def __init__(self, key: str, arrays: Arrays) -> None:
        self.key = key  # Differs whenever the training does.
        self.vectors: Floats = arrays["vectors"]
        self._rows = {word: row for row, word in enumerate(unpack_texts(arrays["words"]))}

    def rows(self, key: str) -> list[int]:
        """Return where in `vectors` the known words of a normalised text are."""
        return [self._rows[word] for word in key.split() if word in self._rows]

    def average(self, keys: Sequence[str]) -> Floats:
        """Return each normalised text's mean vector, of length 1; 0 if no word is known."""
        sums = np.zeros((len(keys), DIMENSIONS), np.float32)
        for position, key in enumerate(keys):
            sums[position] = self.vectors[self.rows(key)].sum(axis=0)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
        return sums


def train_word_vectors(
    texts: Iterable[str], *, cache: Path, progress: Progress = ignore_progress
) -> WordVectors:
    """Learn vectors, or load those of the same texts. Their order and repeats do not count."""
    distinct = set()
    for done, text in enumerate(texts):
        distinct.add(normalise(text))
        if done % 1_000 == 0:
            progress(0, 1)
    lines = sorted(distinct)
    digest = hashlib.sha256(repr((FORMAT, SETTINGS, version("gensim"))).encode())
    for line in lines:
        digest.update(f"{line}\n".encode())
    key = digest.hexdigest()[:24]
    path = cache / "word2vec" / f"{key}.arrays"
    if not (arrays := load_arrays(path)):
        arrays = _train(_sentences(lines), progress)
        save_arrays(path, arrays)
    return WordVectors(key, arrays)


def _sentences(lines: Iterable[str]) -> list[list[str]]:
    shared: dict[str, str] = {}  # One string for each word keeps a large corpus small.
    sentences = []
    for line in lines:
        words = [shared.setdefault(word, word) for word in line.split()]
        sentences += [words[i : i + MAX_SENTENCE] for i in range(0, len(words), MAX_SENTENCE)]
    return sentences


def _train(sentences: list[list[str]], progress: Progress) -> Arrays:
    from gensim.models import Word2Vec

    if not sentences:
        return {"words": pack_texts([]), "vectors": np.zeros((0, DIMENSIONS), np.float32)}
    random.Random(0).shuffle(sentences)
    # A rare word may be all that tells two terms apart. More workers would not be repeatable.
    model = Word2Vec(vector_size=DIMENSIONS, min_count=1, workers=1, seed=0, **SETTINGS)
    model.build_vocab(sentences)
    length = sum(map(len, sentences))
    calls = 1 + length // WORDS_A_CALL
    epochs = min(MAX_EPOCHS, max(MIN_EPOCHS, ENOUGH_WORDS // length))
    rates = np.linspace(FIRST_RATE, LAST_RATE, epochs * calls + 1).tolist()
    for call, (start, end) in enumerate(pairwise(rates)):
        progress(call, epochs * calls)
        part = sentences[call % calls :: calls]
        model.train(part, total_examples=len(part), epochs=1, start_alpha=start, end_alpha=end)
    vectors = model.wv.vectors
    # Vectors from little text all point one way, which would make every cosine close to 1.
    if len(vectors) > 1:
        vectors = vectors - vectors.mean(axis=0)
    return {"words": pack_texts(model.wv.index_to_key), "vectors": vectors}
