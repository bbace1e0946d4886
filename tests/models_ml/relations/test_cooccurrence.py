from itertools import combinations
from math import log

import pytest

from models_ml.relations import occurrences
from models_ml.relations.cooccurrence import MOST_PAIRS, USUAL_PAIRS, corpus_graph
from models_ml.relations.values import Concept, Origin
from tests.words import WORDS

CONCEPTS = [Concept("bee", synonyms=("honey bee",)), Concept("hive"), Concept("wax")]
BEE, HIVE, WAX = range(3)
THINGS = [Concept(word) for word in WORDS]
FILLER = "so " * 2000


def marked(sighting):
    return [sighting.text[slice(*span)] for span in (sighting.head, sighting.tail)]


@pytest.mark.parametrize(("between", "is_linked"), [(24, True), (25, False)])
def test_concepts_meet_within_25_words(between, is_linked):
    graph = corpus_graph(CONCEPTS, [f"The honey bee, {'so ' * between}hive."])

    assert bool(graph.link(BEE, HIVE)) == bool(graph.sightings(BEE, HIVE)) == is_linked


@pytest.mark.parametrize("passages", [[], [""], ["A bee", "hive"], ["A bee and a bee"]])
def test_a_corpus_may_link_nothing(passages):
    graph = corpus_graph(CONCEPTS, passages)

    assert (len(graph), graph.kept(), graph.link(BEE, HIVE)) == (0, [], None)


def test_pmi_counts_the_size_of_the_corpus(monkeypatch):
    monkeypatch.setattr(occurrences, "MENTIONS_AT_ONCE", 1)
    graph = corpus_graph(CONCEPTS, ["Bees fill hives", "a hive, a bee", "one more bee"])

    assert graph.link(HIVE, BEE) == pytest.approx((2, log(2 * 10 / (3 * 2)), 1))


def test_a_pair_that_meets_less_than_by_chance_is_not_kept():
    graph = corpus_graph(CONCEPTS, ["bee hive", *["bee", "hive"] * 5])

    assert graph.link(BEE, HIVE) == (1, 0, 0)
    assert graph.kept() == []


def test_sightings_are_distinct_and_the_best_come_first():
    passages = [
        "It was May. I saw a bee. Hives stood there. It rained.",
        "It was June. A hive is home to many bees, e.g. Italian ones. It rained.",
        *["Bees build hives."] * 2,
    ]
    found = corpus_graph(CONCEPTS, passages).sightings(BEE, HIVE)

    assert [(each.text, each.passage, marked(each)) for each in found] == [
        ("Bees build hives.", 2, ["Bees", "hives"]),
        ("A hive is home to many bees, e.g. Italian ones.", 1, ["bees", "hive"]),
        ("I saw a bee. Hives stood there.", 0, ["bee", "Hives"]),
    ]
    assert {each.origin for each in found} == {Origin.CORPUS}


def test_an_endless_sentence_is_cut_between_words():
    (found,) = corpus_graph(
        CONCEPTS, [f"{'lengthy ' * 99}wax in a hive{' lengthy' * 99}"]
    ).sightings(HIVE, WAX)

    assert len(found.text) < 300
    assert set(found.text.split()) == {"lengthy", "wax", "in", "a", "hive"}
    assert marked(found) == ["hive", "wax"]


def test_the_threshold_is_learned_from_enough_known_pairs():
    crowd = [f"{a} {b}" for a, b in combinations(WORDS[:30], 2)]
    spokes = [(place - 30, place) for place in range(30, 40)]
    graph = corpus_graph(THINGS, [FILLER, *crowd, *(f"{WORDS[a]} {WORDS[b]}" for a, b in spokes)])

    assert set(spokes) < set(graph.kept(spokes[:2]))
    assert USUAL_PAIRS * 40 <= len(graph.kept(spokes[:2])) <= MOST_PAIRS * 40 < len(graph)
    assert set(graph.kept([(b, a) for a, b in spokes[:5]])) == set(spokes)
