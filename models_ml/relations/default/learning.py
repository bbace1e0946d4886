"""Turn signs into log odds, with weights that people's examples and verdicts move."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from models_ml.odds import Choices, Flags, Named, softmax
from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.table import Columns
from models_ml.storage import Floats

Weights = Mapping[str, tuple[float, float]]  # For is-a, and for every other type.

MOST_LESSONS = 1500
SLIPS = 0.02
RULED_OUT = np.float32(-30)
# How far a weight may move. A few examples show which evidence tells the types apart.
SPREADS: Named = {
    "like_examples": 1.5,
    "like_guesses": 0.4,
    "source": 0.3,
    "text_like_name": 3,
    "first": 0.1,
}
# Verdicts also show what is related at all, and how often each type is.
VERDICT_SPREAD, TYPE_SPREAD = 0.3, 0.5


class Scorer(NamedTuple):
    weights: Mapping[str, Floats]  # One for each type.
    is_hierarchy: Flags
    has_unrelated_examples: bool  # As many as of any type, so that examples may be compared to it.

    @classmethod
    def of(
        cls, weights: Weights, is_hierarchy: Flags, *, has_unrelated_examples: bool = False
    ) -> "Scorer":
        each = {n: np.where(is_hierarchy, *two).astype(np.float32) for n, two in weights.items()}
        return cls(each, is_hierarchy, has_unrelated_examples)

    @property
    def spreads(self) -> Named:
        return {**SPREADS, "base": TYPE_SPREAD} if self.has_unrelated_examples else SPREADS

    def odds(self, signs: Columns) -> Floats:
        """Return a column for each type, and a last one of zeros for unrelated."""
        odds = np.zeros((len(signs["base"]), len(self.is_hierarchy) + 1), np.float32)
        for name, weights in self.weights.items():
            if name in signs:
                odds[:, :-1] += weights * signs[name].reshape(len(odds), -1)
        return odds

    def taught(self, signs: Columns, lessons: Lessons) -> "Scorer":
        lessons = lessons.only(_latest(lessons))
        if not len(lessons.rows):
            return self
        shown = {name: column[lessons.rows] for name, column in signs.items()}
        steps = self._steps(shown, bool(lessons.is_verdict.any()))
        general = len(self.spreads.keys() & shown.keys())  # The steps that examples inform.
        features = np.zeros((*lessons.right.shape, len(steps)), np.float32)
        for place, (name, step) in enumerate(steps):
            is_heard = lessons.is_verdict[:, None] | (place < general)
            features[:, :-1, place] = step * shown[name].reshape(len(features), -1) * is_heard
        odds = self.odds(shown) + self.bias(signs, lessons)
        weights = dict(self.weights)
        moves = Choices(odds, features, lessons.right).fit(SLIPS)
        for (name, step), move in zip(steps, moves, strict=True):
            weights[name] = weights.get(name, 0 * step) + move * step
        return self._replace(weights=weights)

    def bias(self, signs: Columns, lessons: Lessons) -> Floats:
        """Examples are chosen for being related, and a few of each type however rare it is."""
        is_given = ~lessons.is_verdict
        usual = softmax(self.odds(signs)).mean(axis=0)
        bias = np.log((lessons.right[is_given].sum(axis=0) + 0.5) / (usual + 0.01)).astype(
            np.float32
        )
        if not self.has_unrelated_examples:
            bias[-1] = RULED_OUT
        is_compared = is_given & (self.has_unrelated_examples | ~lessons.right[:, -1])
        return np.asarray(bias * is_compared[:, None])

    def _steps(self, signs: Columns, has_verdicts: bool) -> list[tuple[str, Floats]]:
        """Return the ways in which weights may move: a sign, and a step for each type."""
        kinds = np.array([self.is_hierarchy, ~self.is_hierarchy], np.float32)
        steps = [(n, by * kinds.sum(axis=0)) for n, by in self.spreads.items() if n in signs]
        if has_verdicts:
            steps += [("base", TYPE_SPREAD * each) for each in np.eye(kinds.shape[1], dtype="f")]
            for name, column in signs.items():
                scale = max(float(np.abs(column).max()) / 2, 1)
                steps += [(name, VERDICT_SPREAD / scale * each) for each in kinds if each.any()]
        return steps


def _latest(lessons: Lessons) -> Flags:
    """Keep the same share of each sort of lesson, so that their balance holds."""
    kept = np.zeros(len(lessons.rows), bool)
    verdicts = lessons.is_verdict
    share = min(1, MOST_LESSONS / max(int(verdicts.sum()), 1))
    for sort in (verdicts & lessons.is_rejection, verdicts & ~lessons.is_rejection):
        kept[np.flatnonzero(sort)[::-1][: round(share * sort.sum())]] = True
    for given in (lessons.right & ~verdicts[:, None]).T:
        kept[np.flatnonzero(given)[-MOST_LESSONS // 15 :]] = True
    return kept
