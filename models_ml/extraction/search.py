"""From a corpus's candidates and a curator's examples to ranked proposals."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models_ml.extraction.candidates import Candidates, phrase_key
from models_ml.extraction.finder import Examples, Finder
from models_ml.extraction.function_words import ENGLISH
from models_ml.extraction.mentions import Matcher
from models_ml.extraction.shortlist import shortlist
from models_ml.grouping.space import SPELLING_WIDTH, unit
from models_ml.progress import Progress
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder
from models_ml.text.ngrams import trigram_vectors
from models_ml.text.normalise import normalise
from models_ml.text.shelf import shelved_vectors
from ontologies.terms import Term

BRANCH_SEEDS = 40


class Proposal(NamedTuple):
    spellings: list[str]  # The commonest first.
    score: float
    mentions: int
    places: list[int]  # A few passages that hold it, by their position in the corpus.


class Search:
    def __init__(
        self,
        candidates: Candidates,
        seeds: Sequence[str],
        encoder: Encoder | None,
        shelf: Path,
        progress: Progress,
    ) -> None:
        """Without an encoder, spelling stands in for meaning."""
        self._found, self._encoder, self._finder = candidates, encoder, None
        if candidates.keys:
            self._found = found = shortlist(candidates, seeds, encoder)
            texts = found.texts
            vectors = (
                shelved_vectors(shelf, encoder, texts, progress) if encoder else self._encode(texts)
            )
            self._finder = Finder(found, vectors, self._encode(sorted(ENGLISH)).mean(axis=0))

    def propose(
        self, wanted: Sequence[str], unwanted: Sequence[str], known: Collection[str], top: int
    ) -> list[Proposal]:
        """Leave out the examples, and whatever has a `known` key."""
        if self._finder is None:
            return []
        found, proposals = self._found, list[Proposal]()
        scores = self._finder.rank(*(Examples(t, self._encode(t)) for t in (wanted, unwanted)))
        taken = {*known, *map(phrase_key, [*wanted, *unwanted])}
        for row in np.argsort(-scores, kind="stable").tolist():
            if len(proposals) == top:
                break
            if taken.isdisjoint(map(phrase_key, found.spellings[row])):
                places = list(dict.fromkeys(found.places[row].tolist()))
                facts = float(scores[row]), int(found.counts[row]), places
                proposals.append(Proposal(found.spellings[row], *facts))
        return proposals

    def spellings(self, texts: Sequence[str]) -> list[list[str]]:
        """Return the ways in which the corpus writes each text, as far as candidates tell."""
        wanted = {phrase_key(text): list[str]() for text in texts}
        for key, spellings in zip(self._found.keys, self._found.spellings, strict=True):
            for each in wanted.keys() & {key, *map(phrase_key, spellings[1:])}:
                wanted[each] = spellings
        return [wanted[phrase_key(text)] for text in texts]

    def _encode(self, texts: Sequence[str]) -> Floats:
        if self._encoder:
            return self._encoder.recall(texts)
        return unit(trigram_vectors(list(map(normalise, texts)), SPELLING_WIDTH))


def absent_seeds(seeds: Sequence[str], passages: Iterable[str]) -> list[str]:
    absent = list(seeds)
    matcher = Matcher(absent)
    for passage in passages:
        if not absent:
            break
        # One seed may hide another, so look again without those that are found.
        while seen := {
            at for each in matcher.mentions(passage) for at in matcher.owners[each.pattern]
        }:
            absent = [seed for at, seed in enumerate(absent) if at not in seen]
            matcher = Matcher(absent)
    return absent


def branch_seeds(terms: Sequence[Term], candidates: Candidates) -> list[str]:
    """Return the branch's names that the corpus uses most or, if it uses none, some labels."""
    names = (text for term in terms for text in (term.label, *(s.text for s in term.synonyms)))
    # A short name is too often an everyday word or another abbreviation.
    rows = set(candidates.find(name for name in names if len(name) > 3))
    used = sorted(rows, key=lambda row: (-candidates.counts[row] * candidates.whole[row], row))
    labels = [term.label for term in terms[:: len(terms) // BRANCH_SEEDS + 1]]
    return [candidates.texts[row] for row in used[:BRANCH_SEEDS]] or labels
