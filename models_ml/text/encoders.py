"""Sentence encoders: texts in, unit vectors out."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import PurePath
from typing import Any

import numpy as np

from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Floats

MAX_TOKENS = 64
# Batches this small stay in the processor's cache.
TOKENS_PER_BATCH = 256
# Components are multiples of 1/GRID. Every partial sum of a dot product then fits a float32
# exactly, so a cosine is the same in whatever order, or batch, it is added up.
GRID = 2048
REMEMBERED_TEXTS = 100_000


def unit_vectors(vectors: Floats) -> Floats:
    """Scale rows to length one and round them to the grid. Rows of zeros stay as they are."""
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return on_grid(vectors / lengths)


def on_grid(vectors: Floats) -> Floats:
    return np.asarray(np.rint(vectors * GRID) / GRID, np.float32)


class Encoder:
    """An ONNX model that gives vectors for sentences or tokens. Safe to share by threads."""

    def __init__(self, *, source: str, key: str, model: bytes, tokenizer: str) -> None:
        from tokenizers import Tokenizer

        self.source = source  # A model's name on the hub, or a folder.
        self.name = PurePath(source).name
        self.key = key  # Differs whenever the vectors do.
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._session = _start_session(model)
        self._remembered: dict[str, Floats] = {}
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._width = self._run([self._tokenizer.encode("a").ids]).shape[1]

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        # Some ontologies write underscores for spaces, which a tokenizer would read as words.
        return [self._tokenizer.encode(text.replace("_", " ")).ids for text in texts]

    def recall(self, texts: Sequence[str]) -> Floats:
        """Encode texts that are likely to come again, such as a project's phrases."""
        if len(self._remembered) > REMEMBERED_TEXTS:
            self._remembered = {}
        known = self._remembered
        fresh = [text for text in dict.fromkeys(texts) if text not in known]
        # Half precision holds every multiple of 1/GRID exactly.
        known.update(zip(fresh, self.encode(fresh).astype(np.float16), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self._width)

    def encode(self, texts: Sequence[str], progress: Progress = ignore_progress) -> Floats:
        """Return one row of `unit_vectors` a text, which depends on that text alone."""
        tokens = [ids or [0] for ids in self.tokens(texts)]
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
