"""Recognise from its opening what kind of text a file holds."""

import re
from enum import StrEnum

from ontologies.errors import FormatError


class UnsupportedError(FormatError):
    """A file offered as an ontology, in a format that has no reader."""

    def __init__(self, file: str, found: str, line: int | None = None) -> None:
        supported = (
            "OBO, OBO Graphs JSON, OWL or SKOS as RDF/XML or Turtle, "
            "and tables with id, label and parent columns"
        )
        super().__init__(file, f"this is {found}. Termloom reads {supported}.", line)


class Syntax(StrEnum):
    OBO = "OBO"
    JSON = "JSON"
    XML = "XML"
    TURTLE = "Turtle"
    HTML = "HTML"
    RTF = "RTF"
    FUNCTIONAL = "OWL functional syntax"
    MANCHESTER = "OWL Manchester syntax"


_COMMENTS = re.compile(r"(?:\s+|#[^\r\n]*)*+")
_OPENINGS = {
    Syntax.HTML: r"(?i:<!doctype html|<html)",
    Syntax.XML: r"<\?xml|<!DOCTYPE|<!--|<rdf:RDF|<[\w:]+\s[^>]*xmlns",
    Syntax.RTF: r"\{\\rtf",
    Syntax.JSON: r"""\{\s*(?:["}]|\Z)|\[\s*(?:\{\s*"|"[^"\n]*"\s*[,\]])""",
    Syntax.TURTLE: (
        r"@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s+<\w+:)"
        r"|(?:<\w+:[^\s>]*>|_:\w+)\s+(?:a\s|<\w+:[^\s>]*>)"
    ),
    Syntax.FUNCTIONAL: r"Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\(",
    Syntax.MANCHESTER: r"Prefix:\s+[\w.-]*:\s*<|Ontology:\s+<",
    Syntax.OBO: r"format-version:",
}
_OBO_STANZA = re.compile(r"(?:\A|[\r\n])[ \t]*\[(?:Term|Typedef)\]\s+[\w-]+:")


def recognise(text: str) -> Syntax | None:
    """Return None for anything else, such as a table or a list."""
    head = text[:100_000]
    opening = _COMMENTS.sub("", head, count=1)
    for syntax, pattern in _OPENINGS.items():
        if re.match(pattern, opening):
            return syntax
    return Syntax.OBO if _OBO_STANZA.search(head) else None
