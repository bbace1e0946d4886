"""Load sentence-transformers models, and export them for processes that have no torch."""

import contextlib
import io
import os
import warnings

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# By default, threads spin while they wait, which triples the time on a busy machine.
os.environ.setdefault("GOMP_SPINCOUNT", "20000")

import torch
import transformers
from sentence_transformers import SentenceTransformer

from models_ml.text.encoders import Encoder
from models_ml.text.quantise import quantise_model
from ontologies.errors import InputError

PROBES = ["water", "A rather long sentence, with commas, to try the positions.", "Größe 42"]
MIN_AGREEMENT = 0.97


def load_model(source: str) -> SentenceTransformer:
    """Only a model that is missing touches the network. None runs code of its own."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    with contextlib.suppress(OSError):
        return SentenceTransformer(source, device="cpu", local_files_only=True).eval()
    return SentenceTransformer(source, device="cpu").eval()


class Sentences(torch.nn.Module):
    """A model that takes token ids and gives sentence vectors."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        inputs = {
            "input_ids": ids,
            "attention_mask": torch.ones_like(ids) if mask is None else mask,
        }
        vectors: torch.Tensor = self.model(inputs)["sentence_embedding"]
        return vectors


def export_model(model: SentenceTransformer) -> tuple[bytes, str]:
    """Return ONNX and the tokenizer. It is in 8 bits, unless that changes the vectors too much."""
    tokenizer = model.tokenizer.backend_tokenizer.to_str()
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Sentences(model.float()).eval(),
            (torch.full((2, 7), 5),),
            file,  # type: ignore[arg-type]
            input_names=["input_ids"],
            output_names=["vectors"],
            dynamic_axes={"input_ids": {0: "texts", 1: "tokens"}, "vectors": {0: "texts"}},
            opset_version=17,
            dynamo=False,
        )
    original = model.encode(PROBES, prompt="", normalize_embeddings=True, show_progress_bar=False)
    for exported in (quantise_model(whole := file.getvalue()), whole):
        vectors = Encoder(source="", key="", model=exported, tokenizer=tokenizer).encode(PROBES)
        if (vectors * original).sum(axis=1).min() >= MIN_AGREEMENT:
            return exported, tokenizer
    raise InputError("This encoder cannot be used: its ONNX export gives other vectors.")
