import random
from collections import Counter

import pytest

from models_ml.relations.bolt import wordnet
from models_ml.relations.bolt.augmentation import Augmenter
from models_ml.relations.bolt.sentences import Sentence
from models_ml.relations.bolt.trigrams import Trigrams
from models_ml.relations.values import Origin, Sighting
from models_ml.text.word2vec import train_word_vectors

TEXT = "A busy worker bee builds the hive in warm spring"
TEXTS = [TEXT, "A lazy worker bee guards the hive in cold autumn"] * 2
SENTENCE = Sentence.of(Sighting(TEXT, (7, 17), (29, 33), Origin.CORPUS))
SENSES = {
    "noun": ("spring", ["Spring", "springtime"], ["fountain", "natural_spring", "spring"]),
    "verb": ("build", ["construct", "build"]),
    "adj": ("busy", ["busy", "engaged(p)"]),
}


@pytest.fixture
def tiny_wordnet(tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    for part, (lemma, *senses) in SENSES.items():
        data, offsets = "  1 A licence.\n", []
        for names in senses:
            offsets.append(f"{len(data):08}")
            data += f"{offsets[-1]} 00 x {len(names):02x} {' 0 '.join(names)} 0 000 | A gloss.\n"
        index = f"  1 A licence.\n{lemma} x {len(senses)} 1 @ {len(senses)} 0 {' '.join(offsets)}\n"
        (tmp_path / f"data.{part}").write_bytes(data.encode())
        (tmp_path / f"index.{part}").write_bytes(index.encode())


def variants(cache):
    augmenter = Augmenter(TEXTS, train_word_vectors(TEXTS, cache=cache))
    return list(augmenter.variants(SENTENCE, 300, random.Random(0)))


def test_wordnet_gives_single_words_with_the_commonest_sense_first(tiny_wordnet):
    assert wordnet.synonyms(["spring", "builds", "busy", "hive"]) == {
        "spring": ["springtime", "fountain"],
        "builds": ["construct"],
        "busy": ["engaged"],
        "hive": [],
    }


def test_at_most_two_words_change_and_never_a_concept(tiny_wordnet, tmp_path):
    found = variants(tmp_path)
    changes = [{p for p, word in enumerate(v.words) if word != SENTENCE.words[p]} for v in found]
    last_words = Counter(each.words[-1] for each in found)

    assert {len(places) for places in changes} == {1, 2}
    assert set().union(*changes) == {1, 4, 8, 9}
    assert {8, 9} not in changes
    assert last_words["springtime"] > last_words["fountain"] > 0


def test_the_other_ways_serve_without_wordnet(tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    words = {word for each in variants(tmp_path) for word in each.words}

    assert words == set(" ".join(TEXTS).lower().split())


def test_trigrams_back_off_and_drop_what_is_rare():
    texts = ["a red fox"] * 2 + ["a red hen"] * 3 + ["the red owl"] * 4 + ["a red cat"]
    texts += ["one dog"] * 5
    trigrams = Trigrams([text.split() for text in texts], {"fox", "hen", "owl", "cat", "dog"})

    def substitutes(text):
        return trigrams.substitutes(text.split(), 2, most=3)

    assert substitutes("a red cat") == ["hen", "fox"]
    assert substitutes("my red hen") == ["owl", "fox"]
    assert substitutes("my old hen") == ["dog", "owl", "fox"]
