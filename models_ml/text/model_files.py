"""Find an encoder's ONNX export: in a folder, among earlier downloads, or on the model hub."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from ontologies.errors import InputError

TOKENIZER = "tokenizer.json"
MODEL = "onnx/model.onnx"
ADVICE = "Without internet access, set TERMLOOM_ENCODER to a folder that holds an ONNX export."


class EncoderUnavailableError(InputError):
    """The encoder is not on disk and cannot be fetched, or its files cannot be read."""


@dataclass(frozen=True)
class ModelFiles:
    name: str
    tokenizer: Path
    model: Path

    @property
    def fingerprint(self) -> str:
        """Tell models apart without reading all their weights at every start."""
        stats = [(str(path.resolve()), path.stat()) for path in (self.tokenizer, self.model)]
        facts = [(path, stat.st_size, stat.st_mtime_ns) for path, stat in stats]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def find_model(source: str, *, download: bool) -> ModelFiles:
    """Return the files of a folder or hub repository. Only missing files touch the network."""
    folder = Path(source).expanduser()
    if folder.exists() or folder.is_absolute() or source.startswith("."):
        return _in_folder(folder)
    tokenizer, model = (_from_hub(source, file, download) for file in (TOKENIZER, MODEL))
    return ModelFiles(source.rpartition("/")[2], tokenizer, model)


def _in_folder(folder: Path) -> ModelFiles:
    for model in (folder / MODEL, folder / "model.onnx"):
        if model.is_file() and (folder / TOKENIZER).is_file():
            return ModelFiles(folder.resolve().name, folder / TOKENIZER, model)
    raise EncoderUnavailableError(
        f"There is no encoder in {folder}: it must hold {TOKENIZER}, and model.onnx or {MODEL}."
    )


def _from_hub(repository: str, file: str, download: bool) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub

    try:
        found = huggingface_hub.try_to_load_from_cache(repository, file)
        if not isinstance(found, str) and download:
            found = huggingface_hub.hf_hub_download(repository, file)
    except Exception as error:  # Its HTTP client's errors pass through under their own classes.
        cause = str(error).partition("\n")[0]
        raise EncoderUnavailableError(
            f"The encoder {repository} could not be downloaded. {ADVICE} The cause: {cause}"
        ) from error
    if not isinstance(found, str):
        raise EncoderUnavailableError(f"The encoder {repository} has not been downloaded yet.")
    return Path(found)
