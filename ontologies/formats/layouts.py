"""Name the tables that are not id, label and parent, though some would pass for that."""

import re

_MARKS = {
    "an OMOP Athena table": r"\bconcept_id(?:_1)?\W+concept_(?:name\W+domain_id|id_2|synonym)",
    "a SNOMED CT RF2 table": r"\beffectiveTime\W+active\W+moduleId\b",
    "a MedDRA ASCII file": r"\A\d{8}\$.*\$\r?$",
    "a UMLS RRF file": r"\A(?:C\d{7}\||\d{4}\|\w+\|).*\|\r?$",
    "a Usagi mapping file": r"\bsourceCode\W+sourceName\b.*\bmappingStatus\b",
    "an SSSOM mapping file": r"\A# *curie_map:|\bpredicate_id\b.*\bobject_id\b",
}


def other_layout(text: str) -> str:
    """Describe the table that opens with this text, or return ""."""
    head = text[:5_000]
    found = (name for name, mark in _MARKS.items() if re.search(mark, head, re.I | re.M))
    return next(found, "")
