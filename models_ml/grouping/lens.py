"""Play down the ways in which phrases of one group differ, such as "severe" or "in the left"."""

import numpy as np

from models_ml.grouping.filing import Filing
from models_ml.grouping.profiles import group_sums
from models_ml.grouping.space import Space, unit
from models_ml.ragged import slices
from models_ml.storage import Floats

SAMPLE = 10_000
CAUTION = 1.2  # In units of the mean variance, which is added in every direction.
FEW = 100  # With this many differences to learn from, the caution is doubled.


def through_lens(space: Space, filing: Filing) -> Floats:
    """Return the space's vectors, whitened by the covariance within groups."""
    sizes = filing.sizes
    sample = np.flatnonzero(sizes[filing.groups] > 1)
    sample = sample[:: len(sample) // SAMPLE + 1]
    if not len(sample):
        return space.vectors
    groups = filing.groups[sample]
    differences = space.vectors[filing.rows[sample]]
    differences -= group_sums(space.vectors, filing)[groups] / sizes[groups, None].astype("f")
    caution = CAUTION * (1 + FEW / len(sample))
    seen = np.empty_like(space.vectors)
    for columns, share in space.parts:
        spread = differences[:, columns].T @ differences[:, columns]
        added = caution * np.trace(spread) / len(spread) + 1e-6
        spread += added * np.eye(len(spread), dtype=np.float32)
        lens = np.linalg.inv(np.linalg.cholesky(spread)).T
        # The mean of only a few phrases would be mostly those phrases.
        middle = space.vectors[:, columns].sum(axis=0) / (len(seen) + FEW)
        for block in slices(len(seen), 5000):
            seen[block, columns] = unit((space.vectors[block, columns] - middle) @ lens, share**0.5)
    return seen
