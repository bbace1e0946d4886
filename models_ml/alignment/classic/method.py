"""A fitted method: it scores each phrase, and joins a group's phrases by a weighted vote."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from models_ml.alignment.candidates import Candidate
from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.classic.costs import Cost, Meter
from models_ml.alignment.index import TermIndex
from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Floats
from models_ml.text.normalise import normalise

CHUNK = 256  # Phrases that are scored at once.


class Scorer(Protocol):
    def score(self, keys: Sequence[str], level: int | None, meter: Meter) -> Floats:
        """Return a row for each normalised phrase, with a column for each of the level's terms."""


class Method:
    def __init__(
        self,
        version: str,
        index: TermIndex,
        classes: Classes,
        scorer: Scorer,
        check_level: Callable[[int | None], object],
    ) -> None:
        self.version = version
        self._index, self._classes, self._scorer = index, classes, scorer
        self._check_level = check_level
        self._name_uses = Counter(index.name_keys)

    def prepare(self, phrases: Sequence[str], level: int | None, meter: Meter) -> None:
        """Train whatever these phrases need, so that ranking them is quick."""
        for _ in self._scores([normalise(phrase) for phrase in phrases], level, meter):
            meter.step(Cost())

    def rank(
        self,
        groups: Sequence[Sequence[str]],
        *,
        top: int = 10,
        level: int | None = None,
        progress: Progress = ignore_progress,
    ) -> list[list[Candidate]]:
        """Return each group's best terms at a level, or else at any depth.

        Another level than the fit's has classifiers of its own, which the first call trains.
        """
        self._check_level(level)
        terms = self._classes.terms(np.array(self._classes.targets(level))).tolist()
        keys = [[normalise(phrase) for phrase in group] for group in groups]
        ranked: list[list[Candidate]] = []
        meter = Meter(lambda *_: progress(len(ranked), len(groups)), Cost())
        scores = self._scores([key for group in keys for key in group], level, meter)
        for group in keys:
            meter.step(Cost())
            ranked.append(self._vote(group, scores, terms, top) if any(group) else [])
        progress(len(groups), len(groups))
        return ranked

    def _scores(self, keys: Sequence[str], level: int | None, meter: Meter) -> Iterator[Floats]:
        """Yield a row for each phrase that is not blank."""
        keys = [key for key in keys if key]
        for start in range(0, len(keys), CHUNK):
            yield from self._scorer.score(keys[start : start + CHUNK], level, meter)

    def _vote(
        self, keys: Sequence[str], scores: Iterator[Floats], terms: Sequence[int], top: int
    ) -> list[Candidate]:
        """Each phrase votes for every term, with the weight of its probability."""
        votes = np.zeros(len(terms))
        first_choices = {}
        phrases = [phrase for phrase, key in enumerate(keys) if key]
        for phrase in phrases:
            row = next(scores)
            votes += row / len(phrases)
            if row.max() > 0:
                first_choices[phrase] = int(row.argmax())
        return [
            self._candidate(
                terms[place],
                confidence=float(votes[place].clip(0, 1)),
                keys=keys,
                voters=tuple(phrase for phrase, first in first_choices.items() if first == place),
            )
            for place in np.argsort(-votes, kind="stable")[:top].tolist()
        ]

    def _candidate(
        self, term: int, *, confidence: float, keys: Sequence[str], voters: tuple[int, ...]
    ) -> Candidate:
        """These methods score a term as a whole, so the name to show is its label."""
        index = self._index
        key = index.name_keys[int(index.name_starts[term])]
        exact = bool(key) and key in keys
        return Candidate(
            term_id=index.term_ids[term],
            label=index.label(term),
            confidence=confidence,
            matched_text=index.label(term),
            matched_scope="label",
            exact=exact,
            voters=voters,
            clashes=(),
            ambiguous=exact and self._name_uses[key] > 1,
        )
