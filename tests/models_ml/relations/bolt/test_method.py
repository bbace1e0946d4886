import subprocess
import sys

import numpy as np
import pytest

from models_ml.progress import ignore_stages
from models_ml.relations.bolt.method import BoltK
from models_ml.relations.bolt.settings import Settings
from models_ml.relations.study import Study
from models_ml.relations.values import Concept, Edge, Example, Pair, Problem, RelationType
from ontologies.terms import Ontology, Term
from tests.words import WORDS

CONCEPTS = [Concept(word) for word in WORDS]
CUES = {"part_of": "sits inside", "makes": "turns out"}
TYPES = [RelationType(name) for name in CUES]
BRIEF = Settings(rounds=2, steps=2)
SOURCE = Ontology(
    {
        word: Term(word, word, definition=f"A small {parent}.", parents=(parent,))
        for word, parent in zip(WORDS[1:], WORDS, strict=False)
    }
    | {WORDS[0]: Term(WORDS[0], WORDS[0])}
)


def example(head, relation):
    return Example(
        head, relation, head + 1, f"The {WORDS[head]} {CUES[relation]} a {WORDS[head + 1]}."
    )


def pair(head, relation):
    return Pair(head, head + 1, example(head, relation).sentence)


EXAMPLES = [example(2 * place, relation) for place, relation in enumerate([*CUES] * 5)]
PAIRS = [pair(30, "part_of"), pair(32, "makes")]


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    cache = tmp_path_factory.mktemp("bolt")

    def fit(settings=BRIEF, *, unrelated=False, stages=ignore_stages, **changes):
        problem = Problem(**{"concepts": CONCEPTS, "types": TYPES, "examples": EXAMPLES} | changes)
        return BoltK(cache, settings).fit(Study(problem, expects_unrelated=unrelated), stages)

    return fit


def shares(method, pairs=PAIRS):
    return method.read(pairs, ignore_stages).probabilities


@pytest.fixture(scope="module")
def trained(fit):
    return fit(Settings(rounds=6, steps=15), unrelated=True)


def test_it_learns_types_and_their_direction(trained):
    backwards = [Pair(tail, head, sentence) for head, tail, sentence in PAIRS]
    found = shares(trained, [*PAIRS, *backwards, Pair(34, 38)])

    assert found.argmax(axis=1).tolist() == [0, 1, 2, 2, 2]
    assert found.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert trained.quality_[:2] == (2, 2)


def test_a_pair_reads_the_same_beside_a_longer_one(trained):
    longer = Pair(0, 1, f"An anchor {'very ' * 60}much like a basket")
    alone, together = (trained.read(p, ignore_stages) for p in ([PAIRS[0]], [PAIRS[0], longer]))

    assert together.features[0] == pytest.approx(alone.features[0], abs=1e-4)
    assert shares(trained, []).shape == (0, 3)


@pytest.mark.parametrize("attention", [True, False])
def test_words_are_weighed_in_place(fit, attention):
    study = Study(Problem(concepts=CONCEPTS, types=TYPES, examples=[]), expects_unrelated=False)
    sighting = study.sightings(PAIRS[0])[0]
    (weights,) = fit(BRIEF._replace(attention=attention)).weigh_words([(sighting, "part_of")])

    assert (
        " ".join(sighting.text[a:b] for (a, b), _ in weights) == "The guitar sits inside a helmet ."
    )
    assert 0 <= min(weight for _, weight in weights) < max(weight for _, weight in weights) == 1


def test_the_same_input_gives_the_same_output_and_each_part_counts(fit):
    whole = fit(source=SOURCE)

    assert whole.is_source_used_
    assert np.array_equal(shares(whole), shares(fit(source=SOURCE)))
    for part in "transfer", "augmentation", "attention":
        without = fit(BRIEF._replace(**{part: False}), source=SOURCE)
        assert not np.allclose(shares(whole), shares(without))
        assert without.is_source_used_ == (part != "transfer")


def test_a_rejection_counts_against_its_type(fit):
    denied = [Edge(head, "makes", head + 1) for head in range(20, 32)]
    pairs, settings = [Pair(20, 21)], Settings(rounds=1, steps=12)

    assert (
        shares(fit(settings, denied=denied), pairs)[0, 1] < shares(fit(settings), pairs)[0, 1] / 2
    )


@pytest.mark.parametrize("unrelated", [True, False])
def test_one_type_and_one_example_without_any_text_will_do(fit, unrelated):
    method = fit(types=TYPES[:1], examples=[Example(0, "part_of", 1)], unrelated=unrelated)
    found = shares(method, [Pair(2, 3), Pair(4, 5, "Neither is named.")])

    assert found.sum(axis=1) == pytest.approx(1)
    assert (found[:, 1] > 0).all() == unrelated
    assert (method.quality_.tested, method.is_source_used_) == (0, False)


def test_without_examples_every_pair_is_unrelated(fit):
    assert shares(fit(examples=[])).tolist() == [[0, 0, 1]] * 2


def test_torch_waits_for_the_training():
    code = "import sys, models_ml.relations.bolt.method; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
