"""Distinct phrases as unit vectors, part meaning and part spelling."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from models_ml.progress import Progress
from models_ml.storage import Floats, Integers
from models_ml.text.clashes import find_clashes
from models_ml.text.encoders import Encoder
from models_ml.text.ngrams import trigram_vectors
from models_ml.text.normalise import normalise
from models_ml.text.shelf import shelved_vectors
from models_ml.text.typos import respelt

SPELLING_WIDTH = 512
SPELLING_SHARE = 0.3

Encode = Callable[[Sequence[str]], Floats]


def meanings(encoder: Encoder, shelf: Path, progress: Progress, texts: Sequence[str]) -> Floats:
    """Encode texts. One that seems misspelt lies halfway to its correction."""
    guesses = {r: g for r, g in enumerate(respelt(texts, encoder.tokens)) if g != texts[r]}
    vectors = shelved_vectors(shelf, encoder, [*texts, *guesses.values()], progress)
    vectors[list(guesses)] += vectors[len(texts) :]
    return vectors[: len(texts)]


def unit(vectors: Floats, length: float = 1) -> Floats:
    """Scale rows in place. Rows of zeros stay as they are."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors)).clip(1e-9)
    vectors *= (length / lengths)[..., None]
    return vectors


class Space:
    """Texts that normalise alike share a row. Rows do not depend on the order of the texts."""

    def __init__(self, texts: Iterable[str], encode: Encode | None) -> None:
        """Without `encode`, only spelling counts."""
        keys = {text: normalise(text) or text for text in sorted(set(texts))}
        spellings = {key: text for text, key in keys.items()}  # The last is the least capitalised.
        self.keys = sorted(spellings)
        self.texts = [spellings[key] for key in self.keys]
        rows = {key: row for row, key in enumerate(self.keys)}
        self._rows = {text: rows[key] for text, key in keys.items()}
        blocks = [(trigram_vectors(self.keys, SPELLING_WIDTH), SPELLING_SHARE if encode else 1)]
        if encode:
            blocks.append((encode(self.texts), 1 - SPELLING_SHARE))
        self.vectors: Floats = np.hstack([unit(block, share**0.5) for block, share in blocks])
        # The columns of each part, and its share of a cosine.
        columns = [slice(0, SPELLING_WIDTH), slice(SPELLING_WIDTH, None)]
        self.parts = [(span, share) for span, (_, share) in zip(columns, blocks, strict=False)]

    def rows(self, texts: Iterable[str]) -> Integers:
        return np.array([self._rows[text] for text in texts], np.int64)

    def clashes(self, row: int, other: int) -> tuple[str, ...]:
        return find_clashes(self.keys[row], self.keys[other])
