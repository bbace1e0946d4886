"""A problem with its texts searched: where each pair of concepts is seen together."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from models_ml.extraction.mentions import folded
from models_ml.relations.names import relation_key
from models_ml.relations.naming import ConceptFinder
from models_ml.relations.values import (
    IS_A,
    UNRELATED,
    Concept,
    Example,
    Origin,
    Pair,
    Problem,
    RelationType,
    Sighting,
)
from ontologies.terms import Ontology

LONGEST_DEFINITION = 600
SOURCE_EDGES_A_TYPE = 300


class Study:
    def __init__(self, problem: Problem, *, expects_unrelated: bool) -> None:
        """`expects_unrelated` is false where the pairs to come are taken to be related."""
        self.problem, self.expects_unrelated = problem, expects_unrelated
        self.classes = [*(each.name for each in problem.types), UNRELATED]
        self.finder = ConceptFinder(problem.concepts)

    def sightings(self, pair: Pair) -> list[Sighting]:
        """Return the texts that name both concepts, the most telling first."""
        head, tail, sentence = pair
        found = [self._in_sentence(pair)] if sentence else []
        found += self._in_definition(head, tail)
        found += (each.reversed() for each in self._in_definition(tail, head))
        return found

    def entry(self, concept: int) -> str:
        """Return a concept as a glossary would list it."""
        label, definition, _ = self.problem.concepts[concept]
        return f"{label}: {definition[:LONGEST_DEFINITION]}" if definition else label

    @cached_property
    def source(self) -> "Study | None":
        """The source ontology, with a sample of its edges as the examples."""
        if not (ontology := self.problem.source):
            return None
        problem = _as_problem(ontology, self.problem.source_passages)
        return (
            Study(problem, expects_unrelated=self.expects_unrelated) if problem.examples else None
        )

    def _in_definition(self, head: int, tail: int) -> list[Sighting]:
        text, label = self.entry(head), (0, len(self.problem.concepts[head].label))
        return [
            Sighting(text, label, found.span, Origin.DEFINITION)
            for found in self.finder.find(text)
            if found.concept == tail and found.start > label[1]
        ]

    def _in_sentence(self, pair: Pair) -> Sighting:
        plain = folded(pair.sentence)
        spans = []
        for concept in pair[:2]:
            name = folded(self.problem.concepts[concept].label)
            start = plain.find(name)
            spans.append((start, start + len(name)) if start >= 0 else (0, 0))
        return Sighting(pair.sentence, spans[0], spans[1], Origin.SENTENCE)


def _as_problem(ontology: Ontology, passages: Sequence[str]) -> Problem:
    places = {term.id: place for place, term in enumerate(ontology.live)}
    edges = defaultdict(list)
    for term in ontology.live:
        links = [(IS_A, parent) for parent in term.parents]
        links += [(ontology.relations[r].label, target) for r, target in term.edges]
        for name, target in links:
            edges[key := relation_key(name)].append(Example(places[term.id], key, places[target]))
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
