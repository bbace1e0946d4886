"""The registry's list of ontologies, kept on disk for a day."""

import hashlib
import io
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from curation.catalogue.entries import Entry, read_entries
from curation.catalogue.fetching import Limits, fetch
from ontologies.errors import InputError

LIFETIME = timedelta(days=1)
LIMITS = Limits(megabytes=10, seconds=30, silent_seconds=10)  # A page waits for it.


@dataclass(frozen=True)
class Registry:
    entries: list[Entry]
    fetched_at: datetime
    trouble: str = ""  # Why an old copy could not be renewed.

    def installable(self, ontology_id: str) -> Entry:
        entry = next((entry for entry in self.entries if entry.id == ontology_id), None)
        if entry is None:
            raise InputError("The catalogue does not list that ontology.")
        if not entry.file_url:
            raise InputError(f"The catalogue lists no file of {entry.title} that Termloom reads.")
        return entry


def catalogue_folder() -> Path:
    folder: Path = settings.CACHE_FOLDER / "catalogue"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def registry_load(*, renew: bool = False) -> Registry:
    """Return the stored copy. Fetch one if there is none, or to `renew` one that is a day old."""
    if not settings.CATALOGUE_URL:
        raise InputError("An administrator has turned the catalogue off.")
    digest = hashlib.sha256(settings.CATALOGUE_URL.encode()).hexdigest()
    path = catalogue_folder() / f"registry-{digest[:16]}.json"
    stored = None
    with suppress(OSError, InputError):  # A damaged copy counts as none.
        fetched_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        stored = Registry(read_entries(path.read_bytes()), fetched_at)
    if stored and not (renew and timezone.now() - stored.fetched_at > LIFETIME):
        return stored
    try:
        return _fetch_to(path)
    except InputError as error:
        if stored is None:
            raise
        return replace(stored, trouble=str(error))


def _fetch_to(path: Path) -> Registry:
    content = io.BytesIO()
    fetch(settings.CATALOGUE_URL, content, LIMITS)
    entries = read_entries(content.getvalue())  # First, so that a bad copy replaces no good one.
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    draft.write_bytes(content.getvalue())
    draft.replace(path)
    return Registry(entries, timezone.now())
