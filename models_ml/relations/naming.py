"""Find the concepts that a text names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from models_ml.extraction.function_words import ENGLISH
from models_ml.extraction.mentions import Matcher, folded
from models_ml.relations.values import Concept, Span

# English plurals, with the Latin and Greek ones that technical writing keeps.
PLURAL_ENDINGS = (
    *(("y", "ies"), ("f", "ves"), ("fe", "ves"), ("is", "es"), ("um", "a"), ("on", "a")),
    *(("us", "i"), ("a", "ae"), ("ma", "mata"), ("ex", "ices"), ("ix", "ices")),
)
SHORTEST_STEM = 2


class Found(NamedTuple):
    start: int
    end: int
    concept: int

    @property
    def span(self) -> Span:
        return self.start, self.end


class ConceptFinder:
    """A label wins over a synonym, and either over a plural. An ambiguous name finds nothing."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        claims: list[dict[str, set[int]]] = [defaultdict(set) for _ in range(4)]
        for place, concept in enumerate(concepts):
            for rank, name in enumerate([concept.label, *concept.synonyms]):
                key = " ".join(folded(name).replace("_", " ").split())
                claims[bool(rank)][key].add(place)
                for plural in plurals(key):
                    claims[2 + bool(rank)][plural].add(place)
        owners = claims[3] | claims[2] | claims[1] | claims[0]
        names = [k for k, v in owners.items() if len(v) == 1 and len(k) > 1 and k not in ENGLISH]
        self._matcher = Matcher(names)
        self._concepts = [min(owners[names[first]]) for first, *_ in self._matcher.owners]

    def find(self, text: str) -> list[Found]:
        """Of two names that overlap, the earlier wins, then the longer."""
        mentions = self._matcher.mentions(text) if self._concepts else ()
        return [Found(start, end, self._concepts[pattern]) for start, end, pattern in mentions]


def plurals(name: str) -> Iterator[str]:
    noun, of, rest = name.partition(" of ")
    word = noun.rpartition(" ")[2]
    if word.isalpha() and len(word) > SHORTEST_STEM:
        yield noun + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s") + of + rest
        for singular, plural in PLURAL_ENDINGS:
            if word.endswith(singular) and len(word) - len(singular) >= SHORTEST_STEM:
                yield noun.removesuffix(singular) + plural + of + rest
