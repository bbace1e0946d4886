"""People's examples and verdicts, as answers for some rows of a table."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from models_ml.odds import Flags
from models_ml.relations.values import Pair, Problem
from models_ml.storage import Floats, Integers


class Lessons(NamedTuple):
    """Oldest first. Classes are the types and, last, unrelated."""

    rows: Integers
    right: Flags  # A rejection leaves every class but one.
    is_rejection: Flags
    is_verdict: Flags

    @classmethod
    def of(cls, problem: Problem, classes: Sequence[str], rows: dict[Pair, int]) -> Self:
        """Pairs that `rows` lacks are added to it."""
        said = [
            (Pair(e.head, e.tail, e.sentence), e.relation, False, e.was_proposed)
            for e in problem.examples
        ]
        said += [
            (Pair(head, tail), relation, True, True) for head, relation, tail in problem.denied
        ]
        said = [each for each in said if each[1] in classes]
        columns = np.array([classes.index(each[1]) for each in said], np.int64)
        is_rejection, is_verdict = (np.array([each[i] for each in said], bool) for i in (2, 3))
        return cls(
            np.array([rows.setdefault(each[0], len(rows)) for each in said], np.int64),
            np.eye(len(classes), dtype=bool)[columns] ^ is_rejection[:, None],
            is_rejection,
            is_verdict,
        )

    def only(self, kept: Flags | Integers) -> "Lessons":
        return Lessons(
            self.rows[kept], self.right[kept], self.is_rejection[kept], self.is_verdict[kept]
        )

    def known(self, size: int) -> Floats:
        """Return a row for each pair: zeros, or the classes that people gave it."""
        known = np.zeros((size, self.right.shape[1]), np.float32)
        np.maximum.at(known, self.rows[~self.is_rejection], self.right[~self.is_rejection])
        return np.asarray(known / known.sum(axis=1, keepdims=True).clip(1))

    def allowed(self, size: int) -> Flags:
        allowed = np.ones((size, self.right.shape[1]), bool)
        np.logical_and.at(allowed, self.rows[self.is_rejection], self.right[self.is_rejection])
        return allowed
