"""Derived arrays on disk: one file each set, written atomically and read through a memory map."""

import json
import mmap
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]

ALIGNMENT = 64
CHECKSUM_SIZE = 8


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex}.part")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_arrays(path: Path, arrays: Arrays) -> None:
    """Write a line of JSON that lists the arrays, then their bytes, then a checksum of both."""
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    parts = [np.frombuffer(json.dumps(layout).encode() + b"\n", np.uint8), *arrays.values()]
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        for part in parts:
            file.write(part.ravel().data)
            file.write(bytes(-part.nbytes % ALIGNMENT))
        file.flush()
        file.write(_checksum(np.memmap(draft, mode="r")))


def load_arrays(path: Path) -> Arrays | None:
    """Return read-only views of what `save_arrays` wrote, or None if it is absent or damaged."""
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):  # An empty file cannot be mapped.
        return None
    if len(mapped) % ALIGNMENT != CHECKSUM_SIZE:
        return None
    if _checksum(np.frombuffer(mapped, np.uint8)[:-CHECKSUM_SIZE]) != mapped[-CHECKSUM_SIZE:]:
        return None
    header = mapped.readline()
    arrays, offset = {}, len(header)
    for name, (dtype, shape) in json.loads(header).items():
        offset += -offset % ALIGNMENT
        arrays[name] = np.ndarray(shape, dtype, mapped, offset)
        offset += arrays[name].nbytes
    return arrays


def _checksum(content: NDArray[np.uint8]) -> bytes:
    """Sum 64-bit words, far faster than a CRC. Inverted, so that a file of zeros fails."""
    return bytes((~content.view(np.uint64).sum()).tobytes())


def pack_texts(texts: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(list(texts)).encode(), np.uint8)


def unpack_texts(packed: NDArray[np.uint8]) -> list[str]:
    return list(json.loads(packed.tobytes()))
