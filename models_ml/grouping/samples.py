"""Cosines among a few phrases of each of many groups, as padded blocks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models_ml.grouping.filing import Filing
from models_ml.odds import Flags
from models_ml.ragged import slices
from models_ml.storage import Floats, Integers


class Block(NamedTuple):
    cases: Integers  # Which of the asked cases these are.
    rows: Integers
    there: Flags  # False for padding.
    cosines: Floats


def sample_blocks(vectors: Floats, filing: Filing, cases: Integers, most: int) -> Iterator[Block]:
    """A case is a line of groups. Each gets an equal stretch, with an even sample of its rows."""
    sizes = filing.sizes
    starts = np.cumsum(sizes) - sizes
    by_size = np.argsort(sizes[cases].max(axis=1), kind="stable")
    for span in slices(len(cases), 64):
        groups = cases[by_size[span], :, None]
        taken = sizes[groups].clip(max=most)
        steps = np.arange(taken.max())
        entries = starts[groups] + steps % taken * sizes[groups] // taken
        rows = filing.rows[entries].reshape(len(groups), -1)
        there, sample = (steps < taken).reshape(rows.shape), vectors[rows]
        yield Block(by_size[span], rows, there, sample @ sample.transpose(0, 2, 1))


class Sides(NamedTuple):
    """How two sets of phrases compare."""

    smaller: Floats  # The number of phrases on the smaller side.
    within: Floats  # The mean cosine of two phrases on one side, for each side.
    across: Floats
    closest: Floats  # The highest cosine across.
    mixing: Floats  # Near 1 if a phrase's nearest are on either side alike, and 0 if on its own.


def compare_sides(block: Block, first: Flags, usual: float) -> Sides:
    """`usual` is the cosine within a typical group, which stands in where a side is small."""
    sides = np.stack([first & block.there, ~first & block.there], axis=2).astype(np.float32)
    sizes, cosines = sides.sum(axis=1), block.cosines
    sums = sides.transpose(0, 2, 1) @ cosines @ sides
    means = (sums.diagonal(axis1=1, axis2=2) - sizes) / (sizes * (sizes - 1)).clip(1)
    within = (means * (sizes - 1) + usual / 2) / (sizes - 0.5)
    present = block.there[:, None] & block.there[:, :, None]
    apart = present & (first[:, None] != first[:, :, None])
    pull = np.exp(12 * (cosines - 1)) * (present & ~np.eye(len(first.T), dtype=bool))
    crossing = (pull * apart).sum(axis=2) / pull.sum(axis=2).clip(1e-20)
    by_chance = apart.sum(axis=2, dtype=np.float32) / (sizes.sum(axis=1) - 1)[:, None]
    mixing = (crossing[:, None] @ sides) / (by_chance[:, None] @ sides).clip(1e-9)
    return Sides(
        smaller=sizes.min(axis=1),
        within=within,
        across=sums[:, 0, 1] / sizes.prod(axis=1).clip(1),
        closest=cosines.max(axis=(1, 2), where=apart, initial=0),
        mixing=mixing[:, 0].mean(axis=1),
    )
