import re
import shutil

import pytest

from curation.alignment import loaded
from curation.alignment.models import BY_SPELLING
from curation.jobs.models import State
from curation.projects import encoders
from models_ml.alignment.ranker import Ranker
from ontologies.models import Release
from tests.curation.workshop import run_jobs, upload


def versions(shop):
    return set(shop.target.rankings.values_list("version", flat=True))


def found(shop, text):
    page = shop.client.get(shop.target_url("search"), {"q": text}).text
    return [
        (term, "aria-disabled" not in rest)
        for term, rest in re.findall(r'data-term="([^"]+)"([^>]*)>', page)
    ]


@pytest.fixture
def cold(settings, tmp_path):
    settings.CACHE_FOLDER = tmp_path / "cache"
    encoders._open_encoder.cache_clear()


def test_candidates_come_by_spelling_first_and_then_by_meaning(cold, shop):
    shop.add_phrases("group,phrase\nfeverish,burning up with a high temperature\n")
    run_jobs("short")
    assert versions(shop) == {BY_SPELLING}
    assert shop.card("spots")["shown"][0][0] == "T:5"
    run_jobs("long")
    assert versions(shop) == {"v1"}
    assert shop.card("feverish")["shown"][0][0] == "T:4"


def test_without_the_encoder_the_page_says_so_and_ranks_lexically(
    cold, shop, monkeypatch, tmp_path
):
    monkeypatch.setenv("TERMLOOM_ENCODER", str(tmp_path / "absent"))
    run_jobs()
    assert "ranked by spelling only" in shop.queue()["notice"]
    assert shop.card("hot")["shown"][0][0] == "T:4"
    monkeypatch.delenv("TERMLOOM_ENCODER")
    shop.client.post(shop.target_url("retry"))
    run_jobs()
    assert (versions(shop), shop.queue()["notice"].strip()) == ({"v1"}, "")


def test_a_group_is_ranked_again_when_its_phrases_change(shop):
    run_jobs()
    shop.move(["high fever"], name="renamed")
    assert shop.card("renamed")["waiting"]
    run_jobs()
    assert shop.card("renamed")["shown"][0][0] == "T:4"


def test_an_empty_group_is_ranked_by_its_name(shop):
    shop.client.post(shop.url("concepts:create"), {"name": "wet cough"})
    run_jobs()
    assert shop.card("wet cough")["shown"][0][0] == "T:3"


def test_only_the_branch_gives_candidates_and_another_branch_gives_others(shop):
    shop.add_phrases("phrase\nhospital discharge\n")
    run_jobs()
    assert "T:8" not in dict(shop.card("hospital discharge")["shown"])
    shop.client.post(shop.url("alignment:choose_branch", shop.target.release_id), {"branch": "T:7"})
    assert shop.card("hospital discharge")["shown"] == []
    run_jobs()
    assert shop.card("hospital discharge")["shown"][0][0] == "T:8"


def test_a_failure_shows_as_failed_not_as_no_match_and_can_be_retried(shop, monkeypatch):
    shop.add_phrases(
        "phrase\n" + "".join(f"cough {'bad' if n < 10 else ''}{n}\n" for n in range(97))
    )
    rank = Ranker.rank

    def fragile(self, groups, **options):
        if any("bad" in group[0] for group in groups):
            raise FloatingPointError
        return rank(self, groups, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Ranker, "rank", fragile)
        run_jobs()
    assert len(shop.queue(show="failed")["rows"]) == 10
    assert "Ranking failed" in shop.card("cough bad3")["html"]
    assert found(shop, "cough")[0] == ("T:2", True)
    shop.client.post(shop.target_url("retry"))
    run_jobs()
    assert shop.queue(show="failed")["rows"] == []
    assert shop.card("cough bad3")["shown"]


def test_a_lost_cache_is_rebuilt(cold, shop, settings):
    run_jobs()
    shutil.rmtree(settings.CACHE_FOLDER)
    loaded._open_index.cache_clear()
    assert found(shop, "fever") == [("T:4", True)]
    shop.add_phrases("phrase\nfevers\n")
    run_jobs()
    assert shop.card("fevers")["shown"][0][0] == "T:4"


@pytest.mark.parametrize("text", ["T:0042", " t_0042", "http://purl.obolibrary.org/obo/T_0042"])
def test_any_spelling_of_an_id_finds_its_term_first(shop, text):
    run_jobs("short")
    assert found(shop, text)[0] == ("T:0042", True)


@pytest.mark.parametrize("term", ["T:9", "T:8"])
def test_the_id_of_an_obsolete_or_outside_term_is_found_but_cannot_be_chosen(shop, term):
    assert found(shop, term)[0] == (term, False)


def test_an_unreadable_ontology_is_named_and_leaves_nothing(empty):
    waiting = upload(empty.client, empty.url("alignment:choose_ontology"), "<rdf:RDF\n<", "cut.owl")
    run_jobs()
    assert "cut.owl, line" in empty.client.get(waiting).text
    assert empty.project.jobs.get().state == State.FAILED
    assert not Release.objects.exists()


def test_a_removed_ontology_returns_with_its_decisions(shop):
    shop.decide("hot", "match", "T:4")
    shop.client.post(shop.target_url("remove_target"))
    assert "No ontology yet" in shop.client.get(shop.url("alignment:align")).text
    shop.add_ontology()
    assert shop.card("hot")["row"]["status"] == "match"
