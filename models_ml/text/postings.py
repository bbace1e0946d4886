"""An inverted index: for each key, such as a word, the positions of the texts that hold it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np

from models_ml.storage import Arrays, Integers, pack_texts, unpack_texts

LAST_CHARACTER = "\U0010ffff"


def build_postings(name: str, keys_by_text: Iterable[Iterable[str]]) -> Arrays:
    """Return the arrays that `Postings` reads under the same `name`."""
    holders = defaultdict(list)
    for position, held in enumerate(keys_by_text):
        for key in set(held):
            holders[key].append(position)
    keys = sorted(holders)
    lists = [holders[key] for key in keys]
    return {
        f"{name}_keys": pack_texts(keys),
        f"{name}_texts": np.fromiter(chain.from_iterable(lists), np.int64),
        f"{name}_starts": np.cumsum([0, *map(len, lists)]),
    }


class Postings:
    def __init__(self, name: str, arrays: Arrays) -> None:
        self._keys = unpack_texts(arrays[f"{name}_keys"])
        self._texts, self._starts = arrays[f"{name}_texts"], arrays[f"{name}_starts"]

    def holding(self, key: str) -> Integers:
        """Return the positions in rising order."""
        return self._between(key, key + "\0")

    def with_prefix(self, prefix: str) -> Integers:
        """Return a text's position once for each of its keys that starts with `prefix`."""
        return self._between(prefix, prefix + LAST_CHARACTER)

    def _between(self, low: str, high: str) -> Integers:
        first, end = bisect_left(self._keys, low), bisect_left(self._keys, high)
        return self._texts[self._starts[first] : self._starts[end]]
