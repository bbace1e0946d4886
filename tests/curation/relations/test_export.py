import pytest
from bs4 import BeautifulSoup
from rdflib import OWL, RDFS, SKOS, Graph, URIRef

from curation.alignment.models import Decision, Manner
from curation.concepts.models import Group, Origin
from curation.relations.models import RelationType
from ontologies.formats.ontology import read_ontology
from ontologies.formats.vocabulary import OBO_STEM
from tests.curation.reviewing import Reviewer
from tests.curation.workshop import ONTOLOGY, PHRASES, run_jobs

SYNTAXES = {"owl": "xml", "owl-turtle": "turtle", "skos": "turtle", "skos-xml": "xml"}
every_format = pytest.mark.parametrize("format", SYNTAXES)


@pytest.fixture
def ward(shop):
    return Reviewer(shop.client, shop.project)


def download(ward, format):
    return ward.client.get(ward.url("relations:export", format)).content


@pytest.fixture
def read_back(tmp_path):
    def read(ward, format):
        (tmp_path / "export").write_bytes(download(ward, format))
        return read_ontology(tmp_path / "export")

    return read


def graph_of(ward, format):
    return Graph().parse(data=download(ward, format), format=SYNTAXES[format])


def iri(ward, name):
    return ward.group(name).iri_in(ward.project)


def add_type(ward, key, **fields):
    return RelationType.objects.create(project=ward.project, key=key, name=key, live=True, **fields)


def state(ward, head, relation, tail, origin=Origin.BY_HAND, live=True):
    ends = {"head": ward.group(head), "tail": ward.group(tail)}
    actor = ward.last_change.actor
    ward.project.statements.create(relation=relation, origin=origin, actor=actor, live=live, **ends)


@every_format
def test_it_reads_back_with_its_phrases_hierarchy_and_relations(ward, read_back, format):
    ward.put_under("spots", "hot")
    causes = add_type(ward, "causes", definition="Brings about.", transitive=True)
    add_type(ward, "caused_by", inverse=causes)
    add_type(ward, "near", iri=OBO_STEM + "RO_0002220", symmetric=True)
    state(ward, "hot", "causes", "dry cough")
    state(ward, "hot", "near", "spots")
    state(ward, "spots", "causes", "dry cough", live=False)
    read = read_back(ward, format)
    cough, hot, spots = (iri(ward, name) for name in ("dry cough", "hot", "spots"))
    assert {
        term.id: (term.label, [each.text for each in term.synonyms], term.parents, set(term.edges))
        for term in read.live
    } == {
        cough: ("dry cough", ["tickly cough"], (), set()),
        hot: (
            "hot",
            ["high fever"],
            (),
            {(causes.iri_in(ward.project), cough), (OBO_STEM + "RO_0002220", spots)},
        ),
        spots: ("spots", ["rash on the skin"], (hot,), set()),
    }
    found = {relation.label: relation for relation in read.relations.values()}
    assert found["causes"][3:] == ("Brings about.", found["caused_by"].id, False, True, 1)
    assert found["near"].symmetric
    assert (read.title, read.warnings) == ("Ward notes", ())


@every_format
def test_only_approved_matches_are_asserted_and_broad_points_to_the_broader(ward, format):
    run_jobs()
    ward.decide("dry cough", "match", "T:2", kind="broad")
    ward.decide("hot", "reject", "T:4")
    ward.decide("spots", "no_term")
    graph = graph_of(ward, format)
    assert [triple for triple in graph if triple[2].startswith(OBO_STEM)] == [
        (URIRef(iri(ward, "dry cough")), SKOS.broadMatch, URIRef(OBO_STEM + "T_2"))
    ]


@every_format
def test_what_was_accepted_unread_says_so(ward, format):
    ward.decide("hot", "match", "T:4")
    ward.decide("spots", "match", "T:5")
    Decision.objects.filter(term="T:4").update(manner=Manner.BULK, confidence=0.97)
    add_type(ward, "causes")
    state(ward, "dry cough", "causes", "hot", Origin.UNREAD)
    state(ward, "spots", "causes", "hot", Origin.SUGGESTED)
    graph = graph_of(ward, format)
    marked = [axiom for axiom, note in graph.subject_objects(RDFS.comment) if "unread" in note]
    assert sorted(str(graph.value(axiom, OWL.annotatedSource)) for axiom in marked) == [
        iri(ward, "dry cough"),
        iri(ward, "hot"),
    ]


@every_format
def test_a_merged_group_points_to_its_last_successor_until_that_is_undone(ward, read_back, format):
    before, old = download(ward, format), iri(ward, "spots")
    ward.merge("spots", "hot")
    first = ward.last_change
    ward.merge("hot", "dry cough")
    term = read_back(ward, format).terms[old]
    assert (term.label, term.obsolete) == ("spots", True)
    assert term.replaced_by == (iri(ward, "dry cough"),)
    ward.reverse()
    ward.reverse(first)
    assert download(ward, format) == before


def test_groups_keep_the_iris_that_they_came_with_and_twins_are_one(blank, read_back):
    blank.add_phrases(ONTOLOGY)
    Group.objects.filter(name="wet cough").update(iri=OBO_STEM + "T_2")
    blank.put_under("wet cough", "cough")
    term = read_back(blank, "owl").terms[OBO_STEM + "T_2"]
    assert (term.label, term.synonyms[0].text, term.parents) == ("cough", "wet cough", ())


def test_two_types_that_borrow_one_iri_stay_two(ward, read_back):
    for key in ("in", "within"):
        add_type(ward, key, iri=OBO_STEM + "BFO_0000050")
    assert {each.label for each in read_back(ward, "owl").relations.values()} == {"in", "within"}


def test_a_project_without_a_target_offers_every_format_with_its_text_unchanged(blank):
    blank.add_phrases(PHRASES + "hot,=2+2,1,north\n")
    page = BeautifulSoup(blank.client.get(blank.url("alignment:export")).content, "html.parser")
    links = [a["href"] for a in page.select("a") if a.text.strip().startswith(("OWL", "SKOS"))]
    responses = [blank.client.get(link) for link in links]
    assert [response["Content-Disposition"].split('"')[1] for response in responses] == [
        f"ward-notes.{suffix}" for suffix in ("owl", "owl.ttl", "skos.ttl", "skos.rdf")
    ]
    assert all(b"=2+2" in response.content for response in responses)


def test_an_empty_project_says_that_there_is_nothing_to_export(blank):
    response = blank.client.get(blank.url("relations:export", "owl"), follow=True)
    assert b"nothing to export" in response.content


def test_an_outsider_and_an_unknown_format_get_nothing(ward, outsider):
    assert outsider.client.get(ward.url("relations:export", "owl")).status_code == 404
    assert ward.client.get(ward.url("relations:export", "obo")).status_code == 404
