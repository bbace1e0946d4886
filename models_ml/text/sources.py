"""Choose an encoder, and get it from the cache, a folder or the model hub."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models_ml.storage import Arrays, load_arrays, pack_texts, save_arrays, unpack_texts
from models_ml.text.encoders import Encoder
from models_ml.text.languages import is_foreign
from ontologies.errors import InputError

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A published export spares the first run the loading of torch.
EXPORTS = {ENGLISH: "Xenova/all-MiniLM-L6-v2"}
# Raise this when the same source would give other vectors.
RECIPE = 3
TOKENIZER, MODEL = "tokenizer.json", "onnx/model.onnx"


class EncoderUnavailableError(InputError):
    """The encoder is not on disk and cannot be fetched, or its files cannot be read."""


def choose_source(phrases: Sequence[str], names: Sequence[str]) -> str:
    """Return what TERMLOOM_ENCODER names, else the encoder that suits the texts' languages."""
    if source := os.environ.get("TERMLOOM_ENCODER"):
        return source
    return MULTILINGUAL if is_foreign(phrases) or is_foreign(names) else ENGLISH


def folder_of(source: str) -> Path | None:
    """Return None for a name on the hub."""
    folder = Path(source).expanduser()
    is_folder = folder.is_dir() or folder.is_absolute() or source.startswith(".")
    return folder.resolve() if is_folder else None


def prepared_path(source: str, cache: Path) -> Path:
    """A folder's files may change. Their sizes and dates tell, without reading the weights."""
    folder = folder_of(source)
    files = sorted([*folder.glob("*"), *folder.glob("*/*")]) if folder else []
    stats = [(str(file), file.stat()) for file in files if file.is_file()]
    facts = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats] or source
    key = hashlib.sha256(repr((RECIPE, facts)).encode()).hexdigest()[:24]
    return cache / "encoders" / f"{key}.arrays"


def prepared_encoder(source: str, cache: Path) -> Encoder | None:
    """Return the encoder if it needs neither a download nor torch."""
    arrays = load_arrays(prepared_path(source, cache))
    return _start(source, arrays) if arrays else None


def load_encoder(source: str, cache: Path) -> Encoder:
    """Take any sentence-transformers name or folder, or a folder with an ONNX export."""
    if encoder := prepared_encoder(source, cache):
        return encoder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        model, tokenizer = _convert(source)
        key = hashlib.sha256(model + tokenizer.encode()).hexdigest()[:16]
        arrays = {"model": np.frombuffer(model, np.uint8), "texts": pack_texts([key, tokenizer])}
        encoder = _start(source, arrays)
    except InputError:
        raise
    except Exception as error:  # The libraries that fetch and read models share no error class.
        raise unavailable(source, error) from error
    save_arrays(prepared_path(source, cache), arrays)
    return encoder


def unavailable(source: str, error: Exception) -> EncoderUnavailableError:
    cause = str(error).partition("\n")[0]
    if folder_of(source):
        return EncoderUnavailableError(f"The encoder in {source} cannot be read: {cause}")
    return EncoderUnavailableError(
        f"The encoder {source} could not be downloaded. Without internet access, "
        f"set TERMLOOM_ENCODER to a folder that holds a copy. The cause: {cause}"
    )


def _start(source: str, arrays: Arrays) -> Encoder:
    key, tokenizer = unpack_texts(arrays["texts"])
    return Encoder(source=source, key=key, model=arrays["model"].tobytes(), tokenizer=tokenizer)


def _convert(source: str) -> tuple[bytes, str]:
    if files := _exported_files(source):
        from models_ml.text.quantise import quantise_model

        return quantise_model(files[0].read_bytes()), files[1].read_text("utf-8")
    from models_ml.text.torch_models import export_model, load_model

    folder = folder_of(source)
    return export_model(load_model(str(folder or source)))


def _exported_files(source: str) -> tuple[Path, Path] | None:
    if folder := folder_of(source):
        if (folder / "modules.json").is_file():  # It says how to pool, which an export may not.
            return None
        for model in (folder / MODEL, folder / "model.onnx"):
            if model.is_file() and (folder / TOKENIZER).is_file():
                return model, folder / TOKENIZER
        if not (folder / "config.json").is_file():
            raise EncoderUnavailableError(
                f"There is no encoder in {folder}: it must hold a sentence-transformers model, "
                f"or {TOKENIZER} and model.onnx."
            )
    return (_from_hub(source, MODEL), _from_hub(source, TOKENIZER)) if source in EXPORTS else None


def _from_hub(source: str, file: str) -> Path:
    """Only a missing file touches the network."""
    import huggingface_hub

    found = huggingface_hub.try_to_load_from_cache(EXPORTS[source], file)
    if isinstance(found, str):
        return Path(found)
    return Path(huggingface_hub.hf_hub_download(EXPORTS[source], file))
