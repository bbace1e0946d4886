"""Judge a new model against the present one, on decisions that neither has seen."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.alignment.candidates import Candidate
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.refit import SLIPS
from models_ml.alignment.reranker import Case, Weights, probabilities
from models_ml.odds import Flags

HELD_BACK = 5  # One decision in so many.
MIN_DECISIONS = 20  # With fewer, nothing trains on them, and all serve to judge.


class Score(NamedTuple):
    judged: int
    first: int  # How many of those had the curator's choice first.
    surprise: float = 0  # The mean of minus the log of the probability that it was given.


class Trial(NamedTuple):
    new: Score
    present: Score

    @property
    def won(self) -> bool:
        return self.new.first >= self.present.first and self.new.surprise <= self.present.surprise

    @property
    def verdict(self) -> str:
        new, present = self
        if not new.judged:
            return "There were no decisions to check it on."
        counts = (
            f"On decisions that it had not seen, the new model’s first candidate was right "
            f"{new.first:,} times of {new.judged:,}, against {present.first:,}"
        )
        if self.won:
            return f"{counts}, so it took over."
        reason = "" if new.first < present.first else ", but its confidence fitted them less well"
        return f"{counts}{reason}, so it is not used."


def hold_back(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Return those to teach and those to judge by. The same ones are held back every time."""
    taught: list[Example] = []
    judged: list[Example] = []
    for example in sorted(examples):
        key = zlib.crc32(min(example.phrases, default="").encode())
        (judged if len(examples) < MIN_DECISIONS or key % HELD_BACK == 0 else taught).append(
            example
        )
    return taught, judged


def right_terms(
    index: TermIndex, level: int | None, example: Example, terms: Sequence[int]
) -> list[bool]:
    """At a level, a term is right if it leads up to the same place as a chosen one."""

    def ends(term: int) -> set[int]:
        return {term, *(index.hierarchy.at_level(term, level) if level else ())}

    wanted = {end for term in index.find(example.matches) for end in ends(term)}
    return [not wanted.isdisjoint(ends(term)) for term in terms]


def score_weights(cases: Sequence[tuple[Case, Flags]], weights: Weights) -> Score:
    judged, first, surprise = 0, 0, 0.0
    for case, right in cases:
        given = probabilities(case, weights)
        of_choice = np.where(right.any(axis=1), (given * right).sum(axis=1), 1 - given.sum(axis=1))
        judged += len(right)
        first += int(np.take_along_axis(right, given.argmax(axis=1)[:, None], axis=1).sum())
        surprise -= float(np.log(of_choice + SLIPS).sum())
    return Score(judged, first, surprise / max(judged, 1))


def first_hits(
    index: TermIndex,
    level: int | None,
    examples: Sequence[Example],
    ranked: Sequence[Sequence[Candidate]],
) -> Score:
    """Score a method whose confidences are not probabilities."""
    firsts = [index.find(each.term_id for each in candidates[:1]) for candidates in ranked]
    pairs = zip(examples, firsts, strict=True)
    return Score(len(examples), sum(any(right_terms(index, level, *pair)) for pair in pairs))
