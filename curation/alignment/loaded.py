"""The indexes and encoders that this process has loaded."""

import contextlib
import threading
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from curation.alignment.models import ModelVersion, Target
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.tuning import tuned_folder
from models_ml.text.encoders import Encoder
from models_ml.text.sources import load_encoder, prepared_encoder
from ontologies.services import release_load

INDEXES_KEPT = 4
ENCODERS_KEPT = 2
_building = threading.Lock()


def index_of(target: Target) -> TermIndex:
    """Return the target's index, building it first if it is absent."""
    if index := ready_index(target):  # Without waiting for another project's to be built.
        return index
    with _building:
        if index := ready_index(target):
            return index
        return TermIndex.build(
            settings.CACHE_FOLDER,
            release_load(target.release),
            digest=target.release.digest,
            branch=target.branch,
        )


def ready_index(target: Target) -> TermIndex | None:
    with contextlib.suppress(LookupError):
        return _open_index(settings.CACHE_FOLDER, target.release.digest, target.branch)
    return None


def source_of(version: ModelVersion) -> str:
    if version.tuned:
        return str(tuned_folder(settings.CACHE_FOLDER, version.tuned))
    return version.source


def encoder_from(source: str) -> Encoder:
    """Return an encoder, downloading and converting it first if need be."""
    with contextlib.suppress(LookupError):
        return _open_encoder(settings.CACHE_FOLDER, source)
    return load_encoder(source, settings.CACHE_FOLDER)


def ready_encoder(index: TermIndex, version: ModelVersion | None) -> Encoder | None:
    """Return a version's encoder if it has one, and it needs neither a download nor new vectors."""
    if version and not version.method:
        with contextlib.suppress(LookupError):
            encoder = _open_encoder(settings.CACHE_FOLDER, source_of(version))
            return encoder if index.has_vectors(encoder) else None
    return None


@lru_cache(INDEXES_KEPT)
def _open_index(cache: Path, digest: str, branch: str) -> TermIndex:
    if index := TermIndex.open(cache, digest=digest, branch=branch):
        return index
    raise LookupError  # Unlike a returned None, this is not remembered.


@lru_cache(ENCODERS_KEPT)
def _open_encoder(cache: Path, source: str) -> Encoder:
    if encoder := prepared_encoder(source, cache):
        return encoder
    raise LookupError
