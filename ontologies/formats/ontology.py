"""Read an ontology in any supported format."""

import hashlib
from pathlib import Path

from ontologies.formats.assembly import Draft
from ontologies.formats.files import decode, plain_name, read_bytes, unopenable
from ontologies.formats.obo import read_obo
from ontologies.formats.obographs import read_obographs
from ontologies.formats.syntax import Syntax, UnsupportedError, recognise
from ontologies.formats.term_table import read_term_table
from ontologies.formats.workbooks import is_workbook
from ontologies.terms import Ontology

# Raise this when a reader gives another result for the same file, so that caches are rebuilt.
READER_VERSION = 1

_BY_SUFFIX = {".obo": Syntax.OBO, ".ttl": Syntax.TURTLE}


def read_ontology(path: Path, *, name: str = "", language: str = "en") -> Ontology:
    """Read the file, or raise FormatError. Messages call the file `name`."""
    name = name or path.name
    data = read_bytes(path, name)
    if is_workbook(data):
        return read_term_table(data, name, language).finish()
    text, encoding = decode(data, name)
    del data
    draft = _read_text(text, name, language)
    if not encoding.startswith("utf") and not text.isascii():
        draft.warn(f"The file is not UTF-8 and was read as {encoding}, so check its accents")
    return draft.finish()


def ontology_digest(path: Path, *, language: str = "en") -> str:
    """Identify what `read_ontology` would return, without parsing."""
    options = f"{READER_VERSION}\0{language}\0".encode()
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, lambda: hashlib.sha256(options)).hexdigest()
    except OSError as error:
        raise unopenable(path.name, error) from error


def _read_text(text: str, name: str, language: str) -> Draft:
    match recognise(text) or _BY_SUFFIX.get(plain_name(name).suffix.lower()):
        case None:
            return read_term_table(text, name, language)
        case Syntax.OBO:
            return read_obo(text, name, language)
        case Syntax.JSON:
            return read_obographs(text, name)
        case Syntax.XML | Syntax.TURTLE as syntax:
            from ontologies.formats.rdf import read_rdf  # Its parser is slow to load.

            return read_rdf(text, name, syntax, language)
        case syntax:
            raise UnsupportedError(name, syntax)
