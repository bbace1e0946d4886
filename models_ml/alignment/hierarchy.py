"""The hierarchy of a branch, with its terms known by position."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models_ml.storage import Arrays, Integers
from ontologies.errors import InputError
from ontologies.terms import Term

UNREACHED = -1  # The level of a term that only a cycle leads to.


def build_hierarchy(terms: Sequence[Term], root: str) -> Arrays:
    """A level is the shortest distance from the root, which is 0. Without one, top terms are 1."""
    positions = {term.id: position for position, term in enumerate(terms)}
    parents = [
        [positions[p] for p in term.parents if p in positions and term.id != root] for term in terms
    ]
    children = defaultdict(list)
    for child, above in enumerate(parents):
        for parent in above:
            children[parent].append(child)
    levels = np.full(len(terms), UNREACHED)
    front, level = [term for term, above in enumerate(parents) if not above], 0 if root else 1
    while front:
        levels[front] = level
        front = list({c for term in front for c in children[term] if levels[c] == UNREACHED})
        level += 1
    return {
        "levels": levels,
        "parents": np.array([parent for above in parents for parent in above], np.int64),
        "parent_starts": np.cumsum([0, *map(len, parents)]),
    }


class Hierarchy:
    def __init__(self, arrays: Arrays) -> None:
        self.levels: Integers = arrays["levels"]
        self._parents, self._starts = arrays["parents"], arrays["parent_starts"]
        self._lineages: dict[int, frozenset[int]] = {}

    @cached_property
    def links(self) -> tuple[Integers, Integers]:
        """Return the child and the parent of every link."""
        return np.repeat(np.arange(len(self.levels)), np.diff(self._starts)), self._parents

    @cached_property
    def first_parents(self) -> Integers:
        """A top term stands in as its own parent."""
        firsts = np.arange(len(self.levels))
        has_parent = np.diff(self._starts) > 0
        firsts[has_parent] = self._parents[self._starts[:-1][has_parent]]
        return firsts

    def parents(self, term: int) -> list[int]:
        return list(self._parents[self._starts[term] : self._starts[term + 1]].tolist())

    def lineage(self, term: int) -> frozenset[int]:
        """Return the term and all its ancestors."""
        if term not in self._lineages:
            found, waiting = {term}, [term]
            while waiting:
                fresh = set(self.parents(waiting.pop())) - found
                found |= fresh
                waiting += fresh
            self._lineages[term] = frozenset(found)
        return self._lineages[term]

    def at_level(self, term: int, level: int) -> list[int]:
        """Return the terms at a level that the term is, or is under. There may be several."""
        return sorted(above for above in self.lineage(term) if self.levels[above] == level)

    def reaching(self, level: int) -> NDArray[np.bool]:
        """Say for each term whether it is at the level, or under a term that is."""
        (children, parents), reached = self.links, self.levels == level
        while (fresh := children[reached[parents] & ~reached[children]]).size:
            reached[fresh] = True
        return np.asarray(reached)

    def check_level(self, level: int) -> None:
        if not (self.levels == level).any():
            known = self.levels[self.levels != UNREACHED]
            span = (
                f"from {known.min()} to {known.max()}" if known.size else "nowhere: it is a cycle"
            )
            raise InputError(f"There is no level {level}. This ontology’s levels run {span}.")
