"""Rank an index's terms for groups of phrases: retrieve, compare, vote and calibrate."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from models_ml.alignment import blend
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.features import Shortlist
from models_ml.alignment.index import TermIndex
from models_ml.alignment.retrieval import Query, batch_size, make_queries, shortlist
from models_ml.alignment.search import find_names
from models_ml.alignment.vote import Vote
from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Integers
from models_ml.text.encoders import Encoder

# Raise this when the same index and encoder would give other candidates or confidences.
METHOD = 2
SHORTLIST = 40


class Ranker:
    """Safe to share between threads. A group's result never depends on the other groups."""

    def __init__(self, index: TermIndex, encoder: Encoder | None) -> None:
        """Rank lexically without an encoder. With one, add its vectors if the index lacks them."""
        self._index, self._encoder = index, encoder
        self._vectors = index.vectors(encoder) if encoder else None
        self._blend = blend.WITH_ENCODER if encoder else blend.LEXICAL
        self.version = f"{encoder.name[:40] if encoder else 'lexical'}/{METHOD}"

    def rank(
        self,
        groups: Sequence[Sequence[str]],
        *,
        top: int = 10,
        progress: Progress = ignore_progress,
    ) -> list[list[Candidate]]:
        """Return each group's best candidates, best first. An empty group has none."""
        texts = [text for group in groups for text in group]
        stream = _reporting(self._queries(texts), len(texts), progress)
        ranked = [self._rank_group(group, islice(stream, len(group)), top) for group in groups]
        progress(len(texts), len(texts))
        return ranked

    def search(self, text: str, *, limit: int = 20) -> list[Candidate]:
        """Return the terms to offer while someone types, in that order and not by confidence."""
        (query,) = self._queries([text])
        if not query.key or limit < 1:
            return []
        names = find_names(self._index, query, limit)
        terms = self._index.name_terms[names]
        rivals = np.union1d(terms, shortlist(self._index, [query], SHORTLIST))
        vote = self._vote([query], rivals)
        places = np.searchsorted(rivals, terms)
        return [vote.candidate(*pair) for pair in zip(places, names, strict=True)]

    def _rank_group(
        self, group: Sequence[str], stream: Iterable[Query], top: int
    ) -> list[Candidate]:
        if not group:
            return []
        # A query is as long as the list of names, so a large group's are made twice, not kept.
        small = len(group) <= batch_size(self._index)
        queries = list(stream) if small else stream
        terms = shortlist(self._index, queries, max(SHORTLIST, top))
        vote = self._vote(queries if small else self._queries(group), terms)
        return [vote.candidate(place) for place in vote.order[:top]]

    def _queries(self, texts: Sequence[str]) -> Iterator[Query]:
        return make_queries(self._index, self._encoder, texts)

    def _vote(self, queries: Iterable[Query], terms: Integers) -> Vote:
        compare = Shortlist(self._index, self._vectors, terms).compare
        return Vote(self._index, self._blend, [compare(query) for query in queries])


def _reporting(queries: Iterator[Query], total: int, progress: Progress) -> Iterator[Query]:
    for done, query in enumerate(queries):
        if done % 100 == 0:
            progress(done, total)
        yield query
