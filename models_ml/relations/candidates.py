"""Choose the pairs that are worth scoring. Their number grows in step with the concepts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from models_ml.grouping.search import nearest
from models_ml.progress import Progress
from models_ml.relations.meanings import claims, concept_vectors
from models_ml.relations.study import Study
from models_ml.relations.values import Pair
from models_ml.relations.wording import Words
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

BY_LABEL, BY_DEFINITION, BY_PHRASE = 6, 5, 2
LONGEST_LABEL = 16

Ends = Iterator[tuple[int, int]]


def candidate_pairs(study: Study, encoder: Encoder | None, progress: Progress) -> list[Pair]:
    """Return each pair in the directions that it may hold in."""
    either_way = {*_in_definitions(study), *_in_corpus(study)}
    one_way = {*_in_labels(study), *_by_analogy(study), *_by_meaning(study, encoder, progress)}
    hinted = {(head, tail) for head, _, tail in study.hints}
    pairs = either_way | {(tail, head) for head, tail in either_way} | one_way | hinted
    return [Pair(head, tail) for head, tail in sorted(pairs) if head != tail]


def _in_definitions(study: Study) -> Ends:
    for concept in range(len(study.problem.concepts)):
        yield from ((concept, found.concept) for found in study.mentions(concept))


def _in_corpus(study: Study) -> Ends:
    if study.graph:
        yield from study.graph.kept((edge.head, edge.tail) for edge in study.edges)


def _in_labels(study: Study) -> Ends:
    """Pair a label with those that are left when a run of its words is kept, or cut out."""
    owners: dict[Words, list[int]] = defaultdict(list)
    for concept in range(len(study.problem.concepts)):
        owners[study.wording(concept).words].append(concept)
    for words, concepts in owners.items():
        ends = range(len(words) + 1 if len(words) <= LONGEST_LABEL else 0)
        runs = [(start, end) for start in ends for end in ends[start + 1 :]]
        parts = {part for a, b in runs for part in (words[a:b], words[:a] + words[b:])} - {words}
        for part in parts & owners.keys():
            yield from ((concept, owners[part][0]) for concept in concepts)


def _by_analogy(study: Study) -> Ends:
    """Pair labels that differ as those of an example do, as "hen egg" and "hen" show "duck egg"."""
    bags = {frozenset(study.wording(c).words): c for c in range(len(study.problem.concepts))}
    holders = defaultdict(list)
    for bag in bags:
        for word in bag:
            holders[word].append(bag)
    for lost, gained in study.differences:
        own, other = (lost, gained) if lost else (gained, lost)
        for bag in holders[min(own)]:
            if own < bag and (twin := bag - own | other) in bags:
                yield (bags[bag], bags[twin]) if lost else (bags[twin], bags[bag])


def _by_meaning(study: Study, encoder: Encoder | None, progress: Progress) -> Ends:
    every = np.arange(len(study.problem.concepts))
    labels, gists, genera, _ = concept_vectors(study, every.tolist(), encoder, progress)

    def near(heads: Integers, asking: Floats, count: int) -> Ends:
        found = nearest(asking, np.arange(len(heads)), labels, every, count + 1)[0]
        for head, tails in zip(heads.tolist(), found.tolist(), strict=True):
            yield from ((head, tail) for tail in tails)

    yield from near(every, labels, BY_LABEL)
    yield from near(every, gists, BY_DEFINITION)
    yield from near(every, genera, BY_PHRASE)
    said = claims(study, every.tolist(), study.problem.types, encoder)
    yield from near(said.places, said.objects, BY_PHRASE)
