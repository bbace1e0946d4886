import gzip
import json

import pytest

from ontologies.errors import FormatError
from ontologies.formats.ontology import ontology_digest, read_ontology
from ontologies.terms import Edge, Scope, Synonym
from tests.ontologies.formats.examples import OBO, OBO_GRAPHS, RDF_XML, TABLE, TURTLE

PREFIXES = """@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""


def outline(ontology):
    return [
        (t.label, [ontology.terms[p].label for p in t.parents], [s.text for s in t.synonyms])
        for t in ontology.live
    ]


@pytest.mark.parametrize("text", [OBO, OBO_GRAPHS, RDF_XML, TURTLE, TABLE], ids=range(5))
@pytest.mark.parametrize(
    "store",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["plain", "gzip", "windows", "utf-16"],
)
def test_it_tells_the_format_from_the_content(saved, text, store):
    ontology = read_ontology(saved("upload", store(text)))
    assert outline(ontology) == [("symptôme", [], []), ("cough", ["symptôme"], ["hack"])]
    assert ontology.warnings == ()


@pytest.mark.parametrize(
    "text",
    [
        "import: http://example.org/other\n[Term]\nid: T:1\nname: cough\nis_a: X:gone\n",
        PREFIXES
        + ":o a owl:Ontology; owl:imports :other .\n"
        + ':a a owl:Class; rdfs:label "cough"; rdfs:subClassOf :gone .',
    ],
    ids=["obo", "owl"],
)
def test_imports_and_undefined_parents_only_warn(saved, text):
    ontology = read_ontology(saved("a", text))
    assert outline(ontology) == [("cough", [], [])]
    assert "http://example.org/other" in ontology.warnings[0]
    assert "gone" in ontology.warnings[1]


def test_one_flaw_does_not_block_loading(saved):
    flawed = OBO + 'xref: a "b [\ndef: no quotes\nstray words\n\n[Term]\nid: T:3\n'
    ontology = read_ontology(saved("a.obo", flawed))
    assert [term.label for term in ontology.live] == ["symptôme", "cough", "T:3"]
    assert len(ontology.warnings) == 3


def test_a_guessed_code_page_is_named(saved):
    [warning] = read_ontology(saved("a.csv", TABLE.encode("cp1252"))).warnings
    assert "1252" in warning


def test_obo_escapes_comments_and_qualifiers(saved):
    text = r"""idspace: T http://example.org/t/
[Term]
id: T:1 ! first
name: ouch! a\Wpain {source="x"} ! comment
def: "Says \"ouch!\" {twice}." [a:1]
synonym: "ache" []
exact_synonym: "hurt" []
relationship: part_of T:2 ! body
[Term]
id: T:2
name: bo\
dy
[Term]
id: T:3
is_obsolete: true
replaced_by: T:1
[Typedef]
id: part_of
"""
    pain, body, old = read_ontology(saved("a.obo", text)).terms.values()
    assert (pain.label, pain.iri, body.label) == ("ouch! a pain", "http://example.org/t/1", "body")
    assert pain.definition == 'Says "ouch!" {twice}.'
    assert pain.synonyms == (Synonym("ache", Scope.RELATED), Synonym("hurt", Scope.EXACT))
    assert pain.edges == (Edge("part_of", "T:2"),)
    assert (old.obsolete, old.replaced_by) == (True, ("T:1",))


def test_an_owl_restriction_is_an_edge_and_never_a_parent(saved):
    text = """:arm a owl:Class . :hand a owl:Class; rdfs:subClassOf owl:Thing,
        [a owl:Restriction; owl:onProperty :in; owl:someValuesFrom :arm] ."""
    arm, hand = read_ontology(saved("a.owl", PREFIXES + text)).live
    assert (hand.label, hand.parents) == ("hand", ())
    assert hand.edges == (Edge("http://example.org/in", arm.id),)


def test_skos_takes_the_label_in_the_chosen_language(saved):
    text = """:a a skos:Concept; skos:prefLabel "pain"@en, "Schmerz"@de-AT; skos:narrower :b .
        :b a skos:Concept; xl:prefLabel [xl:literalForm "ache"@en] ."""
    ontology = read_ontology(saved("a.ttl", PREFIXES + text), language="de")
    assert outline(ontology) == [("Schmerz", [], ["pain"]), ("ache", ["Schmerz"], [])]


def test_a_cycle_of_parents_only_warns(saved):
    ontology = read_ontology(saved("a.csv", "id,label,parent\n1,a,2\n2,b,1\n3,c,3\n"))
    assert ontology.warnings == ("Terms are in or under a cycle of parents: 1, 2.",)


def test_obo_graphs_nodes_of_an_unknown_type_are_named(saved):
    nodes = [{"id": "T:1", "lbl": "a", "type": "Class"}, {"id": "T:2", "type": "KLASS"}]
    ontology = read_ontology(saved("a.json", json.dumps({"graphs": [{"nodes": nodes}]})))
    assert list(ontology.terms) == ["T:1"]
    assert ontology.warnings == ("Nodes of an unknown type were skipped: T:2.",)


def test_a_table_of_terms_reads_the_same_however_it_was_saved(saved, workbook):
    expected = read_ontology(saved("a.csv", TABLE)).terms
    rows = [line.split(",") for line in TABLE.splitlines()]
    for content in (
        TABLE.replace(",", ";").replace("id;label", "ID;Label"),
        "Our terms\n\n" + TABLE.replace(",", "\t").replace("\n", "\n\t\t\t\n"),
        "# A long licence\n" * 50 + TABLE,
        workbook(Terms=[["Our terms"], *rows]),
    ):
        assert read_ontology(saved("a", content)).terms == expected


@pytest.mark.parametrize(
    ("text", "marker", "line"),
    [(OBO, "hack", 10), (OBO_GRAPHS, "hack", 4), (RDF_XML, "hack", 9), (TURTLE, "hack", 4)],
    ids=range(4),
)
def test_it_names_the_line_at_which_a_file_is_cut_off(saved, text, marker, line):
    with pytest.raises(FormatError, match=f"^mine, line {line}: .*cut off"):
        read_ontology(saved("a", text.partition(marker)[0]), name="mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("phrase,count\ncough,2\n", "no id or label column"),
        ("id,label\n1,dry, hacking\n", "line 2: the row has more cells"),
        ("id,label,parent\n", "defines no terms"),
        ('{"graphs": [{"nodes": 1}]}', "“nodes” must be a list"),
        ('{"@context": {}}', "JSON without “graphs”"),
        ("<!DOCTYPE html><title>Not found</title>", "this is HTML"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        ("Prefix(:=<http://example.org/>)\nOntology()", "functional syntax"),
        ("Prefix: : <http://example.org/>\nOntology:", "Manchester"),
    ],
)
def test_it_says_what_a_wrong_file_is(saved, text, cause):
    with pytest.raises(FormatError, match=cause):
        read_ontology(saved("a.owl", text))


def with_entities(declarations):
    return f"<!DOCTYPE rdf:RDF [{declarations}]>" + RDF_XML.replace("cough", "&word;")


def test_it_expands_short_xml_entities(saved):
    text = with_entities('<!ENTITY a "cou"><!ENTITY word "&a;gh">')
    assert read_ontology(saved("a.owl", text)).live[1].label == "cough"


def test_it_refuses_xml_entities_that_grow_or_name_a_file(saved):
    growing = f'<!ENTITY a "{"x" * 100}"><!ENTITY word "{"&a;" * 100}">'
    external = f'<!ENTITY word SYSTEM "{saved("word.txt", "cough").as_uri()}">'
    for declarations in (growing, external):
        with pytest.raises(FormatError, match="the XML entity word"):
            read_ontology(saved("a.owl", with_entities(declarations)))


def test_the_digest_follows_content_and_language_but_not_the_name(saved):
    digest = ontology_digest(saved("a.obo", OBO))
    assert digest == ontology_digest(saved("b.obo", OBO))
    assert digest != ontology_digest(saved("a.obo", OBO), language="de")
    assert digest != ontology_digest(saved("a.obo", OBO + "\n"))
