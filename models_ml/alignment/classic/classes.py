"""The classes that a method can tell apart, and the texts that are instances of each."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.storage import Integers
from models_ml.text.normalise import normalise


class Classes:
    """Each term gives three classes, known by number.

    `own` holds the term's names, `subtree` adds those of all terms under it, and `family` holds
    those of its children alone. A phrase that was matched to a term counts as one of its names.
    """

    def __init__(self, index: TermIndex, examples: Sequence[Example] = ()) -> None:
        self.hierarchy = index.hierarchy
        self.term_count = len(index.term_ids)
        decided = {
            (normalise(phrase), index.positions[match])
            for example in examples
            for match in example.matches
            if match in index.positions
            for phrase in example.phrases
        }
        names = list(zip(index.name_keys, index.name_terms.tolist(), strict=True))
        self.instances: list[tuple[str, int]] = names + sorted(decided.difference(names))
        self.keys = [key for key, _ in self.instances]

    def own(self, term: int) -> int:
        return term

    def subtree(self, term: int) -> int:
        return self.term_count + term

    def family(self, term: int) -> int:
        return 2 * self.term_count + term

    def terms(self, classes: Integers) -> Integers:
        return classes % self.term_count

    def targets(self, level: int | None) -> list[int]:
        """Return the classes that a ranking at a level, or else at any depth, chooses from."""
        if level is None:
            return [self.own(term) for term in range(self.term_count)]
        terms = np.flatnonzero(self.hierarchy.levels == level)
        return [self.subtree(term) for term in terms.tolist()]

    @cached_property
    def members(self) -> sparse.csr_array:
        """A row for each class, a column for each instance."""
        children, parents = self.hierarchy.links
        links = _ones(parents, children, (self.term_count, self.term_count))
        reach = links + sparse.eye_array(self.term_count, dtype=bool)
        while (further := reach @ reach).nnz > reach.nnz:
            reach = further
        terms = np.array([term for _, term in self.instances])
        own = _ones(terms, np.arange(len(terms)), (self.term_count, len(terms)))
        return sparse.vstack([own, reach @ own, links @ own], format="csr").sorted_indices()

    @cached_property
    def sizes(self) -> Integers:
        sizes: Integers = np.diff(self.members.indptr)
        return sizes

    def training_set(self, classes: Sequence[int]) -> tuple[Integers, Integers]:
        """Return instances, and the place in `classes` of each. One in two classes comes twice."""
        chosen = self.members[list(classes)]
        return chosen.indices, np.repeat(np.arange(len(classes)), np.diff(chosen.indptr))


def _ones(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
