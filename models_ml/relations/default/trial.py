"""Measure the default method on examples and verdicts that it is not shown."""

from itertools import islice

import numpy as np

from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.rounds import Rounds
from models_ml.relations.values import Quality

FOLDS, ROUNDS = 3, 2
ENOUGH = 100  # Further folds are not worth their time.


def held_out_quality(rounds: Rounds, lessons: Lessons) -> Quality:
    """An example counts if its type wins. A verdict counts if the model would have foreseen it."""
    # All that was said of one pair is hidden together.
    folds = np.unique(lessons.rows, return_inverse=True)[1] % FOLDS
    given = lessons.right[~lessons.is_verdict, :-1].sum(axis=0)
    outcomes: list[tuple[bool, float]] = []
    for fold in range(FOLDS):
        if len(outcomes) >= ENOUGH or not (is_hidden := folds == fold).any():
            break
        *_, last = islice(rounds.run(lessons.only(~is_hidden)), ROUNDS)
        usual = last.probabilities[:, :-1].mean(axis=0) + 1e-6
        for row, right, _, is_verdict in zip(*lessons.only(is_hidden), strict=True):
            shares = last.probabilities[row]
            if is_verdict or right[-1]:
                share = float(shares[right].sum())
                outcomes.append((share >= 0.5, max(share, 1 - share)))
            elif len(shares) > 2:
                # Examples are given for every type alike, however rare it is.
                types = shares[:-1] * given / usual
                types /= types.sum()
                outcomes.append((bool(right[types.argmax()]), float(types.max())))
    stated = sum(each[1] for each in outcomes) / max(len(outcomes), 1)
    return Quality(len(outcomes), sum(each[0] for each in outcomes), stated)
