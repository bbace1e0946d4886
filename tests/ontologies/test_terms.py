import pytest

from ontologies.errors import InputError
from ontologies.terms import Ontology, Term

TERMS = (
    Term("T:0001", "symptom"),
    Term("T:0002", "cough", parents=("T:0001", "T:0003")),
    Term("T:0003", "dry cough", parents=("T:0002",)),
    Term("T:0004", "wheeze", parents=("T:0001",), obsolete=True),
    Term("T:0005", "organ"),
)
ONTOLOGY = Ontology({term.id: term for term in TERMS})


@pytest.mark.parametrize("spelling", ["T:0002", "t_0002", " <http://example.org/obo/T_0002> "])
def test_it_finds_a_term_by_any_spelling_of_its_id(spelling):
    assert ONTOLOGY.find(spelling).label == "cough"


def test_it_does_not_guess_between_ids_that_end_alike():
    ids = ("http://example.org/a/1", "http://example.org/b/1")
    ontology = Ontology({key: Term(key, "cough") for key in ids})
    assert ontology.find("1") is None
    assert ontology.find(ids[1]).id == ids[1]


def test_a_branch_holds_its_live_terms_once_despite_a_cycle():
    assert [term.label for term in ONTOLOGY.branch("T_0001")] == ["symptom", "cough", "dry cough"]
    assert len(ONTOLOGY.branch()) == 4


@pytest.mark.parametrize(("root", "cause"), [("T:0004", "obsolete"), ("T:9", "not a term")])
def test_it_refuses_a_branch_without_a_live_root(root, cause):
    with pytest.raises(InputError, match=cause):
        ONTOLOGY.branch(root)
