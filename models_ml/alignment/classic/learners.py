"""What a hierarchy asks of a kind of classifier."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from models_ml.alignment.classic.costs import Cost
from models_ml.progress import Progress
from models_ml.storage import Floats, Integers

CHUNK = 5_000

Features = Callable[[Sequence[str]], Floats]  # From normalised texts to a row each.
Classifier = Callable[[Floats], Floats]  # From those rows to the probability of each class.


class Learner(NamedTuple):
    # Takes rows of features, and their classes, which are numbered from 0 without a gap.
    fit: Callable[[Floats, Integers, Progress], Classifier]
    # Takes the number of rows and of classes.
    cost: Callable[[int, int], Cost]


def in_chunks(features: Features, keys: Sequence[str], progress: Progress) -> Floats:
    parts = []
    for start in range(0, len(keys), CHUNK):
        progress(start, len(keys))
        parts.append(features(keys[start : start + CHUNK]))
    return np.concatenate(parts)
