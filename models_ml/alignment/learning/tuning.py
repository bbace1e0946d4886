"""Tuned encoders, kept in the cache under everything that went into them."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.lessons import plan_steps
from models_ml.progress import Stages
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder
from models_ml.text.sources import (
    MULTILINGUAL,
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
# Tuned hard on one language, this encoder forgets how the others line up with it.
GENTLE_RATES = {MULTILINGUAL: 0.2}


def tuned_encoder(
    index: TermIndex, base: Encoder, examples: Sequence[Example], cache: Path, stages: Stages
) -> Encoder:
    """Tune on the ontology, then on any examples, unless that has been done."""
    from filelock import FileLock  # Slow to import, and most runs do not tune.

    start = tuned_encoder(index, base, (), cache, stages) if examples else base
    meanings = index.meanings(base, stages("Encoding the definitions, once"))
    facts = repr((RECIPE, index.key, base.key, [tuple(example) for example in examples]))
    folder = tuned_folder(cache, hashlib.sha256(facts.encode()).hexdigest()[:24])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        encoder = _stored(folder, cache)
        if encoder is None:
            rate = GENTLE_RATES.get(base.source, 1) * (DECISIONS_RATE if examples else 1)
            _tune(index, start, meanings, examples, rate, folder, stages)
            stages("Preparing the tuned encoder")
            encoder = load_encoder(str(folder), cache)
    if not index.has_vectors(encoder):
        index.add_vectors(encoder, stages("Encoding the names again"), meanings)
    return encoder


def tuned_folder(cache: Path, name: str) -> Path:
    return cache / "tuned" / name


def forget_tuned(index: TermIndex, cache: Path, name: str) -> None:
    """Delete a tuned encoder and its vectors."""
    folder = tuned_folder(cache, name)
    if encoder := prepared_encoder(str(folder), cache):
        index.forget_vectors(encoder)
    prepared_path(str(folder), cache).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def _stored(folder: Path, cache: Path) -> Encoder | None:
    try:
        return load_encoder(str(folder), cache) if folder.exists() else None
    except EncoderUnavailableError:  # It is damaged, and can be made again.
        shutil.rmtree(folder)
        return None


def _tune(
    index: TermIndex,
    base: Encoder,
    meanings: Floats,
    examples: Sequence[Example],
    rate: float,
    folder: Path,
    stages: Stages,
) -> None:
    stages("Loading the encoder for tuning")
    from models_ml.alignment.learning.contrast import Tuner

    try:
        tuner = Tuner(str(folder_of(base.source) or base.source))
    except (OSError, ValueError) as error:
        raise EncoderUnavailableError(
            f"Tuning needs the encoder’s original weights. {unavailable(base.source, error)}"
        ) from error
    work = DECISIONS_WORK if examples else ONTOLOGY_WORK
    steps = plan_steps(index, base, examples, tuner.affordable_steps(work))
    progress = stages(f"Tuning on the {'decisions' if examples else 'ontology'}")
    tuner.train(index, index.vectors(base).names, meanings, steps, rate, progress)
    draft = folder.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)
    tuner.save(draft)
    draft.rename(folder)
