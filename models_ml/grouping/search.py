"""Nearest vectors: exactly while that is quick, else among the nearest cells of a partition."""

from collections.abc import Sequence

import numpy as np

from models_ml.grouping.space import unit
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers

EXACT_PAIRS = 200_000_000
QUICK_PAIRS, AROUND = 10_000_000, 60
BLOCK_CELLS = 4_000_000
CELL_SIZE, PROBES = 150, 16
SAMPLE_A_CELL, ROUNDS = 30, 4
NOWHERE = np.float32(-2)  # Below any cosine.


def nearest(
    vectors: Floats, rows: Integers, others: Floats, pool: Integers, count: int
) -> tuple[Integers, Floats]:
    """For `vectors[rows]`, return positions in `pool` of the nearest `others`, and the cosines."""
    count = min(count, len(pool))
    places = np.zeros((len(rows), count), np.int64)
    cosines = np.full((len(rows), count), NOWHERE)

    def compare(asking: Integers, members: Integers) -> None:
        known = others.take(pool[members], axis=0).T
        for part in slices(len(asking), BLOCK_CELLS // len(members) + 1):
            block = asking[part]
            scores = np.hstack([cosines[block], vectors[rows[block]] @ known])
            best = np.argpartition(scores, -count, axis=1)[:, -count:]
            kept = np.take_along_axis(places[block], best.clip(max=count - 1), 1)
            places[block] = np.where(best < count, kept, members[(best - count).clip(0)])
            cosines[block] = np.take_along_axis(scores, best, 1)

    if len(rows) * len(pool) <= EXACT_PAIRS or len(pool) <= 2 * CELL_SIZE * PROBES:
        for span in slices(len(pool), 5000):
            compare(np.arange(len(rows)), np.arange(len(pool))[span])
    else:
        centres, cells = partition(others, pool, CELL_SIZE)
        probed = nearest(vectors, rows, centres, np.arange(len(centres)), PROBES)[0]
        for members, visits in zip(cells, gathered(probed.ravel(), len(cells)), strict=True):
            compare(visits // probed.shape[1], members)
    order = np.argsort(-cosines, axis=1, kind="stable")
    return np.take_along_axis(places, order, 1), np.take_along_axis(cosines, order, 1)


def partition(vectors: Floats, rows: Integers, size: int) -> tuple[Floats, list[Integers]]:
    """Cut rows into cells of about a size, by k-means. Return the centres and the positions."""
    count = min(len(rows) // size + 1, 2 * CELL_SIZE * PROBES)
    sample = np.random.default_rng(0).permutation(rows)[: count * SAMPLE_A_CELL]
    centres = vectors[sample[:count]]
    for asked in (*[sample] * ROUNDS, rows):
        homes = nearest(vectors, asked, centres, np.arange(len(centres)), 1)[0][:, 0]
        cells = [cell for cell in gathered(homes, len(centres)) if len(cell)]
        centres = unit(np.array([vectors[asked[cell]].sum(axis=0) for cell in cells]))
    return centres, cells


def gathered(labels: Integers, count: int) -> list[Integers]:
    """Return the positions of each label from 0 up."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(1, count)))


def quick_rows(pool: int) -> int:
    """Return how many rows can be searched for in about half a second."""
    return int(np.clip(QUICK_PAIRS // max(pool, 1), 60, 1000))


def around(vectors: Floats, sets: Sequence[Integers], pool: Integers) -> Integers:
    """Return positions in `pool` that are near the centre of any set of rows, nearest first."""
    if not sets:
        return np.zeros(0, np.int64)
    centres = unit(np.array([vectors[rows[:CELL_SIZE]].sum(axis=0) for rows in sets]))
    places, cosines = nearest(centres, np.arange(len(sets)), vectors, pool, AROUND)
    return np.asarray(places.ravel()[np.argsort(-cosines.ravel(), kind="stable")])
