import json

import pytest

from ontologies.formats.ontology import read_ontology
from ontologies.terms import Edge, Relation
from tests.ontologies.formats.test_ontology import PREFIXES

OBO = """[Term]
id: T:1
name: arm

[Term]
id: T:2
name: hand
relationship: part_of T:1
relationship: moves T:1
relationship: moves X:outside

[Term]
id: T:3
is_obsolete: true
relationship: part_of T:1

[Typedef]
id: part_of
name: part of
def: "Lies within." [X:1]
xref: Wikipedia:Part
xref: BFO:0000050 ! part of
is_transitive: true
inverse_of: R:2 ! has part

[Typedef]
id: R:2
name: has part

[Typedef]
id: R:3
name: touches
is_symmetric: true
is_transitive: false

[Typedef]
id: R:4
is_metadata_tag: true
"""
STEM = "http://purl.obolibrary.org/obo/"
HERE = "http://example.org/"


def test_it_reads_typedefs_and_counts_the_edges_that_load(saved):
    part_of = Relation("part_of", "part of", STEM + "BFO_0000050", "Lies within.", "R:2")
    assert list(read_ontology(saved("a.obo", OBO)).relations.values()) == [
        part_of._replace(transitive=True, uses=1),
        Relation("R:2", "has part", STEM + "R_2", inverse="part_of"),
        Relation("R:3", "touches", STEM + "R_3", symmetric=True),
        Relation("moves", "moves", uses=1),
    ]


def test_it_reads_object_properties_in_the_chosen_language(saved):
    text = """
    :p a owl:ObjectProperty, owl:TransitiveProperty; rdfs:label "part of"@en, "Teil von"@de;
        skos:definition "Liegt darin."; owl:inverseOf :has_part .
    :touches a owl:ObjectProperty; owl:inverseOf :touches .
    :note a owl:AnnotationProperty .
    :arm a owl:Class .
    :hand a owl:Class; :note :arm; rdfs:subClassOf [owl:onProperty :moves; owl:someValuesFrom :arm].
    """
    found = read_ontology(saved("a.ttl", PREFIXES + text), language="de").relations
    assert [each[1:] for each in found.values()] == [
        ("Teil von", HERE + "p", "Liegt darin.", HERE + "has_part", False, True, 0),
        ("touches", HERE + "touches", "", "", True, False, 0),
        ("moves", HERE + "moves", "", "", False, False, 1),
        ("has_part", HERE + "has_part", "", HERE + "p", False, False, 0),
    ]


def test_only_a_declared_property_links_two_concepts(saved):
    text = ":in a owl:ObjectProperty . :a a skos:Concept . :b a skos:Concept; :in :a; :see :a ."
    ontology = read_ontology(saved("a.ttl", PREFIXES + text))
    assert ontology.terms[HERE + "b"].edges == (Edge(HERE + "in", HERE + "a"),)


@pytest.mark.parametrize("typed", [{}, {"propertyType": "OBJECT"}])
def test_it_reads_the_properties_of_a_graph_that_are_relations(saved, typed):
    nodes = [
        {"id": HERE + "arm", "type": "CLASS"},
        {"id": HERE + "hand", "type": "CLASS"},
        {"id": HERE + "p", "type": "PROPERTY", "lbl": "part of", **typed},
        {"id": HERE + "h", "type": "PROPERTY", "lbl": "has part", **typed},
        {"id": HERE + "note", "type": "PROPERTY", "lbl": "editor's note"},
    ]
    edges = [
        {"sub": HERE + "hand", "pred": HERE + "p", "obj": HERE + "arm"},
        {"sub": HERE + "p", "pred": "inverseOf", "obj": HERE + "h"},
    ]
    found = read_ontology(saved("a.json", json.dumps({"nodes": nodes, "edges": edges}))).relations
    assert [(each.label, each.inverse, each.uses) for each in found.values()] == [
        ("part of", HERE + "h", 1),
        ("has part", HERE + "p", 0),
    ]
