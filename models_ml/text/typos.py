"""Guess what misspelt words stand for, from the words that the same texts use more often."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

WORD = re.compile(r"\b[^\W\d_]{4,}\b")
RARE = 3
LONG_WORD = 7  # From this length, a word may have two slips.


def respelt(
    texts: Sequence[str],
    tokens: Callable[[Sequence[str]], list[list[int]]],
    times: Sequence[int] = (),
) -> list[str]:
    """An encoder shatters a misspelt word, so a correction must be read in fewer `tokens`.

    Each text counts once, or as many `times` as are given.
    """
    uses = Counter[str]()
    for text, count in zip(texts, times or [1] * len(texts), strict=True):
        uses.update(dict.fromkeys(WORD.findall(text.lower()), count))
    corrections = {}
    for _, alike in groupby(sorted(uses), key=lambda word: word[0]):
        words = np.array(sorted(alike, key=lambda word: -uses[word]), object)
        counts = np.array([uses[word] for word in words])
        pieces = np.array([len(each) for each in tokens(list(words))])
        doubted, known = np.flatnonzero(counts <= RARE), np.flatnonzero(counts > 1)
        slips = cdist(words[doubted], words[known], scorer=OSA.distance, score_cutoff=2, dtype="i1")
        for word, distances in zip(doubted, slips, strict=True):
            near = np.flatnonzero(distances <= 1 + (len(words[word]) >= LONG_WORD))
            near = near[(pieces[known[near]] < pieces[word]) & (counts[known[near]] > counts[word])]
            if len(near):
                corrections[words[word]] = words[known[near[distances[near].argmin()]]]
    return [WORD.sub(lambda word: corrections.get(word[0].lower(), word[0]), t) for t in texts]
