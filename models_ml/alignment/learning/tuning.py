"""Tuned encoders, kept in the cache under everything that went into them."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.lessons import plan_steps
from models_ml.progress import Stages
from models_ml.text.encoders import Encoder
from models_ml.text.sources import (
    EncoderUnavailableError,
    folder_of,
    load_encoder,
    prepared_encoder,
    prepared_path,
    unavailable,
)

# Raise this when the same encoder, terms and decisions would give another tuned encoder.
RECIPE = 1
# In weights times tokens, so that the time does not depend on the encoder's size.
ONTOLOGY_WORK, DECISIONS_WORK = 5e12, 8e11
DECISIONS_RATE = 0.5


def tuned_encoder(
    index: TermIndex, base: Encoder, examples: Sequence[Example], cache: Path, stages: Stages
) -> Encoder:
    """Tune on the examples, or on the ontology if there are none, unless that has been done."""
    from filelock import FileLock  # Slow to import, and most runs do not tune.

    facts = repr((RECIPE, index.key, base.key, [tuple(example) for example in examples]))
    folder = cache / "tuned" / hashlib.sha256(facts.encode()).hexdigest()[:24]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        encoder = _stored(folder, cache)
        if encoder is None:
            _tune(index, base, examples, folder, stages)
            stages("Preparing the tuned encoder")
            encoder = load_encoder(str(folder), cache)
    if not index.has_vectors(encoder):
        index.add_vectors(encoder, stages("Encoding the ontology again"))
    return encoder


def forget_tuned(index: TermIndex, source: str, cache: Path) -> None:
    """Delete a tuned encoder and its vectors. Any other source is left alone."""
    folder = Path(source)
    if folder.parent == cache / "tuned":
        if encoder := prepared_encoder(source, cache):
            index.forget_vectors(encoder)
        prepared_path(source, cache).unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)


def _stored(folder: Path, cache: Path) -> Encoder | None:
    try:
        return load_encoder(str(folder), cache) if folder.exists() else None
    except EncoderUnavailableError:  # It is damaged, and can be made again.
        shutil.rmtree(folder)
        return None


def _tune(
    index: TermIndex, base: Encoder, examples: Sequence[Example], folder: Path, stages: Stages
) -> None:
    stages("Loading the encoder for tuning")
    from models_ml.alignment.learning.contrast import Tuner

    try:
        tuner = Tuner(str(folder_of(base.source) or base.source))
    except (OSError, ValueError) as error:
        raise EncoderUnavailableError(
            f"Tuning needs the encoder’s original weights. {unavailable(base.source, error)}"
        ) from error
    work, rate = (DECISIONS_WORK, DECISIONS_RATE) if examples else (ONTOLOGY_WORK, 1)
    steps = plan_steps(index, base, examples, tuner.affordable_steps(work))
    progress = stages(f"Tuning on the {'decisions' if examples else 'ontology'}")
    tuner.train(index, index.vectors(base), steps, rate, progress)
    draft = folder.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)
    tuner.save(draft)
    draft.rename(folder)
