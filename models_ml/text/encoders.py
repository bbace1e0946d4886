"""Sentence encoders: texts in, unit vectors out."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Arrays, Floats, load_arrays, save_arrays
from models_ml.text.model_files import EncoderUnavailableError, ModelFiles, find_model

__all__ = ["Encoder", "EncoderUnavailableError", "load_encoder", "unit_vectors"]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# Raise this when the same model files would give other vectors.
RECIPE = 2
MAX_TOKENS = 64
# Batches this small stay in the processor's cache.
TOKENS_PER_BATCH = 256
# Components are multiples of 1/GRID. Every partial sum of a dot product then fits a float32
# exactly, so a cosine is the same in whatever order, or batch, it is added up.
GRID = 2048


class Encoder(Protocol):
    name: str  # For people.
    key: str  # Differs whenever the vectors do.

    def encode(self, texts: Sequence[str], progress: Progress = ignore_progress) -> Floats:
        """Return one row of `unit_vectors` a text, which depends on that text alone."""
        ...


def load_encoder(cache: Path, *, download: bool = True) -> Encoder:
    """Load the encoder that TERMLOOM_ENCODER names, else all-MiniLM-L6-v2."""
    files = find_model(os.environ.get("TERMLOOM_ENCODER") or DEFAULT_ENCODER, download=download)
    try:
        return OnnxEncoder(files, cache)
    except OSError:
        raise
    except Exception as error:  # The three libraries that read the files share no error class.
        raise EncoderUnavailableError(
            f"The encoder in {files.tokenizer.parent} cannot be read: {error}"
        ) from error


def unit_vectors(vectors: Floats) -> Floats:
    """Scale rows to length one and round them to the grid. Rows of zeros stay as they are."""
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    rounded: Floats = np.rint(vectors * (GRID / lengths)) / GRID
    return rounded


class OnnxEncoder:
    """The mean of a transformer's token vectors, computed in 8 bits. Safe to share by threads."""

    def __init__(self, files: ModelFiles, cache: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        self.name = files.name
        self.key = f"{files.fingerprint}-{RECIPE}"
        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        prepared = _prepared(files.model, cache / "encoders" / f"{self.key}.arrays")
        self._session = _start_session(prepared["model"].tobytes())
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._width = self._run([self._tokenizer.encode("a").ids]).shape[1]

    def encode(self, texts: Sequence[str], progress: Progress = ignore_progress) -> Floats:
        # Some ontologies write underscores for spaces, which a tokenizer would read as words.
        tokens = [self._tokenizer.encode(text.replace("_", " ")).ids for text in texts]
        batches = list(_batches(tokens))
        vectors = np.empty((len(texts), self._width), np.float32)
        done, total = 0, sum(map(len, tokens))
        # A batch for each core scales better than every core on one batch.
        pool = ThreadPoolExecutor(_usable_cores())
        try:
            results = pool.map(self._run, ([tokens[row] for row in rows] for rows in batches))
            for rows, result in zip(batches, results, strict=True):
                vectors[rows] = result
                # Time goes with tokens, so this keeps estimates of the time left honest.
                done += len(rows) * len(tokens[rows[0]])
                progress(done * len(texts) // total, len(texts))
        finally:
            pool.shutdown(cancel_futures=True)
        return vectors

    def _run(self, tokens: list[list[int]]) -> Floats:
        ids = np.array(tokens, np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return unit_vectors(states.mean(axis=1) if states.ndim == 3 else states)


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Yield positions of texts of one length, so that nothing is padded."""
    by_length = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
    for length, group in groupby(by_length, key=lambda row: len(tokens[row])):
        rows, size = list(group), TOKENS_PER_BATCH // length
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def _prepared(model: Path, path: Path) -> Arrays:
    if prepared := load_arrays(path):
        return prepared
    from models_ml.text.quantise import quantise_model

    prepared = {"model": np.frombuffer(quantise_model(model), np.uint8)}
    save_arrays(path, prepared)
    return prepared


def _start_session(model: bytes) -> Any:
    # Official builds report usage to Microsoft unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
