import os
import subprocess
import sys
from xml.etree import ElementTree

import pyoxigraph
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, SKOS, Graph, URIRef

from ontologies.formats.ontology import read_ontology
from ontologies.formats.rdf_output import writable
from ontologies.formats.rdf_writers import write_owl, write_skos
from ontologies.formats.syntax import Syntax
from ontologies.mappings import MappingRow, MatchKind
from ontologies.publication import Link, Publication
from ontologies.terms import Edge, Ontology, Relation, Synonym, Term

every_format = pytest.mark.parametrize(
    ("write", "syntax"),
    [
        (write, syntax)
        for write in (write_owl, write_skos)
        for syntax in (Syntax.XML, Syntax.TURTLE)
    ],
)
HERE = "http://example.org/"
TEXTS = st.text(
    st.sampled_from("ab \n\r\t\\\"'<>&=#\0\x0b\x1b\x85é病😀\uffff") | st.characters(), max_size=8
).map(lambda text: f"{text}.".strip().removesuffix(".").strip())
NAMES = TEXTS.filter(bool)
STEMS = [HERE, HERE + "a?b&c=", "urn:x:", "http://purl.obolibrary.org/obo/", "", "http://[", "_:"]


def publish(terms, relations=(), **more):
    relations = {each.id: each for each in relations}
    terms = {each.id: each for each in terms}
    return Publication(Ontology(terms, "Mine", iri=HERE + "mine", relations=relations), **more)


@st.composite
def publications(draw):
    def iris(mark, most):
        parts = draw(st.lists(st.tuples(st.sampled_from(STEMS), TEXTS), min_size=1, max_size=most))
        return [f"{stem}{mark}{n}x{ending}" for n, (stem, ending) in enumerate(parts)]

    def some(options):
        return tuple(draw(st.lists(st.sampled_from(options), unique=True, max_size=3)))

    ids, types = iris("t", 5), iris("r", 3)
    inverses = dict(zip(types[:2], types[1::-1], strict=True)) if types[1:] else {}
    relations = [
        Relation(key, f"{n} {draw(NAMES)}", key, draw(TEXTS), inverses.get(key, ""))._replace(
            symmetric=draw(st.booleans()), transitive=draw(st.booleans())
        )
        for n, key in enumerate(types)
    ]
    terms = [
        Term(key, f"{n} {draw(NAMES)}", key, draw(TEXTS))._replace(
            synonyms=tuple(map(Synonym, draw(st.lists(NAMES, max_size=3)))),
            parents=some(ids[:n]) if n else (),
            edges=some([Edge(relation, target) for relation in types for target in ids]),
        )
        for n, key in enumerate(ids)
    ]
    links = [Link(term.id, *edge) for term in terms for edge in term.edges]
    return publish(terms, relations, unread=set(links[::2]))


def outline(ontology):
    """Everything by its name, since an IRI that is not valid is mended."""
    name = {k: writable(v.label) for k, v in [*ontology.terms.items(), *ontology.relations.items()]}
    terms = {
        name[key]: (
            writable(term.definition),
            {writable(synonym.text) for synonym in term.synonyms} - {name[key]},
            {name[parent] for parent in term.parents},
            {(name[relation], name[target]) for relation, target in term.edges},
        )
        for key, term in ontology.terms.items()
    }
    relations = {
        name[key]: (writable(r.definition), name.get(r.inverse), r.symmetric, r.transitive)
        for key, r in ontology.relations.items()
    }
    return ontology.title, terms, relations


@every_format
@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(publications())
@example(publish([Term("http://purl.obolibrary.org/obo/µ", 'two\nlines \\"', definition="]]>")]))
def test_any_ontology_is_valid_and_reads_back_the_same(saved, write, syntax, publication):
    content = write(publication, syntax)
    if syntax is Syntax.XML:
        ElementTree.fromstring(content)
    formats = {Syntax.XML: pyoxigraph.RdfFormat.RDF_XML, Syntax.TURTLE: pyoxigraph.RdfFormat.TURTLE}
    assert list(pyoxigraph.parse(content, formats[syntax]))
    read = read_ontology(saved("export", content))
    assert outline(read) == outline(publication.ontology)
    assert read.warnings == ()


def parsed(write, syntax, publication):
    kind = "xml" if syntax is Syntax.XML else "turtle"
    return Graph().parse(data=write(publication, syntax), format=kind)


@every_format
def test_a_pair_gets_its_latest_match_and_a_denial_is_never_asserted(write, syntax):
    def row(term, **more):
        return MappingRow(subject_iri=HERE + "a", subject_label="a", object_iri=term, **more)

    mappings = [row(HERE + "1"), row(HERE + "1", kind=MatchKind.BROAD), row("")]
    mappings += [row(HERE + "2", denied=True)]
    graph = parsed(write, syntax, publish([Term(HERE + "a", "a")], mappings=mappings))
    assert [(p, str(o)) for _, p, o in graph if p.endswith("Match")] == [
        (SKOS.broadMatch, HERE + "1")
    ]


def test_a_relation_that_xml_cannot_name_is_tied_to_its_iri():
    term = Term(HERE + "a", "a", edges=(Edge(HERE + "42", HERE + "a"),))
    graph = parsed(write_skos, Syntax.XML, publish([term], [Relation(HERE + "42", "loves")]))
    stand_in = graph.value(predicate=OWL.equivalentProperty, object=URIRef(HERE + "42"))
    assert (URIRef(term.id), stand_in, URIRef(term.id)) in graph


def test_owl_declares_every_property_that_it_uses():
    row = MappingRow(
        subject_iri=HERE + "a",
        subject_label="a",
        object_iri=HERE + "1",
        justification="CompositeMatching",
        confidence=0.9,
    )
    terms = [
        Term(HERE + "a", "a", definition="It.", synonyms=(Synonym("b"),)),
        Term(HERE + "old", "old", obsolete=True, replaced_by=(HERE + "a",)),
    ]
    graph = parsed(write_owl, Syntax.XML, publish(terms, mappings=[row]))
    used = {p for p in graph.predicates() if "w3.org" not in p or "skos" in p}
    assert len(used) == 7
    assert used <= set(graph.subjects(RDF.type, OWL.AnnotationProperty))


def test_every_process_writes_the_same_bytes():
    code = """from tests.ontologies.formats.test_rdf_writers import *
relations = [Relation(f"http://example.org/{n}/r", str(n)) for n in range(6)]
edges = tuple(Edge(relation.id, HERE + "0") for relation in relations)
terms = [Term(HERE + str(n), str(n), edges=edges) for n in range(6)]
for write in (write_owl, write_skos):
    print([write(publish(terms, relations), syntax) for syntax in (Syntax.XML, Syntax.TURTLE)])
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert first.count(b"someValuesFrom") == 72
