"""Read an ontology as a table of phrases, so that it can be mapped to another."""

from collections.abc import Sequence
from pathlib import Path

from ontologies.errors import FormatError
from ontologies.formats.syntax import Syntax
from ontologies.formats.tables import Row, Table
from ontologies.terms import Scope

HEADER = ("code", "phrase", "IRI", "definition")
READABLE = (Syntax.OBO, Syntax.JSON, Syntax.XML, Syntax.TURTLE)


def table_from_ontology(path: Path, name: str, syntax: Syntax) -> Table:
    """Give each live term a row for its label, then one for each exact synonym."""
    from ontologies.formats.ontology import read_ontology

    advice = "Phrases can be CSV, TSV, Excel, ODS, one phrase a line, or an ontology."
    if syntax not in READABLE:
        raise FormatError(name, f"this is {syntax}, not a table or a list of phrases. {advice}")
    try:
        terms = read_ontology(path, name=name).live
    except FormatError as error:
        cause = f"this is {syntax}, not a table, and as an ontology it fails: {error.cause}"
        raise FormatError(name, f"{cause} {advice}", error.line) from error
    cells = []
    for term in terms:
        synonyms = [synonym.text for synonym in term.synonyms if synonym.scope == Scope.EXACT]
        cells.append((term.id, term.label, term.iri, term.definition))
        cells += [(term.id, text, "", "") for text in dict.fromkeys(synonyms) if text != term.label]
    return Table(name, HEADER, [Row(*row) for row in enumerate(cells, 1)], of_terms=True)


def iri_and_definition(cells: Sequence[str]) -> tuple[str, str]:
    return cells[HEADER.index("IRI")], cells[HEADER.index("definition")]
