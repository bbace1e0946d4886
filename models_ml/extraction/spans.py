"""Count a corpus's runs of words, and keep those that stand as whole phrases."""

from typing import NamedTuple

import numpy as np

from models_ml.extraction.function_words import COORDINATING, OPENING, function_words
from models_ml.extraction.tokens import Tokens, numbered
from models_ml.progress import Progress
from models_ml.ragged import Runs
from models_ml.storage import Floats, Integers

LONGEST = 6
MOST_OF_A_LENGTH = 15_000
SAMPLED = 30  # Occurrences that are kept of each.
MARK, LINK, JOINT, WORD = range(4)  # Punctuation, "and", other function words, and the rest.
# How plainly a neighbour of each class says that a phrase ends here.
EDGE = np.array([1, 0.9, 0.5, 0], np.float32)
VARIED, LEAST_WHOLE = 0.35, 0.05


class Text(NamedTuple):
    """Tokens in lower case, with the class of each word."""

    words: list[str]
    ids: Integers
    classes: Integers

    @classmethod
    def of(cls, tokens: Tokens) -> "Text":
        words, lowered = numbered(word.lower().replace("’", "'") for word in tokens.words)
        ids = lowered[tokens.ids]
        classes = np.where(
            function_words(words, np.bincount(ids, minlength=len(words))), JOINT, WORD
        )
        classes[[word in COORDINATING for word in words]] = LINK
        classes[[not any(map(str.isalnum, word)) for word in words]] = MARK
        return cls(words, ids, classes.astype(np.int8))


class Spans(NamedTuple):
    """Distinct runs of words. `starts` holds a sample of where each occurs, one after another."""

    lengths: Integers
    counts: Integers
    whole: Floats  # The share of its occurrences that have an edge on both sides.
    sampled: Integers
    starts: Integers


def find_spans(text: Text, progress: Progress) -> Spans:
    ids, classes = text.ids, text.classes[text.ids]
    is_number = np.array([not any(map(str.isalpha, word)) for word in text.words])
    is_letter = np.array([len(word) == 1 and word.isascii() for word in text.words])
    opens = (text.classes == WORD) & ~is_number
    closes = (text.classes == WORD) & np.array([word not in OPENING for word in text.words])
    starts = np.flatnonzero(opens[ids]).astype(np.int32)
    runs, found = np.zeros(len(starts), np.int64), []
    for length in range(1, LONGEST + 1):
        progress(length - 1, LONGEST)
        goes_on = classes[starts + length - 1] != MARK  # The last token is always a mark.
        starts, runs = starts[goes_on], runs[goes_on]
        runs = runs * len(text.words) + ids[starts + length - 1]
        order = np.argsort(runs, kind="stable")
        starts, runs = starts[order], runs[order]
        del order
        runs = np.cumsum(np.diff(runs, prepend=runs[:1]) > 0)
        ends_well = (closes & ~is_letter if length == 1 else closes)[ids[starts + length - 1]]
        found.append(_best(ids, classes, starts[ends_well], runs[ends_well], length))
    progress(LONGEST, LONGEST)
    return Spans._make(np.concatenate(parts) for parts in zip(*found, strict=True))


def _best(ids: Integers, classes: Integers, starts: Integers, runs: Integers, length: int) -> Spans:
    """Take occurrences in order of their run."""
    firsts = np.flatnonzero(np.diff(runs, prepend=-1))
    counts = np.diff(firsts, append=len(runs))
    edges = EDGE[classes[starts - 1]] * EDGE[classes[starts + length]]
    hopes = (np.add.reduceat(edges, firsts) if len(firsts) else edges) + 0.1 * (counts - 1)
    kept = np.flatnonzero(hopes >= 0.3)
    kept = np.sort(kept[np.argsort(-hopes[kept], kind="stable")[:MOST_OF_A_LENGTH]])
    firsts, counts = firsts[kept], counts[kept]
    sample = Runs.of(counts.clip(max=SAMPLED))
    owners = sample.owners
    steps = np.arange(len(owners)) - sample.firsts[owners]
    picks = starts[firsts[owners] + steps * counts[owners] // sample.sizes[owners]]

    def edge(places: Integers) -> Floats:
        """A word that is only one of many neighbours is some sign of an edge too."""
        pairs = owners << 32 | ids[places]
        _, inverse, same = np.unique(pairs, return_inverse=True, return_counts=True)
        varied = VARIED * (1 - (same[inverse] + 1) / (sample.sizes[owners] + 1))
        return np.maximum(EDGE[classes[places]], varied.astype(np.float32))

    whole = np.bincount(owners, edge(picks - 1) * edge(picks + length), len(kept)) / sample.sizes
    # A run that occurs once must stand quite alone.
    worthy = (whole * counts >= np.where(counts > 1, 0.5, 0.8)) & (whole >= LEAST_WHOLE)
    facts = (np.full(len(kept), length), counts, whole.astype(np.float32), sample.sizes)
    return Spans._make([*(each[worthy] for each in facts), picks[worthy[owners]]])
