"""Where concepts are mentioned in a corpus, and which mentions lie close together."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.relations.naming import ConceptFinder
from models_ml.relations.values import Concept, Origin, Sighting, Span
from models_ml.storage import Integers

WINDOW = 25  # In words, from the last of one mention to the first of the next.
CONTEXT = 120  # Characters shown on each side, if the sentence goes on that long.
MENTIONS_AT_ONCE = 200_000
TRIED = 30  # Places that are read in search of distinct texts.

_WORD = re.compile(r"\w\S*")
# A stop ends no sentence after an initial or "e.g.", or before a small letter or a digit.
_SENTENCE_END = re.compile(r"[.!?](?<!\b[^\W\d]\.)[\"”')\]]*\s+(?![\sa-z\d])|\n\s*\n|[。！？]")
_CUT_WORD = re.compile(r"^\S*\s+")


class Occurrences:
    """Only mentions are stored. A pair's texts are cut when they are asked for."""

    def __init__(
        self,
        concepts: Sequence[Concept],
        passages: Sequence[str],
        progress: Progress = ignore_progress,
    ) -> None:
        self._passages, self.words = passages, 0
        finder, cells, sentences = ConceptFinder(concepts), array("q"), 0
        for number, text in enumerate(passages):
            progress(number, len(passages))
            words = [word.start() for word in _WORD.finditer(text)]
            stops = [stop.end() for stop in _SENTENCE_END.finditer(text)]
            offset = self.words + number * (WINDOW + 1)  # No window spans two passages.
            for start, end, concept in finder.find(text):
                first, last = bisect_right(words, start), bisect_left(words, end)
                sentence = sentences + bisect_right(stops, start)
                cells.extend((concept, offset + first, offset + last, sentence, number, start, end))
            self.words += len(words)
            sentences += len(stops) + 1
        table = np.frombuffer(cells, np.int64).reshape(-1, 7)
        self._concepts, self._firsts, self._lasts, self._sentences = table.T[:4]
        self._places = table[:, 4:]
        self.counts = np.bincount(self._concepts, minlength=len(concepts))
        self._mentions = np.split(np.argsort(self._concepts, kind="stable"), self.counts.cumsum())

    def close_pairs(self) -> Iterator[Integers]:
        """Yield blocks of two rows: the lower and higher concept of each two close mentions."""
        total = len(self._concepts)
        for part in slices(total, MENTIONS_AT_ONCE):
            earlier, step, found = np.arange(*part.indices(total)), 0, []
            while len(earlier):
                step += 1
                earlier = earlier[earlier + step < total]
                earlier = earlier[self._gaps(earlier, earlier + step) <= WINDOW]
                ends = self._concepts[[earlier, earlier + step]].astype(np.int32)
                found.append(np.sort(ends[:, ends[0] != ends[1]], axis=0))
            yield np.concatenate(found, axis=1)

    def sightings(self, head: int, tail: int, most: int) -> list[Sighting]:
        rare, common = sorted((self._mentions[head], self._mentions[tail]), key=len)
        if not len(rare):
            return []
        after = common.searchsorted(rare)
        beside = common.take(np.concatenate([after - 1, after]), mode="clip")
        earlier, later = np.sort([np.tile(rare, 2), beside], axis=0)
        gaps = self._gaps(earlier, later)
        close = np.flatnonzero(gaps <= WINDOW)
        is_split = self._sentences[earlier[close]] != self._sentences[later[close]]
        found: dict[str, Sighting] = {}
        for at in close[np.lexsort((earlier[close], gaps[close], is_split))[:TRIED]]:
            sighting = self._sighting(earlier[at], later[at])
            if self._concepts[earlier[at]] != head:
                sighting = sighting.reversed()
            found.setdefault(sighting.text.casefold(), sighting)
            if len(found) == most:
                break
        return list(found.values())

    def _gaps(self, earlier: Integers, later: Integers) -> Integers:
        return np.asarray(self._firsts[later] - self._lasts[earlier])

    def _sighting(self, earlier: int, later: int) -> Sighting:
        (passage, *first), (_, *second) = self._places[[earlier, later]].tolist()
        start, end = _around(self._passages[passage], (first[0], second[1]))
        head, tail = ((low - start, high - start) for low, high in (first, second))
        return Sighting(self._passages[passage][start:end], head, tail, Origin.CORPUS, passage)


def _around(text: str, span: Span) -> Span:
    """Widen a span to its sentences or, where they are long, by some whole words."""
    start, end = span
    before, after = text[max(start - CONTEXT, 0) : start + 1], text[end : end + CONTEXT]
    if stops := [stop.end() for stop in _SENTENCE_END.finditer(before)]:
        before = before[stops[-1] :]
    elif start > CONTEXT:
        before = _CUT_WORD.sub("", before)
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()]
    elif end + CONTEXT < len(text):
        after = _CUT_WORD.sub("", after[::-1])[::-1]
    return start - len(before[:-1].lstrip()), end + len(after.rstrip())
