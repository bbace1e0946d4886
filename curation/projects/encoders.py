"""The encoders that this process has loaded."""

import contextlib
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from models_ml.text.encoders import Encoder
from models_ml.text.sources import EncoderUnavailableError, load_encoder, prepared_encoder

ENCODERS_KEPT = 2


def encoder_from(source: str) -> Encoder:
    """Return an encoder, downloading and converting it first if need be."""
    return encoder_at_hand(source) or load_encoder(source, settings.CACHE_FOLDER)


def encoder_or_fault(source: str) -> tuple[Encoder | None, str]:
    """For work that can go by spelling: return the encoder, or else none and the reason."""
    try:
        return encoder_from(source), ""
    except EncoderUnavailableError as error:
        return None, str(error)


def encoder_at_hand(source: str) -> Encoder | None:
    with contextlib.suppress(LookupError):
        return _open_encoder(settings.CACHE_FOLDER, source)
    return None


@lru_cache(ENCODERS_KEPT)
def _open_encoder(cache: Path, source: str) -> Encoder:
    if encoder := prepared_encoder(source, cache):
        return encoder
    raise LookupError  # Unlike a returned None, this is not remembered.
