"""Explain each phrase as a blend of the phrases nearest to it.

The blend is kernel ridge regression. Unlike a plain vote, it lets ten near copies count as one,
and a phrase that differs in the telling word count for nothing.
"""

from typing import NamedTuple

import numpy as np

from models_ml.grouping.search import NOWHERE, nearest
from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers

NEIGHBOURS = 40
SHARPNESS, RIDGE = 1.3, 0.2


class Neighbours(NamedTuple):
    places: Integers  # In the pool, nearest first.
    cosines: Floats
    weights: Floats

    def only(self, lines: Integers | slice) -> "Neighbours":
        return Neighbours(self.places[lines], self.cosines[lines], self.weights[lines])


def neighbours(
    vectors: Floats, rows: Integers, pool: Integers, progress: Progress = ignore_progress
) -> Neighbours:
    """A row is never its own neighbour, however often the pool holds it."""
    places, cosines = nearest(vectors, rows, vectors, pool, NEIGHBOURS)
    cosines[pool[places] == rows[:, None]] = NOWHERE
    weights = np.zeros_like(cosines)
    for block in slices(len(rows), 128):
        progress(block.start, len(rows))
        near, there = vectors[pool[places[block]]], cosines[block] > NOWHERE
        among = _kernel(near @ near.transpose(0, 2, 1)) * there[:, None] * there[:, :, None]
        among += RIDGE * np.eye(places.shape[1], dtype=np.float32)
        wanted = _kernel(cosines[block]) * there
        weights[block] = np.linalg.solve(among, wanted[..., None])[..., 0]
    return Neighbours(places, cosines, weights)


def _kernel(cosines: Floats) -> Floats:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)))
