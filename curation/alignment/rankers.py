"""The indexes and the encoder that this process has loaded."""

import contextlib
import threading
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from curation.alignment.models import Target
from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from models_ml.text.encoders import Encoder, EncoderUnavailableError, load_encoder
from ontologies.services import release_load

INDEXES_KEPT = 4
_building = threading.Lock()


def index_of(target: Target) -> TermIndex:
    """Return the target's index, building it first if it is absent."""
    with _building:
        if index := _stored_index(target):
            return index
        return TermIndex.build(
            settings.CACHE_FOLDER,
            release_load(target.release),
            digest=target.release.digest,
            branch=target.branch,
        )


def encoder_downloaded() -> Encoder:
    with contextlib.suppress(EncoderUnavailableError):
        return _local_encoder(settings.CACHE_FOLDER)
    return load_encoder(settings.CACHE_FOLDER)


def ready_encoder(index: TermIndex) -> Encoder | None:
    """Return the encoder if ranking with it needs neither a download nor new vectors."""
    with contextlib.suppress(EncoderUnavailableError):
        if index.has_vectors(encoder := _local_encoder(settings.CACHE_FOLDER)):
            return encoder
    return None


def ready_ranker(target: Target) -> Ranker | None:
    """Return the best ranker that can answer at once."""
    index = _stored_index(target)
    return Ranker(index, ready_encoder(index)) if index else None


def _stored_index(target: Target) -> TermIndex | None:
    with contextlib.suppress(LookupError):
        return _open_index(settings.CACHE_FOLDER, target.release.digest, target.branch)
    return None


@lru_cache(INDEXES_KEPT)
def _open_index(cache: Path, digest: str, branch: str) -> TermIndex:
    if index := TermIndex.open(cache, digest=digest, branch=branch):
        return index
    raise LookupError  # Unlike a returned None, this is not remembered.


@lru_cache(1)
def _local_encoder(cache: Path) -> Encoder:
    return load_encoder(cache, download=False)
