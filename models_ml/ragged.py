"""Rows of unequal length, kept as one flat array and the place where each row starts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models_ml.storage import Integers


class Runs(NamedTuple):
    """How a flat array divides into runs. None is empty."""

    firsts: Integers
    sizes: Integers

    @classmethod
    def of(cls, sizes: Integers) -> "Runs":
        return cls(np.cumsum(sizes) - sizes, sizes)

    @property
    def owners(self) -> Integers:
        """The run that each entry is in."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self.firsts)

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        sizes = self.sizes.astype(np.float32).reshape(-1, *[1] * (values.ndim - 1))
        means: NDArray[Any] = np.add.reduceat(values, self.firsts, dtype=np.float32) / sizes
        return means

    def where_best(self, values: NDArray[Any]) -> Integers:
        """Return the position of each run's first highest value."""
        positions = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
        is_best = values == np.repeat(self.best(values), self.sizes, axis=0)
        return np.minimum.reduceat(np.where(is_best, positions, len(values)), self.firsts)


def gather(starts: Integers, rows: Integers) -> tuple[Integers, Runs]:
    """Return the flat positions of some rows' entries, one row after another."""
    runs = Runs.of(starts[rows + 1] - starts[rows])
    offsets = np.repeat(starts[rows] - runs.firsts, runs.sizes)
    return offsets + np.arange(len(offsets)), runs


def reordered(order: Integers, *tables: NDArray[Any]) -> list[NDArray[Any]]:
    """Pick the same columns, which differ from line to line, out of several tables."""
    return [np.take_along_axis(table, order, 1) for table in tables]


def slices(total: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, total, size))
