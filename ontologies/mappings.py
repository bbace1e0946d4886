"""Mappings as plain values, the same for every file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

# Any other justification says that a program made the match, so a person must still check it.
BY_A_PERSON = ("ManualMappingCuration", "MappingReview")


class MatchKind(StrEnum):
    """How the term relates to the curator's group: BROAD says that the term is broader."""

    EXACT = "exact"
    CLOSE = "close"
    BROAD = "broad"
    NARROW = "narrow"
    RELATED = "related"


@dataclass(frozen=True, kw_only=True)
class MappingRow:
    """Ids are full IRIs, in and out; a format shortens and expands them as it needs."""

    subject_iri: str  # Empty when the subject is only a text.
    subject_label: str
    object_iri: str  # Empty says that the ontology has no such term.
    object_label: str = ""
    kind: MatchKind = MatchKind.EXACT
    denied: bool = False
    justification: str = "ManualMappingCuration"  # A SEMAPV name, without its prefix.
    author: str = ""
    decided_on: date | None = None
    confidence: float | None = None
    source_iri: str = ""  # The ontology that the object is from, or is missing from.
    source_version: str = ""
    line: int = 0  # Where it was read.


@dataclass(frozen=True, kw_only=True)
class MappingSet:
    iri: str
    title: str = ""
    license: str = "https://w3id.org/sssom/license/unspecified"
    prefixes: Mapping[str, str] = field(default_factory=dict)
    rows: Sequence[MappingRow] = ()
