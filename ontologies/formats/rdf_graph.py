"""Parse RDF/XML or Turtle into the few statements that a reader asks for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyoxigraph

from ontologies.errors import FormatError
from ontologies.formats.languages import Text
from ontologies.formats.syntax import Syntax
from ontologies.formats.xml_guard import checked_rdf_xml
from ontologies.terms import Edge

Node = str | Text  # An IRI, a blank node as `_:name`, or a literal.

# Stands in for the file's own address, which an upload does not have.
BASE_IRI = "https://termloom.invalid/ontology"
_POSITION = re.compile(r"^Parser error .*?: ")


@dataclass(frozen=True)
class Graph:
    statements: dict[str, dict[str, list[Node]]]  # Predicate, subject, objects.
    links: dict[str, list[Edge]]  # By subject: what other predicates state between two IRIs.
    prefixes: dict[str, str]

    def objects(self, subject: str, *predicates: str) -> Sequence[Node]:
        return [node for p in predicates for node in self.statements[p].get(subject, ())]

    def resources(self, subject: str, *predicates: str) -> list[str]:
        return [node for node in self.objects(subject, *predicates) if isinstance(node, str)]

    def values(self, subject: str, *predicates: str) -> list[str]:
        """Return literals and IRIs alike, as text."""
        nodes = self.objects(subject, *predicates)
        found = (node if isinstance(node, str) else node.text for node in nodes)
        return [value for value in found if value and not is_blank(value)]


def is_blank(node: str) -> bool:
    return node.startswith("_:")


def parse_graph(text: str, name: str, syntax: Syntax, predicates: Iterable[str]) -> Graph:
    if syntax is Syntax.XML:
        data, rdf_format = checked_rdf_xml(text, name), pyoxigraph.RdfFormat.RDF_XML
    else:
        data, rdf_format = text.encode(), pyoxigraph.RdfFormat.TURTLE
    statements: dict[str, dict[str, list[Node]]] = {predicate: {} for predicate in predicates}
    links: dict[str, list[Edge]] = {}
    # Lenient, because one malformed IRI in a cross-reference must not block the ontology.
    parser = pyoxigraph.parse(data, rdf_format, base_iri=BASE_IRI, lenient=True)
    try:
        for quad in parser:
            subjects = statements.get(quad.predicate.value)
            if subjects is not None:
                subjects.setdefault(_resource(quad.subject), []).append(_node(quad.object))
            elif isinstance(start := quad.subject, pyoxigraph.NamedNode) and isinstance(
                end := quad.object, pyoxigraph.NamedNode
            ):
                links.setdefault(start.value, []).append(Edge(quad.predicate.value, end.value))
    except SyntaxError as error:
        detail = _POSITION.sub("", error.msg)[:200]
        fault = "cut off" if "Unexpected end" in detail else "not valid"
        kind = "RDF/XML" if syntax is Syntax.XML else syntax
        raise FormatError(name, f"the {kind} is {fault} ({detail}).", error.lineno) from error
    return Graph(statements, links, dict(parser.prefixes))


def _resource(term: object) -> str:
    if isinstance(term, pyoxigraph.NamedNode):
        return term.value
    return str(term) if isinstance(term, pyoxigraph.BlankNode) else "_:"


def _node(term: object) -> Node:
    if isinstance(term, pyoxigraph.Literal):
        return Text(term.value.replace("\0", "").strip(), term.language or "")
    return _resource(term)
