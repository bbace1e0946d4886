"""Read an ontology in any supported format."""

import hashlib
from pathlib import Path

from ontologies.formats.assembly import Draft
from ontologies.formats.files import decode, plain_name, read_bytes, unopenable
from ontologies.formats.syntax import Syntax, UnsupportedError, recognise
from ontologies.terms import Ontology

# Raise this when a reader gives another result for the same file, so that caches are rebuilt.
READER_VERSION = 1

_BY_SUFFIX = {".obo": Syntax.OBO, ".ttl": Syntax.TURTLE}


def read_ontology(path: Path, *, name: str = "", language: str = "en") -> Ontology:
    """Read the file, or raise FormatError. Messages call the file `name`."""
    name = name or path.name
    return _read_draft(path, name, language).finish()


def ontology_digest(path: Path, *, language: str = "en") -> str:
    """Identify what `read_ontology` would return, without parsing."""
    options = f"{READER_VERSION}\0{language}\0".encode()
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, lambda: hashlib.sha256(options)).hexdigest()
    except OSError as error:
        raise unopenable(path.name, error) from error


def _read_draft(path: Path, name: str, language: str) -> Draft:
    # Each reader is imported when its format is met, which keeps commands quick to start.
    from ontologies.formats.workbooks import is_workbook

    data = read_bytes(path, name)
    text = "" if is_workbook(data) else decode(data, name)[0]
    syntax = recognise(text)
    if text and syntax is None:
        syntax = _BY_SUFFIX.get(plain_name(name).suffix.lower())
    if syntax is None:
        from ontologies.formats.term_table import read_term_table

        return read_term_table(text or data, name, language)
    del data
    if syntax is Syntax.OBO:
        from ontologies.formats.obo import read_obo

        return read_obo(text, name, language)
    if syntax is Syntax.JSON:
        from ontologies.formats.obographs import read_obographs

        return read_obographs(text, name)
    if syntax in (Syntax.XML, Syntax.TURTLE):
        from ontologies.formats.rdf import read_rdf

        return read_rdf(text, name, syntax, language)
    raise UnsupportedError(name, syntax)
