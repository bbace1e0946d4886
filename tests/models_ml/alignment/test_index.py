import pytest

from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from ontologies.errors import InputError
from ontologies.terms import Ontology, Term

ONTOLOGY = Ontology({"T:1": Term("T:1", "cough"), "T:2": Term("T:2", "fièvre")})


@pytest.fixture
def index(tmp_path):
    return TermIndex.build(tmp_path, ONTOLOGY, digest="one", branch="")


def reopen(cache, digest="one", branch=""):
    return TermIndex.open(cache, digest=digest, branch=branch)


def test_index_is_found_only_by_its_own_digest_and_branch(index, tmp_path):
    assert reopen(tmp_path).name_texts == ["cough", "fièvre"]
    assert reopen(tmp_path, digest="two") is None
    assert reopen(tmp_path, branch="T:1") is None


def test_damaged_index_and_vectors_are_rebuilt(index, tmp_path, encoder):
    before = Ranker(index, encoder).rank([["fever"]])
    assert reopen(tmp_path).has_vectors(encoder)
    for file in list(tmp_path.rglob("*.arrays")):
        half = file.read_bytes()[: file.stat().st_size // 2]
        file.unlink()
        file.write_bytes(half)
    assert reopen(tmp_path) is None
    rebuilt = TermIndex.build(tmp_path, ONTOLOGY, digest="one", branch="")
    assert not rebuilt.has_vectors(encoder)
    assert Ranker(rebuilt, encoder).rank([["fever"]]) == before


def test_cancelled_encoding_leaves_no_vectors(index, encoder):
    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        index.add_vectors(encoder, cancel)
    assert not index.has_vectors(encoder)


def test_ontology_without_live_terms_is_refused(tmp_path):
    ontology = Ontology({"T:1": Term("T:1", "old", obsolete=True)})
    with pytest.raises(InputError, match="no terms"):
        TermIndex.build(tmp_path, ontology, digest="one", branch="")


def test_names_without_any_letters_can_be_indexed(tmp_path):
    index = TermIndex.build(tmp_path, Ontology({"1": Term("1", "?")}), digest="one", branch="")
    assert Ranker(index, None).rank([["what"]])[0][0].label == "?"
