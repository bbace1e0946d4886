"""One mapping as the cells of an SSSOM row, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from ontologies.formats.assembly import local_name
from ontologies.formats.prefixes import BUILT_IN, Shortener, expand
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.vocabulary import OBO_IN_OWL, OWL, RDFS, SKOS
from ontologies.mappings import MappingRow, MatchKind

COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier"),
    *("object_id", "object_label", "mapping_justification", "author_label", "subject_type"),
    *("object_source", "object_source_version", "mapping_date", "confidence"),
)
_SSSOM = BUILT_IN["sssom"]
_NO_TERM = _SSSOM + "NoTermFound"
_LITERAL = "rdfs literal"
_KINDS = {f"{SKOS}{kind}Match": kind for kind in MatchKind} | {
    OWL + "equivalentClass": MatchKind.EXACT,
    OWL + "equivalentProperty": MatchKind.EXACT,
    OWL + "sameAs": MatchKind.EXACT,
    RDFS + "subClassOf": MatchKind.BROAD,
    RDFS + "subPropertyOf": MatchKind.BROAD,
    OWL + "subClassOf": MatchKind.BROAD,  # No such property exists, but files use it.
    SKOS + "broader": MatchKind.BROAD,
    _SSSOM + "superClassOf": MatchKind.NARROW,
    SKOS + "narrower": MatchKind.NARROW,
    SKOS + "related": MatchKind.RELATED,
    RDFS + "seeAlso": MatchKind.RELATED,
    OBO_IN_OWL + "hasDbXref": MatchKind.RELATED,
}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")


def write_row(row: MappingRow, shortener: Shortener) -> dict[str, str]:
    if row.denied and not row.object_iri:
        raise ValueError("SSSOM cannot deny that no term was found.")
    shorten = shortener.shorten
    return {
        "subject_id": row.subject_iri and shorten(row.subject_iri),
        "subject_label": row.subject_label,
        "predicate_id": shorten(f"{SKOS}{row.kind}Match"),
        "predicate_modifier": "Not" if row.denied else "",
        "object_id": shorten(row.object_iri or _NO_TERM),
        "object_label": row.object_label,
        "mapping_justification": shorten(BUILT_IN["semapv"] + row.justification),
        "author_label": row.author,
        "subject_type": "" if row.subject_iri else _LITERAL,
        "object_source": row.source_iri and shorten(row.source_iri),
        "object_source_version": row.source_version,
        "mapping_date": row.decided_on.isoformat() if row.decided_on else "",
        "confidence": "" if row.confidence is None else f"{round(row.confidence, 4):g}",
    }


def read_row(cells: Mapping[str, str], prefixes: Mapping[str, str], line: int) -> MappingRow:
    """Read the cells, by column name, or raise BadRowError."""

    def cell(column: str) -> str:
        return cells.get(column, "")

    def iri(column: str) -> str:
        if not cell(column):
            raise BadRowError(f"There is no {column}.")
        if found := expand(cell(column), prefixes):
            return found
        raise BadRowError(f"The {column} {quoted(cell(column))} has no prefix of the curie_map.")

    only_text = cell("subject_label") and (
        not cell("subject_id") or cell("subject_type") == _LITERAL
    )
    subject = "" if only_text else iri("subject_id")
    kind = _KINDS.get(iri("predicate_id"))
    if kind is None:
        raise BadRowError(f"The predicate {quoted(cell('predicate_id'))} is no kind of match.")
    target = iri("object_id")
    no_term = target in (_NO_TERM, _SSSOM + "NoMapping")
    modifier = cell("predicate_modifier")
    if modifier and (no_term or modifier.lower() != "not"):
        fault = "cannot go with “no term found”" if no_term else "is not “Not”"
        raise BadRowError(f"The predicate_modifier {quoted(modifier)} {fault}.")
    if subject == _NO_TERM:
        raise BadRowError("The row has no subject: it says that no term was found for its object.")
    justification = cells.get("mapping_justification", "UnspecifiedMatching")
    if not justification:
        raise BadRowError("There is no mapping_justification.")
    return MappingRow(
        subject_iri=subject,
        subject_label=cell("subject_label"),
        object_iri="" if no_term else target,
        object_label=cell("object_label"),
        kind=kind,
        denied=bool(modifier),
        justification=local_name(justification).rpartition(":")[2],
        author=cell("author_label") or cell("author_id"),
        decided_on=read_date(cell("mapping_date")),
        confidence=_read_confidence(cell("confidence")),
        source_iri=expand(cell("object_source"), prefixes),
        source_version=cell("object_source_version"),
        line=line,
    )


def read_date(written: str) -> date | None:
    """Also read the dates that a spreadsheet rewrote, unless day and month could be swapped."""
    with suppress(ValueError):
        if found := _YEAR_FIRST.match(written):
            return date(*map(int, found.groups()))
        if found := _YEAR_LAST.match(written):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            if second > 12:
                return date(year, first, second)
            if first > 12 or first == second or found[2] == ".":
                return date(year, second, first)
    return None


def _read_confidence(written: str) -> float | None:
    if not written:
        return None
    with suppress(ValueError):
        value = float(written.removesuffix("%").replace(",", "."))
        value = round(value / 100, 10) if written.endswith("%") else value
        if 0 <= value <= 1:
            return value
    raise BadRowError(f"The confidence {quoted(written)} is not a number from 0 to 1.")
