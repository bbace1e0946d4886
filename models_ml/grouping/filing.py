"""Which phrases are in which groups."""

from typing import NamedTuple

import numpy as np

from models_ml.odds import Flags
from models_ml.storage import Floats, Integers


class Filing(NamedTuple):
    """An entry is one row of a space in one group. Entries are in order of group, then row."""

    rows: Integers
    groups: Integers
    group_count: int
    trust: Floats  # From 0 to 1: how much each entry says about its group.

    @classmethod
    def of(cls, rows: Integers, groups: Integers, group_count: int) -> "Filing":
        """Repeated pairs count once."""
        codes = np.unique(_codes(rows, groups))
        return cls(codes & 0xFFFFFFFF, codes >> 32, group_count, np.ones(len(codes), np.float32))

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.groups, minlength=self.group_count)

    def only(self, entries: Flags) -> "Filing":
        return Filing(
            self.rows[entries], self.groups[entries], self.group_count, self.trust[entries]
        )

    def span(self, group: int) -> slice:
        return slice(*np.searchsorted(self.groups, [group, group + 1]))

    def members(self, group: int) -> Integers:
        return self.rows[self.span(group)]

    def entries(self, rows: Integers, groups: Integers) -> Integers:
        """Return the entry of each pair, or -1 where the row is not in the group."""
        codes, wanted = np.append(_codes(self.rows, self.groups), 2**62), _codes(rows, groups)
        places = np.searchsorted(codes, wanted)
        return np.where(codes[places] == wanted, places, -1)


def _codes(rows: Integers, groups: Integers) -> Integers:
    return groups.astype(np.int64) << 32 | rows
