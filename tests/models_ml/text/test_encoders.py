import numpy as np
import pytest

from models_ml.text.languages import is_foreign
from models_ml.text.sources import (
    ENGLISH,
    MULTILINGUAL,
    EncoderUnavailableError,
    choose_source,
    load_encoder,
    prepared_encoder,
)
from models_ml.text.torch_models import load_model

TEXTS = ["sore throat", "head chef", "a long, slow walk by the river", "", "word " * 300]
ENGLISH_TEXTS = ["sore throat", "pain in the left knee", "cannot sleep at night"]
GERMAN_TEXTS = ["starke Kopfschmerzen", "Schmerzen im linken Knie", "kann nachts nicht schlafen"]


@pytest.fixture(scope="module")
def original(encoder):
    return load_model(ENGLISH)


def test_vector_depends_on_its_text_alone(encoder):
    alone = np.vstack([encoder.encode([text]) for text in TEXTS])
    assert (encoder.encode(TEXTS) == alone).all()
    assert (encoder.recall(TEXTS) == alone).all()
    assert np.linalg.norm(alone, axis=1) == pytest.approx(1, abs=0.001)


def test_eight_bit_vectors_agree_with_the_original_model(encoder, original):
    assert (encoder.encode(TEXTS[:3]) * original.encode(TEXTS[:3])).sum(axis=1).min() > 0.98


def test_a_folder_is_exported_with_its_own_pooling(original, encoder, tmp_path):
    folder = tmp_path / "mine"
    original.save(str(folder), create_model_card=False)
    pooling = folder / "1_Pooling/config.json"
    pooling.write_text(pooling.read_text().replace('"mean"', '"cls"'))
    assert prepared_encoder(str(folder), tmp_path) is None
    mine = load_encoder(str(folder), tmp_path)
    assert (mine.name, prepared_encoder(str(folder), tmp_path).key) == ("mine", mine.key)
    vectors = mine.encode(TEXTS[:3])
    assert (vectors * load_model(str(folder)).encode(TEXTS[:3])).sum(axis=1).min() > 0.98
    assert (vectors * encoder.encode(TEXTS[:3])).sum(axis=1).max() < 0.9


def test_underscores_read_as_spaces(encoder):
    one, other = encoder.encode(["sore_throat", "sore throat"])
    assert (one == other).all()


@pytest.mark.parametrize(
    ("files", "message"),
    [(["tokenizer.json", "model.onnx"], "cannot be read"), (["notes.txt"], "There is no encoder")],
)
def test_unusable_folder_is_named(tmp_path, files, message):
    for name in files:
        (tmp_path / name).write_text("cut off")
    with pytest.raises(EncoderUnavailableError, match=message) as refusal:
        load_encoder(str(tmp_path), tmp_path / "cache")
    assert tmp_path.name in str(refusal.value)


def test_another_language_on_either_side_calls_for_the_multilingual_encoder(monkeypatch):
    monkeypatch.delenv("TERMLOOM_ENCODER", raising=False)
    assert choose_source(ENGLISH_TEXTS, ENGLISH_TEXTS) == ENGLISH
    assert choose_source(GERMAN_TEXTS, ENGLISH_TEXTS) == MULTILINGUAL
    assert choose_source(ENGLISH_TEXTS, ["頭痛がします", "膝が痛い"]) == MULTILINGUAL


@pytest.mark.parametrize(
    "texts",
    [[], ["PE", "HER2+", "42"], ["Quercus robur", "Bellis perennis"], ["a\x00b\x7f\ud800\uffff"]],
)
def test_codes_latin_and_stray_characters_are_no_other_language(texts):
    assert not is_foreign(texts)
