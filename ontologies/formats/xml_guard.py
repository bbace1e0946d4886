"""Check XML before the RDF parser sees it: that one misses cuts and expands any entity."""

import re
from xml.parsers import expat

from ontologies.errors import FormatError
from ontologies.formats.syntax import UnsupportedError
from ontologies.formats.vocabulary import OWL, RDF

MAX_ENTITY_LENGTH = 2_000  # Ontologies use entities to abbreviate IRIs.
_REFERENCE = re.compile(r"&([^&;\s]+);")
_CUT_OFF = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


def checked_rdf_xml(text: str, name: str) -> bytes:
    """Return the document as UTF-8, with a prolog that holds only the checked entities."""
    data = text.lstrip().encode()
    lines_skipped = text.count("\n", 0, text.find("<"))
    parser = expat.ParserCreate("utf-8", namespace_separator=" ")
    entities: dict[str, str] = {}
    root_start = 0

    def refusal(cause: str) -> FormatError:
        return FormatError(name, cause, parser.CurrentLineNumber + lines_skipped)

    def declare(entity: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None or is_parameter:
            raise refusal(f"the XML entity {entity} is external or a parameter; neither is read.")
        if len(value) <= MAX_ENTITY_LENGTH:
            value = _REFERENCE.sub(lambda found: entities.get(found[1], found[0]), value)
        if len(value) > MAX_ENTITY_LENGTH:
            raise refusal(f"the XML entity {entity} exceeds {MAX_ENTITY_LENGTH:,} characters.")
        entities[entity] = value

    def check_root(element: str, attributes: dict[str, str]) -> None:
        nonlocal root_start
        root_start = parser.CurrentByteIndex
        parser.StartElementHandler = None
        if element != f"{RDF} RDF" and f"{RDF} about" not in attributes:
            found = "OWL/XML" if element == f"{OWL} Ontology" else "XML, but not RDF/XML"
            raise UnsupportedError(name, found)

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = check_root
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        fault = "cut off" if error.code in _CUT_OFF else "not valid"
        cause = f"the XML is {fault} ({expat.ErrorString(error.code)})."
        raise FormatError(name, cause, error.lineno + lines_skipped) from error
    declarations = "".join(
        f'<!ENTITY {entity} "{value}">'
        for entity, value in entities.items()
        if not {"<", ">", '"'} & set(value)
    )
    return f"<!DOCTYPE RDF [{declarations}]>".encode() + data[root_start:]
