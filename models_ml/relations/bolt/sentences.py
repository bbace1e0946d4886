"""A pair's texts as the network reads them: words, with the two concepts marked."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from models_ml.extraction.tokens import MARKS
from models_ml.relations.study import Study
from models_ml.relations.values import Origin, Pair, Sighting, Span

# In words: those read outside the two concepts, and on each one's inner side.
OUTSIDE, INSIDE = 8, 13
GLOSS = 14  # Words of each definition, where no text names both concepts.
MOST_SIGHTINGS = 2

_WORD = re.compile(rf"\w[\w{MARKS}]*|[^\w\s]")


class Sentence(NamedTuple):
    words: tuple[str, ...]
    head: range  # Among the words.
    tail: range
    spans: tuple[Span, ...]  # Of each word, in the sighting's text.

    @classmethod
    def of(cls, sighting: Sighting) -> "Sentence":
        spans = [word.span() for word in _WORD.finditer(sighting.text)] or [(0, 0)]
        head, tail = _covering(spans, sighting.head), _covering(spans, sighting.tail)
        first, second = sorted((head, tail), key=lambda words: words.start)
        near = {*range(first.start - OUTSIDE, first.stop + INSIDE)}
        near |= {*range(second.start - INSIDE, second.stop + OUTSIDE)}
        spans = [spans[place] for place in sorted(near) if 0 <= place < len(spans)]
        words = tuple(sighting.text[start:end].lower() for start, end in spans)
        head, tail = _covering(spans, sighting.head), _covering(spans, sighting.tail)
        return cls(words, head, tail, tuple(spans))


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def sentences(study: Study, pair: Pair) -> list[Sentence]:
    """Return at least one. A sentence that came with the pair is read alone."""
    found = study.sightings(pair)[: 1 if pair.sentence else MOST_SIGHTINGS]
    return [Sentence.of(_named(study, pair, each)) for each in found or [_glossary(study, pair)]]


def _covering(spans: list[Span], span: Span) -> range:
    first = min(bisect_right(spans, span[0], key=lambda word: word[1]), len(spans) - 1)
    return range(first, max(bisect_left(spans, span[1], key=lambda word: word[0]), first + 1))


def _named(study: Study, pair: Pair, sighting: Sighting) -> Sighting:
    """Append the label of a concept that the text does not name."""
    text, spans = sighting.text, []
    for concept, (start, end) in (pair.head, sighting.head), (pair.tail, sighting.tail):
        if start == end:
            start, text = len(text) + 2, f"{text}; {study.problem.concepts[concept].label}"
            end = len(text)
        spans.append((start, end))
    return sighting._replace(text=text, head=spans[0], tail=spans[1])


def _glossary(study: Study, pair: Pair) -> Sighting:
    head, tail = (study.problem.concepts[concept] for concept in pair[:2])
    first, second = (
        f"{each.label} ({' '.join(each.definition.split()[:GLOSS])})".removesuffix(" ()")
        for each in (head, tail)
    )
    start = len(first) + 2
    spans = (0, len(head.label)), (start, start + len(tail.label))
    return Sighting(f"{first}; {second}", *spans, Origin.DEFINITION)
