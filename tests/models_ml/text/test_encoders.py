import numpy as np
import pytest
from tokenizers import Tokenizer

from models_ml.text.encoders import DEFAULT_ENCODER, EncoderUnavailableError, load_encoder
from models_ml.text.model_files import find_model

TEXTS = ["sore throat", "head chef", "a long, slow walk by the river", "", "word " * 300]


def test_vector_depends_on_its_text_alone(encoder):
    alone = np.vstack([encoder.encode([text]) for text in TEXTS])
    assert (encoder.encode(TEXTS) == alone).all()
    assert np.linalg.norm(alone, axis=1) == pytest.approx(1, abs=0.001)


def test_eight_bit_vectors_agree_with_the_original_model(encoder):
    import onnxruntime  # After the encoder, which turns its telemetry off.

    files = find_model(DEFAULT_ENCODER, download=False)
    tokenizer = Tokenizer.from_file(str(files.tokenizer))
    tokenizer.padding = None
    original = onnxruntime.InferenceSession(files.model)
    for text in TEXTS[:3]:
        ids = np.array([tokenizer.compile().encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = original.run(None, inputs)[0][0].mean(axis=0)
        assert encoder.encode([text])[0] @ vector / np.linalg.norm(vector) > 0.98


def test_underscores_read_as_spaces(encoder):
    one, other = encoder.encode(["sore_throat", "sore throat"])
    assert (one == other).all()


def test_unreadable_folder_is_named(tmp_path, monkeypatch):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut off")
    monkeypatch.setenv("TERMLOOM_ENCODER", str(tmp_path))
    with pytest.raises(EncoderUnavailableError, match=f"{tmp_path.name} cannot be read"):
        load_encoder(tmp_path)
