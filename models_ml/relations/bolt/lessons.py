"""What a domain teaches: sentences, each with the answers that would be right."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from models_ml.relations.bolt.sentences import Sentence, sentences
from models_ml.relations.study import Study
from models_ml.relations.values import UNRELATED, Example, Pair

FEWEST_TO_HOLD_OUT, HELD_EVERY, MOST_HELD = 3, 5, 40  # Of one type's examples.
SAMPLED = 300  # Concepts and passages that are drawn for unrelated pairs.


class Lesson(NamedTuple):
    sentence: Sentence
    answers: tuple[int, ...]  # Among the study's classes. Only a rejection leaves several.


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Return the examples to train on, and those that say when to stop."""
    by_type = defaultdict(list)
    for example in examples:
        by_type[example.relation].append(example)
    held = [
        example
        for alike in by_type.values()
        for example in alike[FEWEST_TO_HOLD_OUT - 1 :: HELD_EVERY][-MOST_HELD:]
    ]
    pairs = {frozenset((each.head, each.tail)) for each in held}
    taught = [each for each in examples if frozenset((each.head, each.tail)) not in pairs]
    if {each.relation for each in taught} != set(by_type):
        return list(examples), []
    return taught, held


def stated(study: Study, examples: Sequence[Example]) -> Iterator[Lesson]:
    for head, relation, tail, sentence, *_ in examples:
        yield from _lessons(study, Pair(head, tail, sentence), relation)


def mirrored(study: Study, examples: Sequence[Example]) -> Iterator[Lesson]:
    """Teach direction: a reversed pair has the same type, the inverse, or none."""
    mirrors = {UNRELATED: UNRELATED}
    for each in study.problem.types:
        if (mirror := each.name if each.symmetric else each.inverse) in study.classes:
            mirrors |= {each.name: mirror, mirror: each.name}
    known = _known_pairs(study)
    for head, relation, tail, sentence, *_ in examples:
        if (tail, head) not in known and (relation in mirrors or study.expects_unrelated):
            yield from _lessons(study, Pair(tail, head, sentence), mirrors.get(relation, UNRELATED))


def rejected(study: Study) -> Iterator[Lesson]:
    for head, relation, tail in study.problem.denied:
        others = tuple(place for place, name in enumerate(study.classes) if name != relation)
        yield from (Lesson(each, others) for each in sentences(study, Pair(head, tail)))


def sampled(study: Study, chance: random.Random) -> Iterator[Lesson]:
    """Take pairs that meet in a text, and pairs at random, as unrelated. Most of them are."""
    if not study.expects_unrelated:
        return
    concepts, passages = range(len(study.problem.concepts)), study.problem.passages
    pairs = []
    for concept in chance.sample(concepts, min(SAMPLED, len(concepts))):
        named = [found.concept for found in study.mentions(concept)]
        pairs += [(concept, chance.choice(each)) for each in (named, concepts) if each]
    for passage in chance.sample(passages, min(SAMPLED, len(passages))):
        if len(mentions := study.finder.find(passage)) > 1:
            place = chance.randrange(1, len(mentions))
            pairs.append((mentions[place - 1].concept, mentions[place].concept))
    known = _known_pairs(study)
    for one, other in pairs:
        if one != other and not {(one, other), (other, one)} & known:
            head, tail = chance.sample((one, other), 2)
            yield from _lessons(study, Pair(head, tail), UNRELATED)


def _known_pairs(study: Study) -> set[tuple[int, int]]:
    return {(edge.head, edge.tail) for edge in study.edges}


def _lessons(study: Study, pair: Pair, relation: str) -> Iterator[Lesson]:
    return (Lesson(each, (study.classes.index(relation),)) for each in sentences(study, pair))
