"""Write triples with rdflib: the same bytes each time, and a valid file whatever the text."""

import hashlib
import io
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote

import pyoxigraph
from rdflib import BNode, Graph, Literal, URIRef
from rdflib.namespace import NamespaceManager
from rdflib.plugins.serializers.rdfxml import XMLSerializer
from rdflib.plugins.serializers.turtle import TurtleSerializer
from rdflib.term import Node

from ontologies.formats import vocabulary as v
from ontologies.formats.prefixes import BUILT_IN
from ontologies.formats.syntax import Syntax

_PREFIXES = BUILT_IN | {"obo": v.OBO_STEM, "oboInOwl": v.OBO_IN_OWL, "dcterms": v.DC_TERMS}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_IRI = re.compile(r"%(?![0-9A-Fa-f]{2})|[^\w%/:#?&=@+,;()!$'*~.-]")
# What is safe as a prefix and a name. rdflib also shortens IRIs that parsers then refuse.
_SHORTENABLE = re.compile(r"[^&]*[/#:;][A-Za-z_](?:[\w.-]*[\w-])?", re.ASCII)


class Triples:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._graph = Graph("SimpleMemory")  # This store keeps the order of its triples.
        self._graph.namespace_manager = _Prefixes(self._graph, bind_namespaces="none")
        for prefix, stem in _PREFIXES.items():
            self._graph.bind(prefix, stem)
        self._iris: dict[str, URIRef] = {}
        self._blanks = 0

    def add(self, subject: str, predicate: str, value: str) -> None:
        """Take any plain string as an IRI."""
        self._graph.add((self._node(subject), self._node(predicate), self._node(value)))

    def add_text(self, subject: str, predicate: str, text: str) -> None:
        if text:
            self.add(subject, predicate, Literal(writable(text)))

    def blank(self, kind: str) -> BNode:
        self._blanks += 1
        node = BNode(f"n{self._blanks:07}")
        self.add(node, v.RDF + "type", kind)
        return node

    def predicate(self, iri: str) -> str:
        """RDF/XML writes a predicate as a name. An IRI that ends in none gets a stand-in."""
        valid = _valid_iri(iri)
        if self._syntax is Syntax.XML:
            if not _SHORTENABLE.fullmatch(valid):
                digest = hashlib.sha256(valid.encode()).hexdigest()
                iri = valid = f"urn:termloom:relation:r{digest[:16]}"
            # Left to the serialiser, new prefixes are numbered in another order each time.
            self._graph.namespace_manager.compute_qname_strict(valid)
        return iri

    def serialise(self) -> bytes:
        stream = io.BytesIO()
        (XMLSerializer if self._syntax is Syntax.XML else _Turtle)(self._graph).serialize(stream)
        return stream.getvalue()

    def _node(self, value: str) -> Node:
        if isinstance(value, Node):
            return value
        if value not in self._iris:
            self._iris[value] = URIRef(_valid_iri(value))
        return self._iris[value]


class _Prefixes(NamespaceManager):
    def compute_qname(self, uri: str, generate: bool = True) -> tuple[str, URIRef, str]:
        if not _SHORTENABLE.fullmatch(uri):
            raise ValueError(uri)  # The IRI is then written in full.
        return super().compute_qname(uri, generate)


class _Turtle(TurtleSerializer):
    def sortProperties(self, properties: Mapping[Node, list[Node]]) -> list[Node]:  # noqa: N802
        return list(properties)  # They have an order already, and literals are slow to sort.

    def label(self, node: Node, position: int) -> str:
        # rdflib breaks a text of several lines that ends in \". A JSON string is valid Turtle.
        if isinstance(node, Literal) and not node.datatype:
            return json.dumps(str(node), ensure_ascii=False)
        return super().label(node, position)


def writable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _valid_iri(text: str) -> str:
    text = writable(text)
    for attempt in (text, _NOT_IN_IRI.sub(lambda found: quote(found[0]), text)):
        with suppress(ValueError):
            return pyoxigraph.NamedNode(attempt).value
    return f"urn:termloom:id:{quote(text, safe='')}"
