import numpy as np
import pytest

from models_ml.text.word2vec import train_word_vectors

TEXTS = [
    f"{word} {context} {number}"
    for words, context in [("cat dog", "eats meat"), ("bus van", "needs fuel")]
    for word in words.split()
    for number in range(40)
]


def test_words_in_like_contexts_come_close(tmp_path):
    words = train_word_vectors(TEXTS, cache=tmp_path)
    cat, dog, bus, unknown, partly = words.average(["cat", "dog", "bus", "emu", "cat emu"])

    assert cat @ cat == pytest.approx(1)
    assert cat @ dog > cat @ bus
    assert not unknown.any()
    assert np.array_equal(partly, cat)


def test_the_cache_goes_by_content_and_mends_itself(tmp_path):
    first = train_word_vectors(TEXTS, cache=tmp_path)
    (stored,) = tmp_path.rglob("*.arrays")
    written = stored.stat().st_ino

    assert train_word_vectors([*TEXTS[::-1], TEXTS[0].upper()], cache=tmp_path).key == first.key
    assert stored.stat().st_ino == written

    stored.unlink()
    stored.write_bytes(b"damaged")
    assert np.array_equal(train_word_vectors(TEXTS, cache=tmp_path).vectors, first.vectors)
    assert train_word_vectors(TEXTS[1:], cache=tmp_path).key != first.key


def test_cancelling_stores_nothing(tmp_path):
    def cancel(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_word_vectors(TEXTS, cache=tmp_path, progress=cancel)
    assert not list(tmp_path.iterdir())
