"""Read the registry's JSON into entries, and search them. Nothing in it is trusted."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ontologies.errors import InputError

SUFFIXES = ("obo", "json", "owl")  # The quickest to read comes first.
_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,59}", re.ASCII)
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    description: str
    domain: str
    status: str  # Empty while the ontology is maintained.
    licence: str
    licence_url: str
    file_name: str  # Empty, like the URL, if no file that Termloom reads is listed.
    file_url: str


def read_entries(content: bytes) -> list[Entry]:
    """Leave out obsolete ontologies, and any record that is too broken to name one."""
    try:
        records = _records(json.loads(content), "ontologies")
    except (ValueError, RecursionError):
        records = []
    entries = {
        record["id"]: _entry(record)
        for record in records
        if isinstance(record.get("id"), str)
        and _ID.fullmatch(record["id"])
        and record.get("is_obsolete") not in (True, "true")
    }
    if not entries:
        raise InputError("The registry's answer is not a list of ontologies.")
    return list(entries.values())


def search(entries: list[Entry], query: str) -> list[Entry]:
    """Return the entries that hold every word: an exact id first, then the maintained ones."""
    words = query.casefold().split()

    def holds_all(*texts: str) -> bool:
        text = " ".join(texts).casefold()
        return all(word in text for word in words)

    def rank(entry: Entry) -> tuple[bool, bool, bool, str]:
        is_named = holds_all(entry.id, entry.title)
        title = entry.title.casefold()
        return words != [entry.id.casefold()], bool(entry.status), not is_named, title

    return sorted(
        (e for e in entries if holds_all(e.id, e.title, e.description, e.domain)), key=rank
    )


def _entry(record: dict[str, Any]) -> Entry:
    files = {
        _text(product, "id"): url
        for product in _records(record, "products")
        if (url := _web_address(product, "ontology_purl"))
    }
    file_name = next((name for s in SUFFIXES if (name := f"{record['id']}.{s}") in files), "")
    status, licence = _text(record, "activity_status", 20), record.get("license")
    licence_url = _web_address(licence, "url")
    return Entry(
        id=record["id"],
        title=_text(record, "title", 200) or record["id"],
        description=_text(record, "description"),
        domain=_text(record, "domain", 60),
        status="" if status == "active" else status,
        licence=_text(licence, "label", 100) or licence_url,
        licence_url=licence_url,
        file_name=file_name,
        file_url=files.get(file_name, ""),
    )


def _records(holder: Any, key: str) -> list[dict[str, Any]]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(holder: Any, key: str, limit: int = 2000) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(value, str):
        return ""
    # JSON can spell half of a surrogate pair, which no page could encode.
    return value.strip()[:limit].encode(errors="replace").decode()


def _web_address(holder: Any, key: str) -> str:
    text = _text(holder, key)
    return text if _WEB_ADDRESS.fullmatch(text) else ""
