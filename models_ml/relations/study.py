"""A problem with its texts searched: where each pair of concepts is seen together."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, product
from pathlib import Path

from models_ml.extraction.mentions import folded
from models_ml.progress import Progress, ignore_progress
from models_ml.relations.cooccurrence import ConceptGraph, corpus_graph
from models_ml.relations.names import relation_key
from models_ml.relations.naming import ConceptFinder, Found
from models_ml.relations.values import (
    IS_A,
    UNRELATED,
    Concept,
    Edge,
    Example,
    Origin,
    Pair,
    Problem,
    RelationType,
    Sighting,
    Span,
)
from models_ml.relations.wording import Difference, Wording, singulars
from models_ml.storage import Floats
from ontologies.terms import Ontology

LONGEST_DEFINITION = 600
MOST_MENTIONS, MOST_ANALOGIES = 20, 2000
NEXT_WORD = re.compile(r" \w+")
SOURCE_EDGES_A_TYPE = 300


class Study:
    def __init__(
        self,
        problem: Problem,
        *,
        expects_unrelated: bool,
        shelf: Path | None = None,
        progress: Progress = ignore_progress,
    ) -> None:
        """`expects_unrelated` is false where the pairs to come are taken to be related."""
        self.problem, self.expects_unrelated = problem, expects_unrelated
        self.classes = [*(each.name for each in problem.types), UNRELATED]
        self.finder = ConceptFinder(problem.concepts)
        self.mentions = cache(self._mentions)
        self.wording = cache(lambda concept: Wording.of(problem.concepts[concept]))
        self.shelf = shelf  # A file in which the concepts' vectors outlast the process.
        self.encoded: dict[tuple[int, ...], list[Floats]] = {}
        self._progress = progress

    def sightings(self, pair: Pair) -> list[Sighting]:
        """Return the texts that name both concepts, the most telling first."""
        head, tail, sentence = pair
        found = [self._in_sentence(pair)] if sentence else []
        found += self._in_definition(head, tail)
        found += (each.reversed() for each in self._in_definition(tail, head))
        if self.graph:
            found += self.graph.sightings(head, tail)
        return found

    @cached_property
    def edges(self) -> list[Edge]:
        """Return the edges that are known to hold."""
        approved = (each.edge for each in self.problem.examples if each.relation != UNRELATED)
        return [*approved, *self.problem.unread]

    @cached_property
    def differences(self) -> set[Difference]:
        """Return how the labels of the latest examples differ."""
        latest = [e for e in self.problem.examples if e.relation != UNRELATED][-MOST_ANALOGIES:]
        return {found for e in latest if (found := self.difference(e.head, e.tail))}

    def difference(self, head: int, tail: int) -> Difference | None:
        return self.wording(head).difference(self.wording(tail))

    @cached_property
    def hints(self) -> list[Edge]:
        """Return the mapped terms' edges, and the source's between terms that are named alike."""
        hints, source = list(self.problem.hints), self.problem.source
        if source:
            places = {singulars(each.label): at for at, each in enumerate(self.problem.concepts)}
            named = {term.id: places.get(singulars(term.label)) for term in source.live}
            for term, relation, target in _links(source):
                if (head := named[term]) is not None and (tail := named[target]) is not None:
                    hints.append(Edge(head, relation, tail))
        return hints

    @cached_property
    def graph(self) -> ConceptGraph | None:
        concepts, passages = self.problem.concepts, self.problem.passages
        return corpus_graph(concepts, passages, self._progress) if passages else None

    def entry(self, concept: int) -> str:
        """Return a concept as a glossary would list it."""
        label, definition, _ = self.problem.concepts[concept]
        return f"{label}: {definition[:LONGEST_DEFINITION]}" if definition else label

    def genus_span(self, concept: int) -> Span:
        """Return where in the `entry` the phrase lies that opens the definition."""
        wording = self.wording(concept)
        start = self._definition_start(concept) + wording.genus_start
        return start, start + len(wording.genus)

    @cached_property
    def source(self) -> "Study | None":
        """The source ontology, with a sample of its edges as the examples."""
        if not (ontology := self.problem.source):
            return None
        problem = _as_problem(ontology, self.problem.source_passages)
        shelf = self.shelf and self.shelf.with_stem(f"{self.shelf.stem}-source")
        study = Study(problem, expects_unrelated=self.expects_unrelated, shelf=shelf)
        return study if problem.examples else None

    def _definition_start(self, concept: int) -> int:
        return len(f"{self.problem.concepts[concept].label}: ")

    def _mentions(self, concept: int) -> list[Found]:
        """Return the concepts that a definition names, with their places in the `entry`."""
        text = self.problem.concepts[concept].definition[:LONGEST_DEFINITION]
        start, found = self._definition_start(concept), self.finder.find(text)
        return [Found(start + f.start, start + self._end_of(f, text), f.concept) for f in found]

    def _end_of(self, found: Found, text: str) -> int:
        """Let a name take a noun after it that only says its kind, as in "oak tree"."""
        sequel = NEXT_WORD.match(text, found.end)
        is_kind = sequel and singulars(sequel[0])[-1:] in self.wording(found.concept).kinds
        return sequel.end() if sequel and is_kind else found.end

    def _in_definition(self, head: int, tail: int) -> list[Sighting]:
        label = (0, len(self.problem.concepts[head].label))
        named = (each.span for each in self.mentions(head) if each.concept == tail)
        return [Sighting(self.entry(head), label, span, Origin.DEFINITION) for span in named]

    def _in_sentence(self, pair: Pair) -> Sighting:
        """Take the two mentions that lie closest. One that is missing gets an empty span."""
        plain = folded(pair.sentence)
        heads, tails = (_spans(self.problem.concepts[each], plain) for each in pair[:2])

        def distance(spans: tuple[Span, Span]) -> tuple[bool, int]:
            gap = max(spans)[0] - min(spans)[1]
            return gap < 0, gap

        head, tail = min(product(heads, tails), key=distance)
        return Sighting(pair.sentence, head, tail, Origin.SENTENCE)


def _spans(concept: Concept, plain: str) -> list[Span]:
    names = "|".join(re.escape(folded(name)) for name in (concept.label, *concept.synonyms) if name)
    found = islice(re.finditer(rf"(?<!\w)(?:{names})(?:e?s)?(?!\w)", plain), MOST_MENTIONS)
    return [each.span() for each in found] or [(0, 0)]


def _links(ontology: Ontology) -> Iterator[tuple[str, str, str]]:
    keys = {key: relation_key(each.label) for key, each in ontology.relations.items()}
    for term in ontology.live:
        yield from ((term.id, IS_A, parent) for parent in term.parents)
        yield from ((term.id, keys.get(each, each), target) for each, target in term.edges)


def _as_problem(ontology: Ontology, passages: Sequence[str]) -> Problem:
    places = {term.id: place for place, term in enumerate(ontology.live)}
    edges = defaultdict(list)
    for term, relation, target in _links(ontology):
        edges[relation].append(Example(places[term], relation, places[target]))
    draw = random.Random(0).sample
    return Problem(
        concepts=[
            Concept(t.label, t.definition, tuple(s.text for s in t.synonyms)) for t in ontology.live
        ],
        types=[RelationType(key) for key in edges],
        examples=[
            each
            for found in edges.values()
            for each in draw(found, min(len(found), SOURCE_EDGES_A_TYPE))
        ],
        passages=passages,
    )
