"""Keep the vectors of one collection of texts on disk, so that each text is encoded once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models_ml.progress import Progress
from models_ml.storage import Floats, load_arrays, save_arrays
from models_ml.text.encoders import Encoder


def shelved_vectors(
    path: Path, encoder: Encoder, texts: Sequence[str], progress: Progress
) -> Floats:
    """Encode what the file lacks, and rewrite it. It holds hashes of the texts, not the texts."""
    digests = (hashlib.sha256(f"{encoder.key} {text}".encode()).digest()[:8] for text in texts)
    hashes = np.frombuffer(b"".join(digests), np.int64)
    shelf = load_arrays(path)
    places = {} if shelf is None else {each: at for at, each in enumerate(shelf["hashes"].tolist())}
    found = np.array([places.get(each, -1) for each in hashes.tolist()], np.int64)
    missing = np.flatnonzero(found < 0)
    fresh = encoder.encode([texts[row] for row in missing.tolist()], progress)
    vectors = np.empty((len(texts), fresh.shape[1]), np.float32)
    vectors[missing] = fresh
    if shelf and len(missing) < len(texts):
        vectors[found >= 0] = shelf["vectors"][found[found >= 0]]
    if len(missing):
        save_arrays(path, {"hashes": hashes, "vectors": vectors.astype(np.float16)})
    return vectors
