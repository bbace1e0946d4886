"""Find stored terms by id or by label, with no index but the database."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from django.db.models.functions import Length

from ontologies.batches import batches
from ontologies.models import LOCAL_STEM, Release, StoredTerm
from ontologies.terms import short_id


def terms_with_id(release: Release, text: str) -> list[StoredTerm]:
    """Return the terms that any spelling of an id names, merged ids included."""
    key = short_id(text)
    found = list(release.terms.filter(short_key=key).order_by("obsolete")[:5]) if key else []
    if not any(not term.obsolete for term in found) and re.fullmatch(r"\w+:\d+", key):
        merged_into = release.terms.filter(details__alt_ids__icontains=key.partition(":")[2])
        found += [t for t in merged_into[:50] if key in map(short_id, t.details["alt_ids"])]
    return found


def terms_labelled(release: Release, text: str, *, limit: int) -> list[StoredTerm]:
    """Return the live terms whose label holds every word, shortest first."""
    found = release.terms.filter(obsolete=False)
    for word in text.split()[:10]:
        found = found.filter(label__icontains=word)
    return list(found.order_by(Length("label"), "label")[:limit])


def terms_by_iri(release: Release, iris: Iterable[str]) -> dict[str, StoredTerm]:
    """Return the term for each IRI that names exactly one."""
    keys = {iri: short_id(_local_id(iri)) for iri in iris}
    stored = defaultdict(list)
    for batch in batches(set(keys.values())):
        for term in release.terms.filter(short_key__in=batch):
            stored[term.short_key].append(term)
    found = {}
    for iri, key in keys.items():
        named = [t for t in stored[key] if _local_id(iri) in (t.key, t.details.get("iri"))]
        # Files expand one prefix to different stems, but a bare number says too little.
        if not named and ":" in key:
            named = stored[key]
        if len(named) == 1:
            found[iri] = named[0]
    return found


def _local_id(iri: str) -> str:
    """Undo `StoredTerm.iri_in` for any release, so that an export fits an edited table too."""
    if iri.startswith(LOCAL_STEM):
        return unquote(iri.removeprefix(LOCAL_STEM).partition(":")[2])
    return iri
