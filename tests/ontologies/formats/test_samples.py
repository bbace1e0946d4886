"""Real files from other projects, against counts that were made without these readers."""

import csv
from collections import Counter

import pytest

from ontologies.errors import FormatError
from ontologies.formats.ontology import read_ontology
from ontologies.formats.phrases import guess_columns, read_phrase_table, read_phrases
from ontologies.formats.sssom import read_sssom
from ontologies.terms import Scope
from tests.prerequisites import shared_file


@pytest.mark.parametrize(
    ("name", "live", "obsolete", "parents", "edges", "synonyms"),
    [
        ("symp.obo", 895, 125, 898, 0, 247),
        ("symp.json.gz", 895, 125, 898, 0, 247),
        ("symp.owl.gz", 895, 125, 898, 0, 247),
        ("plant-ontology.obo.gz", 1659, 134, 1707, 1047, 5368),
        ("mouse-anatomy.owl.gz", 2737, 0, 1807, 1637, 344),
        ("uat.rdf.gz", 2275, 97, 2645, 0, 1836),
        ("skos-xl.ttl", 1, 0, 0, 0, 1),
        ("iab-content-3.1.tsv", 704, 0, 667, 0, 0),
        ("esco-occupations_en.csv.gz", 2942, 0, 0, 0, 29997),
    ],
)
def test_it_loads_each_ontology_with_its_counts(name, live, obsolete, parents, edges, synonyms):
    ontology = read_ontology(shared_file(f"samples/{name}"))
    terms = ontology.live
    assert (len(terms), len(ontology.terms) - len(terms)) == (live, obsolete)
    assert sum(len(term.parents) for term in terms) == parents
    assert sum(len(term.edges) for term in terms) == edges
    # Hidden labels and British preferred labels are kept too, but the counts leave them out.
    listed = {
        (term.id, text, scope)
        for term in terms
        for text, scope, language in term.synonyms
        if scope is not Scope.HIDDEN and language != "en-gb"
    }
    assert len(listed) == synonyms


def test_one_release_reads_alike_in_three_formats():
    def facts(name):
        terms = read_ontology(shared_file(f"samples/{name}")).terms.values()
        return {
            t.iri: (t.label, t.definition, {s[:2] for s in t.synonyms}, len(t.replaced_by))
            for t in terms
        }

    assert facts("symp.obo") == facts("symp.json.gz") == facts("symp.owl.gz")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("uat-levels.csv.gz", "level columns"),
        ("shopify-categories.txt.gz", "list of paths"),
        ("made-up-athena/CONCEPT.csv", "Athena"),
        ("made-up-meddra/llt.asc", "MedDRA"),
        ("made-up-umls/MRCONSO.RRF", "UMLS"),
        ("units.usagi.csv", "Usagi"),
        ("foodie.sssom.tsv", "SSSOM"),
        ("oaei-ordo-hp.rdf", "defines no terms"),
    ],
)
def test_it_names_a_format_that_is_no_readable_ontology(name, cause):
    with pytest.raises(FormatError, match=cause):
        read_ontology(shared_file(f"samples/{name}"))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("foodie", {"exact": 3, "broad": 1, "no term": 1}),
        ("no-term-found", {"exact": 1, "no term": 1}),
        ("negated", {"exact": 7, "broad": 1, "denied": 3}),
    ],
)
def test_it_loads_the_mappings_of_other_tools(name, counts):
    mappings, problems = read_sssom(shared_file(f"samples/{name}.sssom.tsv"))
    found = ("denied" if r.denied else r.kind if r.object_iri else "no term" for r in mappings.rows)
    assert (Counter(found), problems) == (counts, [])


@pytest.mark.parametrize("suite", ["anatomy", "hpo-next", "jobs-de", "patients-groups"])
def test_guessing_reads_real_phrases_as_a_plain_tsv_reader_does(suite):
    path = shared_file(f"bench/suites/{suite}/phrases.tsv")
    with path.open(encoding="utf-8", newline="") as stream:
        expected = [(row["group"], row["phrase"]) for row in csv.DictReader(stream, delimiter="\t")]
    table = read_phrase_table(path)
    phrases, problems = read_phrases(table, guess_columns(table))
    assert ([(phrase.group, phrase.text) for phrase in phrases], problems) == (expected, [])
