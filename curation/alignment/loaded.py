"""The indexes that this process has loaded, and which encoder goes with what."""

import contextlib
import threading
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from curation.alignment.models import ModelVersion, Target
from curation.concepts.models import Phrase
from curation.projects.encoders import encoder_at_hand, encoder_or_fault
from curation.projects.models import Project
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.tuning import tuned_folder
from models_ml.text.encoders import Encoder
from models_ml.text.sources import choose_source
from ontologies.services import release_load

INDEXES_KEPT = 4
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


def project_encoder(project: Project) -> tuple[Encoder | None, str]:
    """Return the one that a target names or that suits the phrases, or else none and the reason."""
    chosen = Target.objects.of(project).exclude(encoder="").values_list("encoder", flat=True)
    texts = Phrase.objects.of(project).order_by("text").values_list("text", flat=True)
    return encoder_or_fault(chosen.first() or choose_source(list(texts), []))


def ready_encoder(index: TermIndex, version: ModelVersion | None) -> Encoder | None:
    """Return a version's encoder if it has one, and it needs neither a download nor new vectors."""
    if version and not version.method:
        encoder = encoder_at_hand(source_of(version))
        return encoder if encoder and index.has_vectors(encoder) else None
    return None


@lru_cache(INDEXES_KEPT)
def _open_index(cache: Path, digest: str, branch: str) -> TermIndex:
    if index := TermIndex.open(cache, digest=digest, branch=branch):
        return index
    raise LookupError  # Unlike a returned None, this is not remembered.
